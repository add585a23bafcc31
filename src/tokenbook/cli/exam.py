"""`tokenbook exam`: a multiple-choice exam, on paper and for Moodle and Canvas."""

from enum import StrEnum
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import typer

from tokenbook import locale
from tokenbook.cli.terminal import progress, say
from tokenbook.cli.worksheet import (
    MOST_SHEETS,
    Output,
    SecretFile,
    Seed,
    choose_secret,
    save_and_list,
)
from tokenbook.locale.catalogues import ENGLISH

MOST_QUESTIONS = 40


class Kind(StrEnum):
    next_merge = "next-merge"
    word_ids = "word-ids"
    wordpiece_cut = "wordpiece-cut"
    viterbi_total = "viterbi-total"
    bill = "bill"


@locale.using(ENGLISH)
def exam(
    kinds: Annotated[
        list[Kind] | None,
        typer.Argument(metavar="[KIND]...", help=f"{', '.join(Kind)}. Default: all five."),
    ] = None,
    title: Annotated[str, typer.Option(help="Another title gives other questions.")] = "Exam",
    questions: Annotated[
        int | None,
        typer.Option(min=1, max=MOST_QUESTIONS, help="On each sheet. Default: two of each kind."),
    ] = None,
    seed: Seed = 1,
    count: Annotated[int, typer.Option(min=1, max=MOST_SHEETS, help="Sheets: one a student.")] = 1,
    output: Output = Path("exams"),
    secret_file: SecretFile = None,
) -> None:
    """Make a multiple-choice exam: sheets to print, keys, and files for Moodle and Canvas.

    Each student gets different questions. With your secret, the same command always gives the
    same exam; without it, nobody can make the key.
    """
    from tokenbook.course import exams

    chosen = [kind for kind in Kind if not kinds or kind in kinds]
    in_turn = list(islice(cycle(chosen), questions or 2 * len(chosen)))
    secret = choose_secret(secret_file)
    with progress() as bars:
        seeds = bars.track(range(seed, seed + count), description="sheets")
        files = exams.make(title, in_turn, seeds, secret)
    save_and_list(output, files)
    say("Print the sheets from a browser. Everything in keys/ holds the answers.")
