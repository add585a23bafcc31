"""The option `--lang`, which holds for the whole of a command."""

from typing import Annotated

import typer

from tokenbook import locale


def _choose(context: typer.Context, code: str | None) -> str | None:
    if code is None:
        return None
    context.with_resource(locale.using(code))
    return locale.language()


Lang = Annotated[
    str | None,
    typer.Option("--lang", metavar="LANG", help="en, de, ru or es.", callback=_choose),
]
