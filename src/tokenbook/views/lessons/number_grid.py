"""Lesson 11's number grid: how a tokenizer cuts a hundred numbers in a row."""

from collections import Counter

from tokenbook.locale import _, ngettext
from tokenbook.pipeline.spelling import spell
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import COLOURS, dropped_note
from tokenbook.views.kit.excerpt import Excerpt
from tokenbook.views.kit.html import Html, join, note, tag

SIDE = 10
LARGEST = 10**15


def number_grid(tokenizer: Tokenizer, start: int | str = 0, *, space: bool = False) -> Html:
    """The numbers from `start` on, each after a space if `space`, coloured by where it is cut.

    Zeros in front are kept: "01067" is followed by "01068".
    """
    first, digits = int(start), len(str(start))
    if not 0 <= first <= LARGEST:
        raise ValueError(_("The first number must be from 0 to {most:,}.", most=LARGEST))
    texts = [" " * space + str(n).zfill(digits) for n in range(first, first + SIDE * SIDE)]
    cuts = [_cut(tokenizer, text) for text in texts]
    shapes = Counter(map(_shape, cuts))
    split = [shape for shape, _n in shapes.most_common() if "|" in shape]
    colours = {shape: _colour(place) for place, shape in enumerate(split)}

    cells = [tag("td", cut, class_=colours.get(_shape(cut))) for cut in cuts]
    rows = (tag("tr", *cells[at : at + SIDE]) for at in range(0, len(cells), SIDE))
    grid = tag(
        "table",
        tag("tbody", *rows),
        aria_label=_("How the numbers from {start} are cut", start=str(start)),
    )
    key = (
        tag("span", tag("code", shape, class_=colours.get(shape)), f" × {n}")
        for shape, n in shapes.most_common()
    )
    whole = sum("|" not in cut for cut in cuts)
    summary = ngettext(
        "{count} numbers in {n:,} shape; {whole} of them in one token",
        "{count} numbers in {n:,} shapes; {whole} of them in one token",
        len(shapes),
        count=len(cuts),
        whole=whole,
    )
    parts = [
        tag("div", grid, class_="tb-scroll"),
        tag("p", join(key, " \u2003"), class_="tb-key"),
        note(f"{summary}. ", _("A bar stands between two tokens, and d for a digit.")),
        dropped_note([each for text in texts for each in Excerpt.of(text).dropped(tokenizer)]),
    ]
    return (
        tag("div", *parts, class_="tb-numbers").needs("chips.css", "number_grid.css").named(summary)
    )


def _cut(tokenizer: Tokenizer, text: str) -> str:
    """The pieces with bars between them. WordPiece's `##` says nothing that a bar does not."""
    return "|".join(spell(token.piece).removeprefix("##") for token in tokenizer.tokenize(text))


def _colour(place: int) -> str:
    return f"tb-cut tb-c{place % COLOURS}" + " tb-again" * (place >= COLOURS)


def _shape(cut: str) -> str:
    return "".join("d" if char.isdigit() else char for char in cut)
