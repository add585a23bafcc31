"""Know where every pair stands, so that a merge touches nothing but its own neighbours.

The plain trainer recounts the whole corpus after every merge. But a merge changes only the pair
on its left and the pair on its right. NumPy makes that change at all of a pair's places at once.
"""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.int64]

EDGE = -1  # before and after a word
UNLISTED = 0  # the row of every pair that has none of its own


class PairIndex:
    """The distinct words, end to end. A *place* is a boundary between two of their first symbols.

    place     0     1     2     3
    left    EDGE    l     o     w      the token that ends there
    right     l     o     w   EDGE     the token that starts there

    Each listed pair has a *row* in a table, with its two tokens, its count and its places.
    """

    def __init__(self, ids: Numbers, lengths: Numbers, words: Mapping[str, int]) -> None:
        """`ids` are the symbols of all `words` in a row, and `lengths` says how many each has."""
        size = len(ids) + len(words)
        sides = np.empty((size, 2), dtype=np.int32)
        self.left, self.right = sides.T
        self.right[:] = np.insert(ids, lengths.cumsum(), EDGE)
        self.left[:] = np.roll(self.right, 1)
        self.keys = sides.view(np.int64).ravel()  # the same memory, read as one number a pair
        counts = np.fromiter(words.values(), np.int64)
        self.weights = counts.repeat(lengths + 1)  # how often the word around a place occurs
        self.widths: dict[int, int] = {}  # how many first symbols a merged token covers
        self.length = int(counts @ lengths)  # of the corpus, in tokens

        self.row_at = np.zeros(size, dtype=np.int64)  # of the pair at each place
        self.pairs = [(EDGE, EDGE)]
        self.places = [np.arange(0)]  # where a pair stood at first; it can only lose places
        # Every place starts with one pair, and a merge there creates at most two more.
        self.counts = np.zeros(3 * size + 1, dtype=np.int64)

    def unlisted(self) -> Numbers:
        """The places of the pairs that have no row."""
        is_pair = (self.left != EDGE) & (self.right != EDGE)
        return np.flatnonzero(is_pair & (self.row_at == UNLISTED))

    def list_pairs(self, places: Numbers, least: int) -> range:
        """Give a row to each pair at `places` that occurs at least `least` times. Return those."""
        places = places[self.keys[places].argsort()]
        keys = self.keys[places]
        is_bound = np.empty(len(places) + 1, dtype=bool)  # between one pair's places and the next's
        is_bound[0] = is_bound[-1] = True
        is_bound[1:-1] = keys[1:] != keys[:-1]
        (bounds,) = is_bound.nonzero()
        counts = np.add.reduceat(self.weights[places], bounds[:-1])
        first_row = row = len(self.pairs)
        for group in (counts >= least).nonzero()[0].tolist():
            at = places[bounds.item(group) : bounds.item(group + 1)]
            pair = self.left.item(at.item(0)), self.right.item(at.item(0))
            if EDGE not in pair:
                self.pairs.append(pair)
                self.places.append(at)
                self.counts[row] = counts[group]
                self.row_at[at] = row
                row += 1
        return range(first_row, row)

    def merge(self, row: int, token: int) -> Numbers:
        """Join a pair into `token`. Return the places of the pairs that this creates."""
        (first, second), places, saved = self.pairs[row], self.places[row], self.counts.item(row)
        places = places[self.row_at[places] == row]
        back, forward = self.widths.get(first, 1), self.widths.get(second, 1)
        self.widths[token] = back + forward
        if first == second:
            places = _without_overlaps(places, back)
            saved = int(self.weights[places].sum())
        self.length -= saved
        starts, ends = places - back, places + forward
        self.left[places] = EDGE  # inside a token there is no pair
        self.right[starts] = self.left[ends] = token
        # Where two new tokens meet, one's end is the other's start: list that place once.
        changed = np.concatenate((starts[self.left[starts] != token], ends))
        np.subtract.at(self.counts, self.row_at[changed], self.weights[changed])
        self.row_at[changed] = UNLISTED
        self.counts[row] = 0
        return changed


def _without_overlaps(places: Numbers, width: int) -> Numbers:
    """`aaa` holds the pair `a a` twice, but only the one on the left can be merged."""
    kept: list[int] = []
    for place in sorted(places.tolist()):
        if not kept or place - kept[-1] > width:
            kept.append(place)
    return np.array(kept)


def index_bytes(words: Mapping[str, int]) -> PairIndex:
    encoded = [word.encode() for word in words]
    ids = np.frombuffer(b"".join(encoded), np.uint8).astype(np.int64)
    return PairIndex(ids, np.fromiter(map(len, encoded), np.int64), words)


def index_characters(words: Mapping[str, int], alphabet: list[str], later: int = 0) -> PairIndex:
    """The sorted `alphabet` has the ids from 1 on. After a word's start, `later` is added."""
    code_points = np.frombuffer("".join(words).encode("utf-32-le"), "<u4")
    ids = np.searchsorted([ord(char) for char in alphabet], code_points) + 1 + later
    lengths = np.fromiter(map(len, words), np.int64)
    ids[lengths.cumsum() - lengths] -= later
    return PairIndex(ids, lengths, words)
