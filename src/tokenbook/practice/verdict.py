"""Judge the outcomes of an attempt, and work out what went wrong. No learner's code runs here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import tokenbook as tb
from tokenbook.locale import _
from tokenbook.practice.exercise import Answer, Case, Exercise
from tokenbook.practice.running.attempt import Outcome, run
from tokenbook.practice.values import same, type_clash


@dataclass(frozen=True)
class Verdict:
    exercise: Exercise
    status: Literal["passed", "failed", "todo"]
    problem: str = ""  # what happened
    diagnosis: str = ""  # what explains it: a key of `exercise.mistakes`, in English, or a slip
    certain: bool = False  # whether that mistake explains every case
    left_out: bool = False  # a download is missing, so nothing was checked
    case: Case | None = None  # the failing case to show, with its two outcomes
    got: Outcome | None = None
    expected: Outcome | None = None
    cases_passed: int = 0
    cases: int = 0

    @property
    def reason(self) -> str:
        """The most useful thing to say, in one line."""
        return _(self.diagnosis) if self.certain else self.problem


def judge(exercise: Exercise, outcomes: Sequence[Outcome], seed: int = 0) -> Verdict:
    last = outcomes[-1] if outcomes else Outcome("broken", message=_("Your answer never ran."))
    if last.kind == "todo":
        return Verdict(exercise, "todo", _what_is_left(exercise, last))
    if last.kind == "broken":
        return Verdict(exercise, "failed", last.message)
    if last.kind == "borrowed":
        problem = _(
            "Your code uses `{name}`, which does the job for you. Do it by hand.", name=last.message
        )
        return Verdict(exercise, "failed", problem)
    if last.kind == "unavailable":
        return _left_out(exercise, last.message)
    return lacks_data(exercise, seed) or _compare(exercise, outcomes, seed)


def lacks_data(exercise: Exercise, seed: int = 0) -> Verdict | None:
    """Download what the exercise needs. If that fails, the verdict that leaves it out."""
    try:
        for name in exercise.needs:
            tb.load(name)
        _outcomes_of(exercise.reference, exercise, seed)
    except tb.Unavailable as error:
        return _left_out(exercise, error)
    return None


def _left_out(exercise: Exercise, why: object) -> Verdict:
    return Verdict(exercise, "todo", _("Left out: {why}", why=why), left_out=True)


def trace_back(verdict: Verdict, helpers: Iterable[Verdict]) -> Verdict:
    """If a failing answer calls an earlier one that is wrong, point to that one.

    `helpers` are the verdicts on those that it called. They are looked at only if need be.
    """
    if verdict.case is None:
        return verdict
    for helper in helpers:
        if helper.status == "failed":
            name = helper.exercise.name
            problem = _("It calls `{name}`, which is not yet right: start there.", name=name)
            return replace(verdict, problem=problem, diagnosis="", certain=False)
    return verdict


def _what_is_left(exercise: Exercise, outcome: Outcome) -> str:
    if outcome.message not in ("", exercise.name):
        return _("It needs `{name}`: finish that first.", name=outcome.message)
    return _("It stops at `raise NotImplementedError`: replace that line.") if outcome.where else ""


def _compare(exercise: Exercise, outcomes: Sequence[Outcome], seed: int) -> Verdict:
    cases, expected = _cases(exercise, seed), _outcomes_of(exercise.reference, exercise, seed)
    runs = list(zip(cases, outcomes, expected, strict=False))  # a stopped attempt is shorter
    problems = {n: problem for n, one in enumerate(runs) if (problem := _problem(exercise, *one))}
    if not problems and len(runs) < len(cases):
        return Verdict(exercise, "failed", _("Your answer did not get through all of the cases."))
    if not problems:
        return Verdict(exercise, "passed", cases_passed=len(cases), cases=len(cases))
    diagnosis, certain, shown = _diagnose(exercise, outcomes, list(problems), seed)
    slipped = [n for n in problems if outcomes[n].slip]
    if slipped and not certain and outcomes[-1].kind != "stopped":
        diagnosis, certain, shown = outcomes[slipped[0]].slip, True, slipped[0]
    case, got, wanted = runs[shown]
    if got.mutated and not exercise.mutates and not certain:
        diagnosis = ""  # the changed argument explains the wrong results better than a guess
    passed = len(runs) - len(problems)
    return Verdict(
        exercise, "failed", problems[shown], diagnosis, certain,
        case=case, got=got, expected=wanted, cases_passed=passed, cases=len(cases),
    )  # fmt: skip


def _problem(exercise: Exercise, case: Case, got: Outcome, expected: Outcome) -> str | None:
    if got.kind == "stopped":
        return got.message
    if expected.kind == "raised":
        if _alike(got, expected):
            return None
        return _("This input should raise a {error}.", error=expected.error)
    if got.kind != "returned":
        return _("Your code raised {error}", error=got.message)
    if got.data is None and expected.data is not None:
        if got.printed:
            return _("Your function returned None. Printing is not returning.")
        return _("Your function returned None. Is a `return` missing?")
    if got.mutated and not exercise.mutates:
        return _(
            "Your function changed its argument, which its caller still needs. Work on a copy."
        )
    return _wrong_value(exercise, case, got.value, expected.value)


def _wrong_value(exercise: Exercise, case: Case, got: object, expected: object) -> str | None:
    if exercise.judge is None:
        if same(got, expected):
            return None
        return type_clash(got, expected) or _("Your result differs from the expected one.")
    try:
        return exercise.judge(got, *case)
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
        # A judge may assume that a result has the right shape.
        return type_clash(got, expected) or _(
            "Your result is not of the form that the task asks for."
        )


def _diagnose(
    exercise: Exercise, outcomes: Sequence[Outcome], failing: list[int], seed: int
) -> tuple[str, bool, int]:
    """The known mistake most like the answer, whether exactly so, and a case to show."""
    if outcomes[-1].kind == "stopped":
        return "", False, failing[-1]
    right = _outcomes_of(exercise.reference, exercise, seed)
    guess, best = "", list[int]()
    for diagnosis, mistake in exercise.mistakes.items():
        wrong = _outcomes_of(mistake, exercise, seed)
        alike = list(map(_alike, outcomes, wrong))
        if all(alike):
            return diagnosis, True, failing[0]
        # An answer can hold two mistakes. Then one explains most of the failures, or is there
        # in most of the cases where it could show. Empty results agree too easily to count.
        explains = [n for n in failing if alike[n] and outcomes[n].data]
        could_show = len(wrong) - sum(map(_alike, wrong, right))
        if 2 * len(explains) > min(len(failing), could_show) and len(explains) > len(best):
            guess, best = diagnosis, explains
    return guess, False, (best or failing)[0]


def _alike(one: Outcome, other: Outcome) -> bool:
    return (one.kind, one.error) == (other.kind, other.error) and same(one.value, other.value)


@lru_cache(maxsize=128)
def _cases(exercise: Exercise, seed: int) -> list[Case]:
    return exercise.cases(seed)


@lru_cache(maxsize=1024)
def _outcomes_of(answer: Answer, exercise: Exercise, seed: int) -> list[Outcome]:
    return [run(exercise, answer, case) for case in _cases(exercise, seed)]
