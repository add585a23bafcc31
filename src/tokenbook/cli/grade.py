"""`tokenbook grade`: marks, feedback and a summary for a whole class."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokenbook.cli import terminal
from tokenbook.cli.language import Lang
from tokenbook.cli.targets import check_writable
from tokenbook.locale import _, ngettext, pgettext, using
from tokenbook.locale.catalogues import ENGLISH

if TYPE_CHECKING:
    from tokenbook.practice.grading.marking import Result
    from tokenbook.practice.grading.submissions import Submission

SHOWN_MISTAKES = 3


def grade(
    download: Annotated[
        Path,
        typer.Argument(
            metavar="DIR_OR_ZIP", help="A learning platform's download, or one folder a student."
        ),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The pages go beside it.")
    ] = Path("grades.csv"),
    lessons: Annotated[
        list[str] | None,
        typer.Option(
            "--lesson", metavar="N", help="Or `project`. Repeat for more. Default: what most did."
        ),
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option("--exercises", metavar="FILE", help="Grade exercises of your own."),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", help="For the generated cases. The learner's check uses 0.")
    ] = 0,
    out_of: Annotated[
        float | None,
        typer.Option(min=0.01, max=10_000, metavar="N", help="Full marks in the gradebook's file."),
    ] = None,
    one_per_folder: Annotated[
        bool,
        typer.Option("--one-per-folder", help="Each folder is one student, whatever it holds."),
    ] = False,
    semicolons: Annotated[
        bool, typer.Option("--semicolons", help="For an Excel that writes 1,5 for one and a half.")
    ] = False,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=256, metavar="N", help="Notebooks at once. Default: one a core."),
    ] = None,
    lang: Lang = None,
) -> None:
    """Grade a class: a CSV, feedback pages and a summary.

    This runs the students' code on your computer, with limits but not in a sandbox.

    Example: tokenbook grade download.zip -o grades.csv --lesson 4 --seed 2718
    """
    from tokenbook.practice import private
    from tokenbook.practice.grading import archives, gradebooks, layout, saving, sheet, submissions

    check_writable(output)
    targets = saving.Output(output)
    own = [private.load(path)[0].set_name for path in files or []]
    sets = sorted({*map(_set_called, lessons or []), *own})
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        unpacker = archives.Unpacker(Path(scratch))
        arranged = layout.Layout(unpacker, targets.is_ours, as_is=one_per_folder)
        found = submissions.find(download, arranged, own)
        sets, strays = (sets, []) if sets else submissions.sets_in(found)
        if not sets:
            raise ValueError(
                f"no folder in {download} holds an exercise notebook of the course; "
                "for exercises of your own, add --exercises FILE"
            )
        for remark in arranged.remarks:
            terminal.warn(remark)
        if strays:
            terminal.warn(
                _(
                    "not graded, since few worked on it: {titles}. Choose with --lesson",
                    titles=_titles(strays),
                )
            )
        results = _mark(found, sets, seed, files or [], jobs)

    with using(ENGLISH):  # a gradebook knows an assignment by its column's name
        imports = gradebooks.import_files(results, f"tokenbook {_titles(sets)}", out_of)
    contents = {output: sheet.as_csv(results, ";" if semicolons else ",")}
    contents |= {targets.imports[name]: content for name, content in imports.items()}
    if kept := targets.save(contents | targets.pages_of(results, seed)):
        terminal.warn(
            _("what was there differs, and is kept as {files}", files=", ".join(map(str, kept)))
        )
    _print_findings(results, _titles(sets))
    written = {_("Grades"): output, _("Summary"): targets.summary, _("Feedback"): targets.pages}
    written |= {name.title(): targets.imports[name] for name in imports}
    for label, path in written.items():
        terminal.say(f"{label}:".ljust(max(map(len, written)) + 2) + str(path))


def _titles(sets: list[str]) -> str:
    from tokenbook.practice import catalogue

    return ", ".join(map(catalogue.title, sets))


def _set_called(lesson: str) -> str:
    from tokenbook.practice import catalogue

    name = lesson.lower().zfill(2)
    if name not in catalogue.notebook_names():
        known = ", ".join(one.lstrip("0") for one in catalogue.notebook_names())
        raise ValueError(f"there is no lesson {lesson}: choose from {known}")
    return name


def _mark(
    found: list["Submission"], sets: list[str], seed: int, files: list[Path], jobs: int | None
) -> list["Result"]:
    from tokenbook.course import notebooks
    from tokenbook.course.copying import course_folder
    from tokenbook.practice import catalogue
    from tokenbook.practice.grading import marking
    from tokenbook.practice.running.answers import code_cells

    solutions = {}
    for name, notebook in catalogue.notebook_names().items():
        path = course_folder() / "solutions" / f"{notebook}.ipynb"
        if name in sets and path.exists():  # a teacher may have taken them out of a fork
            solutions[name] = code_cells(notebooks.read(path))
    with terminal.progress() as bars:
        bar = bars.add_task(_("Grading"), total=None)
        return marking.mark(
            found,
            sets,
            seed=seed,
            files=files,
            solutions=solutions,
            at_once=jobs,
            on_progress=lambda done, total: bars.update(bar, completed=done, total=total),
        )


def _print_findings(results: list["Result"], title: str) -> None:
    from tokenbook.practice.grading.summary import commonest

    if left_out := [verdict for verdict in results[0].verdicts if verdict.left_out]:
        names = ", ".join(verdict.exercise.id for verdict in left_out)
        why = left_out[0].problem
        terminal.warn(_("{names}: not graded, and blank in the sheet. {why}", names=names, why=why))
    mean = sum(result.total for result in results) / len(results)
    terminal.say(
        # Translators: {title} is a label such as "lesson 4". It may need brackets.
        ngettext(
            "Graded {n:,} student on {title}: {mean:.1f} of {possible} on average.",
            "Graded {n:,} students on {title}: {mean:.1f} of {possible} on average.",
            len(results),
            title=title,
            mean=mean,
            possible=results[0].possible,
        )
    )
    if mistakes := commonest(results)[:SHOWN_MISTAKES]:
        terminal.say("")
        rows = [[len(one.made_by), one.exercise, one.reason] for one in mistakes]
        header = [pgettext("column", "students"), _("exercise"), _("commonest mistakes")]
        terminal.print_table(header, rows)
    terminal.say("")
