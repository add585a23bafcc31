"""The process in which notebooks run. Each line of its input names a folder with a job in it.

Importing IPython and the exercises takes longer than checking most notebooks. So on Linux this
process does that once, and forks for each job. Elsewhere it does one job itself, and ends.
"""

import gc
import json
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from tokenbook import locale, practice
from tokenbook.formats import downloads
from tokenbook.locale import catalogues
from tokenbook.practice import catalogue, private
from tokenbook.practice.exercise import Exercise
from tokenbook.practice.running import file_access, limits, shell
from tokenbook.practice.running.replay import Replay


def serve(profile: str) -> None:
    ipython = shell.start(profile)
    for line in sys.stdin:
        folder = Path(json.loads(line))
        job = json.loads((folder / "job.json").read_text(encoding="utf-8"))
        exercises = _load(job)
        gc.freeze()  # or each child would copy every page, just to look for garbage
        if job["fork"] and sys.platform == "linux" and (child := os.fork()):
            os.waitpid(child, 0)
        else:
            _work(ipython, exercises, job, folder)


def _load(job: dict[str, Any]) -> list[Exercise]:
    for part in catalogues.parts(job["language"]):  # once, and outside any answer's time
        catalogues.read(job["language"], part)
    for path in job["files"]:
        private.load(Path(path))
    for data in job["handouts"]:
        private.set_up(data)
    return list(map(catalogue.find, job["exercises"]))


def _work(
    ipython: shell.Shell, exercises: list[Exercise], job: dict[str, Any], folder: Path
) -> NoReturn:
    try:
        _settle_in(job)
        file = (folder / "log.jsonl").open("w", encoding="utf-8")
        replay = Replay(
            ipython,
            exercises,
            lambda **entry: print(json.dumps(entry, default=vars), file=file, flush=True),
            seed=job["seed"],
            statement_seconds=job["statement_seconds"],
            fatal=job["fatal"],
        )
        file_access.hide_modules(
            {
                "bring_answers": practice.bring_answers,
                "check": replay.check,
                "if_finished": _pass_over,
                "set_up": lambda _: None,  # `_load` has done that
            }
        )
        caches = [*downloads.folders(), Path.home() / ".cache", Path(os.environ["MPLCONFIGDIR"])]
        file_access.restrict(writable=[folder / "files", *caches], secret=map(Path, job["files"]))
        with locale.using(job["language"]):  # the grader's, whichever edition the notebook is of
            replay.run(job["cells"])
        replay.log(finished=True)
    finally:
        os._exit(0)  # without waiting for threads that an answer left running


def _settle_in(job: dict[str, Any]) -> None:
    """Tell the runner which process to watch, and then let go of the pipes that lead to it."""
    if sys.platform != "win32":
        with suppress(PermissionError):  # it leads a session already, unless it was forked
            os.setsid()  # so that whatever it starts can be ended with it
    print(os.getpid(), flush=True)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    os.chdir(job["folder"])
    os.environ.update(job["environment"])
    tempfile.tempdir = None  # so that it looks at the environment again
    sys.path.append("")  # the learner's own modules can be imported, but hide none of Python's
    sys.dont_write_bytecode = True
    limits.slow_the_clock(job["patience"])


def _pass_over() -> NoReturn:
    raise NotImplementedError("a block that only tries an answer out")
