"""The page that one student gets back. It names nobody else, and holds no solution."""

from tokenbook.locale import _, pgettext
from tokenbook.practice import catalogue, report
from tokenbook.practice.grading.marking import Part, Result
from tokenbook.practice.verdict import Verdict
from tokenbook.views.kit.html import Html, join, note, problem, sentence, stats, tag


def feedback_page(result: Result) -> Html:
    wrong = sum(verdict.status == "failed" for verdict in result.verdicts)
    figures: dict[str, object] = {
        # Translators: after a number of exercises, as in "3 of 5 passed".
        pgettext("exercises", "passed"): out_of(result.total, result.possible),
        pgettext("exercises", "not yet right"): wrong,
        pgettext("exercises", "to do"): result.possible - result.total - wrong,
    }
    return tag(
        "main",
        tag("h1", sentence("Feedback for {name}", name=tag("bdi", result.student.name))),
        stats(figures),
        *(note(report.with_code(line)) for line in result.notes),
        *map(_part, result.parts),
        class_="tb-grading",
    ).needs("grading.css")


def out_of(marks: float, possible: int) -> str:
    # Translators: marks, as in "3 of 5".
    return _("{marks:g} of {possible}", marks=marks, possible=possible)


def _part(part: Part) -> Html:
    heading = tag("h2", catalogue.title(part.set_name).capitalize())
    if not part.copy:
        ours = catalogue.notebook_names().get(part.set_name)
        expected = f"exercises/{ours}.ipynb" if ours else f"{part.set_name}.ipynb"
        advice = sentence("Hand in {file}.", file=tag("code", expected))
        return join([heading, problem(part.absent), note(advice)])
    graded = note(sentence("Graded from {file}.", file=tag("code", part.copy.label)))
    return join([heading, graded, *map(_check, part.verdicts)])


def _check(verdict: Verdict) -> Html:
    try:
        return report.as_html(verdict)
    except Exception:  # a result too odd to draw must not cost the class its pages
        return report.as_html(Verdict(verdict.exercise, verdict.status, verdict.reason))
