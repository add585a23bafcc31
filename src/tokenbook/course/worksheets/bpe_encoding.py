"""Lesson 5 on paper: merge the pair of lowest rank, until no pair has one."""

from dataclasses import dataclass
from random import Random
from typing import cast

import tokenbook as tb
from tokenbook.course.worksheets import paper, words
from tokenbook.course.worksheets.paper import Answer, pieces
from tokenbook.locale import N_, _, ngettext
from tokenbook.models.bpe import BPE, EncodeStep
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.html import Html, join, sentence, tag

TITLE = N_("Encoding with BPE")
WORDS, MERGES = 4, 10
ROWS = 4  # for one word: its letters, and up to three merges


@dataclass(frozen=True)
class Problem:
    tokenizer: Tokenizer
    steps: dict[str, list[EncodeStep]]  # for each word to encode
    secret: str  # the word to decode


def draw_tokenizer(rng: Random) -> tuple[Tokenizer, dict[str, list[EncodeStep]]]:
    """A small tokenizer, and its steps for each word that is worth encoding by hand."""
    family = words.family(rng)
    counts = words.with_counts(rng, words.some(rng, family, 10))
    tokenizer, _steps = tb.train_with_steps(counts, merges=MERGES)
    model = cast(BPE, tokenizer.model)
    steps = {word: list(model.steps(word)) for word in family if len(word) >= 4}
    usable = [word for word in steps if 2 <= len(steps[word]) < ROWS and _clear(steps[word])]
    return tokenizer, {word: steps[word] for word in usable}


def draw(rng: Random) -> Problem | None:
    tokenizer, steps = draw_tokenizer(rng)
    if len(tokenizer.merges) < MERGES or len(steps) <= WORDS:
        return None
    secret, *chosen = words.some(rng, steps, WORDS + 1)
    if not any(_robbed(steps[word][0]) for word in chosen):
        return None  # one word must show that rank beats position
    if sum(len(steps[word]) for word in chosen) < 10 or tokenizer.count(secret) == 1:
        return None  # too easy
    return Problem(tokenizer, {word: steps[word] for word in chosen}, secret)


def lay_out(problem: Problem, answer: Answer) -> Html:
    tokenizer, secret = problem.tokenizer, problem.secret
    merges = [
        [_("pair"), *(pieces(*pair) for pair in tokenizer.merges)],
        [_("id"), *range(256, 256 + MERGES)],
    ]
    letters = sorted(set("".join([*problem.steps, secret])))
    tables = [_word(tokenizer, word, steps, answer) for word, steps in problem.steps.items()]
    hidden = tokenizer.encode(secret)
    return join(
        [
            tag(
                "p",
                ngettext(
                    "A byte-level tokenizer has learned this merge.",
                    "A byte-level tokenizer has learned these {n} merges.",
                    MERGES,
                ),
            ),
            paper.grid([(_("rank"), 2), *((rank, 3) for rank in range(MERGES))], merges, 7),
            tag(
                "p",
                _("A letter's id is its byte:"),
                *(tag("span", pieces(letter), f" {ord(letter)}") for letter in letters),
                class_="ws-given",
            ),
            paper.task(
                1,
                _("Encode each word."),
                _(
                    "Look up the rank of every pair of neighbours, with a dash where there is "
                    "none. Merge the pair of lowest rank, and write the result in the next row. "
                    "Stop when no pair has a rank, and write down the ids. You may not need every "
                    "row."
                ),
            ),
            paper.columns(*tables[:2]),
            paper.columns(*tables[2:]),
            paper.task(
                2,
                _("Decode."),
                _("Which word is {ids}?", ids=hidden),
                " ",
                paper.blank(answer(pieces(*map(tokenizer.piece, hidden)), f" → {secret}"), 70),
            ),
            paper.task(
                3,
                _("Rank, not position."),
                _("Find a word whose leftmost pair is on the list, but is never merged. Why not?"),
            ),
            paper.lines(answer(_explanation(problem))),
        ]
    )


def _word(tokenizer: Tokenizer, word: str, steps: list[EncodeStep], answer: Answer) -> Html:
    ids = tokenizer.encode(word)
    rows: list[list[object]] = []
    for step in steps:
        ranks = (
            tag("span", "–" if rank is None else rank, class_=rank == step.rank and "ws-circled")
            for rank in step.ranks
        )
        symbols = answer(pieces(*step.symbols)) if rows else pieces(*step.symbols)
        rows.append([symbols, answer(join(ranks, "\u2002"))])
    dashes = "\u2002".join("–" * (len(ids) - 1))
    rows.append([answer(pieces(*map(tokenizer.piece, ids))), answer(dashes)])
    rows += [[]] * (ROWS - len(rows))
    grid = paper.grid([(word, 1), (_("ranks of its pairs"), 1)], rows, 11)
    return tag("div", grid, tag("p", _("ids"), " ", paper.blank(answer(ids), 76)))


def _explanation(problem: Problem) -> Html:
    firsts = {word: steps[0] for word, steps in problem.steps.items() if _robbed(steps[0])}
    word, step = next(iter(firsts.items()))
    return sentence(
        "In “{word}”, {first} has rank {high}, but {second} has rank {low}. The lower rank goes "
        "first, and takes the {letter} that both need. Any word in which that happens is right.",
        word=word,
        first=pieces(*step.symbols[:2]),
        high=step.ranks[0],
        second=pieces(*step.pair),
        low=step.rank,
        letter=pieces(step.pair[0]),
    )


def _clear(steps: list[EncodeStep]) -> bool:
    """The lowest rank never stands in two places at once."""
    return all(step.ranks.count(step.rank) == 1 for step in steps)


def _robbed(step: EncodeStep) -> bool:
    """The first pair has a rank, but loses its right half to the second."""
    return step.ranks[0] is not None and step.position == 1
