"""The option `--lang`, which holds for the whole of a command."""

from typing import Annotated

import typer

from tokenbook import locale
from tokenbook.locale.catalogues import languages


def _choose(context: typer.Context, code: str | None) -> str | None:
    if code is None:
        return None
    context.with_resource(locale.using(code))
    return locale.language()


Lang = Annotated[
    str | None,
    typer.Option(
        "--lang", metavar="LANG", help=f"One of {', '.join(languages())}.", callback=_choose
    ),
]
