"""A run of training for the merge player: the library's own, or that of a learner's trainer."""

import reprlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import regex

from tokenbook.locale import N_, _, ngettext
from tokenbook.models.bpe import BPE
from tokenbook.models.steps import Ties
from tokenbook.reference import bpe
from tokenbook.tokenizer import Tokenizer
from tokenbook.training import train_with_steps
from tokenbook.views.player.element import BARS
from tokenbook.vocabulary import BYTES, Pair, Vocabulary

Trainer = Callable[[dict[str, int], int], object]  # from word counts, that many merges of bytes

REPEATED = N_("The trainer's merge of rank {rank}, {merge}, has been made before.")
UNMADE = N_(
    "The trainer's merge of rank {rank}, {merge}, has a piece that no earlier merge has made."
)
NO_PAIR = N_(
    "The trainer's merge of rank {rank}, {merge}, is not a pair of bytes such as (b'l', b'o')."
)


class Step(NamedTuple):
    pair: Pair
    times: int  # how often the pair occurs
    leaders: Sequence[tuple[Pair, int]]  # the commonest pairs, the chosen one among them
    length: int  # of the text afterwards, in tokens

    @property
    def is_tie(self) -> bool:
        return [times for _, times in self.leaders[:2]] == [self.times] * 2


def library_run(text: str, method: str, merges: int, ties: Ties) -> tuple[Tokenizer, list[Step]]:
    tokenizer, steps = train_with_steps(text, method, merges=merges, ties=ties)
    return tokenizer, [
        Step(s.pair, s.count, [(each.pair, each.count) for each in (s, *s.runners_up)], s.length)
        for s in steps
    ]


def learners_run(text: str, trainer: Trainer, most: int) -> tuple[Tokenizer, list[Step]]:
    """The merges are the trainer's, right or wrong. The counts are the text's."""
    merges = _checked(trainer(dict(Counter(regex.findall(bpe.PATTERN, text))), most), most)
    vocabulary = Vocabulary([*BYTES, *(left + right for left, right in merges)])
    untrained, _steps = train_with_steps("", merges=0)
    tokenizer = replace(untrained, model=BPE(vocabulary, merges, byte_level=True))
    return tokenizer, list(_counted(text, merges))


def _counted(text: str, merges: list[bpe.Pair]) -> Iterator[Step]:
    words = dict(Counter(bpe.split(text)))
    for pair in merges:
        counts = bpe.count_pairs(words)
        rivals = [rival for rival, _ in counts.most_common(BARS) if rival != pair]
        leaders = sorted([pair, *rivals][:BARS], key=lambda each: -counts[each])
        words = {bpe.merge(word, pair): n for word, n in words.items()}
        length = sum(len(word) * n for word, n in words.items())
        yield Step(pair, counts[pair], [(each, counts[each]) for each in leaders], length)


def _checked(result: object, most: int) -> list[bpe.Pair]:
    if not isinstance(result, list | tuple):
        shown = reprlib.repr(result)
        raise ValueError(_("The trainer must return a list of pairs, not {result}.", result=shown))
    if len(result) > most:
        raise ValueError(
            ngettext(
                "The trainer was asked for {n:,} merge, and made {made:,}.",
                "The trainer was asked for {n:,} merges, and made {made:,}.",
                most,
                made=len(result),
            )
        )
    known: set[bytes] = set(BYTES)
    merges: list[bpe.Pair] = []
    for rank, merge in enumerate(result):
        match merge:
            case [bytes(left), bytes(right)] if (left, right) in merges:
                fault = REPEATED
            case [bytes(left), bytes(right)] if {left, right} <= known:
                merges.append((left, right))
                known.add(left + right)
                continue
            case [bytes(), bytes()]:
                fault = UNMADE
            case _:
                fault = NO_PAIR
        raise ValueError(_(fault, rank=rank, merge=reprlib.repr(merge)))
    return merges
