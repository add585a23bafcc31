"""Encoding with BPE: keep joining the neighbouring pair of lowest rank, until none has a rank."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import pairwise, repeat
from typing import Any, Protocol, Self

from tokenbook.models.base import Cut, Model, SafeCuts
from tokenbook.models.bpe.merge_list import MergeList
from tokenbook.models.bpe.safe_cuts import safe_cuts
from tokenbook.models.bpe.windows import GONE, WINDOW, merge_in_windows
from tokenbook.vocabulary import BYTE_NAMES, BYTES, Pair, Piece, Span, Vocabulary, utf8

Join = tuple[int, int]  # a merge's rank, and the first symbol of its right half


class Partners(Protocol):
    """For one token: with which rank does it join each token on its right?"""

    def get(self, right: int, /) -> int | None: ...


@dataclass(frozen=True)
class EncodeStep:
    """One join. `symbols` and `ranks` show the word just before it."""

    symbols: tuple[Piece, ...]
    ranks: tuple[int | None, ...]  # of each pair of neighbours
    position: int  # the pair is `symbols[position]` and the symbol after it
    rank: int
    pair: Pair
    token: Piece


class BPE(Model):
    def __init__(
        self,
        vocabulary: Vocabulary,
        merges: Sequence[Pair] | MergeList,
        *,
        byte_level: bool,
        unknown_id: int | None = None,
        fuse_unknown: bool = False,  # a run of unknown symbols is one unknown token
        byte_fallback: bool = False,  # an unknown character is spelled `<0xC3>`, `<0xA9>`
        whole_words: bool = False,  # a word that is in the vocabulary skips the merges
        end_of_word: str = "",  # CLIP spells a word's last symbol `e</w>`, not `e`
    ) -> None:
        self.vocabulary = vocabulary
        self._merges = (
            merges if isinstance(merges, MergeList) else MergeList(vocabulary.ids, merges)
        )
        self.byte_level = byte_level
        self.unknown_id = unknown_id
        self.fuse_unknown = fuse_unknown
        self.byte_fallback = byte_fallback
        self.whole_words = whole_words
        self.end_of_word = end_of_word
        self._byte_ids = [vocabulary.ids.get(byte, GONE) for byte in BYTES]
        # `partners[left].get(right)` is a pair's rank, and `made[rank]` the token that it becomes.
        self.partners, self.made = self._tables()

    @cached_property
    def merges(self) -> Sequence[Pair]:
        pieces, listed = self.vocabulary.pieces, self._merges
        return [(pieces[a], pieces[b]) for a, b in zip(listed.lefts, listed.rights, strict=True)]

    @property
    def can_drop(self) -> bool:  # type: ignore[override]
        return self.unknown_id is None and (not self.byte_level or GONE in self._byte_ids)

    def drops(self, char: str) -> bool:
        whole = utf8(char) if self.byte_level else char
        return len(self._first_symbols(whole)[0]) < len(whole)

    @cached_property
    def separable(self) -> SafeCuts | None:
        """Llama 2 does not split at all, but none of its pieces has a `▁` after a letter.

        So a text can be cut before such a `▁`, and the cache can do its work.
        """
        if self.byte_level or self.whole_words or self.end_of_word:
            return None
        return safe_cuts(self.vocabulary, self.unknown_id, self.byte_fallback)

    def encode(self, word: str) -> list[int]:
        ids, _ = self._start(word)
        return [token_id for token_id in self._merged(ids) if token_id != GONE]

    def cut(self, word: str) -> list[Cut]:
        ids, spans = self._start(word)
        ids = self._merged(ids)
        cuts, end = [], len(ids)
        for first in reversed(range(end)):
            if ids[first] != GONE:
                cuts.append((ids[first], first, end))
                end = first
        cuts.reverse()
        return [(i, spans[a][0], spans[b - 1][1]) for i, a, b in cuts] if spans else cuts

    def merge(self, ids: list[int]) -> list[Join]:
        """Join `ids` in place. No token ever moves: a right half just becomes `GONE`.

        A heap hands over the pair of lowest rank, leftmost first, so even a very long word is
        never searched twice. The joins that took place are returned.

        >>> pieces = Vocabulary(["a", "b", "c", "d", "bc", "abc"])
        >>> model = BPE(pieces, [("b", "c"), ("a", "bc")], byte_level=False)
        >>> ids = [0, 1, 2, 3]
        >>> model.merge(ids), ids
        ([(0, 2), (1, 1)], [5, -1, -1, 3])
        """
        partners, made, length = self.partners, self.made, len(ids)
        heap, joins = [], []
        for right in range(1, length):
            if (rank := partners[ids[right - 1]].get(ids[right])) is not None:
                heap.append((rank, right))
        heapify(heap)
        before = list(range(-1, length + 1))  # where each token's neighbours start
        after = before[2:]
        ids.append(GONE)  # stands after the last token and, as `ids[-1]`, before the first
        while heap:
            rank, right = join = heappop(heap)
            left = before[right]
            if partners[ids[left]].get(ids[right]) != rank:
                continue  # an earlier join took one of the two
            joins.append(join)
            token = ids[left] = made[rank]
            ids[right] = GONE
            following = after[left] = after[right]
            before[following] = left
            # The new token forms a new pair with each of its neighbours.
            if (rank := partners[ids[before[left]]].get(token)) is not None:
                heappush(heap, (rank, left))
            if (rank := partners[token].get(ids[following])) is not None:
                heappush(heap, (rank, following))
        ids.pop()
        return joins

    def rank(self, pair: Pair) -> int | None:
        left, right = (self.vocabulary.ids.get(half, GONE) for half in pair)
        return self.partners[left].get(right)

    def symbols(self, word: str) -> list[Piece]:
        """What merging starts from."""
        return [self.vocabulary.pieces[token_id] for token_id in self._start(word)[0]]

    def joins(self, word: str) -> list[Join]:
        return self.merge(self._start(word)[0])

    def steps(self, word: str) -> Iterator[EncodeStep]:
        """Replay the joins one at a time."""
        symbols: list[Any] = self.symbols(word)
        firsts = list(range(len(symbols)))
        ranks = list(map(self.rank, pairwise(symbols)))
        for rank, boundary in self.joins(word):
            at = firsts.index(boundary) - 1
            left, right = symbols[at : at + 2]
            yield EncodeStep(tuple(symbols), tuple(ranks), at, rank, (left, right), left + right)
            symbols[at : at + 2] = [left + right]
            del firsts[at + 1]
            near = max(at - 1, 0)
            ranks[near : at + 2] = map(self.rank, pairwise(symbols[near : at + 2]))

    def with_merges(self, vocabulary: Vocabulary, merges: Sequence[Pair]) -> "BPE":
        """A model with the same options, which goes on with these `merges` after its own."""
        names = ("byte_level", "unknown_id", "fuse_unknown", "byte_fallback", "whole_words")
        options = {name: getattr(self, name) for name in (*names, "end_of_word")}
        return BPE(vocabulary, self._listed() + MergeList(vocabulary.ids, merges), **options)

    def _listed(self) -> MergeList:
        return self._merges

    def without(self, hidden: Collection[Piece]) -> Self:
        # The unknown token must stay, because it is a symbol like any other while merging.
        rest = super().without({p for p in hidden if self.vocabulary.ids.get(p) != self.unknown_id})
        rest._byte_ids = [rest.vocabulary.ids.get(byte, GONE) for byte in BYTES]
        if any(map(self._can_make, hidden)):
            rest.partners, rest.made = rest._tables(hidden)
        return rest

    def _merged(self, ids: list[int]) -> list[int]:
        if len(ids) > WINDOW:
            return merge_in_windows(ids, self.merge)
        self.merge(ids)
        return ids

    def _tables(self, hidden: Collection[Piece] = ()) -> tuple[Sequence[Partners], Sequence[int]]:
        never = (
            {i for i, piece in enumerate(self.vocabulary.pieces) if piece in hidden}
            if hidden
            else ()
        )
        # One more than there are ids, since `GONE` is the index of the last.
        return self._merges.partners(len(self.vocabulary) + 1, never), self._merges.made

    def _can_make(self, piece: Piece) -> bool:
        return any(self.rank((piece[:at], piece[at:])) is not None for at in range(1, len(piece)))

    def _start(self, word: str) -> tuple[list[int], list[Span] | None]:
        """The ids of the first symbols; with spans, unless each is one byte or character."""
        whole = utf8(word) if self.byte_level else word
        if self.whole_words and (token_id := self.vocabulary.ids.get(whole)) is not None:
            return [token_id], [(0, len(whole))]
        return self._first_symbols(whole)

    def _first_symbols(self, whole: Piece) -> tuple[list[int], list[Span] | None]:
        known = self.vocabulary.ids
        if isinstance(whole, bytes):
            ids = list(map(self._byte_ids.__getitem__, whole))
        else:
            ids = list(map(known.get, whole, repeat(GONE)))
        if self.end_of_word and ids:
            mark: Any = self.end_of_word.encode() if self.byte_level else self.end_of_word
            ids[-1] = known.get(whole[-1:] + mark, GONE)
        return self._replace_unknown(whole, ids) if GONE in ids else (ids, None)

    def _replace_unknown(self, word: Piece, ids: list[int]) -> tuple[list[int], list[Span]]:
        """Spell each unknown symbol in bytes, or call it unknown, or failing both drop it."""
        kept: list[tuple[int, Span]] = []
        for at, token_id in enumerate(ids):
            if spelled := ([token_id] if token_id != GONE else self._in_bytes(word[at : at + 1])):
                kept += [(each, (at, at + 1)) for each in spelled]
            elif self.unknown_id is not None:
                fuse = self.fuse_unknown and kept and kept[-1][0] == self.unknown_id
                kept.append((self.unknown_id, (kept.pop()[1][0] if fuse else at, at + 1)))
        return [token_id for token_id, _ in kept], [span for _, span in kept]

    def _in_bytes(self, char: Piece) -> list[int]:
        if not self.byte_fallback or isinstance(char, bytes):
            return []
        ids = [self.vocabulary.ids.get(BYTE_NAMES[byte], GONE) for byte in char.encode()]
        return [] if GONE in ids else ids
