"""WordPiece's likelihood score: count(ab) / (count(a) · count(b)).

A heap suits scores that only fall. This score also rises, for every pair that holds `a` or `b`,
when a merge makes those rarer. So the scores stand in an array, with a row for each pair.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from tokenbook.models.merging import Merger
from tokenbook.models.pairs import Numbers
from tokenbook.vocabulary import Piece


class LikelihoodMerger(Merger):
    """Merges the pair whose halves are least often seen apart."""

    def run(self) -> None:
        index, rows = self.index, len(self.index.counts)
        # How often each token occurs. The shift by one makes room for `EDGE`, and drops it.
        self.totals = np.bincount(index.right + 1, index.weights, len(self.pieces) + rows)[1:]
        self.halves = np.zeros((rows, 2), dtype=np.int32)
        self.scores = np.zeros(rows)
        self.rows_with: defaultdict[int, array[int]] = defaultdict(lambda: array("q"))
        self.least = 1  # here it is the rare pairs that win
        super().run()

    def _score(self, row: int) -> float:
        first, second = self.index.pairs[row]
        return self.index.counts.item(row) / (
            self.totals.item(first) * self.totals.item(second) or 1
        )

    def _merge(self, row: int, token: Piece) -> None:
        before, (left, right) = self.index.length, self.index.pairs[row]
        changed = self.index.merge(row, len(self.pieces))
        self.totals[len(self.pieces)] = joined = before - self.index.length
        self.pieces.append(token)
        for half in (left, right):
            self.totals[half] -= joined
        # Only a pair that holds one of the halves has a new count, or a rarer half.
        rows = np.array(self.rows_with[left] + self.rows_with[right])
        apart = self.totals[self.halves[rows]].prod(axis=1)
        self.scores[rows] = self.index.counts[rows] / np.maximum(apart, 1)
        self._list(changed)

    def _list(self, places: Numbers) -> None:
        rows = self.index.list_pairs(places, self.least)
        for row in rows:
            self.halves[row] = pair = self.index.pairs[row]
            for half in pair:
                self.rows_with[half].append(row)
        self._offer(rows)

    def _offer(self, rows: Iterable[int]) -> None:
        for row in rows:
            self.scores[row] = self._score(row)

    def _pop_best(self) -> int | None:
        scores = self.scores[: len(self.index.pairs)]
        if not (top := scores.max()):
            return None
        break_tie = max if self.plan.ties == "largest" else min
        row: int = break_tie((scores == top).nonzero()[0].tolist(), key=self._pair)
        scores[row] = 0  # it is out of the running
        return row
