"""Play a learner's merges beside the reference's, up to the first place where they differ."""

import reprlib
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise
from typing import Any

from tokenbook.locale import N_, _, ngettext, number
from tokenbook.models.bpe import BPE
from tokenbook.views.kit.html import Html, join, note, nsentence, section, sentence, tag
from tokenbook.views.player.element import BARS, element, pair_chips, still, training_phases
from tokenbook.views.player.recording import Recording, Word, joined
from tokenbook.views.player.words import replay
from tokenbook.vocabulary import BYTES, Pair, Piece, Vocabulary

WORDS_SHOWN = 60
MERGE_LIMIT = 200


def merge_comparison(words: Mapping[Any, int], yours: object, expected: Sequence[Pair]) -> Html:
    """`words` maps each word, or its tuple of symbols, to its count. `yours` may be anything."""
    theirs = list(yours[: len(expected) + 1]) if isinstance(yours, list | tuple) else [yours]
    # Bytes or characters? If the reference made no merge, only the learner's can tell.
    first = next(iter([*expected, *theirs]), None)
    in_bytes = isinstance(first, list | tuple) and any(isinstance(half, bytes) for half in first)
    corpus = [_symbols(word, in_bytes) for word in words]
    pairs = [_as_pair(each, in_bytes) for each in theirs]
    agreed = 0
    while agreed < min(len(pairs), len(expected)) and pairs[agreed] == expected[agreed]:
        agreed += 1
    differs = agreed < max(len(pairs), len(expected))
    if not corpus or agreed > MERGE_LIMIT:
        same = ngettext("The first merge agrees.", "The first {n:,} merges agree.", agreed)
        rest = _("The first difference is at rank {rank}.", rank=agreed) if differs else None
        return note(join([same, rest], " "))

    reference, weights = _replay(corpus, expected[: agreed + 1]), list(words.values())
    recording = Recording({})
    own = _replay(corpus[:WORDS_SHOWN], [*filter(None, pairs[: agreed + 1])])
    # Translators: A heading: the words as the learner's own merges cut them.
    recording.add_lane(_("Yours"), own)
    # Translators: A heading: the words as the course's solution cuts them.
    recording.add_lane(_("The reference"), reference[:WORDS_SHOWN])
    ending = nsentence(
        "The two lists agree on their one merge.",
        "The two lists agree on all {n:,} merges.",
        agreed,
    )
    for rank in range(agreed + differs):
        counts = _count_pairs(reference, weights, rank)
        right = expected[rank] if rank < len(expected) else None
        mine = pairs[rank] if rank < len(pairs) else None
        _add_step(recording, rank, counts, right, mine, _length(reference, weights, rank + 1))
        if rank == agreed:
            ending = _verdict(rank, counts, right, mine, theirs[rank:], yours)

    shared = ngettext("After {n:,} shared merge", "After {n:,} shared merges", agreed)
    before = section(shared, still(recording, reference, agreed))
    advice = [_("Press Play to watch from the start.")]
    if len(corpus) > WORDS_SHOWN:
        advice.append(
            ngettext(
                "Showing {shown} of {n:,} word.",
                "Showing {shown} of {n:,} words.",
                len(corpus),
                shown=WORDS_SHOWN,
            )
        )
    return element(
        _("Your merges beside the reference"),
        recording,
        join([tag("p", ending), before]),
        reference,
        kind="compare",
        phases=training_phases(),
        differs=differs,
        tieRule=_("Both lists take {pair}"),
        text=[(n, f"×{number(count)}", False) for n, count in enumerate(weights[:WORDS_SHOWN])],
        length=_length(reference, weights, 0),
        opening=_("Both start from the same words. Count the pairs of neighbours inside each."),
        ending=ending,
        result=note(_("No difference.")),
        note=note(join(advice, " ")),
    ).named(_("first difference at rank {rank}", rank=agreed) if differs else _("no difference"))


def _symbols(word: Any, in_bytes: bool) -> list[Piece]:
    if isinstance(word, str) and in_bytes:
        word = word.encode()
    return [BYTES[byte] for byte in word] if isinstance(word, bytes) else list(word)


def _as_pair(merge: object, in_bytes: bool) -> Pair | None:
    """The merge in the reference's own type, or `None` if it is not two pieces."""
    if not isinstance(merge, list | tuple) or len(merge) != 2:
        return None
    if not all(isinstance(half, Piece) and half for half in merge):
        return None
    data = [half.encode(errors="replace") if isinstance(half, str) else half for half in merge]
    left, right = data if in_bytes else [half.decode(errors="replace") for half in data]
    return left, right


def _replay(corpus: Sequence[Sequence[Piece]], merges: Sequence[Pair]) -> list[Word]:
    pieces = {*chain(*corpus, *merges), *map(joined, merges)}
    # A learner's last merge may repeat an earlier one, which must keep its first rank.
    model = BPE(Vocabulary(pieces), list(dict.fromkeys(merges)), byte_level=False)
    return [replay(model, word) for word in corpus]


def _count_pairs(words: Sequence[Word], counts: Sequence[int], steps: int) -> Counter[Pair]:
    pairs: Counter[Pair] = Counter()
    for word, count in zip(words, counts, strict=True):
        for pair in pairwise(word.after(steps)):
            pairs[pair] += count
    return pairs


def _length(words: Sequence[Word], counts: Sequence[int], steps: int) -> int:
    return sum(len(word.after(steps)) * n for word, n in zip(words, counts, strict=True))


def _add_step(
    recording: Recording,
    rank: int,
    counts: Counter[Pair],
    right: Pair | None,
    mine: Pair | None,
    length: int,
) -> None:
    chosen = [pair for pair in (right, mine) if pair]
    leaders = [*dict.fromkeys([*chosen, *(pair for pair, _ in counts.most_common(BARS))])][:BARS]
    bars = sorted(((pair, counts[pair]) for pair in leaders), key=lambda bar: -bar[1])
    value = counts[right] if right else 0
    tie = sum(count == value for _, count in bars) > 1
    recording.add_step(
        right, rank, bars, value=value, tie=tie, length=length, yours=recording.pair(mine)
    )


def _verdict(
    rank: int,
    counts: Counter[Pair],
    right: Pair | None,
    mine: Pair | None,
    rest: Sequence[object],
    yours: object,
) -> Html:
    def merges(message: str, pair: Pair) -> Html:
        together = tag("span", pair_chips(pair), class_="bp-two")
        return sentence(message, pair=together, count=counts[pair])

    heading = tag("b", _("First difference, at rank {rank}.", rank=rank))
    if not isinstance(yours, list | tuple):
        own = sentence("Yours is a {type}, not a list of pairs.", type=type(yours).__name__)
    elif mine:
        # Translators: "Yours" is the learner's trainer. The count is how often the pair occurs.
        own = merges(N_("Yours merges {pair} (count {count:,})."), mine)
    elif rest:
        own = sentence(
            "Yours has {value}, which is not two symbols.", value=tag("code", _describe(rest[0]))
        )
    else:
        own = sentence("Yours has stopped.")
    if right:
        reference = merges(N_("The reference merges {pair} (count {count:,})."), right)
    else:
        reference = sentence("The reference has stopped.")
    is_tie = mine and right and counts[mine] == counts[right]
    tie = _("It is a tie, so the tie rule decides.") if is_tie else None
    return join([heading, own, reference, tie], " ")


def _describe(value: object) -> str:
    try:
        return reprlib.repr(value)
    except Exception:  # a learner's object may do anything
        return type(value).__name__
