"""WordPiece's likelihood score: count(ab) / (count(a) · count(b)).

A heap suits scores that only fall. This score also rises, for every pair that holds `a` or `b`,
when a merge makes those rarer. So the scores stand in an array, with a row for each pair.
"""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from tokenbook.models.merging import Merger
from tokenbook.vocabulary import Piece


class LikelihoodMerger(Merger):
    """Merges the pair whose halves are least often seen apart."""

    def run(self) -> None:
        room = len(self.index.counts)
        self.totals = np.zeros(len(self.pieces) + room)  # how often each token occurs
        self.totals[: len(self.index.totals)] = self.index.totals
        self.scores = np.zeros(room)
        self.rows_with: defaultdict[int, array[int]] = defaultdict(lambda: array("q"))
        self._offer(self._file_rows_from(0))
        super().run()

    def _score(self, row: int) -> float:
        return float(self._scores(row))

    def _scores(self, rows: Any) -> Any:
        index, totals = self.index, self.totals
        apart = totals[index.firsts[rows]] * totals[index.seconds[rows]]
        return index.counts[rows] / np.maximum(apart, 1)

    def _merge(self, row: int, token: Piece) -> None:
        index, before, first_new = self.index, self.index.length, self.index.rows
        left, right = index.firsts.item(row), index.seconds.item(row)
        index.merge(row, len(self.pieces))
        self.totals[len(self.pieces)] = joined = before - index.length
        self.pieces.append(token)
        for half in (left, right):
            self.totals[half] -= joined
        # Only a pair that holds one of the halves has a new count, or a rarer half.
        self._offer(self.rows_with[left] + self.rows_with[right] + self._file_rows_from(first_new))

    def _file_rows_from(self, start: int) -> "array[int]":
        index, rows = self.index, array("q")
        for row in range(start, index.rows):
            if index.counts.item(row):
                rows.append(row)
                self.rows_with[index.firsts.item(row)].append(row)
                self.rows_with[index.seconds.item(row)].append(row)
        return rows

    def _offer(self, rows: Sequence[int]) -> None:
        chosen = np.array(rows, dtype=np.int64)
        self.scores[chosen] = self._scores(chosen)

    def _pop_best(self) -> int | None:
        scores = self.scores[: self.index.rows]
        if not (top := scores.max(initial=0)):
            return None
        break_tie = max if self.plan.ties == "largest" else min
        row: int = break_tie((scores == top).nonzero()[0].tolist(), key=self._pair)
        scores[row] = 0  # it is out of the running
        return row
