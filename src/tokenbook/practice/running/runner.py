"""Check saved notebooks: their answers run in other processes, and are judged in this one."""

import os
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from tokenbook.course import notebooks
from tokenbook.locale import _, language
from tokenbook.practice import catalogue, private
from tokenbook.practice.exercise import Exercise
from tokenbook.practice.running import answers, limits, log, scratch_copy
from tokenbook.practice.running.attempt import Outcome
from tokenbook.practice.running.processes import Workers
from tokenbook.practice.verdict import Verdict, judge, lacks_data, trace_back

RESTARTS = 12
STATEMENT_SECONDS = 2.0  # for a statement outside the functions
# A notebook that may have lost a mark to a limit is run again, alone, with this many times as much.
MORE_BY_THE_CLOCK = 3
MORE_FOR_A_STATEMENT = 15


@dataclass(frozen=True)
class Job:
    cells: Sequence[str]
    exercises: Sequence[Exercise]
    folder: Path | None = None  # the notebook's
    top: Path | None = None  # the highest folder whose files it can read by a relative path
    seed: int = 0
    files: Sequence[Path] = ()  # where the exercises are defined, if they are a teacher's own
    handouts: Sequence[str] = ()  # or else what the notebook itself says of them


def job_for(path: Path) -> Job:
    """To check the notebook at `path` on the exercises that it is for."""
    notebook = notebooks.read(path)
    cells = answers.code_cells(notebook)
    handouts = private.handouts_in(cells)
    for data in handouts.values():
        private.set_up(data)
    sets = answers.sets_of(notebook, path, handouts)
    exercises = [exercise for name in sets for exercise in catalogue.of_set(name)]
    folder = path.resolve().parent
    return Job(cells, exercises, folder, folder.parent, handouts=list(handouts.values()))


def check_cells(
    cells: Sequence[str], exercises: Sequence[Exercise], seed: int = 0
) -> list[Verdict]:
    return check_all([Job(cells, exercises, seed=seed)])[0]


def check_all(
    jobs: Sequence[Job],
    *,
    environment: Mapping[str, str] | None = None,
    at_once: int | None = None,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[list[Verdict]]:
    """The verdicts of each job. With an `environment`, a notebook has no home but its folder."""
    import loky  # type: ignore[import-untyped]

    needed = {(exercise, job.seed) for job in jobs for exercise in job.exercises}
    left_out = {one: verdict for one, seed in needed if (verdict := lacks_data(one, seed))}
    workers = Workers({**(os.environ if environment is None else environment), **_settings()})
    threads = ThreadPoolExecutor(at_once or loky.cpu_count())  # which knows a container's quota

    def check(job: Job, *, again: bool = False) -> tuple[list[Verdict], bool]:
        written = _run(job, workers, again=again, own_home=environment is None)
        verdicts = [left_out.get(one) or _best(one, written, job) for one in job.exercises]
        return verdicts, _may_be_unfair(verdicts, written)

    try:
        results = []
        for result in threads.map(check, jobs):
            results.append(result)
            on_progress(len(results), len(jobs))
        return [
            _better(verdicts, check(job, again=True)[0]) if doubtful else verdicts
            for job, (verdicts, doubtful) in zip(jobs, results, strict=True)
        ]
    finally:  # on Ctrl-C too
        workers.stopping.set()
        threads.shutdown(cancel_futures=True)
        workers.close()


def _settings() -> dict[str, str]:
    import matplotlib

    return {
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": matplotlib.get_cachedir(),  # listing the fonts anew takes seconds
        "OPENBLAS_NUM_THREADS": "1",
        "PYTHONBREAKPOINT": "0",
    }


def _run(job: Job, workers: Workers, *, again: bool, own_home: bool) -> log.Log:
    """When a step kills the worker, a new one starts over and leaves that step out."""
    fatal: dict[str, str] = {}
    for _restart in range(RESTARTS):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            folder = _lay_out(job, Path(name, "files"))
            homes = dict.fromkeys([] if own_home else ["HOME", "USERPROFILE"], str(folder))
            order = {
                "cells": list(job.cells),
                "exercises": [exercise.id for exercise in job.exercises],
                "files": [str(path.resolve()) for path in job.files],
                "handouts": list(job.handouts),
                "seed": job.seed,
                "language": language(),
                "folder": str(folder),
                "environment": homes | dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(folder)),
                "statement_seconds": STATEMENT_SECONDS * (MORE_FOR_A_STATEMENT if again else 1),
                "patience": MORE_BY_THE_CLOCK if again else 1,
                "fatal": fatal,
            }
            ending = workers.run(order, Path(name))
            written = log.read(Path(name, "log.jsonl"))
        if written.finished or written.step in fatal:
            break
        fatal[written.step] = ending
    return written


def _lay_out(job: Job, scratch: Path) -> Path:
    if job.folder:
        return scratch_copy.make(job.folder, job.top or job.folder, scratch)
    scratch.mkdir()
    return scratch


def _best(exercise: Exercise, written: log.Log, job: Job) -> Verdict:
    """An attempt that passed, or else the last that was more than an untouched stub."""
    attempts = written.attempts.get(exercise.id) or [log.Tried([], {}, "")]
    verdicts = [_verdict(exercise, tried, job) for tried in reversed(attempts)]
    return max(verdicts, key=lambda verdict: (verdict.status == "passed", bool(verdict.reason)))


def _verdict(exercise: Exercise, tried: log.Tried, job: Job) -> Verdict:
    verdict = _judge(exercise, tried.outcomes, job.seed)
    if verdict.got and tried.setback:
        if verdict.got.missing_name:
            return Verdict(exercise, "failed", tried.setback)
        if not verdict.certain:
            return replace(verdict, problem=f"{verdict.problem} {tried.setback}", diagnosis="")
    own = {one.id: one for one in job.exercises}
    earlier = [own.get(one.id, one) for one in catalogue.before(exercise)]
    called = (one for one in earlier if one.id in tried.helpers)
    return trace_back(verdict, (_judge(one, tried.helpers[one.id], job.seed) for one in called))


def _judge(exercise: Exercise, outcomes: list[Outcome], seed: int) -> Verdict:
    try:
        verdict = judge(exercise, outcomes, seed)
    except Exception as error:  # one odd result must not stop the checking of the rest
        problem = _("Your result cannot be judged: {error}.", error=type(error).__name__)
        return Verdict(exercise, "failed", problem)
    if verdict.left_out:  # what the exercise needs is there, so this answer wanted something else
        return Verdict(exercise, "failed", _("Your code needs a download that the task does not."))
    return verdict


def _may_be_unfair(verdicts: list[Verdict], written: log.Log) -> bool:
    """Whether an answer failed by the clock, or may have needed a statement that was stopped."""
    reasons = [one.reason for one in verdicts if one.status == "failed" and not one.certain]
    if any(_(limits.ASLEEP) in reason for reason in reasons):
        return True
    # An answer with an endless loop explains why a cell that tries it out was stopped.
    loops = _(limits.ENDLESS) in reasons
    return written.cut_short and bool(reasons) and not loops


def _better(first: list[Verdict], second: list[Verdict]) -> list[Verdict]:
    pairs = zip(first, second, strict=True)
    return [one if one.status == "passed" else other for one, other in pairs]
