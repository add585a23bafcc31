"""`tokenbook handout`: a notebook for exercises of your own."""

from pathlib import Path
from typing import Annotated

import typer

from tokenbook.cli import terminal
from tokenbook.cli.language import Lang
from tokenbook.cli.targets import check_writable


def handout(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A Python file with EXERCISES.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Default: FILE, ending in .ipynb."),
    ] = None,
    lang: Lang = None,
) -> None:
    """Make a notebook to hand out for exercises of your own.

    It checks their examples, and holds none of your code.

    Example: tokenbook handout week3.py
    """
    from tokenbook.course import handouts, notebooks, stubs
    from tokenbook.practice import private

    notebook = handouts.handout(private.load(file))
    output = output or file.with_suffix(".ipynb")
    check_writable(output)
    if stubs.is_answered(output):
        raise ValueError(f"{output} is there, and is not an untouched handout: choose another -o")
    notebooks.write(output, notebook)
    terminal.say(f"Hand out {output}, and keep {file} to yourself.")
    terminal.say(f"To grade: tokenbook grade DOWNLOAD --exercises {file}")
