"""The same player, encoding: watch a BPE tokenizer apply its merges, lowest rank first."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress, pairwise
from typing import NamedTuple

from tokenbook.locale import _, ngettext, pgettext
from tokenbook.models.bpe import BPE
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import chips, dropped_note, token_count
from tokenbook.views.kit.excerpt import Excerpt
from tokenbook.views.kit.html import Html, join, note, section, stats
from tokenbook.views.kit.result import result
from tokenbook.views.kit.table import table
from tokenbook.views.player.element import BARS, STORYBOARD_ROWS, element, merge_chips, still
from tokenbook.views.player.recording import Join, Recording, Word, joined
from tokenbook.views.player.words import bpe_model, bpe_words, piece_ids
from tokenbook.vocabulary import Pair

EXCERPT_BYTES = 240  # the stages view shows the same part, since `explain` puts the two together


class Round(NamedTuple):
    """One merge, made in every word that is waiting for it."""

    pair: Pair
    rank: int
    rivals: dict[Pair, int]  # every pair in the text that has a rank just now
    joins: list[tuple[int, int]]  # which word, and which of its boundaries


def encoding_player(tokenizer: Tokenizer, text: str | Excerpt, *, large: bool = False) -> Html:
    """Animate how any BPE tokenizer, trained or loaded, encodes `text`."""
    whole = Excerpt.of(text)
    shown = whole.opening(EXCERPT_BYTES)
    by_rank, layout = bpe_words(tokenizer, shown)
    symbols = [word.symbols for word in by_rank]
    copies = Counter(number for number, _sign, _ends_line in layout)
    start = length = sum(len(symbols[number]) * n for number, n in copies.items())
    dropped = dropped_note(whole.dropped(tokenizer))
    if not start:
        return (dropped or note(_("There is no text to encode."))).named(
            _("encoding player: no text")
        )

    recording = Recording(piece_ids(tokenizer))
    joins: list[list[Join]] = [[] for _ in symbols]
    rounds, rows = list(_rounds(bpe_model(tokenizer), by_rank)), []
    for step, (pair, rank, rivals, made) in enumerate(rounds):
        for number, boundary in made:
            joins[number].append(Join(step, boundary, pair))
            length -= copies[number]
        leaders = sorted(rivals.items(), key=lambda rival: (rival[1], rival[0] != pair))
        recording.add_step(pair, rank, leaders[:BARS], value=rank, length=length)
        rows.append((rank, merge_chips(pair, rank), length))
    rules = {pair: rank for each in rounds for pair, rank in each.rivals.items()}
    for pair, rank in sorted(rules.items(), key=lambda rule: rule[1]):
        recording.add_rule(pair, rank)
    words = list(map(Word, symbols, joins))
    recording.add_lane(_("The text, with the rank of each pair that has one"), words)

    in_order = [words[number] for number, _sign, _ends_line in layout]
    pieces = [piece for word in in_order for piece in word.after(len(rounds))]
    ids = [recording.ids[piece] for piece in pieces]
    remarks = join([shown.caveat(whole), dropped])
    opening = ngettext("At the start: {n:,} symbol", "At the start: {n:,} symbols", start)
    closing = ngettext("In the end: {n:,} token", "In the end: {n:,} tokens", length)
    header = [_("rank"), _("merge"), _("tokens left")]
    storyboard = join(
        [
            section(opening, still(recording, in_order, 0)),
            table(rows, header, limit=STORYBOARD_ROWS) if rows else None,
            section(closing, chips(pieces, ids)),
            remarks,
        ]
    )
    summary = _figures(start, len(rounds), len(rules.keys() - {r.pair for r in rounds}), length)
    if shown != whole:
        summary = section(_("All of the text"), *result(tokenizer, whole))
    merges = ngettext("{n:,} merge", "{n:,} merges", len(rounds))
    tokens = token_count(length)
    return element(
        _("BPE encoding"),
        recording,
        storyboard,
        words,
        large=large,
        kind="encode",
        phases=[
            pgettext("phase", "Look up"),
            pgettext("phase", "Pick"),
            pgettext("phase", "Merge"),
        ],
        text=layout,
        length=start,
        opening=_("Look up each pair of neighbours in the merge list. Nothing is counted."),
        ending=_("Done: no pair that is left has a rank. Under each token is its id."),
        result=summary,
        note=remarks,
    ).named(_("encoding player: {merges}, {tokens}", merges=merges, tokens=tokens))


def _figures(start: int, applied: int, lost: int, end: int) -> Html:
    return stats(
        {
            # Translators: Each of these labels follows a large number.
            ngettext("symbol at the start", "symbols at the start", start): start,
            ngettext("merge applied", "merges applied", applied): applied,
            ngettext(
                "merge that lost a symbol to a lower rank (✗)",
                "merges that lost a symbol to a lower rank (✗)",
                lost,
            ): lost,
            ngettext("token", "tokens", end): end,
        }
    )


def _rounds(model: BPE, words: Sequence[Word]) -> Iterator[Round]:
    """Interleave the words' own joins. Words never affect each other, so the result is the same."""
    queues = [deque(word.joins) for word in words]
    tokens = [dict(enumerate(word.symbols)) for word in words]  # by where each starts
    rank_of = cache(model.rank)
    while heads := [queue[0] for queue in queues if queue]:
        rank, _, pair = min(heads, key=lambda each: each.step)
        pairs = (each for word in compress(tokens, queues) for each in pairwise(word.values()))
        rivals = {each: found for each in pairs if (found := rank_of(each)) is not None}
        made = []
        for number, (queue, word) in enumerate(zip(queues, tokens, strict=True)):
            while queue and queue[0].pair == pair:
                boundary = queue.popleft().boundary
                left = next(at for at in reversed(range(boundary)) if at in word)
                word[left] = joined((word[left], word.pop(boundary)))
                made.append((number, boundary))
        yield Round(pair, rank, rivals, made)
