"""Find substrings in all the words at once, a length at a time.

Say `lo` is number 7 among the substrings of two characters. Then `low` is "7, then `w`": a *key*
made of two numbers, which NumPy can sort and count without any string. `low` then gets a number of
its own, from which the key of `lowe` is made.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]

LONGEST_PIECE = 16
REPEATS = 2  # a substring must occur this often to be a candidate
GAP = "\ud800"  # goes between words: a lone surrogate is never part of a text


class Repeats(NamedTuple):
    """Substrings, each by the first place where it stands in `text`."""

    text: str
    starts: Ints
    lengths: Ints
    counts: Ints
    unfinished: NDArray[np.bool_]  # it is always followed by the same character, as "substrin" is

    def with_counts(self, chosen: NDArray[np.bool_]) -> dict[str, int]:
        columns = (column[chosen].tolist() for column in (self.starts, self.lengths, self.counts))
        return {self.text[at : at + size]: n for at, size, n in zip(*columns, strict=True)}


def repeats(words: Mapping[str, int]) -> Repeats:
    """Every character, and every longer substring that occurs twice or more."""
    text, points = _end_to_end(words)
    weights = np.fromiter(words.values(), np.int64).repeat([len(word) + 1 for word in words])
    starts = np.flatnonzero(points != ord(GAP))
    numbers = np.zeros_like(starts)  # of the substring that stands at each start so far
    found: list[tuple[Ints, Ints, Ints, NDArray[np.bool_]]] = []
    for length in range(1, LONGEST_PIECE + 1):
        keys = _keys(numbers, points[starts + length - 1])
        order = keys.argsort(kind="stable")  # quick, since they are still sorted by `numbers`
        keys, starts, beginnings = keys[order], starts[order], numbers[order]
        is_first = np.diff(keys, prepend=-1) != 0
        firsts, numbers = np.flatnonzero(is_first), is_first.cumsum() - 1
        counts = np.add.reduceat(weights[starts], firsts)
        if found:
            *_, shorter_counts, unfinished = found[-1]
            unfinished[beginnings[firsts][shorter_counts[beginnings[firsts]] == counts]] = True
        found.append((starts[firsts], np.full_like(firsts, length), counts, counts < 0))
        # A substring can only repeat if its beginning does, so most starts soon drop out.
        goes_on = (counts[numbers] >= REPEATS) & (points[starts + length] != ord(GAP))
        starts, numbers = starts[goes_on], numbers[goes_on]
    columns = [np.concatenate(column) for column in zip(*found, strict=True)]
    kept = (columns[1] == 1) | (columns[2] >= REPEATS)
    return Repeats(text, *(column[kept] for column in columns))


def places(words: Collection[str], pieces: Sequence[str]) -> Iterator[tuple[Ints, Ints, Ints]]:
    """For each length: where in the words a piece starts, where it ends, and which piece it is."""
    points, spellings = _end_to_end(words)[1], _end_to_end(pieces)[1]
    sizes = np.fromiter(map(len, pieces), np.int64)
    alive, piece_starts = np.arange(len(pieces)), (sizes + 1).cumsum() - sizes - 1
    # Searching is far quicker if like keys follow each other, so sort by the first characters.
    starts = _keys(_keys(points, np.roll(points, -1)), np.roll(points, -2)).argsort()
    numbers, piece_numbers = np.zeros_like(starts), np.zeros_like(alive)
    for length in range(1, int(sizes.max(initial=0)) + 1):
        piece_keys = _keys(piece_numbers, spellings[piece_starts[alive] + length - 1])
        beginnings, piece_numbers = np.unique(piece_keys, return_inverse=True)
        keys = _keys(numbers, points[starts + length - 1])
        numbers = beginnings.searchsorted(keys).clip(max=len(beginnings) - 1)
        goes_on = beginnings[numbers] == keys  # some piece begins like this
        starts, numbers = starts[goes_on], numbers[goes_on]
        whole = sizes[alive] == length
        piece_of = np.full(len(beginnings), -1)
        piece_of[piece_numbers[whole]] = alive[whole]
        fits = (here := piece_of[numbers]) >= 0
        yield starts[fits], starts[fits] + length, here[fits]
        alive, piece_numbers = alive[~whole], piece_numbers[~whole]


def _end_to_end(words: Collection[str]) -> tuple[str, NDArray[np.uint32]]:
    text = GAP.join(words) + GAP
    return text, np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _keys(numbers: NDArray[Any], points: NDArray[np.uint32]) -> Ints:
    # A code point has 21 bits. In a browser, NumPy counts in only 32 unless told otherwise.
    return numbers.astype(np.int64) << 21 | points
