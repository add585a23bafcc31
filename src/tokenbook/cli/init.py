"""`tokenbook init`: your own copy of the course."""

from pathlib import Path
from typing import Annotated

import typer

from tokenbook import locale
from tokenbook.cli.language import Lang
from tokenbook.cli.terminal import say
from tokenbook.locale import _


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the course goes.")],
    solutions: Annotated[
        bool | None, typer.Option(help="Include the worked solutions. A new copy has them.")
    ] = None,
    teacher: Annotated[
        bool, typer.Option("--teacher", help="Add the teacher's guide, with its answers.")
    ] = False,
    lang: Lang = None,
) -> None:
    """Copy the course into DIR, or bring a copy up to date. Your work is never changed.

    A copy keeps its language until --lang names another.
    """
    course = prepare(folder, solutions=solutions, teacher=teacher, language=lang)
    with locale.using(locale.language_of(course)):
        say(_('Open the course with: tokenbook lab "{folder}"', folder=folder))


def prepare(
    folder: Path,
    *,
    solutions: bool | None = None,
    teacher: bool = False,
    language: str | None = None,
) -> Path:
    """Make or update the working copy for `folder`, say what changed, and return where it is."""
    from tokenbook.course.clone import move_work
    from tokenbook.course.copying import WORKING_COPY, copy_course

    folder = folder.resolve()
    # A clone's own notebooks are the published ones. Unlike a copy, it has the whole source.
    if (folder / "src" / "tokenbook" / "course").is_dir():
        clone, folder = folder, folder / WORKING_COPY
        for name in [] if folder.exists() else move_work(clone, folder):
            say(_("Your {name} is now in {folder}/.", name=name, folder=WORKING_COPY))
    changes = copy_course(folder, solutions=solutions, teacher=teacher, language=language)
    with locale.using(locale.language_of(folder)):
        counts = {"added": len(changes.added), "updated": len(changes.updated)}
        say(
            _(
                "Your copy is {folder}. Files added: {added}, updated: {updated}.",
                folder=folder,
                **counts,
            )
        )
        for name in changes.beside:
            say(
                _(
                    "{name} is a new edition of a notebook that you wrote in. Yours is unchanged.",
                    name=name,
                )
            )
    return folder
