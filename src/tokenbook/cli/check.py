"""`tokenbook check`: your progress through the exercises."""

import os
from pathlib import Path
from typing import Annotated

import typer

from tokenbook.cli import terminal
from tokenbook.cli.language import Lang
from tokenbook.locale import VARIABLE, _, language_of, using

COLOURS = {"passed": "green", "failed": "red", "todo": None}


def check(
    notebooks: Annotated[
        list[Path] | None,
        typer.Argument(metavar="NOTEBOOK", help="Notebooks or folders. Default: your exercises."),
    ] = None,
    hints: Annotated[
        int,
        typer.Option(
            "--hint",
            "--hints",
            count=True,
            show_default=False,
            help="A hint for each exercise that has not passed. Repeat it for the next hint.",
        ),
    ] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="One entry an exercise.")] = False,
    lang: Lang = None,
) -> None:
    """Show which exercises have passed, and why others have not.

    It reads the saved notebooks, so save yours first. It speaks the language of their copy.
    """
    paths = _find(notebooks) if notebooks else _exercises_nearby()
    with using(lang or os.environ.get(VARIABLE) or language_of(paths[0].parent)):
        _check(paths, hints, as_json=as_json)


def _check(paths: list[Path], hints: int, *, as_json: bool) -> None:
    from tokenbook.practice import report
    from tokenbook.practice.running import runner

    entries = []
    jobs = {}
    for path in paths:
        try:
            jobs[path] = runner.job_for(path)
        except ValueError as error:  # one damaged notebook does not hide the others
            terminal.warn(error)
    for path, verdicts in zip(jobs, runner.check_all(list(jobs.values())), strict=True):
        entries += [
            {"exercise": one.exercise.id, "status": one.status, "reason": one.reason}
            for one in verdicts
        ]
        if not as_json:
            terminal.say(path.name, bold=True)
            for verdict in verdicts:
                title, *details = report.as_lines(verdict, hints=hints)
                terminal.say(f"  {title}", colour=COLOURS[verdict.status])
                for line in details:
                    terminal.say(f"      {line}")
    statuses = [entry["status"] for entry in entries]
    if as_json:
        terminal.print_json(entries)
    elif entries:
        passed, failed, todo = map(statuses.count, ("passed", "failed", "todo"))
        if failed and not hints:
            typer.echo("\n" + _("For a hint, add --hint. Add it again for the next one."), nl=False)
        # Translators: these count exercises. Choose a wording that suits any number.
        tally = _(
            "{passed} of {total} passed, {failed} not yet right, {todo} to do",
            passed=passed,
            total=len(entries),
            failed=failed,
            todo=todo,
        )
        typer.echo(f"\n{tally}")
    if jobs.keys() != set(paths):
        raise typer.Exit(1)


def _exercises_nearby() -> list[Path]:
    """JupyterLab opens its terminal in the folder that it shows, which is often notebooks/."""
    from tokenbook.course.copying import WORKING_COPY
    from tokenbook.course.notebooks import of_course

    for folder in (Path(WORKING_COPY, "exercises"), Path("exercises"), Path("..", "exercises")):
        if found := of_course(folder):
            return found
    return _find([Path()])


def _find(places: list[Path]) -> list[Path]:
    paths = []
    for place in places:
        if not place.exists():
            raise ValueError(f"{place}: no such file or folder")
        found = sorted(place.glob("*.ipynb")) if place.is_dir() else [place]
        if not found:
            raise ValueError(f"no notebooks in {place.resolve()}: go to the course's folder")
        paths += found
    return paths
