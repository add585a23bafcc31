"""`tokenbook translate`: start a translation, or bring its catalogues up to date."""

from typing import Annotated

import typer

from tokenbook.cli.terminal import say

SHORT_COURSE = ["interface", "00", "01", "02", "03", "04", "05", "project"]
SHOWN = 30


def translate(
    language: Annotated[str, typer.Argument(metavar="LANG", help="A code such as de or pt_BR.")],
    lesson: Annotated[
        list[str] | None, typer.Option(help="Add a catalogue: 6, or playground.")
    ] = None,
) -> None:
    """Update a language's catalogues from the English, and list what is left to translate.

    A new language gets empty catalogues for the short course.
    """
    from babel import Locale, UnknownLocaleError

    from tokenbook.course.translation import extraction, upkeep
    from tokenbook.locale import catalogues

    try:
        language = str(Locale.parse(language.replace("-", "_")))
    except (ValueError, UnknownLocaleError):
        raise ValueError(f"{language!r} is not a language's code, such as de or pt_BR") from None
    if language == catalogues.ENGLISH:
        raise ValueError("English is the source, and has no catalogue")
    added = [name.lower().zfill(2) for name in lesson or []]
    if unknown := set(added) - set(extraction.every_part()):
        raise ValueError(f"there is no lesson {min(unknown)}")
    upkeep.update(language, [*SHORT_COURSE, *added])
    left = list(upkeep.problems(language))
    for line in left[:SHOWN]:
        say(line)
    say(f"The catalogues are in {catalogues.FOLDER / language}. Left to do: {len(left):,}.")
    raise typer.Exit(bool(left))
