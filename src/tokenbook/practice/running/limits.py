"""Stop a learner's code if it loops for ever, floods the page or eats the memory.

A trace function does it, which needs no thread or signal, and so works in a browser too. It
counts the lines that run: that is the same on every computer, however busy. Processor time and the
clock are for loops whose lines are slow or asleep. None of it is a defence against hostile code.
"""

import builtins
import ctypes
import dis
import io
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, NoReturn

from tokenbook.locale import N_

# What each of an exercise's `seconds` allows.
LINES = 5_000_000
PROCESSOR_SECONDS = 3
CLOCK_SECONDS = 10

MEMORY_GROWTH = 300_000_000  # bytes
PRINTED_CHARACTERS = 1000
LOOK_EVERY = 0.005  # seconds between looks at the memory and the processor time

ENDLESS = N_("Your code ran for too long. Is there a loop that never ends?")
ASLEEP = N_("Your code ran for too long by the clock. Is there a wait, or a loop that never ends?")
GREEDY = N_("Your code kept taking more memory. Does a loop add to something without ever ending?")
ASKING = N_("Your code asked for input(). Use the function's arguments: nobody is there to type.")

# What `while True: pass` is in Python 3.11. It begins no line, so only its opcodes can be counted.
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])

Trace = Callable[[FrameType, str, Any], Any]


class Stopped(BaseException):
    """Not an Exception, so that the learner's `except Exception` lets it through.

    Its message is in English: a catalogue is not to be read in the middle of an answer.
    """


class Printed(io.StringIO):
    """Keeps the beginning of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: max(PRINTED_CHARACTERS - self.tell(), 0)])
        return len(text)


def is_learners(frame: FrameType) -> bool:
    """A notebook's cells all run in the module `__main__`."""
    return frame.f_globals.get("__name__") == "__main__"


@contextmanager
def within_limits(
    seconds: float, watch: Callable[[FrameType], None] | None = None
) -> Iterator[None]:
    """Raise `Stopped` in the learner's code when it goes too far. `watch` sees every call."""
    budget = _Budget(seconds)
    trace, real_input = sys.gettrace(), builtins.input
    _budgets.append(budget)
    try:
        builtins.input = _refuse_input
        sys.settrace(_tracer(budget, watch))
        yield
    finally:
        sys.settrace(trace)
        builtins.input = real_input
        _budgets.pop()
        if _budgets:  # a check's time is not charged to the cell that called it
            _budgets[-1].start_clocks()


class _Budget:
    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.most_memory = _memory() + MEMORY_GROWTH
        self.start_clocks()

    def start_clocks(self) -> None:
        self.modules = len(sys.modules)
        self.last_processor_time = time.process_time() + self.seconds * PROCESSOR_SECONDS
        self.last_clock_time = time.monotonic() + self.seconds * CLOCK_SECONDS * _patience

    def complaint(self) -> str:
        if len(sys.modules) > self.modules:  # a slow import is no loop, and must not be cut short
            self.start_clocks()
        if _memory() > self.most_memory:
            return GREEDY
        if time.process_time() > self.last_processor_time:
            return ENDLESS
        return ASLEEP if time.monotonic() > self.last_clock_time else ""


_budgets: list[_Budget] = []  # of the blocks that are running, one inside the other
_patience = 1.0


def slow_the_clock(times: float) -> None:
    """From now on, allow `times` as long by the clock: the computer may be busy."""
    global _patience
    _patience = times


def _tracer(budget: _Budget, watch: Callable[[FrameType], None] | None) -> Trace:
    lines, now = int(budget.seconds * LINES), time.monotonic
    next_look, reason = now() + LOOK_EVERY, ""
    here = os.getcwd()
    counted: dict[str, bool] = {}  # by file: the cells, and the learner's modules beside them

    def on_call(frame: FrameType, event: str, argument: Any) -> Trace | None:
        if watch:
            watch(frame)
        if (file := frame.f_code.co_filename) not in counted:
            counted[file] = is_learners(frame) or os.path.dirname(file) == here
        if not counted[file]:
            return None
        if JUMP_TO_ITSELF in frame.f_code.co_code:
            frame.f_trace_opcodes = True
        return on_line

    def on_line(frame: FrameType, event: str, argument: Any) -> None:
        nonlocal lines, next_look, reason
        lines -= 1
        if lines > 0 and now() < next_look:
            return
        reason = reason or (budget.complaint() if lines > 0 else ENDLESS)
        if not reason:
            next_look = now() + LOOK_EVERY
        elif event in ("line", "opcode"):
            frame.f_trace = _TraceAgain(frame, on_call, on_line)
            raise Stopped(reason)

    return on_call


class _TraceAgain:
    """Keeps a loop with a bare `except:` from swallowing `Stopped` and running on unwatched.

    When a trace function raises, Python switches tracing off and drops the frame's `f_trace`.
    If that is one of these, being dropped switches it on again, and the next line raises too.
    """

    def __init__(self, frame: FrameType, on_call: Trace, on_line: Trace) -> None:
        self.frame, self.on_call, self.on_line = frame, on_call, on_line

    def __call__(self, *event: Any) -> None:
        pass

    def __del__(self) -> None:
        sys.settrace(self.on_call)
        self.frame.f_trace = self.on_line


def _memory() -> int:
    """The bytes that this process holds."""
    if sys.platform == "emscripten":  # Pyodide has no processes, but a heap whose end can be read
        return int(ctypes.c_size_t(ctypes.CDLL(None).sbrk(0)).value)
    import psutil

    return int(psutil.Process().memory_info().rss)


def _refuse_input(prompt: object = "") -> NoReturn:
    raise Stopped(ASKING)
