"""WordPiece's two ways to choose a merge, side by side on the same corpus."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from tokenbook.locale import N_, _, ngettext, number
from tokenbook.models.steps import Candidate, MergeStep, Score
from tokenbook.training import train_with_steps
from tokenbook.views.kit.chips import chip, chips
from tokenbook.views.kit.html import Html, note, section, tag
from tokenbook.views.kit.stepper import stepper
from tokenbook.views.kit.table import table

MERGE_LIMIT = 50
ROWS = 5
RULES: dict[Score, str] = {
    "frequency": N_("Frequency: count(ab)"),
    "likelihood": N_("Likelihood: count(ab) / (count(a) × count(b))"),
}


def score_table(corpus: str, merges: int = 15) -> Html:
    """Step through the first `merges` of two trainings, with the best pairs under each score."""
    if not 1 <= merges <= MERGE_LIMIT:
        raise ValueError(
            ngettext(
                "The score table shows from 1 to {n} merge.",
                "The score table shows from 1 to {n} merges.",
                MERGE_LIMIT,
            )
        )
    sides = [_panels(corpus, merges, score) for score in RULES]
    frames = [
        (
            _("Merge of rank {rank}. The top row wins.", rank=rank),
            tag("div", *panels, class_="tb-scores"),
        )
        for rank, panels in enumerate(zip_longest(*sides, fillvalue=note(_("No pairs are left."))))
    ]
    if not frames:
        return note(_("There is no pair to merge. Type a word of two letters or more.")).named(
            _("score table: no pairs")
        )
    return stepper(frames, N_("Score table")).needs("score_table.css")


def _panels(corpus: str, merges: int, score: Score) -> Iterator[Html]:
    letters, _none = train_with_steps(corpus, "wordpiece", merges=0)
    _trained, steps = train_with_steps(corpus, "wordpiece", merges=merges, score=score)
    counts = Counter({letters.piece(i): n for i, n in Counter(letters.encode(corpus)).items()})
    for step in steps:
        learned = chips([earlier.token for earlier in steps[: step.rank + 1]])
        tie = note(_("A tie: the pair that sorts first wins.")) if step.tie else None
        yield section(
            _(RULES[score]), _ranking(step, counts, score), note(_("Learned:")), learned, tie
        )
        # Not `step.count`: in `aaa` the pair is counted twice, but joined once.
        counts[step.token] = joined = counts.total() - step.length
        for half in step.pair:
            counts[half] -= joined


def _ranking(step: MergeStep, counts: Counter[str | bytes], score: Score) -> Html:
    rows = []
    for each in [Candidate(step.pair, step.count, step.score), *step.runners_up][:ROWS]:
        halves = [chip(half, state="plain") for half in each.pair]
        working = [*(counts[half] for half in each.pair), number(each.score, ".3g")]
        rows.append([*halves, each.count, *(working if score == "likelihood" else [])])
    header = ["a", "b", _("count(ab)"), _("count(a)"), _("count(b)"), _("score")]
    return table(rows, header[: len(rows[0])], lit={0})
