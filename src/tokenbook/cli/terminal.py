"""Write to a terminal or a pipe: colour and progress bars appear only on a terminal."""

import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import typer

from tokenbook.pipeline.spelling import spell

if TYPE_CHECKING:
    from rich.progress import Progress


def printable(line: str) -> str:
    """`line` with nothing left in it that a terminal would obey."""
    return re.sub("[^ \xa0\u202f]+", lambda word: spell(word[0]), line)  # no-break spaces stay too


def in_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"


def say(line: str, *, bold: bool = False, colour: str | None = None) -> None:
    """Print one line of text, whatever it holds."""
    typer.secho(printable(line), bold=bold, fg=colour, color=in_colour())


def warn(message: object) -> None:
    """One line on standard error, so that it never mixes with a result."""
    typer.echo(printable(f"tokenbook: {' '.join(str(message).splitlines())}"), err=True)


def print_json(entries: object) -> None:
    # Escaped to ASCII, so that it is as safe on a terminal as in a pipe.
    typer.echo(json.dumps(entries, indent=2))


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Numbers line up on the right. Nothing is ever cut short to fit the window."""
    for number, line in enumerate(table_lines(header, rows)):
        say(line.rstrip(), bold=number == 0)


def table_lines(header: Sequence[str], rows: Sequence[Sequence[object]]) -> Iterator[str]:
    from rich.cells import cell_len  # a Chinese character takes two columns

    cells = [list(map(_cell, row)) for row in [header, *rows]]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    numeric = [type(value) in (int, float) for value in (rows or [header])[0]]
    for row in cells:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        columns = zip(row, gaps, numeric, strict=True)
        yield "  ".join(gap + cell if right else cell + gap for cell, gap, right in columns)


def progress() -> "Progress":
    """Bars on standard error that vanish when the work is done."""
    from rich import progress as bars
    from rich.console import Console

    return bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    return printable(str(value))
