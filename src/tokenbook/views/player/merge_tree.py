"""Each token of a text, above the merges that built it."""

from collections.abc import Mapping

from tokenbook.locale import _, ngettext
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import chip, dropped_note
from tokenbook.views.kit.excerpt import Excerpt
from tokenbook.views.kit.html import Html, join, note, tag
from tokenbook.views.player.recording import direction, joined
from tokenbook.views.player.words import bpe_words, piece_ids
from tokenbook.vocabulary import Pair, Piece

EXCERPT_BYTES = 200


def merge_tree(tokenizer: Tokenizer, text: str) -> Html:
    """A tree for each token that a BPE tokenizer cuts `text` into."""
    whole = Excerpt.of(text)
    shown = whole.opening(EXCERPT_BYTES)
    words, dropped = bpe_words(tokenizer, shown), dropped_note(whole.dropped(tokenizer))
    tokens = [token.piece for token in shown.tokens(tokenizer)]
    summary = ngettext("{n:,} merge tree", "{n:,} merge trees", len(tokens))
    if not tokens:
        return join([note(_("No tokens.")), dropped]).named(summary)
    joins = (each for word in words.distinct for each in word.joins)
    origins = {joined(pair): (rank, pair) for rank, _boundary, pair in joins}
    ids = piece_ids(tokenizer)
    # Digits and Latin letters run from left to right even inside an Arabic text.
    trees = (
        tag("ul", _branch(t, origins, ids), class_="bp-tree", dir="ltr" if t.isascii() else None)
        for t in tokens
    )
    forest = tag("div", *trees, class_="bp-trees tb-scroll", dir=direction(tokens))
    key = note(
        _("Each token stands above the pair that made it. The numbers are the merges' ranks.")
    )
    view = join([forest, key, shown.caveat(whole), dropped]).needs("tree.css")
    return view.named(summary)


def _branch(
    piece: Piece, origins: Mapping[Piece, tuple[int, Pair]], ids: Mapping[Piece, int]
) -> Html:
    if piece not in origins:
        return tag("li", tag("span", chip(piece, ids.get(piece), state="plain")))
    rank, pair = origins[piece]
    top = tag("span", chip(piece, ids.get(piece), colour=rank), " ", tag("small", rank))
    return tag("li", top, tag("ul", *(_branch(half, origins, ids) for half in pair)))
