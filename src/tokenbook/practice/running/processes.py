"""Start the processes that notebooks run in, and kill one that cannot stop itself."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from tokenbook.locale import N_
from tokenbook.practice.running import limits, log

# Forking without exec is not safe with macOS's own libraries, and Windows cannot do it.
FORKS = sys.platform == "linux"
SPARE_SECONDS = 5.0  # on top of what a step asks for
LONGEST_NOTEBOOK = 600.0  # seconds of processor time
MEMORY_BYTES = 2_000_000_000
CRASHED = N_("Your code made Python exit or crash.")
START = "import sys; from tokenbook.practice.running.worker import serve; serve(sys.argv[1])"


class Workers:
    """Any number of threads may call `run`. Each has a worker to itself meanwhile."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self.environment = environment
        self.profiles = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.idle: list[subprocess.Popen[bytes]] = []
        self.stopping = threading.Event()

    def run(self, job: Mapping[str, Any], folder: Path) -> str:
        """Do `job`, with its log in `folder`. Returns what to say if the log ends early."""
        (folder / "job.json").write_text(json.dumps({**job, "fork": FORKS}), encoding="utf-8")
        (folder / "log.jsonl").write_bytes(b"")
        with self._worker() as worker:
            assert worker.stdin and worker.stdout
            with suppress(OSError):
                worker.stdin.write(json.dumps(str(folder)).encode() + b"\n")
            if not (answer := worker.stdout.readline().strip()).isdigit():
                raise OSError("Python would not start for the notebooks, so nothing was checked")
            try:
                with suppress(psutil.NoSuchProcess, FileNotFoundError):
                    return self._supervise(psutil.Process(int(answer)), folder, job["patience"])
                return CRASHED
            finally:
                _kill(int(answer))

    def close(self) -> None:
        for worker in self.idle:
            _dismiss(worker)
        self.profiles.cleanup()

    @contextmanager
    def _worker(self) -> Iterator["subprocess.Popen[bytes]"]:
        try:
            worker = self.idle.pop()
        except IndexError:
            worker = subprocess.Popen(
                # -P: a file of the learner's called random.py or tokenbook.py is not imported.
                [sys.executable, "-P", "-c", START, tempfile.mkdtemp(dir=self.profiles.name)],
                env=self.environment,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,  # Ctrl-C is for the runner, which then tidies up
            )
        try:
            yield worker
        finally:
            if FORKS and worker.poll() is None:
                self.idle.append(worker)
            else:
                _dismiss(worker)

    def _supervise(self, process: psutil.Process, folder: Path, patience: float) -> str:
        """Wait for it to end, or to be stuck where its own limits cannot reach."""
        path = folder / "log.jsonl"
        size, since, used_before, seconds = 0, time.monotonic(), 0.0, limits.CLOCK_SECONDS * 1.0
        while not self.stopping.is_set():
            with suppress(psutil.TimeoutExpired):
                process.wait(0.2)
                return CRASHED
            used = sum(process.cpu_times()[:2])
            if path.stat().st_size > log.MOST_BYTES:
                return N_("Your code produced far too much output.")
            if path.stat().st_size != size:
                size, since, used_before = path.stat().st_size, time.monotonic(), used
                seconds = log.read(path).seconds
            most = seconds * limits.PROCESSOR_SECONDS + SPARE_SECONDS
            if used > min(used_before + most, LONGEST_NOTEBOOK):
                return limits.ENDLESS
            if (
                time.monotonic() - since
                > (seconds * limits.CLOCK_SECONDS + SPARE_SECONDS) * patience
            ):
                return limits.ASLEEP
            with suppress(psutil.Error):
                if sum(one.memory_info().rss for one in _family(process.pid)) > MEMORY_BYTES:
                    return limits.GREEDY
        raise CancelledError


def _kill(pid: int) -> None:
    for process in _family(pid):
        with suppress(psutil.Error):
            process.kill()
    if sys.platform != "win32":  # the children of a process that has exited are in its group still
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


def _dismiss(worker: "subprocess.Popen[bytes]") -> None:
    with worker:  # which closes its pipes, and waits
        worker.kill()


def _family(pid: int) -> list[psutil.Process]:
    try:
        process = psutil.Process(pid)
        return [*process.children(recursive=True), process]
    except psutil.Error:
        return []
