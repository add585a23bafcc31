"""How a stepping view ends, however many steps it has had to leave out."""

from collections.abc import Iterable, Iterator
from itertools import islice

from tokenbook.locale import _, ngettext
from tokenbook.models.base import Model
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import chip, chip_row, dropped_note, first_tokens
from tokenbook.views.kit.excerpt import Excerpt
from tokenbook.views.kit.html import Html, join, tag
from tokenbook.views.kit.stepper import Frame

TOKEN_LIMIT = 300


def result(tokenizer: Tokenizer, excerpt: Excerpt) -> Frame:
    """The tokens as the library gives them."""
    ids = excerpt.ids(tokenizer)
    picture = tag(
        "div",
        id_chips(tokenizer, ids[:TOKEN_LIMIT], excerpt.shown),
        first_tokens(TOKEN_LIMIT, len(ids)),
        dropped_note(excerpt.dropped(tokenizer)),
        class_="tb-result",
    )
    return ngettext("The result: {n:,} token.", "The result: {n:,} tokens.", len(ids)), picture


def id_chips(tokenizer: Tokenizer, ids: Iterable[int], text: str) -> Html:
    """Each id under its piece, with the unknown token dashed. `text` sets the direction."""
    unknown = {tokenizer.model.unknown_id: "bad"}
    return chip_row((chip(tokenizer.piece(i), i, label=i, state=unknown.get(i)) for i in ids), text)


def ending_in(last: Frame, frames: Iterable[Frame], most: int) -> Iterator[Frame]:
    """Up to `most` of `frames`, and then `last`. The others are never drawn."""
    frames = iter(frames)
    yield from islice(frames, most)
    caption, picture = last
    if next(frames, None) is not None:
        caption = join([_("The rest goes the same way."), caption], " ")
    yield caption, picture


def as_tokenizer(tokenizer: Tokenizer | Model) -> Tokenizer:
    """A bare model takes any text as one word."""
    return tokenizer if isinstance(tokenizer, Tokenizer) else Tokenizer("model", tokenizer)
