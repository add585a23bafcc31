"""Tell the learner what a check found: as HTML in a notebook, and as text anywhere else."""

import inspect
import sys
from collections.abc import Iterator, Sequence
from typing import Any
from unicodedata import normalize

from tokenbook.locale import N_, _, ngettext
from tokenbook.practice import catalogue
from tokenbook.practice.exercise import Answer, Case, Exercise
from tokenbook.practice.running.attempt import Outcome, attempt, called_in
from tokenbook.practice.values import same
from tokenbook.practice.verdict import Verdict, judge, trace_back
from tokenbook.views.kit.chips import chips
from tokenbook.views.kit.html import Html, join, note, tag

SIGNS = {"passed": "✓", "failed": "✗", "todo": "○"}  # progress.js reads them, in any language
# Translators: the state of one exercise.
STATES = {"passed": N_("passed"), "failed": N_("not yet"), "todo": N_("to do")}
# Translators: beside the code that a check ran.
CALL = N_("call")
EXPECTED = N_("expected")
# Translators: beside one right result, where there are several.
ONE_ANSWER = N_("one answer")
# Translators: beside the result that the learner's code gave.
YOURS = N_("yours")
# Translators: beside the line of code at which an error arose.
AT = N_("at")
# Translators: beside what the learner's code printed.
PRINTED = N_("printed")
SHOWN_CHARACTERS = 600


class Report:
    def __init__(self, verdict: Verdict) -> None:
        self.verdict = verdict

    def __repr__(self) -> str:
        return "\n  ".join(as_lines(self.verdict))

    def _repr_html_(self) -> str:
        return as_html(self.verdict).needs("keep_keys.js")._repr_html_()


def check(exercise: str | Exercise, answer: Answer) -> Report | None:
    """Try `answer` on an exercise, or on the one with that id, and show how it went."""
    exercise = catalogue.find(exercise) if isinstance(exercise, str) else exercise
    if not callable(answer):
        call = f"check({exercise.id!r}, {exercise.name})"
        raise TypeError(_("pass the function, not its result: {call}", call=call))
    outcomes = attempt(exercise, answer)
    verdict = judge(exercise, outcomes)
    if verdict.left_out:
        print(verdict.problem)
        return None
    if verdict.got and verdict.got.missing_name:
        return Report(Verdict(exercise, "failed", _not_defined(verdict.got)))
    return Report(trace_back(verdict, _helpers(exercise, answer, called_in(outcomes))))


def _not_defined(outcome: Outcome) -> str:
    # Translators: {where} is the label "line 2 of its cell, in …". It may need a colon before it.
    return _(
        "`{name}` is not defined, so run the cells above: a kernel that has been "
        "restarted has forgotten them. If none of them defines it, look at {where}",
        name=outcome.missing_name,
        where=outcome.where,
    )


def _helpers(exercise: Exercise, answer: Answer, called: set[str]) -> Iterator[Verdict]:
    """The verdicts on the earlier answers that `answer` called, as they stand now."""
    notebook = getattr(inspect.unwrap(answer), "__globals__", vars(sys.modules["__main__"]))
    for earlier in catalogue.before(exercise):
        if earlier.name in called and callable(helper := notebook.get(earlier.name)):
            yield judge(earlier, attempt(earlier, helper))


def as_lines(verdict: Verdict, *, hints: int = 0) -> list[str]:
    """With the first `hints` hints, unless it has passed."""
    lines = [f"{_state(verdict)}: {verdict.exercise.name}", *_findings(verdict)]
    rows = {f"{_(label)}: ": text for label, text in evidence(verdict).items()}
    width = max([10, *map(len, rows)])
    for label, text in rows.items():
        lines += (label.ljust(width) + text).replace("\n", "\n" + " " * width).split("\n")
    if verdict.status != "passed":
        offered = verdict.exercise.hints
        lines += [f"{_handle(n, offered)}: {_(h)}" for n, h in enumerate(offered[:hints], 1)]
    return lines


def as_html(verdict: Verdict, *, hints: bool = True) -> Html:
    exercise = verdict.exercise
    tally = f" · {_tally(verdict)}" if verdict.cases else ""
    title = [tag("b", _state(verdict)), " ", tag("code", exercise.name), tally]
    shown: dict[str, object] = {key: tag("code", text) for key, text in evidence(verdict).items()}
    picture = None
    got, expected = verdict.got, verdict.expected
    if verdict.case and got and expected and got.kind == expected.kind == "returned":
        if exercise.chips and _are_pieces(got.value, expected.value):
            label = ONE_ANSWER if exercise.judge else EXPECTED
            shown[label] = _chips(expected.value, got.value, "good")
            shown[YOURS] = _chips(got.value, expected.value, "bad")
        if exercise.picture:
            picture = exercise.picture(got.value, expected.value, *verdict.case)
    rows = (tag("tr", tag("th", _(label)), tag("td", value)) for label, value in shown.items())
    return tag(
        "div",
        tag("p", *title),
        *(tag("p", with_code(finding)) for finding in _findings(verdict)),
        tag("table", tag("tbody", *rows), class_="tb-evidence") if shown else None,
        picture,
        _hints(exercise.hints) if hints and verdict.status != "passed" else None,
        class_=f"tb-check tb-check-{verdict.status}",
    ).needs("check.css")


def _state(verdict: Verdict) -> str:
    return f"{SIGNS[verdict.status]} {_(STATES[verdict.status])}"


def _tally(verdict: Verdict) -> str:
    return ngettext(
        "{right} of {n} case right",
        "{right} of {n} cases right",
        verdict.cases,
        right=verdict.cases_passed,
    )


def _findings(verdict: Verdict) -> list[str]:
    findings = [verdict.reason]
    if verdict.diagnosis and not verdict.certain:
        findings.append(
            _("Part of the trouble may be this. {mistake}", mistake=_(verdict.diagnosis))
        )
    if verdict.certain and verdict.exercise.judge and verdict.problem != verdict.reason:
        findings.append(verdict.problem)
    return [finding for finding in findings if finding]


def evidence(verdict: Verdict) -> dict[str, str]:
    """The failing call and its two results, by English label."""
    if verdict.case is None or verdict.got is None or verdict.expected is None:
        return {}
    exercise = verdict.exercise
    expected, got = result_shown(verdict.expected), result_shown(verdict.got)
    if expected != got and normalize("NFC", expected) == normalize("NFC", got):
        # They would look the same, so write out their code points.
        expected, got = (s.encode("ascii", "backslashreplace").decode() for s in (expected, got))
    found = {
        CALL: call_shown(exercise, verdict.case),
        ONE_ANSWER if exercise.judge else EXPECTED: expected,
        YOURS: got,
        AT: verdict.got.where,
        PRINTED: verdict.got.printed.rstrip(),
    }
    return {label: text for label, text in found.items() if text}


def call_shown(exercise: Exercise, case: Case) -> str:
    if exercise.shown:
        return exercise.shown(*case)
    arguments = ", ".join(map(_brief, case))
    if len(arguments) > 60:  # long arguments are easier to tell apart by name
        names = inspect.signature(exercise.reference).parameters
        named = [f"{name}={_brief(value)}" for name, value in zip(names, case, strict=False)]
        arguments = ", ".join(named) if len(named) == len(case) else arguments
    return f"{exercise.name}({arguments})"


def result_shown(outcome: Outcome) -> str:
    if outcome.kind == "raised":
        # Translators: what a call does in place of returning. {error} is Python's message.
        return _("raises {error}", error=outcome.message)
    return _brief(outcome.value) if outcome.kind == "returned" else ""


def _brief(value: object) -> str:
    text = repr(value)
    if isinstance(value, set | frozenset) and value:  # sorted, to be the same on every run
        text = "{" + ", ".join(sorted(map(repr, value))) + "}"
    return text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + " …"


def _are_pieces(*results: Any) -> bool:
    if not all(isinstance(result, list | tuple) for result in results):
        return False
    return {type(piece) for result in results for piece in result} in ({str}, {bytes})


def _chips(pieces: list[Any], others: list[Any], state: str) -> Html:
    """Chips, with the first that differs from `others` marked."""
    differing = (n for n, pair in enumerate(zip(pieces, others, strict=False)) if not same(*pair))
    first = next(differing, min(len(pieces), len(others)))
    states = dict.fromkeys(range(len(pieces)), "plain") | {first: state}
    return chips(pieces, states=states, limit=200) if pieces else note(_("no pieces"))


def _hints(hints: Sequence[str]) -> Html | None:
    """Each hint opens to show the handle of the next. That takes no kernel and no script."""
    rest = None
    for number, hint in reversed(list(enumerate(hints, 1))):
        handle = tag("summary", _handle(number, hints))
        rest = tag("details", handle, tag("p", with_code(_(hint))), rest)
    return rest


def _handle(number: int, hints: Sequence[str]) -> str:
    return _("Hint {number} of {total}", number=number, total=len(hints))


def with_code(text: str) -> Html:
    """Set what is between backticks as code."""
    return join(tag("code", run) if n % 2 else run for n, run in enumerate(text.split("`")))
