"""Lesson 4 on paper: count, pick, merge, and count again."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from tokenbook.course.worksheets import paper, words
from tokenbook.course.worksheets.paper import Answer, pieces
from tokenbook.locale import N_, _, ngettext
from tokenbook.reference import bpe
from tokenbook.views.kit.html import Html, join, tag

TITLE = N_("Training BPE")
WORDS, MERGES = 4, 4  # the instructions name both numbers
PAIR_ROWS = 20  # the room on the sheet for all the pairs that ever occur

Cuts = dict[str, bpe.Word]


@dataclass(frozen=True)
class Problem:
    counts: dict[str, int]
    merges: list[bpe.Pair]
    cuts: list[Cuts]  # at the start, and after each merge
    tallies: list[Counter[bpe.Pair]]  # before each merge


def draw(rng: Random) -> Problem | None:
    short = [word for word in words.family(rng) if 3 <= len(word) <= 4]
    counts = words.with_counts(rng, words.some(rng, short, WORDS))
    cuts = [{word: tuple(bpe.BYTES[value] for value in f"{word} ".encode()) for word in counts}]
    merges, tallies = [], []
    for _rank in range(MERGES):
        tally = bpe.count_pairs({cuts[-1][word]: count for word, count in counts.items()})
        pair = bpe.best_pair(tally)
        if list(tally.values()).count(tally[pair]) > 1:
            return None  # no ties
        merges.append(pair)
        tallies.append(tally)
        cuts.append({word: bpe.merge(cut, pair) for word, cut in cuts[-1].items()})
    if all(len(left + right) == 2 for left, right in merges):
        return None  # some merge must build on an earlier one
    problem = Problem(counts, merges, cuts, tallies)
    return problem if len(_all_pairs(problem)) <= PAIR_ROWS else None


def lay_out(problem: Problem, answer: Answer) -> Html:
    first, last = _length(problem, 0), _length(problem, MERGES)
    savings = " + ".join(str(max(tally.values())) for tally in problem.tallies)
    by_words, by_counts = f"{_length_sum(problem)} = {last}", f"{first} − ({savings}) = {last}"
    return join(
        [
            tag(
                "p",
                # Translators: Every worksheet must fit on one page, so keep the instructions short.
                _(
                    "This corpus has four words, each with the number of times that it occurs. "
                    "␣ is the end-of-word mark, a symbol like any other. Learn 4 merges. "
                    "First place is never tied, so if you find that it is, count again."
                ),
            ),
            paper.corpus(problem.cuts[0], problem.counts),
            paper.task(
                1,
                _("Count the pairs."),
                _(
                    "List each pair of neighbours, and write its count under rank 0. A word that "
                    "occurs 5 times adds 5. Circle the highest count."
                ),
            ),
            _tally(problem, answer),
            paper.task(
                2,
                _("Merge, and repeat."),
                _(
                    "Write the winning pair below, and each word as it is cut now. Then go back to "
                    "the counts for the next rank: some have fallen, and there are new pairs."
                ),
            ),
            _merges(problem, answer),
            paper.task(
                3,
                _("Check your work."),
                ngettext(
                    "The corpus began as {n} symbol.", "The corpus began as {n} symbols.", first
                ),
                " ",
                _(
                    "How long is it now? Find out in two ways: "
                    "from the words in your last row, and from the four winning counts."
                ),
            ),
            paper.lines(
                answer(
                    _("From the words: {sum}.", sum=by_words),
                    tag("br"),
                    _("Each occurrence merged saves one symbol: {sum}.", sum=by_counts),
                )
            ),
        ]
    )


def _tally(problem: Problem, answer: Answer) -> Html:
    rows: list[list[object]] = []
    for pair in _all_pairs(problem):
        counts = (
            tag("span", tally.get(pair), class_="ws-circled" if pair == best else None)
            for tally, best in zip(problem.tallies, problem.merges, strict=True)
        )
        rows.append([answer(pieces(*pair)), *map(answer, counts)])
    rows += [[]] * (PAIR_ROWS - len(rows))
    header = [(_("pair"), 9), *((_("rank {rank}", rank=rank), 5) for rank in range(MERGES))]
    halves = rows[: PAIR_ROWS // 2], rows[PAIR_ROWS // 2 :]
    return paper.columns(*(paper.grid(header, half, 8.2) for half in halves))


def _merges(problem: Problem, answer: Answer) -> Html:
    rows = []
    for rank, pair in enumerate(problem.merges):
        before, after = problem.cuts[rank : rank + 2]
        having = [word for word, cut in before.items() for p in pairwise(cut) if p == pair]
        addition = " + ".join(str(problem.counts[word]) for word in having)
        total = problem.tallies[rank][pair]
        count = f"{addition} = {total}" if len(having) > 1 else total
        cuts = (answer(pieces(*cut)) for cut in after.values())
        rows.append([rank, answer(pieces(*pair)), answer(count), *cuts])
    # Translators: "its count" heads a narrow column: how often the pair occurs.
    header = [(_("rank"), 12), (_("pair"), 22), (_("its count"), 22)]
    return paper.grid([*header, *((f"{w} × {n}", 31) for w, n in problem.counts.items())], rows, 13)


def _all_pairs(problem: Problem) -> list[bpe.Pair]:
    """In the order in which a reader comes across them."""
    return list(dict.fromkeys(pair for tally in problem.tallies for pair in tally))


def _length(problem: Problem, merges: int) -> int:
    return sum(len(problem.cuts[merges][word]) * count for word, count in problem.counts.items())


def _length_sum(problem: Problem) -> str:
    return " + ".join(f"{len(problem.cuts[-1][w])} × {n}" for w, n in problem.counts.items())
