"""Know where every pair stands, so that a merge touches nothing but its own neighbours.

The plain trainer recounts the whole corpus after every merge. But a merge changes only the pair
on its left and the pair on its right. NumPy makes that change at all of a pair's places at once.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]

EDGE = -1  # before and after a word


class PairIndex:
    """The distinct words, end to end. A *place* is a boundary between two of their first symbols.

    place     0     1     2     3
    left    EDGE    l     o     w      the token that ends there
    right     l     o     w   EDGE     the token that starts there

    Each distinct pair has a *row* in a table, with its two tokens, its count and its places.
    """

    def __init__(self, ids: NDArray[Any], lengths: Numbers, words: Mapping[str, int]) -> None:
        """`ids` are the symbols of all `words` in a row, and `lengths` says how many each has."""
        size = len(ids) + len(words)
        self.left, self.right, self.keys = _two_columns(size)
        self.right[:] = np.insert(ids.astype(np.int32), lengths.cumsum(), EDGE)
        self.left[:] = np.roll(self.right, 1)
        counts = np.fromiter(words.values(), np.int64)
        self.totals = np.bincount(ids, counts.repeat(lengths))  # how often each symbol occurs
        self.weights = counts.repeat(lengths + 1)  # how often the word around a place occurs
        self.weights[(self.left == EDGE) | (self.right == EDGE)] = 0  # such a pair never counts
        self.widths: dict[int, int] = {}  # how many first symbols a merged token covers
        self.length = int(counts @ lengths)  # of the corpus, in tokens

        # Every place starts with one pair, and a merge there creates at most two more.
        room, self.rows = 3 * size, 0
        self.firsts, self.seconds, self.row_keys = _two_columns(room)
        self.counts = np.zeros(room, dtype=np.int64)
        # A row's pair stood at `places[offsets[row] : offsets[row + 1]]`. It can only lose places.
        small = np.int32 if room < 2**31 else np.int64
        self.places, self.offsets = np.zeros(room, small), np.zeros(room + 1, small)
        self.row_at = np.zeros(size, small)
        batches = self.left.astype(np.uint8) & 7  # sorting all places at once takes much memory
        for batch in range(8):
            self._add_rows(np.flatnonzero(batches == batch))

    def merge(self, row: int, token: int) -> None:
        """Join a row's pair into `token`. The pairs that this creates get new rows at the end."""
        first, second = self.firsts.item(row), self.seconds.item(row)
        places = self.places[self.offsets.item(row) : self.offsets.item(row + 1)].astype(np.int64)
        places, saved = places[self.row_at[places] == row], self.counts.item(row)
        back, forward = self.widths.get(first, 1), self.widths.get(second, 1)
        self.widths[token] = back + forward
        if first == second:
            places = _without_overlaps(places, back)
            saved = int(self.weights[places].sum())
        self.length -= saved
        starts, ends = places - back, places + forward
        self.right[starts] = self.left[ends] = token
        # Where two new tokens meet, one's end is the other's start: list that place once.
        changed = np.concatenate((starts[self.left[starts] != token], ends))
        np.subtract.at(self.counts, self.row_at[changed], self.weights[changed])
        self.counts[row] = 0
        self._add_rows(changed)

    def _add_rows(self, places: Numbers) -> None:
        """Sort `places` by their pair, and give each group of equal pairs a row."""
        places = places[self.keys[places].argsort()]
        keys = self.keys[places]
        is_bound = np.empty(len(places) + 1, dtype=bool)
        is_bound[0] = is_bound[-1] = True
        is_bound[1:-1] = keys[1:] != keys[:-1]
        (bounds,) = is_bound.nonzero()
        starts = bounds[:-1]
        first, end, offset = self.rows, self.rows + len(starts), self.offsets.item(self.rows)
        self.row_keys[first:end] = keys[starts]
        self.counts[first:end] = np.add.reduceat(self.weights[places], starts)
        self.offsets[first : end + 1] = bounds + offset
        self.places[offset : offset + len(places)] = places
        self.row_at[places] = np.arange(first, end).repeat(bounds[1:] - starts)
        self.rows = end


def _two_columns(size: int) -> tuple[NDArray[np.int32], NDArray[np.int32], Numbers]:
    """Two columns of tokens; and the same memory, read as one number for each pair of them."""
    table = np.zeros((size, 2), dtype=np.int32)
    return table[:, 0], table[:, 1], table.view(np.int64).ravel()


def _without_overlaps(places: Numbers, width: int) -> Numbers:
    """`aaa` holds the pair `a a` twice, but only the one on the left can be merged."""
    kept: list[int] = []
    for place in sorted(places.tolist()):
        if not kept or place - kept[-1] > width:
            kept.append(place)
    return np.array(kept)


def index_bytes(words: Mapping[str, int]) -> PairIndex:
    encoded = [word.encode() for word in words]
    ids = np.frombuffer(b"".join(encoded), np.uint8)
    return PairIndex(ids, np.fromiter(map(len, encoded), np.int64), words)


def index_characters(words: Mapping[str, int], alphabet: list[str], later: int = 0) -> PairIndex:
    """The sorted `alphabet` has the ids from 1 on. After a word's start, `later` is added."""
    code_points = np.frombuffer("".join(words).encode("utf-32-le"), "<u4")
    ids = np.searchsorted([ord(char) for char in alphabet], code_points) + 1 + later
    lengths = np.fromiter(map(len, words), np.int64)
    ids[lengths.cumsum() - lengths] -= later
    return PairIndex(ids, lengths, words)
