"""The gettext catalogues: a folder for each language, and in it a file for each part.

`de/04.po` is all of lesson 4 in German, and `de/interface.po` is what the lessons share. They are
read as they stand, so a correction needs no compiling.
"""

from collections.abc import Callable, Iterator
from functools import cache
from gettext import c2py
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

from tokenbook.files import read_text

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

FOLDER = Path(__file__).parent
ENGLISH = "en"
INTERFACE = "interface"
CODE = "code"  # the context of the comments and strings in a code cell


def languages() -> list[str]:
    return [ENGLISH, *sorted(path.parent.name for path in FOLDER.glob(f"*/{INTERFACE}.po"))]


def known(code: str) -> str:
    """The code as the folders spell it: `DE` and `de-AT` are `de`, unless there is a `de_AT`."""
    if code == ENGLISH:
        return code
    spelled = {each.lower(): each for each in languages()}
    wanted = code.lower().replace("-", "_")
    if found := spelled.get(wanted) or spelled.get(wanted.partition("_")[0]):
        return found
    raise ValueError(f"the course has no language {code!r}: choose from {', '.join(languages())}")


def language_tag(language: str) -> str:
    """As HTML's `lang` spells it: pt-BR."""
    return language.replace("_", "-")


def own_name(language: str) -> str:
    """What the language calls itself: Deutsch."""
    from babel import Locale

    name = Locale.parse(language).get_display_name() or language
    return name[0].upper() + name[1:]


@cache
def parts(language: str) -> list[str]:
    """Those that `language` has. The interface comes first, because it is asked for most."""
    names = (path.stem for path in FOLDER.glob(f"{language}/*.po"))
    return sorted(names, key=lambda part: (part != INTERFACE, part))


def path(language: str, part: str) -> Path:
    return FOLDER / language / f"{part}.po"


@cache
def read(language: str, part: str) -> "Catalog":
    from babel.messages.pofile import PoFileError, read_po

    file = path(language, part)
    try:
        return read_po(StringIO(read_text(file)), locale=language, abort_invalid=True)
    except PoFileError as error:
        raise ValueError(f"{file} is damaged: {error}") from error


def forms(strings: "str | tuple[str, ...] | list[str] | None") -> list[str]:
    """A message's id or its translation, as a list: with a plural, it has several forms."""
    return [strings] if isinstance(strings, str) else list(strings or [""])


def is_translated(message: "Message") -> bool:
    """A fuzzy message was translated from an English text that has changed since."""
    return all(forms(message.string)) and not message.fuzzy


def look_up(language: str, text: str, context: str | None = None) -> str:
    return next(_translations(language, text, context), [text])[0]


def plural_form(language: str, singular: str, plural: str, n: int) -> str:
    for translated in _translations(language, singular):
        if len(translated) > (form := plural_rule(language)(n)):
            return translated[form]
    return singular if n == 1 else plural


def _translations(language: str, text: str, context: str | None = None) -> Iterator[list[str]]:
    """A generator, so that a part is read only if those before it lack the message."""
    for part in parts(language) if text else ():
        message = read(language, part).get(text, context)
        if message and is_translated(message):
            yield forms(message.string)


@cache
def plural_rule(language: str) -> Callable[[int], int]:
    """From a number to the index of its form, by the catalogue's `Plural-Forms`."""
    return c2py(read(language, INTERFACE).plural_expr)


@cache
def number_symbols(language: str) -> dict[int, str]:
    """A table for `str.translate`, from the way that Python writes a number."""
    if language == ENGLISH:
        return {}
    from babel import numbers

    return {
        ord(","): numbers.get_group_symbol(language),
        ord("."): numbers.get_decimal_symbol(language),
        ord("%"): numbers.format_percent(0, locale=language).replace("0", ""),
    }
