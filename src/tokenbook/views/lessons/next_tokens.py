"""Lesson 13's bars: the tokens that a model was given, and those that it expects next."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tokenbook.locale import _, ngettext, separators
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import chip, chip_row, chips
from tokenbook.views.kit.html import Html, join, note, section, tag
from tokenbook.views.kit.table import bar, table

if TYPE_CHECKING:  # or importing the views would load NumPy
    from tokenbook.language_model.transformer import Array


def next_tokens(
    tokenizer: Tokenizer,
    ids: Sequence[int],
    probabilities: Array,
    *,
    follow: str = "",
    top: int = 5,
) -> Html:
    """The `top` likeliest tokens. The first token of `follow` is shown too, however unlikely."""
    likeliest: list[int] = (-probabilities).argsort(kind="stable")[:top].tolist()
    followed = tokenizer.encode(follow)[:1]
    shown = list(dict.fromkeys([i for i in likeliest if probabilities[i] > 0] + followed))
    figures = {i: _figure(probabilities[i]) for i in shown}
    # Every bar is out of 1, so that a bar shrinks when the model becomes less sure.
    rows = [
        (_label(chip(tokenizer.piece(i), i)), bar(float(figure), 1), separators(figure))
        for i, figure in figures.items()
    ]
    rest = max(1 - float(probabilities[shown].sum()), 0)
    view = join(
        [
            section(_("The model is given"), chips(map(tokenizer.piece, ids), ids)),
            table(rows, [_("next token"), _("probability"), ""], lit=[*map(shown.index, followed)]),
            note(
                ngettext(
                    "The other {n:,} token shares {rest:.2f}.",
                    "The other {n:,} tokens share {rest:.2f}.",
                    len(probabilities) - len(shown),
                    rest=rest,
                )
            ),
        ]
    )
    listed = (f"{tokenizer.decode([i])!r} {separators(figure)}" for i, figure in figures.items())
    return view.named(
        ngettext(
            "after {n} token: {likeliest}",
            "after {n} tokens: {likeliest}",
            len(ids),
            likeliest=", ".join(listed),
        )
    )


def _label(token: Html) -> Html:
    """Wider than most tokens, so that the bars stay in place while the reader types."""
    return tag("div", chip_row([token]), style="min-width:min(10em,25vw)")


def _figure(probability: float) -> str:
    """Two decimals, or as many as it takes to reach a digit: 0.88, 0.002."""
    import numpy as np

    if probability >= 0.01:
        return f"{probability:.2f}"
    return np.format_float_positional(round(float(probability), 9), 1, fractional=False, trim="-")
