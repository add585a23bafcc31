"""Lesson 3's view: a text as graphemes, code points, bytes and bits."""

import unicodedata

import regex

from tokenbook.locale import _, ngettext, number
from tokenbook.pipeline.patterns import GRAPHEME
from tokenbook.views.kit.chips import COLOURS, spelled
from tokenbook.views.kit.html import Html, join, note, stats, tag

ROW_LIMIT = 60  # code points


def anatomy(text: str) -> Html:
    """A row for each code point, grouped by the grapheme that a reader sees."""
    if not text:
        return note(_("There is nothing to take apart yet. Type something."))
    counts = _counts(text)
    names = [
        _("grapheme"),
        _("code point"),
        _("bytes, in hex"),
        _("bits: markers, then the code point"),
    ]
    header = tag("thead", tag("tr", *(tag("th", name) for name in names)))
    groups = (_group(each, n) for n, each in enumerate(regex.findall(GRAPHEME, text[:ROW_LIMIT])))
    grid = tag("div", tag("table", header, *groups, class_="tb-table"), class_="tb-scroll")
    excerpt = ngettext(
        "Showing the first {limit:,} of {n:,} code point.",
        "Showing the first {limit:,} of {n:,} code points.",
        len(text),
        limit=ROW_LIMIT,
    )
    view = tag(
        "div",
        stats(counts),
        grid,
        note(excerpt) if len(text) > ROW_LIMIT else None,
        class_="tb-anatomy",
    )
    summary = ", ".join(f"{number(count)} {noun}" for noun, count in counts.items())
    return view.needs("table.css", "anatomy.css").named(summary)


def _counts(text: str) -> dict[str, int]:
    graphemes, size = len(regex.findall(GRAPHEME, text)), len(text.encode())
    return {
        # Translators: follows a number. The first form is also a column's heading.
        ngettext("grapheme", "graphemes", graphemes): graphemes,
        # Translators: follows a number. The first form is also a column's heading.
        ngettext("code point", "code points", len(text)): len(text),
        # Translators: follows a number.
        ngettext("byte", "bytes", size): size,
        # Translators: follows a number.
        ngettext("bit", "bits", 8 * size): 8 * size,
    }


def _group(grapheme: str, colour: int) -> Html:
    # An emoji's invisible joiners have to stay in, or the browser would draw its parts.
    whole = len(grapheme) > 1 and unicodedata.category(grapheme[0])[0] in "LS"
    glyph = tag(
        "td", grapheme if whole else spelled(grapheme), rowspan=len(grapheme), class_="tb-glyph"
    )
    rows = (
        tag("tr", None if position else glyph, *_cells(char, colour))
        for position, char in enumerate(grapheme)
    )
    return tag("tbody", *rows)


def _cells(char: str, colour: int) -> list[Html]:
    name = tag("small", unicodedata.name(char, "").lower())
    data = char.encode()
    in_hex = (
        tag(
            "kbd",
            f"{byte:02X}",
            class_=f"tb-chip tb-c{colour % COLOURS}",
            title=_("id {id}", id=byte),
        )
        for byte in data
    )
    return [
        tag("td", tag("code", f"U+{ord(char):04X}"), " ", name),
        tag("td", join(in_hex, " ")).needs("chips.css"),
        tag("td", join(map(_bits, data), " ")),
    ]


def _bits(byte: int) -> Html:
    bits = f"{byte:08b}"
    end = bits.index("0") + 1  # every marker is some ones and then a zero
    return tag("code", tag("span", bits[:end]), tag("b", bits[end:]), class_="tb-bits")
