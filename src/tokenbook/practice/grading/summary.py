"""The teacher's page: what the class got wrong most often, and so what to teach again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import median
from typing import NamedTuple

from tokenbook.locale import N_, _, ngettext, pgettext
from tokenbook.practice import report
from tokenbook.practice.grading.feedback import out_of
from tokenbook.practice.grading.marking import Result
from tokenbook.practice.grading.platforms import Student
from tokenbook.practice.verdict import Verdict
from tokenbook.views.kit.html import Html, join, note, sentence, stats, tag
from tokenbook.views.kit.table import bar, table

OPEN_MISTAKES = 5  # the rarer ones are folded away
# Translators: beside the result that the students' code gave.
THEIRS = N_("theirs")

Links = Mapping[Student, str]  # the address of each student's feedback page


class Mistake(NamedTuple):
    exercise: str
    reason: str
    made_by: list[tuple[Result, Verdict]]


def commonest(results: list[Result], *, diagnosed: bool = True) -> list[Mistake]:
    """The failures that have a diagnosis, or else those that have none. Commonest first."""
    groups = defaultdict(list)
    for result in results:
        for verdict in result.verdicts:
            if verdict.status == "failed" and bool(verdict.diagnosis) == diagnosed:
                reason = _(verdict.diagnosis) or verdict.problem
                groups[verdict.exercise.id, reason].append((result, verdict))
    mistakes = [Mistake(*key, made_by) for key, made_by in groups.items()]
    return sorted(mistakes, key=lambda mistake: (-len(mistake.made_by), mistake.exercise))


def summary_page(results: list[Result], seed: int, links: Links) -> Html:
    possible = results[0].possible
    totals = [result.total for result in results]
    figures: dict[str, object] = {
        # Translators: after a large number.
        ngettext("student", "students", len(results)): len(results),
        _("median"): out_of(median(totals), possible),
        # Translators: after a number of students.
        _("with full marks"): totals.count(possible) if possible else 0,
    }
    diagnosed, other = commonest(results), commonest(results, diagnosed=False)
    return tag(
        "main",
        tag("h1", _("Class summary")),
        stats(figures),
        note(
            _(
                "Graded with seed {seed}. This page names students, so keep it to yourself.",
                seed=seed,
            )
        ),
        tag("h2", _("What to teach again")),
        _mistakes(diagnosed, len(results), links) or note(_("Nobody made a known mistake.")),
        tag("h2", _("Exercises")),
        _exercises(results),
        tag("h2", _("Other failures")) if other else None,
        _mistakes(other, len(results), links),
        tag("h2", _("Students")),
        _students(results, links),
        class_="tb-grading",
    ).needs("check.css", "grading.css")


def _mistakes(mistakes: list[Mistake], students: int, links: Links) -> Html | None:
    cards = [_card(mistake, students, links) for mistake in mistakes]
    if rest := cards[OPEN_MISTAKES:]:
        # Translators: opens the rarer mistakes.
        handle = tag("summary", _("{count} more", count=len(rest)))
        cards[OPEN_MISTAKES:] = [tag("details", handle, *rest)]
    return join(cards) if cards else None


def _card(mistake: Mistake, students: int, links: Links) -> Html:
    verdicts = [verdict for _result, verdict in mistake.made_by]
    example = report.evidence(max(verdicts, key=lambda verdict: verdict.certain))
    rows = [
        tag(
            "tr",
            tag("th", _(THEIRS if label == report.YOURS else label)),
            tag("td", tag("code", text)),
        )
        for label, text in example.items()
        if label not in (report.AT, report.PRINTED)  # so that it is about no student in particular
    ]
    names = (
        sentence("{name} (probably)", name=_link(result, links))
        if one.diagnosis and not one.certain
        else _link(result, links)
        for result, one in mistake.made_by
    )
    share = ngettext(
        "{some} of {n:,} student", "{some} of {n:,} students", students, some=len(verdicts)
    )
    return tag(
        "div",
        tag("p", tag("b", share), " ", tag("code", mistake.exercise)),
        tag("p", report.with_code(mistake.reason)),
        tag("table", tag("tbody", *rows), class_="tb-evidence") if rows else None,
        tag("details", tag("summary", _("Who")), tag("p", join(names, ", "))),
        class_="tb-check tb-check-failed",
    )


def _exercises(results: list[Result]) -> Html:
    rows: list[list[object]] = []
    for verdicts in zip(*(result.verdicts for result in results), strict=True):
        counts = Counter(verdict.status for verdict in verdicts)
        name = tag("code", verdicts[0].exercise.id)
        if verdicts[0].left_out:
            rows.append([name, "", "", "", _("not graded: a download is missing")])
        else:
            share = bar(counts["passed"], len(results))
            rows.append([name, counts["passed"], counts["failed"], counts["todo"], share])
    states = [
        # Translators: heads a column that counts the students whose answer is in this state.
        pgettext("students", "passed"),
        pgettext("students", "not yet right"),
        pgettext("students", "to do"),
    ]
    return table(rows, [_("exercise"), *states, _("share that passed")])


def _students(results: list[Result], links: Links) -> Html:
    rows = [[_link(one, links), one.total, _notes(one)] for one in results]
    # Translators: heads a column of marks, as in "of 5".
    marks = _("of {possible}", possible=results[0].possible)
    return table(rows, [pgettext("column", "student"), marks, _("notes")], limit=len(rows))


def _notes(result: Result) -> Html:
    lines: Iterable[str] = [*(part.absent for part in result.parts), *result.notes, *result.remarks]
    return join(map(report.with_code, filter(None, lines)), " ")


def _link(result: Result, links: Links) -> Html:
    return tag("a", tag("bdi", result.student.name), href=links[result.student])
