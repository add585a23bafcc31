"""`tokenbook worksheet`: pencil-and-paper sheets, with their keys."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tokenbook import locale
from tokenbook.cli.language import Lang
from tokenbook.cli.terminal import progress, say
from tokenbook.locale import _

MOST_SHEETS = 1000


class Kind(StrEnum):
    bpe_training = "bpe-training"
    bpe_encoding = "bpe-encoding"
    wordpiece = "wordpiece"
    viterbi = "viterbi"


Seed = Annotated[int, typer.Option(min=0, max=999_999_999, help="The number of the first sheet.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where the files go.")]
SecretFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A copy of a secret. Default: yours, made on first use."),
]


def worksheet(
    kinds: Annotated[
        list[Kind] | None,
        typer.Argument(metavar="[KIND]...", help=f"{', '.join(Kind)}. Default: all four."),
    ] = None,
    seed: Seed = 1,
    count: Annotated[
        int, typer.Option(min=1, max=MOST_SHEETS, help="Sheets of each kind: one a student.")
    ] = 1,
    output: Output = Path("worksheets"),
    secret_file: SecretFile = None,
    no_secret: Annotated[
        bool, typer.Option("--no-secret", help="Make the sheets and keys that anyone can make.")
    ] = False,
    lang: Lang = None,
) -> None:
    """Make worksheets to print, with worked keys.

    Each student gets a different one. Sheets are numbered from SEED upwards. With your secret,
    the same number always gives the same sheet; without it, nobody can make the key.
    """
    from tokenbook.course import worksheets

    if no_secret and secret_file:
        raise typer.BadParameter("give --secret-file or --no-secret, not both")
    secret = None if no_secret else choose_secret(secret_file)
    files: dict[str, str] = {}
    chosen = dict.fromkeys(kinds or Kind)
    with progress() as bars:
        for kind in chosen:
            seeds = bars.track(range(seed, seed + count), description=kind)
            files |= worksheets.make(kind, seeds, secret)
    save_and_list(output, files)
    if english := [kind for kind in chosen if worksheets.language_of(kind) != locale.language()]:
        say(
            _(
                "These sheets have no translation, and are in English: {kinds}.",
                kinds=", ".join(english),
            )
        )
    say(_("Print them from a browser, on A4 or Letter. Each sheet, and each key, is one page."))


def choose_secret(file: Path | None) -> bytes:
    from tokenbook.course.worksheets import series

    path = file or series.own_secret_file()
    if not file and not path.exists():  # a mistyped name must not start a new series
        series.create_secret(path)
        say(_("Made a new secret. Keys to sheets that you printed earlier need the old one."))
    secret = series.read_secret(path)
    say(
        _(
            "Your secret is in {path}. Keep a copy: these keys cannot be made again without it.",
            path=path,
        )
    )
    return secret


def save_and_list(folder: Path, files: Mapping[str, str | bytes]) -> None:
    from tokenbook.course import worksheets

    worksheets.save(folder, files)
    for name in sorted(files, key=lambda name: (name.startswith("keys/"), name)):
        say(str(folder / name))
