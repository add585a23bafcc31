"""Lesson 3: graphemes, code points and bytes, and getting safely from one to another."""

import codecs
import re
from collections.abc import Iterable
from functools import partial
from itertools import accumulate, pairwise
from random import Random
from typing import Any, Literal
from unicodedata import combining, normalize

import regex

from tokenbook.locale import _
from tokenbook.pipeline.patterns import GRAPHEME
from tokenbook.practice.exercise import Answer, Case, Exercise
from tokenbook.views.kit.html import Html
from tokenbook.views.kit.table import table

Form = Literal["NFC", "NFD", "NFKD"]


def bytes_per_grapheme(text: str) -> float:
    return _cost(grapheme for grapheme in regex.findall(GRAPHEME, text) if not grapheme.isspace())


def strip_accents(text: str, *, first: Form = "NFD", last: Form = "NFC") -> str:
    return normalize(last, "".join(char for char in normalize(first, text) if not combining(char)))


def cut_to_bytes(text: str, limit: int) -> str:
    return _longest_within(regex.findall(GRAPHEME, text), limit)


def utf8_by_hand(code_point: int) -> list[int]:
    return list(chr(code_point).encode())


def decode_stream(chunks: list[bytes]) -> list[str]:
    return list(map(codecs.getincrementaldecoder("utf-8")().decode, chunks))


def _cost(units: Iterable[str]) -> float:
    sizes = [len(unit.encode()) for unit in units]
    return sum(sizes) / len(sizes)


def _longest_within(units: Iterable[str], limit: int) -> str:
    return [prefix for prefix in accumulate(units, initial="") if len(prefix.encode()) <= limit][-1]


# Known mistakes


def _skipping_what_does_not_fit(text: str, limit: int) -> str:
    kept = ""
    for grapheme in regex.findall(GRAPHEME, text):
        if len((kept + grapheme).encode()) <= limit:
            kept += grapheme
    return kept


def _testing_too_early(text: str, limit: int) -> str:
    prefixes = accumulate(regex.findall(GRAPHEME, text), initial="")
    return next((prefix for prefix in prefixes if len(prefix.encode()) >= limit), text)


def _from_bits(code_point: int, widths: list[int]) -> list[int]:
    """Deal the bits out from the left, after padding them to the width for their size."""
    size = _size(code_point)
    bits = ["0", "110", "1110", "11110"][size - 1] + f"{code_point:b}".zfill(widths[size - 1])
    return [int(bits[:8], 2), *(int("10" + bits[at : at + 6], 2) for at in range(8, len(bits), 6))]


def _in_bytes(code_point: int, size: int) -> list[int]:
    """The UTF-8 layout for `size` bytes, whether or not it is the right size."""
    if size == 1:
        return [code_point]
    first, *rest = (code_point >> 6 * place for place in reversed(range(size)))
    return [0xFF00 >> size & 0xFF | first, *(0x80 | bits & 0x3F for bits in rest)]


def _size(code_point: int) -> int:
    return len(utf8_by_hand(code_point))


def _all_or_nothing(chunks: list[bytes]) -> list[str]:
    texts, held = [], b""
    for chunk in chunks:
        held += chunk
        try:
            texts.append(held.decode())
            held = b""
        except UnicodeDecodeError:
            texts.append("")
    return texts


def _cutting_by_characters(chunks: list[bytes]) -> list[str]:
    texts, held = [], b""
    for chunk in chunks:
        held += chunk
        texts.append(held.decode(errors="ignore"))
        held = held[len(texts[-1]) :]
    return texts


# Cases

# Decomposed letters, a thumb with a skin tone and a flag are graphemes of several code points.
WORDS = ["cat", "кот", "Tür", "año", "cafe\u0301", "猫", "한글", "n\u0303u", "👍🏽", "🇪🇸", "5€"]
ACCENTED = [
    "für",
    "cafe\u0301",
    "niño",
    "Straße",
    "ёж",
    "мой",
    "Việt",
    "한글",
    "x²",
    "ﬁn",
    "Ångström",
]
RANGES = [(0, 0x80), (0x80, 0x800), (0x800, 0xD800), (0x10000, 0x110000)]
EDGES = [0x7F, 0x80, 0x7FF, 0x800, 0xFFFF, 0x10000, 0x10FFFF]


def _text(rng: Random, words: list[str] = WORDS) -> str:
    return " ".join(rng.sample(words, rng.randint(1, 3)))


def _to_cut(rng: Random) -> Case:
    text = _text(rng)
    return text, rng.randint(0, len(text.encode()) + 1)


def _stream(rng: Random) -> Case:
    data = _text(rng).encode()
    edges = [0, *sorted(rng.sample(range(1, len(data)), min(len(data) - 1, 4))), len(data)]
    return ([data[start:end] for start, end in pairwise(edges)],)


def _as_list(answer: Answer, code_point: int) -> Any:
    """Bytes are as good an answer as a list of their values."""
    result = answer(code_point)
    return list(result) if isinstance(result, bytes | bytearray) else result


def _bits(got: Any, expected: list[int], code_point: int) -> Html:
    rows = {_("code point"): [code_point], _("expected"): expected}
    if isinstance(got, list | tuple) and all(isinstance(value, int) for value in got):
        rows[_("yours")] = list(got[:8])
    bits = [(label, " ".join(f"{value:08b}" for value in row)) for label, row in rows.items()]
    return table(bits, caption=_("In bits"))


def one_byte_up_to_255(point: int) -> list[int]:
    return [point] if point < 256 else utf8_by_hand(point)


EXERCISES = [
    Exercise(
        id="03_bytes_per_grapheme",
        reference=bytes_per_grapheme,
        examples=[("кот спит",), ("cat",), ("a 👍🏽",), ("e\u0301",), ("да\nno",)],
        generate=lambda rng: (_text(rng),),
        mistakes={
            "You counted code points. A grapheme such as 👍🏽 can be several: use `\\X`.": (
                lambda text: _cost("".join(text.split()))
            ),
            "You included the white space, whose single bytes make the text look cheaper.": (
                lambda text: _cost(regex.findall(GRAPHEME, text))
            ),
            "You left out spaces, but not line breaks. `isspace()` knows both.": (
                lambda text: _cost(regex.findall(GRAPHEME, text.replace(" ", "")))
            ),
            "You left white space out of the graphemes, but still counted its bytes.": (
                lambda text: len(text.encode()) / len(regex.findall(r"(?=\S)\X", text))
            ),
            "You divided the wrong way round: that is graphemes per byte.": (
                lambda text: 1 / bytes_per_grapheme(text)
            ),
            "You left white space out of the bytes, but still counted it among the graphemes.": (
                lambda text: (
                    len("".join(text.split()).encode()) / len(regex.findall(GRAPHEME, text))
                )
            ),
            "You measured with `len`, which counts code points. Encode first, to get bytes.": (
                lambda text: len("".join(text.split())) / len(regex.findall(r"(?=\S)\X", text))
            ),
            "You used `re`, which does not know `\\X`. Use `regex`.": (
                lambda text: re.findall(r"\X", text)
            ),
        },
        hints=[
            '`regex.findall(r"\\X", text)` is the list of graphemes.',
            "Keep those for which `isspace()` is false.",
            'One grapheme takes `len(grapheme.encode("utf-8"))` bytes. Take the average.',
        ],
    ),
    Exercise(
        id="03_strip_accents",
        reference=strip_accents,
        examples=[("niño schön",), ("cafe\u0301",), ("ёж Straße",), ("한글",), ("x²",), ("",)],
        generate=lambda rng: (_text(rng, ACCENTED),),
        mistakes={
            "You missed accents that are built into a letter. Take them apart with NFD first.": (
                partial(strip_accents, first="NFC")
            ),
            "You returned NFD. It looks the same, but Korean is in pieces: finish with NFC.": (
                partial(strip_accents, last="NFD")
            ),
            "You used NFKD, which also rewrites characters such as `²`. Use NFD.": (
                partial(strip_accents, first="NFKD")
            ),
            "You dropped all that is not ASCII, Russian letters included. Drop only the marks.": (
                lambda text: normalize("NFD", text).encode("ascii", "ignore").decode()
            ),
            "You took the accents apart from their letters, but did not drop them.": (
                partial(normalize, "NFD")
            ),
            "You kept the accents and dropped the rest. Keep those where `combining` is 0.": (
                lambda text: "".join(filter(combining, normalize("NFD", text)))
            ),
        },
        hints=[
            'After `unicodedata.normalize("NFD", text)`, each accent is a code point of its own.',
            "Keep the code points for which `unicodedata.combining(char)` is 0, and join them.",
            "NFD also takes Korean syllables apart. NFC puts them together again.",
        ],
    ),
    Exercise(
        id="03_cut_to_bytes",
        reference=cut_to_bytes,
        examples=[("кот", 5), ("кот", 4), ("ok👍🏽!", 7), ("cat", 10), ("猫", 2), ("", 3)],
        generate=_to_cut,
        mistakes={
            "You counted code points. The limit is in bytes.": lambda text, limit: text[:limit],
            "You cut a grapheme between its code points. Add whole graphemes, from `\\X`.": (
                _longest_within
            ),
            "You cut through a character, and what was left of it became `�`.": (
                lambda text, limit: text.encode()[:limit].decode(errors="replace")
            ),
            "You cut through a character, and half a character cannot be decoded.": (
                lambda text, limit: text.encode()[:limit].decode()
            ),
            "You stopped a byte short. A text of exactly `limit` bytes fits.": (
                lambda text, limit: cut_to_bytes(text, max(limit - 1, 0))
            ),
            "You skipped a grapheme that did not fit, and went on. Stop at the first.": (
                _skipping_what_does_not_fit
            ),
            "You tested the size before adding a grapheme. Test what it would be afterwards.": (
                _testing_too_early
            ),
            "You return nothing when the whole text fits. Add a `return` after the loop.": (
                lambda text, limit: (
                    cut_to_bytes(text, limit) if len(text.encode()) > limit else None
                )
            ),
        },
        hints=[
            'Go through `regex.findall(r"\\X", text)`, and keep a running total of bytes.',
            "Before you add a grapheme, see whether it would take you past `limit`. If so, stop.",
        ],
    ),
    Exercise(
        id="03_utf8_by_hand",
        reference=utf8_by_hand,
        drive=_as_list,
        picture=_bits,
        forbids={"encode", "utf-8", "utf8", "utf_8", "utf", "u8", "utf_8_encode", "getencoder"},
        examples=[(point,) for point in [*map(ord, "Añ€😀"), *EDGES]],
        generate=lambda rng: (rng.randrange(*rng.choice(RANGES)),),
        mistakes={
            "You used one byte up to 255. A lone byte starts with 0, so it holds only up to 127.": (
                one_byte_up_to_255
            ),
            "You have no four-byte case. Three bytes hold 16 bits, and emoji need more.": (
                lambda point: _in_bytes(point, min(_size(point), 3))
            ),
            "You moved to more bytes one code point too late. 0x80 is the first with two.": (
                lambda point: _in_bytes(point, _size(max(point - 1, 0)))
            ),
            "You moved to more bytes one code point too soon. 0x7F is the last with one.": (
                lambda point: _in_bytes(point, _size(min(point + 1, EDGES[-1])))
            ),
            "You left out the `10` at the start of each later byte.": (
                lambda point: [b & 0x3F if n else b for n, b in enumerate(utf8_by_hand(point))]
            ),
            "Your bytes are in reverse order. The highest bits go in the first byte.": (
                lambda point: utf8_by_hand(point)[::-1]
            ),
            "You did not put zeros in front. The number needs exactly one bit for each `x`.": (
                lambda point: _from_bits(point, [0, 0, 0, 0])
            ),
            "You gave the last row 20 bits. It has 21: three in the first byte, then 6, 6, 6.": (
                lambda point: _from_bits(point, [7, 11, 16, 20])
            ),
            "You returned a lone byte as a number. Put it in a list, like the others.": (
                lambda point: point if point < 0x80 else utf8_by_hand(point)
            ),
        },
        hints=[
            "Choose the row of the table first. The rows hold 7, 11, 16 and 21 bits.",
            '`f"{code_point:016b}"` writes 16 bits as a string, and `int("1110" + bits[:4], 2)` '
            "turns a string of bits back into a number.",
            "Or use arithmetic: the last byte is `128 + code_point % 64`, and "
            "`code_point // 64` is what is left for the bytes before it.",
        ],
    ),
    Exercise(
        id="03_decode_stream",
        reference=decode_stream,
        chips=True,
        forbids={"getincrementaldecoder", "incrementaldecoder", "iterdecode", "utf_8_decode"},
        examples=[
            ([b"a\xc3", b"\xb1o"],),
            ([b"\xe2", b"\x82", b"\xac"],),
            ([b"ca", b"t"],),
            ([b"\xf0\x9f", b"\x98\x80\xd1", b"\x8f"],),
            ([b"ok\xd0"],),
            ([],),
        ],
        generate=_stream,
        mistakes={
            "You decoded each chunk alone, so a split character became `�`. Hold its bytes back.": (
                lambda chunks: [chunk.decode(errors="replace") for chunk in chunks]
            ),
            "You threw away the bytes of a split character. Keep them for the next chunk.": (
                lambda chunks: [chunk.decode(errors="ignore") for chunk in chunks]
            ),
            "You decoded bytes that end in the middle of a character. Hold that part back.": (
                lambda chunks: [chunk.decode() for chunk in chunks]
            ),
            "You held back whole characters along with the unfinished one. Show them at once.": (
                _all_or_nothing
            ),
            "You repeated earlier text. Each string holds only what is new.": (
                lambda chunks: list(accumulate(decode_stream(chunks)))
            ),
            'You skipped chunks that finish no character. Give `""` for those.': (
                lambda chunks: [text for text in decode_stream(chunks) if text]
            ),
            "You cut the held bytes by the text's length in characters. Use its length in bytes.": (
                _cutting_by_characters
            ),
        },
        hints=[
            'Keep a variable `held = b""` outside the loop, and add each chunk to it.',
            "Find the longest beginning of `held` that decodes. At most three bytes are left over.",
            '`text = held.decode("utf-8", errors="ignore")` gives the finished characters, and '
            "the length of `text` in bytes says how much of `held` they used.",
        ],
    ),
]
