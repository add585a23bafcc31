"""Markup that is safe by default: a `str` is always text, and only an `Html` is markup."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from html import escape
from os import PathLike
from pathlib import Path
from string import Formatter
from typing import Self

from tokenbook import locale
from tokenbook.files import write_atomically
from tokenbook.locale import catalogues
from tokenbook.locale.scripts import words_for

VOID_TAGS = {"br", "hr", "img", "input", "link", "meta"}
# Without the last two classes, MathJax would typeset the $x$ in a reader's text.
ROOT_CLASSES = "tb mathjax_ignore tex2jax_ignore"
# Control codes and lone surrogates, which neither a page nor a notebook file can hold.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff]")


@dataclass(frozen=True, repr=False)
class Html:
    """Trusted markup, with the names of the style sheets and scripts that it needs."""

    markup: str = ""
    assets: tuple[str, ...] = ()
    summary: str = "view"  # stands in for it where only plain text can be shown

    def needs(self, *assets: str) -> Self:
        """The same markup with more assets. They load in the order given."""
        return replace(self, assets=tuple(dict.fromkeys(self.assets + assets)))

    def named(self, summary: str) -> Self:
        return replace(self, summary=summary)

    def body(self) -> str:
        """The markup in the element that the style sheets look for, without its assets."""
        return f'<div class="{ROOT_CLASSES}">{self.markup}</div>'

    def head(self) -> str:
        """The style sheets and scripts that `body` needs."""
        names = dict.fromkeys(("base.css", *self.assets))
        return "".join(_inline(name, locale.language()) for name in names)

    def page(self, title: str = "tokenbook") -> str:
        """A whole HTML document that loads nothing from anywhere else."""
        language = catalogues.language_tag(locale.language())
        return (
            f'<!doctype html><html lang="{language}"><head><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            f"<title>{_escape(title)}</title>{self.head()}</head>"
            f'<body class="tb-page">{self.body()}</body></html>'
        )

    def save(self, path: str | PathLike[str], title: str = "tokenbook") -> None:
        write_atomically(Path(path), self.page(title))

    def __repr__(self) -> str:
        return f"<{self.summary}>"

    def _repr_html_(self) -> str:
        return self.head() + self.body()


def join(parts: Iterable[object], separator: str = "") -> Html:
    """One part after another. `None` is left out, and whatever is not `Html` becomes text."""
    markup: list[str] = []
    assets: list[str] = []
    for part in parts:
        if isinstance(part, Html):
            markup.append(part.markup)
            assets += part.assets
        elif part is not None:
            markup.append(_escape(part))
    return Html(_escape(separator).join(markup), tuple(dict.fromkeys(assets)))


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    """An element. Write `class_` for class and `data_id` for data-id; None and False omit one.

    >>> tag("b", "1 < 2", class_="fact", hidden=False).markup
    '<b class="fact">1 &lt; 2</b>'
    """
    opening = name
    for key, value in attributes.items():
        if value is not None and value is not False:
            opening += " " + key.rstrip("_").replace("_", "-")
            opening += "" if value is True else f'="{_escape(value)}"'
    if name in VOID_TAGS:
        return Html(f"<{opening}>")
    inside = join(children)
    return Html(f"<{opening}>{inside.markup}</{name}>", inside.assets)


def sentence(message: str, /, **values: object) -> Html:
    """As `_`, for a message whose fields may hold markup.

    >>> sentence("{pair} occurs most.", pair=tag("b", "e s")).markup
    '<b>e s</b> occurs most.'
    """
    return _filled(locale._(message), values)


def nsentence(singular: str, plural: str, n: int, /, **values: object) -> Html:
    """As `ngettext`, for a message whose fields may hold markup."""
    return _filled(
        catalogues.plural_form(locale.language(), singular, plural, n), {"n": n, **values}
    )


def _filled(template: str, values: dict[str, object]) -> Html:
    parts: list[object] = []
    for text, name, spec, _conversion in Formatter().parse(template):
        value = values[name] if name else None
        parts += [
            text,
            locale.number(value, spec or "") if isinstance(value, int | float) else value,
        ]
    return join(parts)


class Verbatim(str):
    """A name that `heading` leaves alone, such as that of the method "word", or of a file."""


def heading(english: str) -> str:
    """What a control or a player is called, whether a view gave the name or a lesson's cell."""
    if isinstance(english, Verbatim):
        return english
    shown = locale._(english)
    return locale.label(english) if shown == english else shown


def note(*children: object) -> Html:
    """A quiet line under a view: a count, a caveat, or what was left out."""
    return tag("p", *children, class_="tb-note")


def problem(*children: object) -> Html:
    """A line that says why there is nothing to show."""
    return tag("p", *children, class_="tb-problem", role="alert")


def section(title: object, *children: object) -> Html:
    """A block under a small heading."""
    return tag("div", tag("p", tag("b", title), class_="tb-label"), *children, class_="tb-section")


def stats(figures: Mapping[str, object]) -> Html:
    """A row of headline figures: `{"tokens": 16}` shows a large 16 beside a small "tokens"."""
    # The wide space keeps the figures apart where the style sheets are stripped.
    cells = (
        tag(
            "span",
            tag("b", locale.number(value) if isinstance(value, int) else value),
            f" {label}\u2003",
        )
        for label, value in figures.items()
    )
    return tag("p", join(cells, " "), class_="tb-stats")


def _escape(value: object) -> str:
    return UNWRITABLE.sub("\ufffd", escape(str(value)))


@cache
def _asset_files() -> dict[str, Path]:
    """Each style sheet and script lies beside the code that needs it, and is known by its name."""
    package = Path(__file__).parents[2]
    return {path.name: path for path in package.rglob("*") if path.suffix in (".css", ".js")}


@cache
def _inline(asset: str, language: str) -> str:
    # Every output carries its own copy, so drop what only a reader of the source needs.
    source = _asset_files()[asset].read_text(encoding="utf-8")
    if asset.endswith(".css"):
        source = re.sub(r"/\*.*?\*/", "", source, flags=re.DOTALL)
        rules = re.sub(r"\s*([{};])\s*", r"\1", " ".join(source.split()))
        return f'<style data-asset="{asset}">{rules}</style>'
    lines = (line.strip() for line in source.splitlines())
    code = "\n".join(line for line in lines if line and not line.startswith("//"))
    if language != catalogues.ENGLISH and (words := words_for(language, [asset]))["messages"]:
        data = json.dumps(words, ensure_ascii=False).replace("<", "\\u003c")
        code = f"window.tokenbook.learn({data});\n{code}"
    # Each script is kept by name, so that a player can save itself.
    kept = f'((window.tokenbook ??= {{}}).scripts ??= {{}})["{asset}"]'
    return f"<script>({kept} = () => {{\n{code}\n}})();</script>"
