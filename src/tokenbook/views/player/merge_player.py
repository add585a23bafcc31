"""The merge player: train BPE on a text, and watch every merge."""

from collections.abc import Sequence

from tokenbook.locale import N_, _, ngettext
from tokenbook.models.steps import Ties
from tokenbook.pipeline.stages import Pipeline
from tokenbook.views.kit.chips import token_count
from tokenbook.views.kit.excerpt import Excerpt
from tokenbook.views.kit.html import Html, join, note, section, stats
from tokenbook.views.kit.table import table
from tokenbook.views.player.code import training_loop
from tokenbook.views.player.element import (
    STORYBOARD_ROWS,
    element,
    merge_chips,
    pair_chips,
    still,
    training_phases,
)
from tokenbook.views.player.recording import Recording
from tokenbook.views.player.runs import Step, Trainer, learners_run, library_run
from tokenbook.views.player.words import Words, bpe_words

METHODS = {"character": "char-bpe", "byte": "bpe"}
OPENINGS = {
    "character": N_("Each character starts as a token, and ␣ ends a word."),
    "byte": N_("Each byte starts as a token."),
}
TIE_RULES = {
    "smallest": N_("The one that sorts first wins: {pair}"),
    "largest": N_("The one that sorts last wins: {pair}"),
}
TEXT_LIMIT = 2_000_000  # characters
MERGE_LIMIT = 1000
EXCERPT_BYTES = 6000
LONGEST_WORD = 7000  # symbols; the excerpt's last token can be as long as the text


def merge_player(
    text: str,
    merges: int = 40,
    *,
    by: str = "character",
    ties: Ties = "smallest",
    large: bool = False,
    code: bool = False,
    trainer: Trainer | None = None,
) -> Html:
    """Animate BPE training on `text`, starting from each "character" or each "byte".

    `code` opens it with the training loop beside the picture. `large` suits a projector, and
    `.save("bpe.html")` on the result makes one file for slides. With `trainer`, it plays the
    pairs of bytes that your own `trainer(word_counts, merges)` returns.
    """
    _check(text, merges, by)
    if trainer:
        by, (tokenizer, steps) = "byte", learners_run(text, trainer, merges)
    else:
        tokenizer, steps = library_run(text, METHODS[by], merges, ties)
    model, whole = tokenizer.model, Excerpt.of(text)
    shown = whole.opening(EXCERPT_BYTES)
    words = bpe_words(tokenizer, shown)
    if not words.layout:
        return note(_("There is no text to train on.")).named(_("merge player: no text"))

    words = words._replace(distinct=[word.shortened(LONGEST_WORD) for word in words.distinct])
    recording = Recording(model.vocabulary.ids)
    title = _("The corpus") if shown == whole else _("The start of the corpus")
    _record(recording, title, words, steps)

    normalized = Pipeline(tokenizer.normalizers, [], []).normalize(text)
    start = len(normalized.encode() if model.byte_level else normalized)
    end = steps[-1].length if steps else start
    caveat = shown.caveat(
        whole, _("Trained on the whole text, and all counts are of the whole text.") + " "
    )
    in_order, loop = words.in_order(), None if trainer else training_loop(by)
    opening = ngettext("At the start: {n:,} token", "At the start: {n:,} tokens", start)
    closing = ngettext(
        # Translators: {tokens} is a count with its noun, such as "16 tokens".
        "After {n:,} merge: {tokens}",
        "After {n:,} merges: {tokens}",
        len(steps),
        tokens=token_count(end),
    )
    storyboard = join(
        [
            section(opening, still(recording, in_order, 0)),
            loop if code else None,
            _merge_table(steps),
            section(closing, still(recording, in_order, len(steps))),
            caveat,
        ]
    )
    summary = ngettext(
        "merge player: {n:,} merge, from {start:,} to {end:,} tokens",
        "merge player: {n:,} merges, from {start:,} to {end:,} tokens",
        len(steps),
        start=start,
        end=end,
    )
    return element(
        _("BPE training"),
        recording,
        storyboard,
        words.distinct,
        large=large,
        shows_code=code,
        code=loop,
        kind="train",
        phases=training_phases(),
        text=words.layout,
        tieRule=_("Your trainer takes {pair}") if trainer else _(TIE_RULES[ties]),
        length=start,
        alphabet=tokenizer.vocab_size - len(steps),
        opening=join([_(OPENINGS[by]), _("Count the pairs of neighbours inside each word.")], " "),
        ending=_ending(len(steps), merges, is_learners=bool(trainer)),
        result=_figures(start, end, tokenizer.vocab_size, sum(step.is_tie for step in steps)),
        note=caveat or "",
    ).named(summary)


def _ending(made: int, wanted: int, *, is_learners: bool) -> Html:
    if made == wanted:
        # Translators: As many merges.
        why = _("That is as many as you asked for.")
    else:
        why = _("Your trainer stopped here.") if is_learners else _("No pairs are left.")
    return join([ngettext("Done after {n:,} merge.", "Done after {n:,} merges.", made), why], " ")


def _figures(start: int, end: int, size: int, tied: int) -> Html:
    return stats(
        {
            # Translators: Each of these labels follows a large number.
            ngettext("token at the start", "tokens at the start", start): start,
            ngettext("token now", "tokens now", end): end,
            ngettext("entry in the vocabulary", "entries in the vocabulary", size): size,
            ngettext("merge decided by a tie", "merges decided by a tie", tied): tied,
        }
    )


def _record(recording: Recording, title: str, words: Words, steps: Sequence[Step]) -> None:
    recording.add_lane(title, words.distinct)
    seen = {each.step for word in words.distinct for each in word.joins}
    for rank, step in enumerate(steps):
        facts = {"value": step.times, "tie": step.is_tie, "length": step.length}
        unseen = step.times > 0 and rank not in seen
        recording.add_step(step.pair, rank, step.leaders, unseen=unseen, **facts)


def _check(text: str, merges: int, by: str) -> None:
    if not isinstance(text, str):
        raise TypeError(f"the player trains on one str, not on a {type(text).__name__}")
    if by not in METHODS:
        raise ValueError(f"by must be 'character' or 'byte', not {by!r}")
    if len(text) > TEXT_LIMIT:
        raise ValueError(
            _(
                "the player takes up to {most:,} characters, not {given:,}",
                most=TEXT_LIMIT,
                given=len(text),
            )
        )
    if not 0 <= merges <= MERGE_LIMIT:
        raise ValueError(
            _(
                "the player shows from 0 to {most:,} merges, not {given:,}",
                most=MERGE_LIMIT,
                given=merges,
            )
        )


def _merge_table(steps: Sequence[Step]) -> Html | None:
    rows = [
        (
            rank,
            merge_chips(step.pair, rank),
            step.times,
            pair_chips(step.leaders[1][0]) if step.is_tie else "",
            step.length,
        )
        for rank, step in enumerate(steps[:STORYBOARD_ROWS])
    ]
    header = [_("rank"), _("merge"), _("count"), _("won a tie against"), _("tokens left")]
    rest = len(steps) - len(rows)
    more = ngettext("… and {n:,} more merge.", "… and {n:,} more merges.", rest)
    return join([table(rows, header), note(more) if rest else None]) if rows else None
