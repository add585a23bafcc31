"""Decoding, the way back: pieces become text.

Each decoder turns a stream of pieces into another, and passes on what it can as soon as it
can. So one set of decoders serves a finished list of ids and a model that is still writing.
"""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

from tokenbook.pipeline.normalize import Normalizer
from tokenbook.vocabulary import BYTE_NAMES, BYTES, Piece

Decoder = Callable[[Iterable[Any]], Iterator[str]]

NAMED_BYTES: dict[Piece, bytes] = dict(zip(BYTE_NAMES, BYTES, strict=True))
# BERT's guesses at which spaces were not in the text.
TIDY = {f" {tail}": tail for tail in (".", "?", "!", ",")} | {" ' ": "'", " do not": " don't"}
TIDY |= {f" {tail}": tail for tail in ("n't", "'m", "'s", "'ve", "'re")}
UNTIDY = re.compile("|".join(map(re.escape, TIDY)))


def as_bytes(pieces: Iterable[Piece]) -> Iterator[bytes]:
    return (piece if isinstance(piece, bytes) else piece.encode() for piece in pieces)


def named_bytes(pieces: Iterable[str]) -> Iterator[bytes]:
    return (NAMED_BYTES.get(piece) or piece.encode() for piece in pieces)


def from_bytes(pieces: Iterable[Piece]) -> Iterator[str]:
    """Read bytes as UTF-8. Part of a character waits for the rest, or becomes U+FFFD."""
    return codecs.iterdecode(as_bytes(pieces), "utf-8", errors="replace")


def from_byte_names(pieces: Iterable[str]) -> Iterator[str]:
    """Undo byte fallback: `<0xC3>` and `<0xA9>` become `é`."""
    return from_bytes(named_bytes(pieces))


def with_spaces(pieces: Iterable[str]) -> Iterator[str]:
    """Splitting threw the white space away, so guess: one space between any two tokens."""
    return (f" {piece}" if index else piece for index, piece in enumerate(pieces))


def fuse(pieces: Iterable[str]) -> Iterator[str]:
    yield "".join(pieces)


@dataclass(frozen=True)
class EachPiece:
    rewrite: Normalizer

    def __call__(self, pieces: Iterable[str]) -> Iterator[str]:
        return map(self.rewrite, pieces)


@dataclass(frozen=True)
class Respell:
    """Exchange whole pieces: special tokens that a later decoder would otherwise spoil."""

    spellings: Mapping[str, str]

    def __call__(self, pieces: Iterable[str]) -> Iterator[str]:
        return (self.spellings.get(piece, piece) for piece in pieces)


@dataclass(frozen=True)
class JoinWordPieces:
    """`play`, `##ing`, `chess` becomes `playing chess`."""

    prefix: str = "##"
    tidy: bool = False

    def __call__(self, pieces: Iterable[str]) -> Iterator[str]:
        for index, piece in enumerate(pieces):
            if index:
                piece = piece[len(self.prefix) :] if piece.startswith(self.prefix) else f" {piece}"
            if self.tidy and UNTIDY.search(piece):
                for spaced, tight in TIDY.items():
                    piece = piece.replace(spaced, tight)
            yield piece


@dataclass(frozen=True)
class UnmarkWordEnds:
    """`</w>` becomes a space, except in the last piece."""

    mark: str

    def __call__(self, pieces: Iterable[str]) -> Iterator[str]:
        for piece, following in pairwise(chain(pieces, [None])):
            yield str(piece).replace(self.mark, "" if following is None else " ")


@dataclass(frozen=True)
class UnmarkSpaces:
    """`▁` becomes a space, except in the first piece if encoding put one there."""

    mark: str = "▁"
    prepended: bool = True

    def __call__(self, pieces: Iterable[str]) -> Iterator[str]:
        for index, piece in enumerate(pieces):
            yield piece.replace(self.mark, "" if self.prepended and not index else " ")


@dataclass(frozen=True)
class Trim:
    """Drop up to `start` copies of `char` from the start of the text, and `end` from its end."""

    char: str
    start: int = 0
    end: int = 0

    def __call__(self, pieces: Iterable[str]) -> Iterator[str]:
        to_drop, held = self.start, ""
        for piece in pieces:
            while to_drop and piece:
                to_drop, piece = (to_drop - 1, piece[1:]) if piece[0] == self.char else (0, piece)
            text = held + piece
            keep = max(len(text.rstrip(self.char)), len(text) - self.end)
            held = text[keep:]  # dropped if nothing follows it
            yield text[:keep]
