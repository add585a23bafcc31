"""Lesson 1's view: a text on its way into a model, and back out."""

from collections.abc import Iterable, Sequence

from tokenbook.locale import _, ngettext, separators
from tokenbook.pipeline.tokens import Token
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import (
    COLOURS,
    chip,
    chip_row,
    dropped_note,
    first_tokens,
    labelled_rows,
    quoted,
    token_count,
    tokenized,
)
from tokenbook.views.kit.html import Html, join, note, sentence, tag
from tokenbook.views.kit.table import first_rows

TOKEN_LIMIT = 200
ROW_LIMIT = 12
COLUMN_LIMIT = 8

Embeddings = Sequence[Sequence[float]]


def journey(text: str, tokenizer: Tokenizer, embeddings: Embeddings) -> Html:
    """Text, tokens, ids, rows of `embeddings`, and the text that the ids decode to."""
    everything, _unknown, dropped = tokenized(tokenizer, text)
    if not everything:
        return dropped_note(dropped) or note(_("There are no tokens yet. Type something."))
    tokens = everything[:TOKEN_LIMIT]
    cut_short = len(everything) > len(tokens)
    shown = text[: tokens[-1].span[1]] if cut_short else text
    ids = [token.id for token in everything]
    decoded = tokenizer.decode(ids)
    pieces = (chip(token.piece, token.id, span=token.span) for token in tokens)
    numbers = [_number(token, position) for position, token in enumerate(tokens)]
    verdict = _("the same text") if decoded == text else _("not the same text")
    stages = [
        (_("Text"), ngettext("{n:,} character", "{n:,} characters", len(text)), quoted(shown)),
        (
            _("Tokens"),
            token_count(len(everything)),
            join([chip_row(pieces, text), dropped_note(dropped)]),
        ),
        (_("Ids"), _("all that the model is given"), chip_row(numbers)),
        (_("Embeddings"), _("one row for each id"), _rows(embeddings, ids, numbers)),
        (_("Decoded"), verdict, quoted(tokenizer.decode(ids[:TOKEN_LIMIT]))),
    ]
    view = join([labelled_rows(stages), first_tokens(TOKEN_LIMIT, len(everything))])
    return view.named(
        ngettext("journey of {n:,} token", "journey of {n:,} tokens", len(everything))
    )


def embedding_rows(embeddings: Embeddings, ids: Iterable[int] | None = None) -> Html:
    """The rows of `embeddings` that `ids` pick, or all of them."""
    picked = list(range(len(embeddings)) if ids is None else ids)
    numbers = [tag("kbd", id, class_="tb-chip tb-plain") for id in picked[:ROW_LIMIT]]
    summary = ngettext("{n:,} embedding row", "{n:,} embedding rows", len(picked))
    return _rows(embeddings, picked, numbers).named(summary)


def _number(token: Token, position: int) -> Html:
    span = f"{token.span[0]} {token.span[1]}"
    return tag("kbd", token.id, class_=f"tb-chip tb-c{position % COLOURS}", data_span=span)


def _rows(embeddings: Embeddings, ids: list[int], numbers: list[Html]) -> Html:
    rows = []
    for id, number in zip(ids[:ROW_LIMIT], numbers, strict=False):
        if not 0 <= id < len(embeddings):
            raise ValueError(
                ngettext(
                    "there is no row {id} in a table of {n:,} row",
                    "there is no row {id} in a table of {n:,} rows",
                    len(embeddings),
                    id=id,
                )
            )
        row = embeddings[id]
        more = tag("td", "…") if len(row) > COLUMN_LIMIT else None
        rows.append(
            tag(
                "tr",
                tag("th", sentence("row {id}", id=number)),
                *map(_cell, row[:COLUMN_LIMIT]),
                more,
            )
        )
    grid = tag("div", tag("table", *rows, class_="tb-embeddings"), class_="tb-scroll")
    excerpt = first_rows(ROW_LIMIT, len(ids))
    return join([grid, excerpt]).needs("chips.css", "journey.css")


def _cell(value: float) -> Html:
    # Blue for negative and orange for positive, so that equal rows look alike at a glance.
    shade = f"--hue:var(--tb-c{int(value > 0)});--depth:{min(abs(value), 1) * 0.6:.0%}"
    return tag("td", separators(f"{value:.2f}").replace("-", "−"), style=shade)
