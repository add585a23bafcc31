"""Speak the learner's language. English is the source, and reads no catalogue.

>>> ngettext("{n:,} token", "{n:,} tokens", 1500)
'1,500 tokens'
>>> with using("de"):
...     number(1000.5, ",.1f")
'1.000,5'
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from numbers import Real
from pathlib import Path
from string import Formatter

from tokenbook.files import read_text
from tokenbook.locale import catalogues
from tokenbook.locale.catalogues import CODE, ENGLISH

VARIABLE = "TOKENBOOK_LANG"
MARKER = "tokenbook-language.json"  # at the top of a copy of the course that is not in English
COUNTED = re.compile(r"(\d[\d,.]*)( .*)")

_chosen: list[str] = []


def language() -> str:
    return _chosen[-1] if _chosen else _of_this_process()


@contextmanager
def using(code: str) -> Iterator[None]:
    _chosen.append(catalogues.known(code))
    try:
        yield
    finally:
        _chosen.pop()


def language_of(folder: Path) -> str:
    """The language of the copy that `folder` is, or is a folder of."""
    for marker in (folder / MARKER, folder.resolve().parent / MARKER):
        if marker.is_file():
            try:
                return catalogues.known(json.loads(read_text(marker))["language"])
            except (ValueError, LookupError, TypeError, AttributeError):
                break  # the next `tokenbook init --lang` writes it anew
    return ENGLISH


@cache
def _of_this_process() -> str:
    code = catalogues.known(os.environ.get(VARIABLE) or language_of(Path()))
    # A lesson that has no translation is English throughout. Jupyter names a kernel's notebook.
    lesson = re.match(r"(\d\d(?=_)|playground)", Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    return ENGLISH if lesson and lesson[1] not in catalogues.parts(code) else code


def _(message: str, /, **values: object) -> str:
    """A whole sentence, translated. With `values`, its fields are filled as by `str.format`."""
    text = catalogues.look_up(language(), message)
    return _Numbers().format(text, **values) if values else text


def N_(message: str) -> str:
    """Marks a constant for the catalogue. `_` translates it later, where it is shown."""
    return message


def pgettext(context: str, message: str, /) -> str:
    """For a word with two meanings: `pgettext("verb", "Count")`."""
    return catalogues.look_up(language(), message, context)


def ngettext(singular: str, plural: str, n: int, /, **values: object) -> str:
    """The form that goes with `n`, which fills the field `{n}`."""
    form = catalogues.plural_form(language(), singular, plural, n)
    return _Numbers().format(form, n=n, **values)


def label(text: str) -> str:
    """A heading that a lesson's cell hands to a view. Cells are the same in every language."""
    if counted := COUNTED.fullmatch(text):  # the catalogue has "… symbols in all"
        blank = f"…{counted[2]}"
        if (translated := catalogues.look_up(language(), blank, CODE)) != blank:
            return translated.replace("…", separators(counted[1]))
    return catalogues.look_up(language(), text, CODE)


def number(value: float, spec: str = ",") -> str:
    """As `format(value, spec)`, with the language's separators."""
    return separators(format(value, spec))


def separators(english: str) -> str:
    """A number that is written already: "1,000.5%" becomes "1.000,5 %" in German."""
    return english.translate(catalogues.number_symbols(language()))


class _Numbers(Formatter):
    def format_field(self, value: object, spec: str) -> str:
        text = format(value, spec)
        return separators(text) if isinstance(value, Real) else text
