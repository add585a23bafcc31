"""Lesson 13's browser of embeddings: for each token of a text, those with the most similar rows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tokenbook.locale import _, ngettext, number
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import chip, chip_row, dropped_note
from tokenbook.views.kit.excerpt import Excerpt
from tokenbook.views.kit.html import Html, join, note
from tokenbook.views.kit.table import table

if TYPE_CHECKING:  # or importing the views would load NumPy
    from tokenbook.language_model.transformer import Array

TOKEN_LIMIT = 20


def neighbours(text: str, tokenizer: Tokenizer, directions: Array, *, top: int = 6) -> Html:
    """`directions` has a row of length 1 for each id, so that a product of two is their cosine."""
    ids = list(dict.fromkeys(tokenizer.encode(text)))
    if not ids:
        return note(_("There are no tokens yet. Type something."))
    rows, shown = [], ids[:TOKEN_LIMIT]
    for own, cosines in zip(shown, directions[shown] @ directions.T, strict=True):
        nearest = [i for i in (-cosines).argsort()[: top + 1].tolist() if i != own][:top]
        others = (chip(tokenizer.piece(i), i, label=number(cosines[i], ".2f")) for i in nearest)
        rows.append((chip_row([chip(tokenizer.piece(own), own, state="lit")]), chip_row(others)))
    grid = table(rows, [_("token"), _("its nearest neighbours, with their cosine similarity")])
    dropped = dropped_note(Excerpt.of(text).dropped(tokenizer))
    excerpt = ngettext(
        "Showing the first {limit:,} of {n:,} different token.",
        "Showing the first {limit:,} of {n:,} different tokens.",
        len(ids),
        limit=TOKEN_LIMIT,
    )
    view = join([grid, dropped, note(excerpt) if len(ids) > TOKEN_LIMIT else None])
    return view.named(_("neighbours of ids {ids}", ids=shown))
