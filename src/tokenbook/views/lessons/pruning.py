"""Unigram training, round by round: a vocabulary that shrinks, and a text that is cut again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from tokenbook.locale import N_, _, ngettext, pgettext, separators
from tokenbook.methods import recipe
from tokenbook.pipeline.counting import count_words
from tokenbook.pipeline.stages import Pipeline
from tokenbook.views.kit.chips import chip, chip_row
from tokenbook.views.kit.excerpt import Excerpt
from tokenbook.views.kit.html import Html, join, note, section, stats, tag
from tokenbook.views.kit.stepper import Frame, stepper

if TYPE_CHECKING:
    from tokenbook.models.unigram.trainer import PruneStep

TEXT_LIMIT = 50_000
EXCERPT = 100  # characters of the text that are shown
SHOWN = 60  # pieces that are shown


def pruning(text: str, keep: int = 20) -> Html:
    """Train on all of `text` until only its characters and `keep` longer pieces are left."""
    from tokenbook.models.unigram.trainer import RESERVED, train_unigram  # this loads NumPy

    if len(text) > TEXT_LIMIT:
        raise ValueError(
            ngettext(
                "This view takes up to {n:,} character, not {size:,}.",
                "This view takes up to {n:,} characters, not {size:,}.",
                TEXT_LIMIT,
                size=len(text),
            )
        )
    if keep < 1:
        raise ValueError(_("Keep at least one piece, not {keep}.", keep=keep))
    normalizers, splits, _decoders = recipe("unigram", "default")
    pipeline = Pipeline(normalizers, splits, [])
    words = count_words(text, pipeline)
    size = len(RESERVED) + len(set("".join(words))) + keep
    _model, steps = train_unigram(words, size, coverage=1)
    longer = [piece for piece in steps[0].pieces if len(piece) > 1]
    if not longer:
        return note(
            _("Nothing in this text repeats, so there is nothing to prune. Try a longer one.")
        )

    # Always the same pieces in the same places: some that will stay, and some that will go.
    final = set(steps[-1].pieces)
    staying = set(_spread([piece for piece in longer if piece in final], SHOWN // 3))
    going = set(_spread([piece for piece in longer if piece not in final], SHOWN - len(staying)))
    shown = [piece for piece in longer if piece in staying or piece in going]
    opening = Excerpt(text, 0, EXCERPT).in_context().text  # its last word is whole
    excerpt = [word.text for word, _token in pipeline.traced(opening) if word.span[0] < EXCERPT]
    player = stepper(_frames(steps, shown, excerpt), N_("Pruning"))
    notes = []
    if len(text) > EXCERPT:
        notes.append(
            ngettext(
                "Trained on all {n:,} character, showing the first few words.",
                "Trained on all {n:,} characters, showing the first few words.",
                len(text),
            )
        )
    if len(shown) < len(longer):
        notes.append(
            ngettext(
                "Showing {shown} of the {n:,} piece that it starts with.",
                "Showing {shown} of the {n:,} pieces that it starts with.",
                len(longer),
                shown=len(shown),
            )
        )
    view = join([player, note(" ".join(notes)) if notes else None])
    return view.needs("pruning.css").named(player.summary)


def _frames(steps: list[PruneStep], shown: list[str], excerpt: list[str]) -> Iterator[Frame]:
    just_removed: set[str] = set()
    before: set[tuple[int, int, int]] = set()
    for number, step in enumerate(steps, 1):
        removed, model = set(step.removed), step.model()
        cut = [
            (n, start, end) for n, word in enumerate(excerpt) for _id, start, end in model.cut(word)
        ][:EXCERPT]
        tokens = []
        for place in cut:
            piece = excerpt[place[0]][place[1] : place[2]]
            state = "lit" if before and place not in before else None
            tokens.append(chip(piece, colour=0, state="bad" if piece in removed else state))
        longer = sum(len(piece) > 1 for piece in step.pieces)
        figures = {
            # Translators: these three follow a number.
            ngettext("longer piece", "longer pieces", longer): longer,
            ngettext("token shown", "tokens shown", len(cut)): len(cut),
            _("score of the corpus"): separators(f"{step.corpus_score:,.0f}").replace("-", "−"),
        }
        picture = [
            stats(figures),
            section(_("Longer pieces, each over its loss"), _vocabulary(step, shown, just_removed)),
            section(
                _("The text. Lit tokens are new this round"), chip_row(tokens, "".join(excerpt))
            ),
        ]
        yield _caption(number, step), tag("div", *picture, class_="tb-pruning")
        just_removed, before = removed, set(cut)


def _caption(number: int, step: PruneStep) -> str:
    opening = _("Round {number}. EM has set the probabilities.", number=number)
    if not step.removed:
        return opening + " " + _("The vocabulary is small enough, so training ends.")
    return (
        opening
        + " "
        + ngettext(
            "Out next (×): the {n:,} piece of lowest loss.",
            "Out next (×): the {n:,} pieces of lowest loss.",
            len(step.removed),
        )
    )


def _vocabulary(step: PruneStep, shown: list[str], just_removed: set[str]) -> Html:
    losses, removed = dict(zip(step.pieces, step.losses, strict=True)), set(step.removed)
    row = []
    for piece in shown:
        if piece in losses:
            rounded = round(losses[piece], 1) + 0.0  # never "−0.0"
            loss = separators(f"{rounded:.1f}").replace("-", "−")
            label, state = (f"{loss} ×", "bad") if piece in removed else (loss, None)
            row.append(chip(piece, label=label, colour=0, state=state))
        else:
            gone = chip(piece, label=pgettext("a pruned piece", "out"), state="plain")
            row.append(tag("s", gone, class_="tb-leaving" if piece in just_removed else None))
    return chip_row(row)


def _spread(pieces: Sequence[str], most: int) -> list[str]:
    count = min(most, len(pieces))
    return [pieces[number * len(pieces) // count] for number in range(count)]
