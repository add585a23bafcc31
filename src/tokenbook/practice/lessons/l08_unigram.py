"""Lesson 8: the lesson lists every cut of a short word; these exercises do without the list."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import accumulate, groupby
from operator import add, mul
from random import Random
from typing import Any

import tokenbook as tb
from tokenbook.locale import _
from tokenbook.models.unigram import Unigram
from tokenbook.practice.exercise import Answer, Case, Exercise, Given
from tokenbook.reference import unigram

Scores = dict[str, float]
Words = dict[str, int]
T5_UNKNOWN = 2
MULTIPLIED = "You multiplied scores. They are logarithms, so the score of a cut is their sum."


def sample_cut(
    cuts: Scores,
    alpha: float,
    u: float,
    *,
    share: bool = True,
    add_up: Callable[[list[float]], Iterable[float]] = accumulate,
) -> str | None:
    weights = [math.exp(alpha * score) for score in cuts.values()]
    mark = u * sum(weights) if share else u
    passed = (cut for cut, total in zip(cuts, add_up(weights), strict=True) if total > mark)
    return next(passed, None)


def best_cut(word: str, scores: Scores) -> list[str]:
    return unigram.viterbi(word, unigram.lattice(word, scores))[0]


def _corpus_score(words: Words, scores: Scores) -> float:
    return sum(n * scores[piece] for word, n in words.items() for piece in best_cut(word, scores))


def prune(
    words: Words,
    scores: Scores,
    n: int,
    *,
    need: Callable[[Words, Scores, str], float] | None = None,
    again: bool = True,
    order: Callable[[list[str]], list[str]] = sorted,
) -> list[str]:
    removed: list[str] = []
    while len(removed) < n and (longer := [p for p in scores if len(p) > 1 and p not in removed]):
        left = {piece: s for piece, s in scores.items() if not again or piece not in removed}
        removed.append(min(order(longer), key=partial(need or _loss, words, left)))
    return removed


def _loss(words: Words, scores: Scores, piece: str) -> float:
    rest = {other: score for other, score in scores.items() if other != piece}
    return _corpus_score(words, scores) - _corpus_score(words, rest)


def _logarithms(probabilities: Scores) -> Scores:
    return {piece: math.log(probability) for piece, probability in probabilities.items()}


def _counts(words: Words, probabilities: Scores) -> Scores:
    return unigram.expected_counts(Counter(words), _logarithms(probabilities))


def _shares(counts: Scores) -> Scores:
    return {piece: count / sum(counts.values()) for piece, count in counts.items()}


def em_step(words: Words, probabilities: Scores) -> Scores:
    return _shares(_counts(words, probabilities))


def _marked_words(text: str) -> list[str]:
    return ["▁" + word for word in text.split()]


def t5_ids(
    text: str,
    scores: Scores,
    ids: dict[str, int],
    *,
    mark: Callable[[str], Iterable[str]] = _marked_words,
    cut: Callable[[str, Scores], list[str]] = best_cut,
    fuse: bool = True,
) -> list[int]:
    found: list[int] = []
    for word in mark(text):
        near = {word[i:j]: score for i, j, score in unigram.lattice(word, scores)}
        for token_id, run in groupby(ids.get(piece, T5_UNKNOWN) for piece in cut(word, near)):
            found += [token_id] if fuse and token_id == T5_UNKNOWN else run
    return found


# Known mistakes


def _faulty_step(
    words: Words,
    probabilities: Scores,
    *,
    share: bool = True,
    step_back: int = -1,
    total: bool = True,
    combine: Callable[[float, float], float] = mul,
) -> Scores:
    """Each keyword puts one slip into forward-backward."""
    counts = dict.fromkeys(probabilities, 0.0)
    for word, count in words.items():
        edges = unigram.lattice(word, probabilities)
        forward, backward = [1.0] + [0.0] * len(word), [0.0] * len(word) + [1.0]
        for start, end, probability in edges:
            forward[end] += combine(forward[start], probability)
        for start, end, probability in edges[::step_back]:
            backward[start] += combine(probability, backward[end])
        for start, end, probability in edges:
            through = combine(combine(forward[start], probability), backward[end])
            so_far = counts[word[start:end]] if total else 0
            counts[word[start:end]] = so_far + count * through / (forward[-1] if share else 1)
    return _shares(counts)


class _Score(float):
    """A logarithm that objects to being multiplied by another, and so points to the line."""

    def __mul__(self, other: float) -> float:
        if isinstance(other, _Score):
            raise ArithmeticError("two scores were multiplied, but logarithms have to be added")
        return _Score(float(self) * other)

    __rmul__ = __mul__


def _watching_scores(answer: Answer, first: Any, scores: Scores, *rest: Any) -> Any:
    scores.update(zip(scores, map(_Score, list(scores.values())), strict=True))
    return answer(first, scores, *rest)


def _multiplying(word: str, scores: Scores) -> list[str]:
    math.prod(score for _, _, score in unigram.lattice(word, scores))
    return best_cut(word, scores)


def _walking_back_to_none(word: str) -> list[str]:
    if word:
        raise TypeError("'>' not supported between instances of 'NoneType' and 'int'")
    return []


def _pruning_by_product(words: Words, scores: Scores, piece: str) -> float:
    return sum(math.prod(map(scores.__getitem__, best_cut(word, scores))) for word in words)


def greedy(word: str, scores: Scores, key: Callable[[str], float] = len) -> list[str]:
    if not word:
        return []
    piece = max((piece for piece in scores if word.startswith(piece)), key=key)
    return [piece, *greedy(word[len(piece) :], scores, key)]


def _shorter_last_piece(word: str, scores: Scores) -> list[str]:
    edges = sorted(unigram.lattice(word, scores), key=lambda edge: (edge[1], -edge[0]))
    return unigram.viterbi(word, edges)[0]


def by_last_edge(word: str, scores: Scores) -> list[str]:
    if not word:
        return []
    piece = max((word[i:] for i in range(len(word)) if word[i:] in scores), key=scores.__getitem__)
    return [*by_last_edge(word[: -len(piece)], scores), piece]


def _never_stopping(words: Words, scores: Scores, n: int) -> list[str]:
    if n > sum(len(piece) > 1 for piece in scores):
        raise ValueError("no pieces")
    return prune(words, scores, n)


def _uses(words: Words, scores: Scores, piece: str) -> float:
    return sum(count * best_cut(word, scores).count(piece) for word, count in words.items())


def _best_cuts_only(words: Words, probabilities: Scores) -> Scores:
    scores = _logarithms(probabilities)
    return _shares({piece: _uses(words, scores, piece) for piece in scores})


# Cases

BOOKS: Scores = dict.fromkeys("bokshp", -5) | {"book": -2, "books": -3, "shop": -2, "hop": -4}
WORDS = ["banana", "bananas", "ananas", "nana", "мама", "мамам", "año", "años", "essen", "esse"]
T5_WORDS = ["bookshop", "preheats", "undressed", "The", "readable", "Hausarbeit", "süß", "2024"]
T5_WORDS += ["mañana", "Привет", "жизнь", "a🦉🦉b", "中国", "tokenization,", "{}", "zzz", "aaa"]


def _pieces(rng: Random, words: Iterable[str]) -> list[str]:
    fitting = {w[i:j] for w in words for i in range(len(w)) for j in range(i + 2, len(w) + 1)}
    longer = rng.sample(sorted(fitting), min(len(fitting), rng.randint(2, 6)))
    return [*sorted(set("".join(words))), *longer]


def _draw(rng: Random) -> Case:
    cuts = rng.sample(["a|b|c", "ab|c", "a|bc", "abc"], rng.randint(2, 4))
    scores = {cut: -rng.randint(5, 40) / 10 for cut in cuts}
    return scores, rng.choice([0.2, 0.5, 1, 2]), rng.randrange(1, 1000, 2) / 1001


def _word(rng: Random) -> Case:
    word = rng.choice(WORDS)
    return word, {piece: -rng.randint(100, 900) / 100 for piece in _pieces(rng, [word])}


def _corpus(rng: Random) -> Words:
    return Counter(rng.choices(WORDS, k=rng.randint(1, 3)) * rng.randint(1, 2) + ["nana"] * 3)


def _pruning(rng: Random) -> Case:
    words = dict(_corpus(rng))
    scores = {p: -rng.randint(1, 6) if p[1:] else -5 for p in _pieces(rng, words)}
    return words, scores, rng.randint(1, 4)


def _training(rng: Random) -> Case:
    words = dict(_corpus(rng))
    return words, _shares({piece: rng.randint(1, 5) for piece in _pieces(rng, words)})


def _judge_cut(got: Any, word: str, scores: Scores) -> str | None:
    if not isinstance(got, list | tuple):
        raise TypeError
    if "".join(got) != word:
        return _("Your pieces, joined together, do not spell the word.")
    if missing := [piece for piece in got if piece not in scores]:
        return _("{piece} is not in the vocabulary.", piece=repr(missing[0]))
    yours, best = sum(scores[piece] for piece in got), _corpus_score({word: 1}, scores)
    if math.isclose(yours, best):
        return None
    return _("Your cut scores {yours:g}; the best, {best:g}.", yours=yours, best=best)


@cache
def _t5() -> tuple[Scores, dict[str, int]]:
    model = tb.load("t5").model
    assert isinstance(model, Unigram)
    ids = {str(piece): token_id for piece, token_id in model.vocabulary.ids.items()}
    return {piece: model.scores[token_id] for piece, token_id in ids.items()}, ids


T5 = Given("t5_scores", lambda: _t5()[0].copy()), Given("t5_piece_ids", lambda: _t5()[1].copy())


def best_next_piece(word: str, scores: Scores) -> list[str]:
    return greedy(word, scores, scores.__getitem__)


def worst_cut(word: str, scores: Scores) -> list[str]:
    return best_cut(word, {piece: -s for piece, s in scores.items()})


EXERCISES = [
    Exercise(
        id="08_sample_cut",
        reference=sample_cut,
        examples=[
            ({"ab": -1.0, "a|b": -2.0}, 1, 0.7),
            ({"ab": -1.0, "a|b": -2.0}, 1, 0.8),
            ({"ab": -1.0, "a|b": -2.0}, 0, 0.7),
            ({"a|b": -3.0, "ab": -1.0}, 2, 0.01),
            ({"a": -4.0}, 1, 0.99),
            ({"ab": -1.0, "a|b": -2.0}, 0, 0.5),
        ],
        generate=_draw,
        mistakes={
            "You did not use `alpha`. Multiply each score by it before `math.exp`.": (
                lambda cuts, alpha, u: sample_cut(cuts, 1, u)
            ),
            "You did not divide the weights by their sum, so the chances do not add up to 1.": (
                partial(sample_cut, share=False)
            ),
            "You compared the weights with `u`. Divide them by their sum first.": (
                lambda cuts, alpha, u: sample_cut(cuts, alpha, u, share=False) or list(cuts)[-1]
            ),
            "You compared each chance alone with `u`. Keep a running total.": (
                partial(sample_cut, add_up=list)
            ),
            "You stopped where the total equals `u`. It must exceed it: use `>`.": (
                lambda cuts, alpha, u: sample_cut(cuts, alpha, u - 1e-12)
            ),
            "You always took the best cut. The others must have their chance too.": (
                lambda cuts, alpha, u: max(cuts, key=cuts.get)
            ),
            "You divided the scores by `alpha`. Multiply: a higher `alpha` favours the best.": (
                lambda cuts, alpha, u: sample_cut(cuts, 1 / alpha, u)
            ),
            "You used the scores as weights. They are logarithms: undo that with `math.exp`.": (
                lambda cuts, alpha, u: sample_cut({c: math.log(-s) for c, s in cuts.items()}, 1, u)
            ),
        },
        hints=[
            "Make two passes: one to add up all the weights, and one to find the cut.",
            "Keep a running total of `weight / all_weights`, and return as soon as it exceeds `u`.",
        ],
    ),
    Exercise(
        id="08_best_cut",
        reference=best_cut,
        examples=[
            ("bookshop", BOOKS),
            ("abc", {"a": -1, "b": -1, "c": -1, "abc": -4}),
            ("abc", {"a": -1, "b": -5, "c": -1, "ab": -2}),
            ("", BOOKS),
            ("ab" * 40, {"a": -2, "b": -2, "ab": -3, "ba": -2}),
        ],
        generate=_word,
        drive=_watching_scores,
        judge=_judge_cut,
        chips=True,
        mistakes={
            "You took the longest piece that fits, as WordPiece does. The scores decide.": greedy,
            "You took the best next piece each time. A good start can force a bad ending.": (
                best_next_piece
            ),
            "You compared the edges' own scores. Add each to the best score at its start.": (
                by_last_edge
            ),
            "Your pieces are in reverse. You walked back from the end, so turn the list round.": (
                lambda word, scores: best_cut(word, scores)[::-1]
            ),
            "You found the lowest total. Scores are negative, and the best is the highest.": (
                worst_cut
            ),
            MULTIPLIED: _multiplying,
            "You never cut the word. No score beats a start of 0: fill `best` with `-math.inf`.": (
                lambda word, scores: [word] if word else []
            ),
            "You found no piece. No score beats a start of 0: fill `best` with `-math.inf`.": (
                lambda word, scores: []
            ),
            "A value had the wrong type. If it was `None`, see whether `best` is filled with 0. "
            "No score beats that: fill it with `-math.inf`.": (
                lambda word, scores: _walking_back_to_none(word)
            ),
            "An index is out of range. `best` needs `len(word) + 1` places, one for each end.": (
                lambda word, scores: word[len(word)] if word else []
            ),
            "You returned the best score. Return the pieces that earn it.": (
                lambda word, scores: _corpus_score({word: 1}, scores)
            ),
        },
        hints=[
            "Start from the lesson's `best_scores`. What must you note each time an edge wins?",
            "Keep a second list, in which `came_from[end]` is the start of the winning edge.",
            "Begin at `end = len(word)`. Take `word[came_from[end] : end]`, move to "
            "`came_from[end]`, and repeat until you reach 0. Then reverse the pieces.",
        ],
    ),
    Exercise(
        id="08_prune",
        reference=prune,
        examples=[
            ({"bookshop": 1}, BOOKS, 2),
            ({"abc": 1, "xy": 1}, dict.fromkeys("abcxy", -5) | {"ab": -1, "bc": -1, "xy": -8}, 2),
            ({"ab": 9, "cd": 1}, dict.fromkeys("abcd", -5) | {"ab": -8, "cd": -1}, 1),
            ({"ab": 1}, {"a": -5, "b": -5, "ab": -1}, 3),
            ({"a": 1}, {"a": -5, "b": -5, "bb": -1, "ab": -1}, 1),
            ({"bookshop": 1}, BOOKS, 0),
        ],
        generate=_pruning,
        drive=_watching_scores,
        chips=True,
        mistakes={
            "You worked out the losses only once. When a piece goes, its stand-in matters more.": (
                partial(prune, again=False)
            ),
            "You removed the piece with the lowest score. Go by loss: what is lost without it?": (
                partial(prune, need=lambda words, scores, piece: scores[piece])
            ),
            "You removed the piece that is missed the most. Remove the one of lowest loss.": (
                partial(prune, need=lambda *arguments: -_loss(*arguments))
            ),
            "Your tie rule differs: you took the piece that you met first.": (
                partial(prune, order=list)
            ),
            "You went on when only single characters were left. Stop early.": (_never_stopping),
            "You chose the same piece every time. Take it out of your copy of `scores`.": (
                lambda words, scores, n: prune(words, scores, 1) * n
            ),
            MULTIPLIED: partial(prune, need=_pruning_by_product),
            "You went by how often a piece is used. Its loss also depends on what replaces it.": (
                partial(prune, need=_uses)
            ),
            "You counted each word once. Multiply its score by its count.": (
                lambda words, scores, n: prune(dict.fromkeys(words, 1), scores, n)
            ),
        },
        hints=[
            "Write a helper for the score of the corpus: for each word, its count times the "
            "scores of the pieces in its `best_cut`.",
            "Work on a copy, `dict(scores)`. The loss of a piece is the corpus's score with it, "
            "minus the score without it.",
            "`min(longer, key=lambda piece: (loss(piece), piece))` also settles a tie.",
        ],
    ),
    Exercise(
        id="08_em_step",
        reference=em_step,
        examples=[
            ({"ab": 1}, {"a": 0.5, "b": 0.25, "ab": 0.25}),
            ({"ab": 3, "a": 1}, {"a": 0.5, "b": 0.25, "ab": 0.25}),
            ({"aaa": 1}, {"a": 0.5, "aa": 0.25, "b": 0.25}),
            ({"ab" * 40: 1}, {"a": 0.25, "b": 0.25, "ab": 0.25, "ba": 0.25}),
        ],
        generate=_training,
        mistakes={
            "You counted only the best cut. Every cut counts, in proportion to its probability.": (
                _best_cuts_only
            ),
            "You returned the expected counts. The M step divides them by their sum.": _counts,
            "You did not divide by the word's own probability, `forward[-1]`.": (
                partial(_faulty_step, share=False)
            ),
            "You counted each word once. Multiply what it adds by its count.": (
                lambda words, probabilities: em_step(dict.fromkeys(words, 1), probabilities)
            ),
            "You filled `backward` from the left. Start at the end of the word, and go back.": (
                partial(_faulty_step, step_back=1)
            ),
            "You kept only a piece's last edge. Add to its count with `+=`.": (
                partial(_faulty_step, total=False)
            ),
            "You added along a cut, as with scores. These are probabilities: multiply them.": (
                partial(_faulty_step, combine=add)
            ),
            "You divided by zero. Do `forward[0]` and `backward[-1]` start at 1?": (
                lambda words, probabilities: _shares(dict.fromkeys(probabilities, 0.0))
            ),
            "You left out the pieces that no word uses. Keep them, with a probability of 0.": (
                lambda words, old: {piece: p for piece, p in em_step(words, old).items() if p}
            ),
        },
        hints=[
            "First list the word's edges as `(start, end)`, in order of start.",
            "`forward[0]` is 1, and each edge does `forward[end] += forward[start] * p`.",
            "`backward[len(word)]` is 1. Take the edges in reverse order, and do "
            "`backward[start] += p * backward[end]`.",
        ],
    ),
    Exercise(
        id="08_t5_ids",
        reference=t5_ids,
        examples=[
            (text, *T5)
            for text in ["bookshop", "the  book\n", "a🦉🦉b", "🦉 🦉", "zzz", "a a", "the the", ""]
        ],
        generate=lambda rng: (" ".join(rng.sample(T5_WORDS, rng.randint(1, 3))), *T5),
        generated=12,
        needs=["t5"],
        mistakes={
            "You did not put `▁` before the words. Without it T5 sees the middle of a word.": (
                partial(t5_ids, mark=str.split)
            ),
            "You left the first word without its `▁`. T5 marks that one too.": (
                partial(t5_ids, mark=lambda text: " ▁".join(text.split()).split())
            ),
            'You typed an underscore. The mark is `▁`, which you can write as `"\\u2581"`.': (
                partial(t5_ids, mark=lambda text: ["_" + word for word in text.split()])
            ),
            "You split at single spaces. Any run of white space is one gap: use `text.split()`.": (
                partial(t5_ids, mark=lambda text: ["▁" + word for word in text.split(" ")])
            ),
            "You gave each unknown character an id. Neighbouring unknowns fuse into one.": (
                partial(t5_ids, fuse=False)
            ),
            "You fused every id that repeats. Only unknowns fuse.": (
                lambda *case: [token_id for token_id, _ in groupby(t5_ids(*case))]
            ),
            "You added `</s>`, the id 1. Leave the template out.": (
                lambda *case: [*t5_ids(*case), 1]
            ),
            "You took the longest piece that fits. T5 takes the cut with the best score.": (
                partial(t5_ids, cut=greedy)
            ),
            "Your tie rule differs: of two edges with the same total, the longer piece wins.": (
                partial(t5_ids, cut=_shorter_last_piece)
            ),
        },
        hints=[
            "Your `best_cut` needs a score for every character. Copy `scores` once, and add "
            "the characters of the text that it lacks.",
            "`ids.get(piece, 2)` is a piece's id, or the unknown token's.",
            "Skip an id if it is 2 and the one before it was 2 as well.",
        ],
    ),
]
