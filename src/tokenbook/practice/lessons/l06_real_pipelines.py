"""Lesson 6: each stage around the merges, and then the whole of GPT-2's tokenizer."""

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, partial
from random import Random
from typing import Any, Literal, cast

import regex

import tokenbook as tb
from tokenbook.formats.byte_letters import from_letters, to_letters
from tokenbook.locale import _
from tokenbook.pipeline.patterns import NAMED
from tokenbook.practice.exercise import Case, Exercise, Given
from tokenbook.practice.lessons.l05_encoding_bpe import BY_COUNT, ONE_WORD, Choose, cut_by, leftmost
from tokenbook.reference import bpe
from tokenbook.views.kit.chips import chips
from tokenbook.views.kit.html import Html, join, section
from tokenbook.vocabulary import BYTES, Pair, Piece

Ids = dict[Piece, int]
Ranks = dict[Pair, int]

END = "<|endoftext|>"
NOTHING = "(?!)"  # a pattern that never matches
LETTERS, DIGITS, OTHER = r" ?[\p{L}\p{M}]+", r"\p{N}{1,3}", r"[\s\S]"


def normalize(
    text: str,
    *,
    form: Literal["NFD", "NFKC", "NFKD"] = "NFKD",
    dropped: str = r"\p{Mn}",
    lower: Callable[[str], str] = str.lower,
    tidy: Callable[[str], str] = lambda text: " ".join(text.split()),
) -> str:
    return tidy(lower(regex.sub(dropped, "", unicodedata.normalize(form, text))))


def split(
    text: str, *, letters: str = LETTERS, digits: str = DIGITS, other: str = OTHER
) -> list[str]:
    return regex.findall(f"{letters}|{digits}|{other}", text)


def to_bytes(spelling: str) -> bytes:
    return cast(bytes, from_letters(spelling))


def cut_out(text: str, specials: list[str]) -> list[str]:
    return _cut_at(text, map(regex.escape, _longest_first(specials)))


def gpt2_encode(text: str, ids: Ids, ranks: Ranks) -> list[int]:
    return tb.load("gpt2").encode(text, parse_special=True)


def _longest_first(specials: list[str]) -> list[str]:
    return sorted(specials, key=len, reverse=True)


def _cut_at(text: str, patterns: Iterable[str], keep_empty: bool = False) -> list[str]:
    parts = regex.split(f"({'|'.join(patterns) or NOTHING})", text)
    return [part for part in parts if part or keep_empty]


# Known mistakes


def _cut_once(text: str, specials: list[str]) -> list[str]:
    first = next((part for part in cut_out(text, specials) if part in specials), None)
    return list(filter(None, text.partition(first) if first else [text]))


def _empty_pattern(text: str, specials: list[str]) -> list[str]:
    return cut_out(text, specials) if specials else list(text)


def _only_spaces(spelling: str) -> bytes:
    return spelling.replace("Ġ", " ").replace("Ċ", "\n").encode()


def _if_printable(printable: list[int], spelling: str) -> bytes:
    others = [byte for byte in range(256) if byte not in printable]
    byte_of = {chr(byte): byte for byte in printable}
    byte_of |= {chr(letter): byte for letter, byte in enumerate(others, 256)}
    return bytes(byte_of[char] for char in spelling)


def _single_bytes(word: str) -> list[bytes]:
    return [BYTES[byte] for byte in word.encode()]


@cache
def _by_rank(first_rank: int = 0) -> Callable[[bpe.Word], bpe.Word]:
    return bpe.Tokenizer([], cast(list[bpe.Pair], tb.load("gpt2").merges)[first_rank:]).cut


def _gpt2_by_hand(
    text: str,
    ids: Ids,
    ranks: Any,
    *,
    pattern: str = NAMED["gpt2"],
    choose: Choose | None = None,
    first_rank: int = 0,
    first: Callable[[str], Iterable[bytes]] = _single_bytes,
    end: tuple[int, ...] = (50256,),
) -> list[int]:
    cut = (
        partial(cut_by, choose, ranks=ranks, once=choose is leftmost)
        if choose
        else _by_rank(first_rank)
    )
    result: list[int] = []
    for part in cut_out(text, [END]):
        if part == END:
            result += end
            continue
        for word in regex.findall(pattern, part):
            result += [ids[piece] for piece in cut(tuple(first(word)))]
    return result


def _bytes_as_ids(text: str, ids: Ids, ranks: Ranks) -> list[int]:
    gpt2 = tb.load("gpt2")
    return [ord(gpt2.piece(i)) if i < 256 else i for i in gpt2_encode(text, ids, ranks)]


# Cases

FRAGMENTS = [
    *["the", " the", " Tomorrow", " strangest", "'s", "'ll", "'T", " 2025", "7", "...", "!", " ("],
    *[" Straße", " schön", " año", "¿", " мой", " Ёж", " नमस्ते", " 中国", "😀", "ﬁ", "²", "_"],
    *[" ", "  ", "\n", "\n\n", "\t"],
]


def mixed_text(rng: Random, fragments: list[str] = FRAGMENTS) -> str:
    return "".join(rng.choices(fragments, k=rng.randint(2, 6)))


def as_pieces(name: str, got: Any, expected: list[int], *_case: Any) -> Html:
    """Two lists of a real tokenizer's ids, with their pieces."""
    tokenizer = tb.load(name)
    rows = {_("Expected, as pieces"): expected}
    if isinstance(got, list) and all(type(i) is int and 0 <= i < tokenizer.vocab_size for i in got):
        rows[_("Yours")] = got
    return join(section(row, chips(map(tokenizer.piece, ids), ids)) for row, ids in rows.items())


def _with_specials(rng: Random) -> Case:
    specials = rng.sample(["<s>", "</s>", "<s><s>", "[SEP]", "<|end|>", "<|end|>!"], k=3)
    return mixed_text(rng, [*specials, *specials, "a", " b", "!", "S", "\n"]), specials


@cache
def _ranks() -> Ranks:
    return {pair: rank for rank, pair in enumerate(tb.load("gpt2").merges)}


GPT2 = (
    Given("ids", lambda: tb.load("gpt2").model.vocabulary.ids.copy()),
    Given("ranks", lambda: _ranks().copy()),
)

EXERCISES = [
    Exercise(
        id="06_normalize",
        reference=normalize,
        examples=[
            ("  Feliz   AÑO ",),
            ("ﬁve km²",),
            ("Мой\nдом",),
            ("Straße",),
            ("a\tb\n\nc",),
            ("किताब",),
            ("",),
        ],
        generate=lambda rng: (mixed_text(rng),),
        mistakes={
            "You used NFD, which leaves `ﬁ` and `²` alone. The K in NFKD replaces them.": (
                partial(normalize, form="NFD")
            ),
            "Your accents are still there. Only NFKD, not NFKC, parts them from their letters.": (
                partial(normalize, form="NFKC")
            ),
            "You parted the accents from their letters, but did not drop them.": (
                partial(normalize, dropped=NOTHING)
            ),
            "You dropped all that is not ASCII, and Russian with it. Drop only the marks.": (
                partial(normalize, dropped=r"[^\x00-\x7f]")
            ),
            'You dropped every kind of mark. Drop only those of the category "Mn".': (
                partial(normalize, dropped=r"\p{M}")
            ),
            "You left the capitals in.": partial(normalize, lower=str),
            "You used `casefold`, which also turns ß into ss. Use `lower`.": (
                partial(normalize, lower=str.casefold)
            ),
            "You left runs of white space in the middle of the text.": (
                partial(normalize, tidy=str.strip)
            ),
            "You left a space at the start or the end.": (
                partial(normalize, tidy=partial(regex.sub, r"\s+", " "))
            ),
            "You tidied only spaces. Tabs and line breaks are white space too.": (
                partial(normalize, tidy=lambda text: regex.sub(" +", " ", text).strip())
            ),
        },
        hints=[
            'Start with `unicodedata.normalize("NFKD", text)`.',
            'Keep the characters for which `unicodedata.category(char) != "Mn"`.',
            "`text.split()`, with no argument, cuts at every run of white space. Join it again.",
        ],
    ),
    Exercise(
        id="06_split",
        reference=split,
        chips=True,
        examples=[
            ("Pay 12345 now!!",),
            ("a\n  b",),
            ("el año\ny",),
            ("नमस्ते जी",),
            ("x_1 10²",),
            ("",),
        ],
        generate=lambda rng: (mixed_text(rng),),
        mistakes={
            "You lost the line breaks. In a pattern, `.` matches anything but a line break.": (
                partial(split, other=".")
            ),
            "You lost white space. Every character must end up in some word.": (
                partial(split, other=r"\S")
            ),
            r"You cut words at their marks. Put `\p{M}` beside `\p{L}`, in square brackets.": (
                partial(split, letters=r" ?\p{L}+")
            ),
            r"You took only a to z for letters. `\p{L}` is a letter of any script.": (
                partial(split, letters=" ?[A-Za-z]+")
            ),
            r"You used `\w`, which also matches digits and `_`.": partial(split, letters=r" ?\w+"),
            "You left the space on its own. One space goes with the letters after it.": (
                partial(split, letters=LETTERS[2:])
            ),
            r"You let any white space join the letters. Write a real space, not `\s`.": (
                partial(split, letters=r"\s" + LETTERS[1:])
            ),
            r"You used `\d`, which misses number signs such as ². Use `\p{N}`.": (
                partial(split, digits=r"\d{1,3}")
            ),
            r"You ended a word at its first mark. Letters and marks alternate: `[\p{L}\p{M}]+`.": (
                partial(split, letters=r" ?\p{L}+\p{M}*")
            ),
            "You kept long numbers whole. `{1,3}` means one to three times.": (
                partial(split, digits=r"\p{N}+")
            ),
            "You gave numbers the space before them. Here only letters take it.": (
                partial(split, digits=" ?" + DIGITS)
            ),
        },
        hints=[
            "Write three alternatives with `|` between them, and use `regex.findall`. "
            "Try them in the lesson's pattern box.",
            r"` ?` is an optional space, and `[\p{L}\p{M}]+` is a run of letters and marks.",
            r"`[\s\S]` is any one character: white space, or not white space.",
        ],
    ),
    Exercise(
        id="06_to_bytes",
        reference=to_bytes,
        examples=[
            ("Ġthe",),
            ("aÃ±o",),
            ("ĊĊ",),
            ("ÑĤ",),
            ("sÃŃ",),
            ("Ġâ",),
            ("ġĀł",),
            ("!~¡¬®ÿ",),
            ("",),
        ],
        generate=lambda rng: (to_letters(rng.randbytes(rng.randint(1, 4))),),
        mistakes={
            "You took `Ã` for text and encoded it as two bytes. Each character is one byte.": (
                _only_spaces
            ),
            "You subtracted 256. That works up to `Ġ`, but the next stand-in is for byte 127.": (
                lambda spelling: bytes(ord(char) % 256 for char in spelling)
            ),
            "You left out byte 173. It lies between two printable ranges, and is moved too.": (
                partial(_if_printable, [*range(33, 127), *range(161, 256)])
            ),
            "Your ranges stop one short. The bytes 33 to 126 are `range(33, 127)`.": (
                partial(_if_printable, [*range(33, 126), *range(161, 172), *range(174, 255)])
            ),
            "You made a string and encoded it, which doubles each byte from 128 up.": (
                lambda spelling: to_bytes(spelling).decode("latin-1").encode()
            ),
            "You returned a string. A piece can be part of a character, so return bytes.": (
                lambda spelling: to_bytes(spelling).decode(errors="replace")
            ),
        },
        hints=[
            "Build a dict from character to byte, by going through `range(256)` once.",
            "A printable byte is `chr(byte)`. For the others, keep a counter that starts at 256.",
            "`bytes(...)` turns a list of numbers into bytes.",
        ],
    ),
    Exercise(
        id="06_cut_out",
        reference=cut_out,
        chips=True,
        examples=[
            ("Hi<|end|>Bye", ["<|end|>"]),
            ("<s><s>a<s>", ["<s>", "<s><s>"]),
            ("Save[SEP] me[SEP]", ["[SEP]"]),
            ("no specials", []),
            ("", ["<s>"]),
            ("", []),
        ],
        generate=_with_specials,
        mistakes={
            "You did not escape the tokens. In a pattern, `|` and `[` have meanings.": (
                lambda text, specials: _cut_at(text, _longest_first(specials))
            ),
            "You took the first special token in the list that fits. The longest must win.": (
                lambda text, specials: _cut_at(text, map(regex.escape, specials))
            ),
            "You took the shortest special token that fits. Sort with `reverse=True`.": (
                lambda text, specials: _cut_at(text, map(regex.escape, sorted(specials, key=len)))
            ),
            "You threw the special tokens away. `regex.split` keeps what is in round brackets.": (
                lambda text, specials: [p for p in cut_out(text, specials) if p not in specials]
            ),
            "You left empty strings in the list.": lambda text, specials: _cut_at(
                text, map(regex.escape, _longest_first(specials)), keep_empty=True
            ),
            "An empty text with no special tokens gave an empty string. Return an empty list.": (
                lambda text, specials: cut_out(text, specials) if specials else [text]
            ),
            "You cut out only the first special token. There can be many.": _cut_once,
            "With no special tokens your pattern is empty, and matches everywhere.": _empty_pattern,
        },
        hints=[
            "`regex.escape(token)` is a pattern that matches exactly that token.",
            "Alternatives are tried in order, so sort the tokens with the longest first.",
            '`regex.split("(a|b)", text)` keeps the matches. Deal with an empty list first.',
        ],
    ),
    Exercise(
        id="06_gpt2_encode",
        reference=gpt2_encode,
        picture=partial(as_pieces, "gpt2"),
        examples=[
            (text, *GPT2)
            for text in [
                "See you tomorrow!",
                "annoyingly",
                "Mississippi bananas, remembering",
                "a\n\nb  c",
                "I'M sure it's 'dry'",
                f"Hi{END} Bye{END}",
                "Она читает 😀",
                "",
            ]
        ],
        generate=lambda rng: (mixed_text(rng, [*FRAGMENTS, END]), *GPT2),
        generated=20,
        mistakes={
            "You did not split the text, so merges reached from one word into the next.": (
                partial(_gpt2_by_hand, pattern=ONE_WORD)
            ),
            "You split at white space and lost it. Use `PATTERN`, which keeps it.": (
                partial(_gpt2_by_hand, pattern=r"\S+")
            ),
            "You merged the leftmost pair, not the lowest rank.": (
                partial(_gpt2_by_hand, choose=leftmost)
            ),
            **{text: partial(_gpt2_by_hand, choose=choose) for text, choose in BY_COUNT.items()},
            "You started from characters. A word starts as single bytes, and `я` has two.": (
                partial(_gpt2_by_hand, first=partial(map, str.encode))
            ),
            "You skipped the merge of rank 0, since 0 counts as false. Test `pair in ranks`.": (
                partial(_gpt2_by_hand, first_rank=1)
            ),
            "You used a byte's value as its id. GPT-2 numbers its bytes differently: use `ids`.": (
                _bytes_as_ids
            ),
            f"You encoded `{END}` as ordinary text. Cut it out before you split.": (
                lambda text, ids, ranks: tb.load("gpt2").encode(text)
            ),
            f"You cut `{END}` out, but did not put its id in.": partial(_gpt2_by_hand, end=()),
        },
        hints=[
            f'Three loops, one inside the other: the parts from `cut_out(text, ["{END}"])`, '
            "the words from `regex.findall(PATTERN, part)`, and the merges of one word.",
            "A word starts as `[bytes([value]) for value in word.encode()]`.",
            "Do not go through all 50,000 merges. As in lesson 5, look up the pairs that are in "
            "the word, and join the one of lowest rank until none has a rank.",
        ],
    ),
]
