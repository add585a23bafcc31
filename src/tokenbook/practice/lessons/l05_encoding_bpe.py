"""Lesson 5: everything that a list of merges can do, with ids as in lesson 4's exercises."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise, product
from operator import gt, le, lt
from random import Random
from typing import Any

from tokenbook.locale import _
from tokenbook.practice.exercise import Case, Exercise
from tokenbook.practice.lessons.l04_training_bpe import (
    IdPair,
    Ids,
    merge_dropping_last,
    merge_first,
    merge_ids,
)
from tokenbook.reference import bpe, wordpiece
from tokenbook.views.kit.chips import chips
from tokenbook.views.kit.html import Html, join, section

Merges = list[IdPair]  # the merge of rank r makes the id 256 + r
Ranks = dict[bpe.Pair, int]
Choose = Callable[[list[bpe.Pair], Ranks], bpe.Pair]

ONE_WORD = r"[\s\S]+"  # a split pattern that does not split


def merged_pieces(merges: Merges) -> list[bytes]:
    return _pieces(merges)[256:]


def decode(ids: Ids, merges: Merges) -> str:
    for token_id in ids:
        if not 0 <= token_id < 256 + len(merges):
            raise ValueError(f"no token has the id {token_id}")
    return _tokenizer(merges).decode(ids)


def encode(text: str, merges: Merges) -> Ids:
    return _tokenizer(merges).encode(text)


def shrink(ids: Ids, merges: Merges, vocab_size: int) -> Ids:
    while any(token_id >= vocab_size for token_id in ids):
        ids = _undo_once(ids, merges, vocab_size)
    return ids


def beat_longest_match(merges: Merges, *, wins: Callable[[int, int], bool] = lt) -> str:
    words = ("".join(letters) for letters in product("abc", repeat=4))
    return next((word for word in words if wins(*_lengths(word, merges))), "")


def _pieces(merges: Merges) -> list[bytes]:
    pieces = bpe.BYTES.copy()
    for left, right in merges:
        pieces.append(pieces[left] + pieces[right])
    return pieces


def _tokenizer(merges: Merges) -> bpe.Tokenizer:
    pieces = _pieces(merges)
    return bpe.Tokenizer(pieces, [(pieces[a], pieces[b]) for a, b in merges], ONE_WORD)


def _undo_once(ids: Ids, merges: Merges, vocab_size: int) -> Ids:
    return [part for one in ids for part in (merges[one - 256] if one >= vocab_size else [one])]


def longest_match(text: str, merges: Merges) -> Ids:
    """That is WordPiece, if every piece may also continue a word. A byte is one character here."""
    pieces = [piece.decode("latin-1") for piece in _pieces(merges)]
    tokenizer = wordpiece.Tokenizer(pieces + ["##" + piece for piece in pieces], ONE_WORD)
    return [one % len(pieces) for one in tokenizer.encode(text.encode().decode("latin-1"))]


def _lengths(word: str, merges: Merges) -> tuple[int, int]:
    return len(encode(word, merges)), len(longest_match(word, merges))


def _judge_word(word: Any, merges: Merges) -> str | None:
    if word == "":
        return (
            _("There is such a word, but you found none.") if beat_longest_match(merges) else None
        )
    if not isinstance(word, str) or len(word) != 4 or not set(word) <= set("abc"):
        return _("Return a string of four letters, each of them a, b or c.")
    bpe, longest = _lengths(word, merges)
    if bpe < longest:
        return None
    # Translators: both numbers count tokens.
    return _(
        "On `{word}`, BPE needs {bpe} and longest match {longest}.",
        word=word,
        bpe=bpe,
        longest=longest,
    )


# Known mistakes


def cut_by(choose: Choose, word: bpe.Word, ranks: Ranks, *, once: bool = False) -> bpe.Word:
    """Merge what `choose` takes from the pairs that have a rank: `once`, or everywhere."""
    while ranked := [pair for pair in pairwise(word) if pair in ranks]:
        pair = choose(ranked, ranks)
        end = list(pairwise(word)).index(pair) + 2 if once else len(word)
        word = bpe.merge(word[:end], pair) + word[end:]
    return word


def leftmost(pairs: list[bpe.Pair], ranks: Ranks) -> bpe.Pair:
    return pairs[0]


BY_COUNT: dict[str, Choose] = {  # they differ in how they settle a tie
    "You merged the most frequent pair, as training does. Encoding goes by rank alone.": (
        lambda pairs, ranks: max(pairs, key=pairs.count)
    ),
    "You went by rank only among the most frequent pairs. Counts play no part in encoding.": (
        lambda pairs, ranks: min(pairs, key=lambda pair: (-pairs.count(pair), ranks[pair]))
    ),
    "You chose the most frequent pair by training's rules. Encoding takes the lowest rank.": (
        lambda pairs, ranks: bpe.best_pair(Counter(pairs))
    ),
}


def _choosing(choose: Choose, text: str, merges: Merges, *, once: bool = False) -> Ids:
    tokenizer = _tokenizer(merges)
    cuts = (cut_by(choose, word, tokenizer.ranks, once=once) for word in bpe.split(text, ONE_WORD))
    return [tokenizer.ids[piece] for cut in cuts for piece in cut]


def _stopping_at_the_most_frequent(text: str, merges: Merges) -> Ids:
    ids = list(text.encode())
    while (pairs := list(pairwise(ids))) and (pair := max(pairs, key=pairs.count)) in merges:
        ids = merge_ids(ids, pair, 256 + merges.index(pair))
    return ids


def _replay(
    ids: Ids, merges: Merges, merge: Callable[..., Ids] = merge_ids, first: int = 256
) -> Ids:
    for new_id, pair in enumerate(merges, first):
        ids = merge(ids, pair, new_id)
    return ids


def _decoding(errors: str, ids: Ids, merges: Merges) -> str:
    decode(ids, merges)  # which refuses a wrong id
    return _unchecked(ids, merges, errors)


def _numbering_from(first: int, text: str, merges: Merges) -> Ids:
    return _replay(list(text.encode()), merges, first=first)


def _stopping_late(ids: Ids, merges: Merges) -> str:
    return (_unchecked if 256 + len(merges) in ids else decode)(ids, merges)


def _index_from_size(ids: Ids, merges: Merges, size: int) -> Ids:
    """Look for the halves of an id at `merges[id - size]`."""
    return shrink(ids, [(0, 0)] * (size - 256) + merges, size)


def _unchecked(ids: Ids, merges: Merges, errors: str = "replace") -> str:
    return b"".join(_pieces(merges)[token_id] for token_id in ids).decode(errors=errors)


# Cases

A, B, C = b"abc"
LOW = [(108, 111), (256, 119)]  # l + o, then lo + w
ABC = [(B, C), (A, B)]
ENYE = [(A, 0xC3)]  # a + the first byte of ñ


def _merges(rng: Random, text: str, most: int = 5) -> Merges:
    """Merges that could have been learned: each joins two neighbours in some part of `text`."""
    merges: Merges = []
    for _merge in range(rng.randint(2, most)):
        pairs = list(pairwise(encode(text[rng.randrange(len(text)) :], merges)))
        merges += [rng.choice(pairs)] if pairs else []
    return merges


def _trained(rng: Random) -> tuple[str, Merges]:
    text = "".join(rng.choices(rng.choice(["ab", "abc", "añb", "дa"]), k=rng.randint(3, 8)))
    return text, _merges(rng, text + text)


def _to_decode(rng: Random) -> Case:
    text, merges = _trained(rng)
    return encode(text, merges)[: rng.randint(1, 6)], merges


def _to_shrink(rng: Random) -> Case:
    text, merges = _trained(rng)
    return encode(text, merges), merges, 256 + rng.randint(0, len(merges))


def _to_beat(rng: Random) -> Case:
    # In wxyz, BPE makes w + xyz, where longest match can be lured into wx + y + z.
    w, x, y, z = rng.choices([A, B, C], k=4)
    return (list(dict.fromkeys([(x, y), (256, z), (w, x)])),)


def _as_pieces(got: Any, expected: Ids, merges: Merges) -> Html:
    pieces = _pieces(merges)
    rows = {_("Expected, as pieces"): expected}
    if isinstance(got, list) and all(type(one) is int and 0 <= one < len(pieces) for one in got):
        rows[_("Yours")] = got
    return join(section(name, chips([pieces[i] for i in ids], ids)) for name, ids in rows.items())


leftmost_first = partial(_choosing, leftmost, once=True)
highest_rank_first = partial(
    _choosing, lambda pairs, ranks: max(pairs, key=ranks.__getitem__), once=True
)

EXERCISES = [
    Exercise(
        id="05_merged_pieces",
        reference=merged_pieces,
        chips=True,
        examples=[(LOW,), ([(A, A), (256, 256), (B, 256)],), ([(0xC3, 0xB1)],), ([],)],
        generate=lambda rng: (_trained(rng)[1],),
        mistakes={
            "You returned the 256 bytes as well. Return only the pieces that merges make.": _pieces,
            "You took every id for a byte. An id from 256 up is a piece that you made earlier.": (
                lambda merges: [bytes(pair) for pair in merges]
            ),
            "You joined the two halves the wrong way round. The left one comes first.": (
                lambda merges: [piece[::-1] for piece in merged_pieces(merges)]
            ),
            "You wrote `bytes(i)`, which is i zeros. The byte whose value is i is `bytes([i])`.": (
                lambda merges: [bytes(sum(piece)) for piece in merged_pieces(merges)]
            ),
            "You encoded `chr(i)`, which gives two bytes from 128 up. Use `bytes([i])`.": (
                lambda merges: [piece.decode("latin-1").encode() for piece in merged_pieces(merges)]
            ),
            "You made strings. A piece can be part of a character, so keep it as bytes.": (
                lambda merges: [piece.decode("latin-1") for piece in merged_pieces(merges)]
            ),
        },
        hints=[
            "Keep a list of all the pieces, which starts as `[bytes([i]) for i in range(256)]`.",
            "Each merge appends `pieces[left] + pieces[right]`. At the end, slice the bytes off.",
        ],
    ),
    Exercise(
        id="05_decode",
        reference=decode,
        examples=[
            ([257, 101, 114], LOW),
            ([256, 0xB1, 111], ENYE),
            ([256], ENYE),
            ([258], LOW),
            ([-1], LOW),
            ([0], LOW),
            ([], LOW),
        ],
        generate=_to_decode,
        mistakes={
            "You decoded each piece alone. A character can span tokens: join the bytes first.": (
                lambda ids, merges: "".join(decode([one], merges) for one in ids)
            ),
            'You raised an error at part of a character. Use `errors="replace"`.': (
                partial(_decoding, "strict")
            ),
            'You dropped part of a character without a trace. Use `errors="replace"`.': (
                partial(_decoding, "ignore")
            ),
            "You did not check the ids. One that no token has must raise a ValueError.": _unchecked,
            "You let a negative id through, and Python counted from the end of your list.": (
                lambda ids, merges: (_unchecked if min(ids, default=0) < 0 else decode)(ids, merges)
            ),
            "You let one id too many through. The last id is `len(pieces) - 1`.": (_stopping_late),
            "You put spaces between the pieces. Any space is already inside a piece.": (
                lambda ids, merges: decode([i for one in ids for i in (32, one)][1:], merges)
            ),
        },
        hints=[
            "All the pieces, by id, are the 256 bytes followed by `merged_pieces(merges)`.",
            "Check that `0 <= token_id < len(pieces)` for each id.",
            '`b"".join(...)` joins bytes. Decode once, at the end, with `errors="replace"`.',
        ],
    ),
    Exercise(
        id="05_encode",
        reference=encode,
        picture=lambda got, expected, text, merges: _as_pieces(got, expected, merges),
        examples=[
            ("abc", ABC),
            ("lower", LOW),
            ("low low", LOW),
            ("aaa", [(A, A)]),
            ("año", ENYE),
            ("abc", [(A, B), (B, C), (A, 257)]),
            ("abcc", [(B, C), (A, B), (C, C)]),
            ("abcab", ABC),
            ("abcbc", [(A, B), (B, C)]),
            ("cba", [(C, B), (B, A)]),
            ("", LOW),
        ],
        generate=_trained,
        mistakes={
            "You merged the leftmost pair, not the lowest rank.": leftmost_first,
            "You chose the leftmost pair that has a rank. Choose the lowest rank.": (
                partial(_choosing, leftmost)
            ),
            "You merged the highest rank first. The lowest was learned first, and goes first.": (
                highest_rank_first
            ),
            **{diagnosis: partial(_choosing, choose) for diagnosis, choose in BY_COUNT.items()},
            "You took the most frequent pair, and stopped if it had no rank. Go by rank alone.": (
                _stopping_at_the_most_frequent
            ),
            "You took the longest piece that fits. BPE goes by rank, not length.": longest_match,
            "You dropped the last symbol. It starts no pair, but it still has to be copied.": (
                lambda text, merges: _replay(list(text.encode()), merges, merge_dropping_last)
            ),
            "You used each merge only once. It applies wherever its pair occurs.": (
                lambda text, merges: _replay(list(text.encode()), merges, merge_first)
            ),
            "You started from code points. The first ids are the text's UTF-8 bytes.": (
                lambda text, merges: _replay(list(map(ord, text)), merges)
            ),
            "Your new ids start at 255, which is the last byte. The first merge makes 256.": (
                partial(_numbering_from, 255)
            ),
            "You used the rank as the new id. The merge of rank r makes the id 256 + r.": (
                partial(_numbering_from, 0)
            ),
        },
        hints=[
            '`list(text.encode("utf-8"))` gives the first ids.',
            "Copy `merge_ids` from your answers to lesson 4 into this cell, or write it again.",
            "Going through `enumerate(merges)` meets the merges in rank order. "
            "Apply each to the whole list, with `256 + rank` as the new id.",
        ],
    ),
    Exercise(
        id="05_shrink",
        reference=shrink,
        picture=lambda got, expected, ids, merges, size: _as_pieces(got, expected, merges),
        examples=[
            ([257, 101], LOW, 257),
            ([257, 101], LOW, 256),
            ([257], LOW, 258),
            ([258], [*LOW, (257, 101)], 258),
            ([], LOW, 256),
        ],
        generate=_to_shrink,
        mistakes={
            "You undid only one level. A token's halves may be too new as well.": _undo_once,
            "You went all the way down to bytes. Ids below `vocab_size` stay as they are.": (
                lambda ids, merges, size: shrink(ids, merges, 256)
            ),
            "You undid a token right down to its bytes. Halves below `vocab_size` stay whole.": (
                lambda ids, merges, size: [
                    part
                    for one in ids
                    for part in shrink([one], merges, 256 if one >= size else size)
                ]
            ),
            "You looked up the wrong merge. Id `i` comes from `merges[i - 256]` at every size.": (
                _index_from_size
            ),
            "You kept the id that equals `vocab_size`. The last id is `vocab_size - 1`.": (
                lambda ids, merges, size: shrink(ids, merges, size + 1)
            ),
            "You dropped the tokens that are too new. Put their two halves in their place.": (
                lambda ids, merges, size: [one for one in ids if one < size]
            ),
            "Your halves come out in the wrong order. The left one comes first.": (
                lambda ids, merges, size: shrink(ids, [pair[::-1] for pair in merges], size)
            ),
        },
        hints=[
            "The two halves of id `i` are `merges[i - 256]`.",
            "A half can be too new itself. Repeat until no id is `vocab_size` or more, "
            "or let `shrink` call itself on the two halves.",
        ],
    ),
    Exercise(
        id="05_beat_longest_match",
        reference=beat_longest_match,
        judge=_judge_word,
        examples=[
            ([(B, C), (256, A), (A, B)],),
            ([(A, B)],),
            ([(A, B), (256, B), (C, A)],),
            ([(B, C), (A, B), (257, C)],),
        ],
        generate=_to_beat,
        generated=10,
        mistakes={
            "You accepted a draw. BPE must need strictly fewer tokens.": (
                partial(beat_longest_match, wins=le)
            ),
            "You found where longest match wins. Look for where BPE needs fewer tokens.": (
                partial(beat_longest_match, wins=gt)
            ),
            "You never find a word. Try all 81: is the `return` that gives up inside the loop?": (
                lambda merges: ""
            ),
        },
        hints=[
            '`itertools.product("abc", repeat=4)` gives all 81 words, as tuples of letters.',
            "Write `longest_match(word, merges)` first. While bytes are left, take the longest "
            "of `merged_pieces(merges)` that they start with, or else one byte.",
            "Compare the number of its pieces with `len(encode(word, merges))`.",
        ],
    ),
]
