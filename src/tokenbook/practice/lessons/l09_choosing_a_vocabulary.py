"""Lesson 9: measure a vocabulary, and make the trainer of lesson 4 incremental."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from itertools import accumulate, pairwise, product
from random import Random
from statistics import mean
from typing import Any

import tokenbook as tb
from tokenbook import corpora
from tokenbook.locale import _
from tokenbook.metrics import work
from tokenbook.metrics.compression import ratio
from tokenbook.metrics.work import Merge, Pair, Symbols
from tokenbook.practice.exercise import Answer, Case, Exercise, Given
from tokenbook.practice.values import same, type_clash
from tokenbook.reference import bpe
from tokenbook.views.kit.html import Html

Cuttings = list[list[str]]

MANY_WORDS = 50  # with fewer, even a good trainer visits most of them
TOO_SLOW = "the right merges, after visiting most of the words for each one"
OWN_MERGE = "the right merges, without calling the `merge` that was handed over"


def compression(tok: tb.Tokenizer, documents: list[str]) -> float:
    return ratio(len("".join(documents).encode()), sum(map(tok.count, documents)))


def largest_vocabulary(budget: int, body: int, width: int, tied: bool) -> int:
    return max(budget - body, 0) // (width if tied else 2 * width)


def _cuts(parts: list[str]) -> set[int]:
    return set(accumulate(map(len, parts[:-1])))


def boundary_scores(
    pieces: Cuttings, morphemes: Cuttings, *, cuts: Callable[[list[str]], set[Any]] = _cuts
) -> tuple[float, float]:
    made, wanted = (
        {(number, cut) for number, parts in enumerate(words) for cut in cuts(parts)}
        for words in (pieces, morphemes)
    )
    return ratio(len(made & wanted), len(made)), ratio(len(made & wanted), len(wanted))


def index_pairs(words: list[Symbols]) -> dict[Pair, set[int]]:
    where = defaultdict(set)
    for number, symbols in enumerate(words):
        for pair in pairwise(symbols):
            where[pair].add(number)
    return where


def fast_train(
    words: Mapping[Symbols, int], how_many: int, merge: Merge, *, slip: str = ""
) -> list[Pair]:
    """The incremental trainer, or with `slip`, one of the ways to get it wrong."""
    current, weights = list(words), list(words.values())
    where = dict(index_pairs(current))
    counts: Counter[Pair] = Counter()

    def recount(pairs: Iterable[Pair], change: int) -> None:
        for pair in pairs:
            counts[pair] += change
            if not counts[pair] and slip != "keep zeros":
                del counts[pair]

    for symbols, weight in words.items():
        recount(pairwise(symbols), weight)
    merges: list[Pair] = []
    while len(merges) < how_many and counts:
        highest = max(counts.values())
        tied = [pair for pair in counts if counts[pair] == highest]
        best = {"last tie": max(tied), "first tie": tied[0]}.get(slip, min(tied))
        merges.append(best)
        holders = where[best] if slip == "missing key" else where.get(best, set())
        for number in range(len(current)) if slip == "all words" else sorted(holders):
            weight = 1 if slip == "no weights" else weights[number]
            recount(pairwise(current[number]), -weight)
            merged = merge(current[number], best)
            recount(pairwise(merged), weight)
            if slip != "old words":
                current[number] = merged
            for pair in pairwise(merged) if slip not in ("old index", "missing key") else ():
                where.setdefault(pair, set()).add(number)
    return merges


def _train_and_count(answer: Answer, words: Mapping[Symbols, int], how_many: int, _: Merge) -> Any:
    """The merges or, if they are right but took too much work, a line that says so."""
    if len(words) < MANY_WORDS:
        return work.watch(answer, words, how_many)[0]
    marked, read = _with_marked_letters(words)

    def train(words: Mapping[Symbols, int], how_many: int, merge: Merge) -> Any:
        def watched_merge(symbols: Symbols, pair: Pair) -> Symbols:
            if not begun:  # until the first merge, every word has to be read
                begun.append(True)
                read.clear()
            return merge(symbols, pair)

        begun: list[bool] = []
        return answer(words, how_many, watched_merge)

    merges, visits = work.watch(train, marked, how_many)
    needless = len(read)
    if not same(merges, fast_train(words, how_many, work.merge)):
        return merges
    if len(visits) == 1:
        return OWN_MERGE
    too_many = sum(visits[1:]) > len(words) * len(merges) / 2 or needless > len(BYSTANDERS) / 2
    return TOO_SLOW if too_many else merges


def _with_marked_letters(words: Mapping[Symbols, int]) -> tuple[dict[Symbols, int], set[int]]:
    """`words`, and a set that gains a bystander's number when its letters are counted or compared.

    `work.watch` sees only the words that it hands out. Letters are seen in a copy too.
    """
    read: set[int] = set()

    class Letter(str):
        word = 0

        def __hash__(self) -> int:
            read.add(self.word)
            return super().__hash__()

        def __eq__(self, other: object) -> bool:
            read.add(self.word)
            return super().__eq__(other)

    def mark(word: Symbols) -> Symbols:
        letters = tuple(map(Letter, word))
        for letter in letters:
            letter.word = BYSTANDERS.index(word)
        return letters

    return {mark(word) if word in BYSTANDERS else word: n for word, n in words.items()}, read


def _unguarded_compression(tok: tb.Tokenizer, documents: list[str]) -> float:
    return len("".join(documents).encode()) / sum(map(tok.count, documents))


def _pooled_scores(*lists: Cuttings) -> tuple[float, float]:
    made, wanted = (set().union(*map(_cuts, words)) for words in lists)
    return ratio(len(made & wanted), len(made)), ratio(len(made & wanted), len(wanted))


def _unguarded_scores(pieces: Cuttings, morphemes: Cuttings) -> tuple[float, float]:
    if not any(map(_cuts, pieces)) or not any(map(_cuts, morphemes)):
        raise ZeroDivisionError
    return boundary_scores(pieces, morphemes)


def _wrong_merges(got: Any, words: Any, how_many: int, merge: object) -> str | None:
    """Which tied pair a wrong trainer takes depends on its dict's order, so name any such tie."""
    words = words.make() if isinstance(words, Given) else words
    expected = fast_train(words, how_many, work.merge)
    if same(got, expected):
        return None
    if got == TOO_SLOW:  # not the answer's result, so its type is no fault
        return _("You got the right merges, after visiting most of the words for each one.")
    if got == OWN_MERGE:
        return _("You got the right merges, without calling the `merge` that was handed over.")
    if clash := type_clash(got, expected):
        return clash
    for yours, right in zip(map(tuple, got), expected, strict=False):
        if yours != right:
            counts: Counter[Any] = bpe.count_pairs(words)
            if counts[yours] == counts[right]:
                return _(
                    "`{yours}` and `{right}` are tied. Take the pair that sorts first.",
                    yours=yours,
                    right=right,
                )
            break
        words = {work.merge(symbols, right): n for symbols, n in words.items()}
    return _("Your result differs from the expected one.")


def _both_trainings(got: Any, expected: Any, words: Any, *_: object) -> Html:
    from tokenbook.views.player import merge_comparison

    return Html() if words is LARGE else merge_comparison(words, got, expected)


# Cases

SENTENCES = ["the cat", "and then", "it was the end", "a", "año", "да", "größer", "of the", "x y z"]
LABELLED = [
    "un freund lich",
    "kind er",
    "ge spiel t",
    "haus",
    "пере ход",
    "дом ик",
    "a a a",
    "ab ab",
]


@cache
def _english(size: int) -> tb.Tokenizer:
    return tb.train(corpora.text("english"), vocab_size=size)


def _tokenizer(size: int) -> Given:
    return Given(f"tb.train(english, vocab_size={size})", partial(_english, size))


def _cuttings(rng: Random) -> Case:
    morphemes = [word.split() for word in rng.sample(LABELLED, rng.randint(1, 3))]
    pieces = []
    for word in map("".join, morphemes):
        inner = sorted(rng.sample(range(1, len(word)), rng.randint(0, 2)))
        pieces.append([word[start:end] for start, end in pairwise([0, *inner, len(word)])])
    return pieces, morphemes


def _words(rng: Random, how_many: int, letters: str = "aabc") -> list[Symbols]:
    return [tuple(rng.choices(letters, k=rng.randint(1, 6))) for _ in range(how_many)]


def _corpus(rng: Random) -> Case:
    return {w: rng.randint(1, 5) for w in _words(rng, rng.randint(2, 4))}, rng.randint(2, 9), MERGE


def _counted(**counts: int) -> dict[Symbols, int]:
    return {tuple(word): count for word, count in counts.items()}


MERGE = Given("merge", lambda: work.merge)
# Words too rare for any merge to touch, and made of so few pairs that the counts name few of them.
BYSTANDERS = list(product("xyz", repeat=4))
MANY = dict.fromkeys(_words(Random(0), 120, "abcdefghij"), 200) | dict.fromkeys(BYSTANDERS, 1)
LARGE = Given("many_words", MANY.copy)
visiting_all_words = partial(fast_train, slip="all words")

EXERCISES = [
    Exercise(
        id="09_compression",
        reference=compression,
        examples=[
            (_tokenizer(300), ["it was the end", "a"]),
            (_tokenizer(256), ["да"]),
            (_tokenizer(300), ["of", " the"]),
            (_tokenizer(300), ["th", "e"]),
            (_tokenizer(300), []),
            (_tokenizer(300), [""]),
        ],
        generate=lambda rng: (
            _tokenizer(rng.choice([300, 500])),
            rng.sample(SENTENCES, rng.randint(1, 4)),
        ),
        allows={"count", "encode", "tokenize"},
        mistakes={
            "You averaged the documents' ratios. Add up first, so that long ones weigh more.": (
                lambda tok, documents: mean([compression(tok, [d]) for d in documents] or [0])
            ),
            "You counted characters. Count bytes, with `len(text.encode())`.": (
                lambda tok, documents: ratio(
                    sum(map(len, documents)), sum(map(tok.count, documents))
                )
            ),
            "You returned tokens per byte. Compression is bytes per token.": (
                lambda tok, documents: ratio(1, compression(tok, documents))
            ),
            "You joined the documents, so a token can span two. Encode each one on its own.": (
                lambda tok, documents: compression(tok, ["".join(documents)])
            ),
            "You joined the documents with spaces, which adds bytes. Encode each one on its own.": (
                lambda tok, documents: compression(tok, [" ".join(documents)])
            ),
            "You rounded down. Divide with `/`, not `//`.": (
                lambda tok, documents: compression(tok, documents) // 1
            ),
            "You divided by zero. There can be documents, and yet no tokens: test the total.": (
                lambda tok, documents: _unguarded_compression(tok, documents) if documents else 0
            ),
            "You divided by zero. With no tokens, return 0.": _unguarded_compression,
        },
        hints=[
            "Keep two totals over all the documents, and divide once at the end.",
            "A document has `len(text.encode())` bytes and `tok.count(text)` tokens.",
        ],
    ),
    Exercise(
        id="09_largest_vocabulary",
        reference=largest_vocabulary,
        examples=[
            (1000, 400, 10, True),
            (1000, 400, 10, False),
            (1008, 400, 10, True),
            (300, 400, 10, True),
        ],
        generate=lambda rng: (
            rng.randint(500, 9000),
            rng.randint(1, 9) * 100,
            rng.choice([8, 16, 64]),
            rng.choice([True, False]),
        ),
        mistakes={
            "You forgot the body. Only what it leaves of the budget can go to the tables.": (
                lambda budget, body, width, tied: largest_vocabulary(budget, 0, width, tied)
            ),
            "You counted one table. A model that is not tied has two rows for each entry.": (
                lambda budget, body, width, tied: largest_vocabulary(budget, body, width, True)
            ),
            "You have `tied` the wrong way round. Tied means that one table does both jobs.": (
                lambda budget, body, width, tied: largest_vocabulary(budget, body, width, not tied)
            ),
            "You returned part of an entry. Round down, with `//`.": (
                lambda budget, body, width, tied: max(budget - body, 0) / (width * (2 - tied))
            ),
            "You rounded to the nearest number, which can break the budget. Round down.": (
                lambda budget, body, width, tied: round(max(budget - body, 0) / width / (2 - tied))
            ),
            "You returned a negative size. If the body alone is too large, return 0.": (
                lambda budget, body, width, tied: (budget - body) // (width * (2 - tied))
            ),
        },
        hints=[
            "How many parameters are left after the body, and how many does one entry cost?",
            "An entry costs `width` parameters in each table. `max(0, ...)` rules out negatives.",
        ],
    ),
    Exercise(
        id="09_boundary_scores",
        reference=boundary_scores,
        examples=[
            ([["un", "f", "reund", "lich"]], [["un", "freund", "lich"]]),
            ([["kin", "der"], ["ge", "spiel", "t"]], [["kind", "er"], ["ge", "spiel", "t"]]),
            ([["ab", "cd"], ["w", "xyz"]], [["a", "bcd"], ["wx", "yz"]]),
            ([["kinder"]], [["kind", "er"]]),
            ([["ha", "us"]], [["haus"]]),
        ],
        generate=_cuttings,
        mistakes={
            "You swapped the two. Precision divides by the cuts, and recall by the boundaries.": (
                lambda pieces, morphemes: boundary_scores(morphemes, pieces)
            ),
            "You counted the end of the word as a cut. Every tokenizer gets that one right.": (
                partial(boundary_scores, cuts=lambda parts: set(accumulate(map(len, parts))))
            ),
            "You compared the pieces themselves. Compare the places where they meet.": (
                partial(boundary_scores, cuts=set)
            ),
            "You used each piece's length. A cut's place is the total of all lengths before it.": (
                partial(boundary_scores, cuts=lambda parts: set(map(len, parts[:-1])))
            ),
            "You put the places of all words into one set. Compare each word with itself only.": (
                _pooled_scores
            ),
            "You divided by zero. With no cuts, or no boundaries, give 0 for that score.": (
                _unguarded_scores
            ),
            "You averaged the words' scores. Add up the counts of all words, and divide once.": (
                lambda pieces, morphemes: [
                    mean(
                        boundary_scores([a], [b])[n] for a, b in zip(pieces, morphemes, strict=True)
                    )
                    for n in (0, 1)
                ]
            ),
        },
        hints=[
            "The lesson's `cuts(parts)` turns one word's parts into a set of places.",
            "`zip(pieces, morphemes)` gives each word's two cuttings together.",
            "Keep three totals: the cuts, the boundaries, and the places that are both.",
        ],
    ),
    Exercise(
        id="09_index_pairs",
        reference=index_pairs,
        examples=[
            ([("l", "o", "w"), ("l", "o", "t")],),
            ([("a", "a", "a")],),
            ([("lo", "w"), ("w",), ("lo", "w")],),
            ([],),
        ],
        generate=lambda rng: (_words(rng, rng.randint(1, 4)),),
        mistakes={
            "You kept only the last word for each pair. Add to its set, and do not replace it.": (
                lambda words: {pair: {max(at)} for pair, at in index_pairs(words).items()}
            ),
            "You stored the words themselves. Store their numbers, which a merge cannot change.": (
                lambda words: {p: {words[n] for n in at} for p, at in index_pairs(words).items()}
            ),
            "You made lists. Use sets, so that a word which holds a pair twice is listed once.": (
                lambda words: {
                    pair: [n for n, word in enumerate(words) for p in pairwise(word) if p == pair]
                    for pair in index_pairs(words)
                }
            ),
            "You used `words.index`, which finds only a word's first copy. Use `enumerate`.": (
                lambda words: {
                    pair: {words.index(words[n]) for n in at}
                    for pair, at in index_pairs(words).items()
                }
            ),
            "You missed the last pair of each word.": (
                lambda words: index_pairs([word[:-1] for word in words])
            ),
        },
        hints=[
            "`enumerate(words)` gives each word with its number.",
            "`where.setdefault(pair, set()).add(number)` makes a pair's set if there is none yet.",
        ],
    ),
    Exercise(
        id="09_fast_train",
        reference=fast_train,
        drive=_train_and_count,
        judge=_wrong_merges,
        examples=[
            (_counted(low=5, lot=2), 3, MERGE),
            (_counted(low=5, lower=2, newest=6, widest=3), 8, MERGE),
            (_counted(aaa=2, aab=1), 3, MERGE),
            (_counted(ab=1), 5, MERGE),
            (LARGE, 25, MERGE),
        ],
        generate=_corpus,
        generated=20,
        allows={"watched_merge"},
        seconds=2.0,
        picture=_both_trainings,
        mistakes={
            "Your merges are right, but each still visits most of the words. Visit only those "
            "that the index lists for the pair, and correct the counts instead of recounting.": (
                visiting_all_words
            ),
            "Your merges are right. Use the `merge` that you are handed: it counts your work.": (
                lambda words, how_many, merge: fast_train(words, how_many, work.merge)
            ),
            "You did not add the new pairs to the index, so later merges find no words.": (
                partial(fast_train, slip="old index")
            ),
            "A new pair is missing from your index. After each merge, add the word's new pairs.": (
                partial(fast_train, slip="missing key")
            ),
            "You did not store the merged word, so the next merge starts from the old one.": (
                partial(fast_train, slip="old words")
            ),
            "You corrected the counts by 1. Each pair counts as often as its word occurs.": (
                partial(fast_train, slip="no weights")
            ),
            "You merged a pair whose count is 0. Remove such pairs, and stop when none is left.": (
                partial(fast_train, slip="keep zeros")
            ),
            "You counted each word once. Its pairs count as often as the word occurs.": (
                lambda words, how_many, merge: fast_train(dict.fromkeys(words, 1), how_many, merge)
            ),
            "Your tie rule differs: you took the tied pair that was counted first.": (
                partial(fast_train, slip="first tie")
            ),
            "Your tie rule differs: you took the pair that sorts last, not first.": (
                partial(fast_train, slip="last tie")
            ),
        },
        hints=[
            "Before the loop, make `current = list(words)`, `weights = list(words.values())`, "
            "the counts, and `index_pairs(current)`.",
            "For each word number in the index under the best pair: subtract the word's weight "
            "from each of its pairs, merge it, store it, and add the weight to its new pairs.",
            "Put the word's number into the index under each pair that it now has. Old entries can "
            "stay: merging a word that no longer holds the pair changes nothing.",
            "Delete a pair from the counts when it reaches 0. Loop over a copy of the index's set, "
            "such as `list(where[pair])`, if you change that set as you go.",
        ],
    ),
]
