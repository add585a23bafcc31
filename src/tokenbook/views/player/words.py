"""The words of an excerpt, each with the joins that BPE makes in it."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from copy import copy
from itertools import accumulate
from typing import NamedTuple

from tokenbook.locale import _, label
from tokenbook.models.bpe import BPE
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.excerpt import CutWord, Excerpt
from tokenbook.views.player.recording import Join, Word, joined
from tokenbook.vocabulary import Piece


class Words(NamedTuple):
    distinct: list[Word]  # a join's step is the rank of its merge
    layout: list[tuple[int, str, bool]]  # which word, a sign after it, and whether a line ends

    def in_order(self) -> list[Word]:
        return [self.distinct[number] for number, _, _ in self.layout]


def bpe_words(tokenizer: Tokenizer, excerpt: Excerpt) -> Words:
    model = bpe_model(tokenizer)
    numbers: dict[object, int] = {}
    words = Words([], [])
    for word in excerpt.words(tokenizer):
        key = (word.text, word.is_added, len(word.before), len(word.cuts))
        if key not in numbers:
            numbers[key] = len(numbers)
            added = Word([tokenizer.piece(word.cuts[0][0])], [])
            words.distinct.append(added if word.is_added else replay(model, _symbols(model, word)))
        # Character BPE turns a line break into an end-of-word mark. Show where it was.
        sign = "↵" if word.ends_line and "\n" not in word.text else ""
        words.layout.append((numbers[key], sign, word.ends_line))
    return words


def replay(model: BPE, symbols: Sequence[Piece]) -> Word:
    tokens: list[Piece | None] = [*symbols]
    joins = []
    for rank, boundary in model.merge([model.vocabulary.ids[each] for each in symbols]):
        left = next(at for at in reversed(range(boundary)) if tokens[at] is not None)
        pair = (tokens[left] or "", tokens[boundary] or "")
        tokens[left], tokens[boundary] = joined(pair), None
        joins.append(Join(rank, boundary, pair))
    return Word(symbols, joins)


def bpe_model(tokenizer: Tokenizer) -> BPE:
    if not isinstance(tokenizer.text_model, BPE):
        name = label(tokenizer.name)
        raise ValueError(_("{name} is not a BPE tokenizer, so it has no merges to show", name=name))
    return tokenizer.text_model


def piece_ids(tokenizer: Tokenizer) -> Mapping[Piece, int]:
    added: dict[Piece, int] = {each.content: each.id for each in tokenizer.added}
    return ChainMap(tokenizer.text_model.vocabulary.ids, added)


def _symbols(model: BPE, word: CutWord) -> list[Piece]:
    """What the excerpt's tokens are made of. No merge crosses the edge of a token, so these
    symbols merge on their own just as they do in the whole word."""
    symbols = _merging(model, word.text).symbols(word.text)
    start, length = (
        sum(len(model.vocabulary.pieces[id]) for id, _, _ in cuts)
        for cuts in (word.before, word.cuts)
    )
    ends = accumulate(map(len, symbols))
    return [each for each, end in zip(symbols, ends, strict=True) if 0 < end - start <= length]


def _merging(model: BPE, word: str) -> BPE:
    """`model` without its short cut for whole words, if merging reaches the same token."""
    if not model.whole_words:
        return model
    patient = copy(model)
    patient.whole_words = False
    return patient if patient.encode(word) == model.encode(word) else model
