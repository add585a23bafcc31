"""The parts of a printed page. A key is its sheet, with the answers filled in."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from tokenbook.locale import _
from tokenbook.pipeline.spelling import spell
from tokenbook.views.kit.html import Html, join, tag
from tokenbook.vocabulary import Piece

# Wraps whatever only the key may show. A sheet holds no answers, not even hidden ones.
Answer = Callable[..., Html]


def leave_blank(*_children: object) -> Html:
    return Html()


def fill_in(*children: object) -> Html:
    return tag("span", *children, class_="ws-answer")


def sheet(title: str, label: str, body: Html) -> Html:
    # Translators: Before the line on which a student writes their name.
    name = tag("span", _("Name"), blank(Html(), 52))
    return page(tag("h1", title), name, tag("b", _("Sheet {label}", label=label)), body=body)


def key(title: str, label: str, body: Html) -> Html:
    # Translators: A key is a worksheet with its answers filled in.
    stamp = tag("b", _("KEY to sheet {label}", label=label), class_="ws-key")
    return page(tag("h1", title), stamp, body=body)


def span_of(numbers: Collection[int]) -> str:
    return f"{min(numbers)}-to-{max(numbers)}" if len(numbers) > 1 else str(min(numbers))


def documents(
    name: str, title: str, sheets: Iterable[Html], keys: Iterable[Html]
) -> dict[str, str]:
    """By file name. Only `sheets/` is for the students."""
    key_title = _("Key: {title}", title=title)
    return {
        f"sheets/{name}.html": join(sheets).needs("worksheet.css").page(title),
        f"keys/{name}-key.html": join(keys).needs("worksheet.css").page(key_title),
    }


def task(number: int, title: str, *instructions: object) -> Html:
    return tag("p", tag("b", f"{number}. {title}"), " ", *instructions, class_="ws-task")


def pieces(*row: Piece) -> Html:
    """Each piece in a box: chips that survive a black-and-white printer."""
    return join((tag("kbd", spell(piece)) for piece in row), " ")


def corpus(words: Mapping[str, Sequence[Piece]], counts: Mapping[str, int]) -> Html:
    """Words as their symbols, each with its count."""
    entries = (tag("span", pieces(*words[word]), f" × {count}") for word, count in counts.items())
    return tag("p", *entries, class_="ws-given")


def blank(answer: Html, millimetres: int) -> Html:
    """A line to write on."""
    return tag("span", answer, class_="ws-blank", style=f"min-width:{millimetres}mm")


def lines(answer: Html) -> Html:
    """Room for a sentence or two."""
    return tag("div", answer, class_="ws-lines")


def grid(
    columns: Sequence[tuple[object, int]], rows: Iterable[Sequence[object]], row_height: float
) -> Html:
    """A ruled table. A column is a heading and a share of the width; heights are in mm."""
    whole = sum(share for _, share in columns)
    header = (tag("th", name, style=f"width:{share / whole:.1%}") for name, share in columns)
    body = (
        tag("tr", *(tag("td", cell) for cell in [*row, *[None] * (len(columns) - len(row))]))
        for row in rows
    )
    return tag("table", tag("tr", *header), *body, style=f"--row:{row_height}mm")


def columns(*blocks: Html) -> Html:
    return tag("div", *blocks, class_="ws-columns")


def page(*header: Html, body: Html) -> Html:
    return tag("section", tag("header", *header), body, class_="ws-page")
