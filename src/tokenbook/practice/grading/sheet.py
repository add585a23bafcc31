"""The grades as a CSV file that a spreadsheet opens properly."""

import csv
import io

import regex

from tokenbook.locale import _
from tokenbook.practice.grading.marking import Result
from tokenbook.practice.verdict import Verdict

REASON_CHARACTERS = 200
CELL_CHARACTERS = 30_000  # Excel holds 32,767
UNWRITABLE = regex.compile(r"[\p{Cc}\p{Cs}]")
# After a semicolon too: that is where Excel starts a new cell in much of Europe.
FORMULA = regex.compile(r"(?<=^|;)(?=\s*[=+\-@])")


def as_csv(results: list[Result], delimiter: str = ",") -> bytes:
    table = io.StringIO()
    writer = csv.writer(table, delimiter=delimiter)
    exercises = [verdict.exercise.id for verdict in results[0].verdicts]
    ids = any(result.student.id for result in results)
    writer.writerow(["student", *["id"] * ids, *exercises, "total", "notes"])
    for result in results:
        marks = ["" if one.left_out else int(one.status == "passed") for one in result.verdicts]
        notes = " | ".join(reasons(result))
        who = [as_text(result.student.name), *[as_text(result.student.id)] * ids]
        writer.writerow([*who, *marks, result.total, as_text(notes)])
    return table.getvalue().encode("utf-8-sig")  # without the BOM, Excel assumes a code page


def as_text(cell: str) -> str:
    """`cell` on one line, and with an apostrophe before whatever would start a formula."""
    line = UNWRITABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", cell)
    return FORMULA.sub("'", line[:CELL_CHARACTERS])


def reasons(result: Result) -> list[str]:
    """Why each mark that is missing is missing, and then the notes on the submission."""
    lines: list[str] = []
    for part in result.parts:
        missed = (verdict for verdict in part.verdicts if verdict.status != "passed")
        lines += [part.absent] if part.absent else map(_reason, missed)
    return lines + result.notes + result.remarks


def _reason(verdict: Verdict) -> str:
    reason = verdict.reason or _("Not attempted.")
    return f"{verdict.exercise.id}: {reason[:REASON_CHARACTERS]}"
