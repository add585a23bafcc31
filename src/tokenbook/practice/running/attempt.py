"""Run an answer on an exercise's cases and write down what happens. Nothing is judged here."""

import copy
import json
import linecache
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from dataclasses import dataclass, replace
from typing import Any, Literal

import tokenbook as tb
from tokenbook.locale import _
from tokenbook.practice import slips
from tokenbook.practice.exercise import Answer, Case, Exercise, Given
from tokenbook.practice.running import file_access, library_calls
from tokenbook.practice.running.limits import GREEDY, Printed, Stopped, is_learners, within_limits
from tokenbook.practice.values import from_json, to_json

RESULT_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Outcome:
    """What one call did. Every field is JSON."""

    kind: Literal["returned", "raised", "stopped", "borrowed", "todo", "broken", "unavailable"]
    data: Any = None  # what was returned, from `to_json`
    error: str = ""  # the type of the exception
    message: str = ""
    where: str = ""  # the learner's line at which it ended
    printed: str = ""
    mutated: bool = False
    slip: str = ""  # a slip of Python that would explain it, if it is wrong
    calls: str = ""  # the learner's functions and classes that ran, with spaces between

    @property
    def missing_name(self) -> str:
        """The name that was not defined, if that is what ended the call."""
        return self.message.partition("'")[2].partition("'")[0] if self.error == "NameError" else ""

    @property
    def value(self) -> Any:
        return from_json(self.data)


def attempt(
    exercise: Exercise,
    answer: Answer,
    seed: int = 0,
    before_case: Callable[[], None] = lambda: None,
) -> list[Outcome]:
    """One outcome a case, up to the first after which there is no point in going on."""
    if name := library_calls.inherited(answer):
        return [Outcome("borrowed", message=name)]
    outcomes = []
    relayed, slip = library_calls.relay(answer), slips.in_code(answer)
    try:
        for name in exercise.needs:
            tb.load(name)  # now, so that loading does not count as the answer's time
        for case in exercise.cases(seed):
            before_case()
            one = run(exercise, relayed, case, watched=True)
            outcomes.append(replace(one, slip=slips.behind(one.message, one.where) or slip))
            if one.kind not in ("returned", "raised"):
                break
    except tb.Unavailable as error:
        return [Outcome("unavailable", message=str(error))]
    return outcomes


def called_in(outcomes: Sequence[Outcome]) -> set[str]:
    return {name for outcome in outcomes for name in outcome.calls.split()}


def run(exercise: Exercise, answer: Answer, case: Case, *, watched: bool = False) -> Outcome:
    """Call `answer` on a copy of `case`. Only the course's own answers go unwatched."""
    arguments = [
        given.make() if isinstance(given, Given) else copy.deepcopy(given) for given in case
    ]
    watch, printed = library_calls.Watch(exercise, tuple(arguments)), Printed()
    try:
        with _watching(exercise, watch, printed) if watched else nullcontext():
            data = to_json(exercise.drive(answer, *arguments))
        outcome = Outcome("returned", data)
        if len(json.dumps(data)) > RESULT_CHARACTERS:
            outcome = Outcome(
                "stopped", message=_("Your code returned far more than the task calls for.")
            )
    except tb.Unavailable:
        if not watch.borrowed:
            raise
    except (Exception, Stopped, SystemExit) as error:
        outcome = _ended_by(error)
    if watch.borrowed:
        return Outcome("borrowed", message=watch.borrowed[0])
    mutated = any(
        not isinstance(before, Given) and before != after
        for before, after in zip(case, arguments, strict=True)
    )
    calls = " ".join(sorted(watch.called))
    return replace(outcome, printed=printed.getvalue(), mutated=mutated, calls=calls)


@contextmanager
def _watching(exercise: Exercise, watch: library_calls.Watch, printed: Printed) -> Iterator[None]:
    limited = within_limits(exercise.seconds, watch.see)
    with redirect_stdout(printed), redirect_stderr(printed), limited:
        yield


def _ended_by(error: BaseException) -> Outcome:
    function = where = ""
    begun = False
    for frame, number in traceback.walk_tb(error.__traceback__):
        if is_learners(frame) and frame.f_code.co_filename != "<relay>":
            number = number or frame.f_code.co_firstlineno
            function = frame.f_code.co_qualname.partition(".")[0]
            line = linecache.getline(frame.f_code.co_filename, number).strip()
            begun = frame.f_code.co_names != ("NotImplementedError",)
            where = _(
                "line {number} of its cell, in {function}: {code}",
                number=number,
                function=function,
                code=line,
            )
    if isinstance(error, NotImplementedError):
        return Outcome("todo", message=function, where=where if begun else "")
    if file_access.peeked(error):
        return Outcome("borrowed", message=file_access.CHECKER)
    if isinstance(error, Stopped):
        return Outcome("stopped", message=_(str(error)), where=where)
    if isinstance(error, MemoryError):
        return Outcome("stopped", message=_(GREEDY), where=where)
    if isinstance(error, SystemExit):
        message = _("Your code called exit(). End a function with return.")
        return Outcome("stopped", message=message, where=where)
    # A UnicodeDecodeError is a ValueError, and will do where the task asks for one.
    name = type(error).__name__
    family = "ValueError" if isinstance(error, ValueError) else name
    return Outcome("raised", error=family, message=f"{name}: {error}"[:500], where=where)
