"""Tokens as coloured chips.

A chip is a <kbd>, which JupyterLab and GitHub draw as a box even when our styles are stripped.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import regex

from tokenbook.locale import _, ngettext, number
from tokenbook.pipeline.spelling import spell_parts
from tokenbook.pipeline.tokens import Token, Tokens
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.excerpt import Excerpt
from tokenbook.views.kit.html import Html, heading, join, note, tag
from tokenbook.vocabulary import Piece, Span

CHIP_LIMIT = 1000  # chips in one view; more would slow the page, and nobody reads them
PIECE_LIMIT = 200  # characters in one chip
DROPPED_SHOWN = 12  # stretches
COLOURS = 6
MARK = regex.compile(r"\p{M}")
RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
LETTER = regex.compile(r"\p{L}")


def spelled(piece: Piece) -> Html:
    """A piece's spelling, with the stand-ins for spaces and stray bytes set apart."""
    start = _spelled_whole(piece[:PIECE_LIMIT])
    rest = len(piece) - PIECE_LIMIT
    # Translators: how many characters of a long token are not shown.
    return join([start, tag("i", _("… {rest:,} more", rest=rest))]) if rest > 0 else start


@lru_cache(maxsize=4096)  # after a key press, nearly all the pieces are those of before
def _spelled_whole(piece: Piece) -> Html:
    parts: list[object] = []
    for run, stands_in in spell_parts(piece):
        if stands_in:
            parts.append(tag("i", run, class_="tb-hex" if len(run) > 1 else None))
        else:  # a mark with no letter to sit on gets a dotted circle, as in a dictionary
            parts.append("◌" + run if MARK.match(run) else run)
    return join(parts)


def chip(
    piece: Piece,
    id: int | None = None,
    *,
    span: Span | None = None,
    label: object = None,
    colour: int | None = None,
    state: str | None = None,
) -> Html:
    """One chip, with `label` under it. `state` is "lit", "dim", "plain", "good" or "bad"."""
    data = piece if isinstance(piece, bytes) else piece.encode(errors="replace")
    in_hex = data[:32].hex(" ").upper() + (" …" if len(data) > 32 else "")
    facts = [] if id is None else [_("id {id}").format(id=id)]
    facts.append(_("bytes {in_hex}").format(in_hex=in_hex))
    classes = ["tb-chip"]
    if colour is not None:
        classes.append(f"tb-c{colour % COLOURS}")
    if state:
        classes.append(f"tb-{state}")
    spelling = spelled(piece)
    return tag(
        "kbd",
        tag("bdi", spelling) if RIGHT_TO_LEFT.search(spelling.markup) else spelling,
        None if label is None else tag("sub", " ", label),
        class_=" ".join(classes),
        title=" · ".join(facts),
        data_span=span and f"{span[0]} {span[1]}",
    ).needs("chips.css")


def chip_row(parts: Iterable[object], text: str = "") -> Html:
    """Ready-made chips in a row, which runs from the right if most of `text` does."""
    letters = "".join(LETTER.findall(text[:CHIP_LIMIT]))
    votes = letters[:1] + letters  # the first letter settles a tie
    direction = "rtl" if 2 * len(RIGHT_TO_LEFT.findall(votes)) > len(votes) else None
    # As a paragraph, the row keeps its margins where the style sheets are stripped.
    return tag("p", join(parts, " "), class_="tb-chips", dir=direction).needs("chips.css")


def chips(
    tokens: Iterable[Token | Piece],
    ids: bool | Iterable[object] = False,
    *,
    states: Mapping[int, str] | None = None,
    limit: int = CHIP_LIMIT,
) -> Html:
    """Show tokens, or bare pieces, in a row.

    `ids=True` writes each token's id under it, and a list of ids or other labels writes those.
    `states` maps positions to states (see `chip`). Past `limit`, a line says what is left out.
    """
    items = list(tokens)
    labels = [] if isinstance(ids, bool) else list(ids)
    if not isinstance(ids, bool) and len(labels) != len(items):
        raise ValueError(f"tokens and ids differ in number: {len(items)} and {len(labels)}")
    row: list[Html] = []
    for position, item in enumerate(islice(items, limit)):
        id, piece, span = item if isinstance(item, Token) else (None, item, None)
        if not isinstance(piece, Piece):
            raise TypeError(f"a chip shows a token, a str or bytes, not {piece!r}")
        label = labels[position] if labels else id if ids is True else None
        row.append(chip(piece, id, span=span, label=label, state=(states or {}).get(position)))
        if piece[-1:] in ("\n", b"\n") and position + 1 < len(items):
            row.append(tag("br"))
    if not items:
        return note(_("No tokens.")).named(token_count(0))
    text = tokens.text if isinstance(tokens, Tokens) else _opening(items)
    view = join([chip_row(row, text), first_tokens(limit, len(items))])
    return view.named(token_count(len(items)))


def token_count(n: int) -> str:
    return ngettext("{n:,} token", "{n:,} tokens", n)


def first_tokens(limit: int, total: int) -> Html | None:
    """Say that a view stops at `limit`, if there are more tokens than that."""
    if total <= limit:
        return None
    return note(
        ngettext(
            "Showing the first {limit:,} of {n:,} token.",
            "Showing the first {limit:,} of {n:,} tokens.",
            total,
            limit=limit,
        )
    )


def unknown_states(tokenizer: Tokenizer, tokens: Iterable[Token]) -> dict[int, str]:
    """The `states` for `chips` that draw each unknown token dashed."""
    return {at: "bad" for at, token in enumerate(tokens) if token.id == tokenizer.model.unknown_id}


def dropped_note(stretches: list[str]) -> Html | None:
    """Text that a vocabulary drops leaves no chip to mark, so it gets a line of its own."""
    if not stretches:
        return None
    different = list(dict.fromkeys(stretches))
    shown = join((chip(each, state="bad") for each in different[:DROPPED_SHOWN]), " ")
    count = ngettext(
        "{n:,} character dropped, with no token:",
        "{n:,} characters dropped, with no token:",
        sum(map(len, stretches)),
    )
    more = " …" if len(different) > DROPPED_SHOWN else None
    return tag("p", count, " ", shown, more, class_="tb-note tb-dropped")


class Tokenized(NamedTuple):
    """A text's tokens, with what the vocabulary lost of it."""

    tokens: Tokens
    unknown: dict[int, str]  # as `states` for `chips`
    dropped: list[str]

    def chips(self, *, ids: bool = False, limit: int = CHIP_LIMIT) -> Html:
        row = chips(self.tokens, ids, states=self.unknown, limit=limit)
        return join([row, dropped_note(self.dropped)])


def tokenized(tokenizer: Tokenizer, text: str | Excerpt, *, add_special: bool = False) -> Tokenized:
    excerpt = Excerpt.of(text)
    tokens = excerpt.tokens(tokenizer, add_special=add_special)
    return Tokenized(tokens, unknown_states(tokenizer, tokens), excerpt.dropped(tokenizer))


def linked(*children: object) -> Html:
    """Pointing at anything in here with a span lights up all that covers the same characters."""
    return tag("div", *children, class_="tb-linked").needs("chips.css", "chips.js")


def labelled_rows(rows: Iterable[tuple[str, str, Html]]) -> Html:
    """Each `(name, remark, picture)` on a line of its own, linked to the others."""
    lines = (
        tag("div", tag("p", tag("b", name), " ", tag("span", remark)), tag("div", picture))
        for name, remark, picture in rows
    )
    return linked(tag("div", *lines, class_="tb-rows"))


def quoted(text: str) -> Html:
    """A text as it was typed, with its spaces and line breaks."""
    return tag("p", text, class_="tb-quote", dir="auto").needs("chips.css")


def side_by_side(
    text: str | Excerpt, tokenizers: Mapping[str, Tokenizer], *, ids: bool = False
) -> Html:
    """One text, cut by each tokenizer in turn, with the counts."""
    rows, counts = [], []
    limit = CHIP_LIMIT // max(len(tokenizers), 1)
    for name, tokenizer in tokenizers.items():
        cut = tokenized(tokenizer, text)
        rows.append((heading(name), token_count(len(cut.tokens)), cut.chips(ids=ids, limit=limit)))
        counts.append(f"{heading(name)}: {number(len(cut.tokens))}")
    view = labelled_rows(rows) if rows else note(_("No tokenizers to show."))
    return view.named(_("tokens by tokenizer: {counts}", counts=", ".join(counts)))


def _opening(items: list[Token | Piece]) -> str:
    pieces = [item.piece if isinstance(item, Token) else item for item in items[:50]]
    data = (p if isinstance(p, bytes) else p.encode(errors="ignore") for p in pieces)
    return b"".join(data).decode(errors="ignore")
