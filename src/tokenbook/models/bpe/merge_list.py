"""A list of merges as ids. Gemma has half a million, so each piece is looked up only once."""

from collections.abc import Collection, Mapping, Sequence
from itertools import compress, count, starmap
from operator import add, itemgetter
from typing import Any


class MergeList:
    """The merge of rank `n` joins `lefts[n]` and `rights[n]` into `made[n]`."""

    def __init__(self, ids: Mapping[Any, int], pairs: Sequence[Sequence[Any]]) -> None:
        self.made = list(map(ids.__getitem__, starmap(add, pairs)))
        self.lefts = list(map(ids.__getitem__, map(itemgetter(0), pairs)))
        self.rights = list(map(ids.__getitem__, map(itemgetter(1), pairs)))

    def __add__(self, later: "MergeList") -> "MergeList":
        both = MergeList({}, [])
        both.made, both.lefts = self.made + later.made, self.lefts + later.lefts
        both.rights = self.rights + later.rights
        return both

    def partners(self, size: int, never: Collection[int | None]) -> list[dict[int, int]]:
        """`partners[left][right]` is a pair's rank, unless it would make one of `never`."""
        partners: list[dict[int, int]] = [{} for _ in range(size)]
        for rank, left, right in zip(count(), self.lefts, self.rights):
            partners[left][right] = rank
        for rank in compress(count(), map(never.__contains__, self.made)) if never else ():
            partners[self.lefts[rank]].pop(self.rights[rank], None)
        return partners
