"""Starting a worker takes longer than checking most notebooks, so a file's tests can share one."""

import threading

import pytest

from tokenbook.practice.running import processes, runner


@pytest.fixture(scope="module")
def warm_worker():
    """Each notebook still gets a fork of its own, as each of a class's does."""
    started = []

    def workers(environment):
        if not started:
            started.append(processes.Workers(environment))
            started[0].close = lambda: None
        started[0].stopping = threading.Event()
        return started[0]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runner, "Workers", workers)
        yield
    for one in started:
        processes.Workers.close(one)
