"""Decode a finished list of ids with one table and one join.

`▁cat` becomes " cat" wherever it stands, except at the very start, where it is "cat". Most decoders
are like that. So each distinct piece is decoded once, for the table, and the first one by itself.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat, takewhile
from operator import index, itemgetter
from typing import Any

from tokenbook.pipeline import decode
from tokenbook.pipeline.decode import Decoder
from tokenbook.pipeline.normalize import MarkSpaces
from tokenbook.vocabulary import Piece

PIECE_BY_PIECE = (decode.EachPiece, decode.Respell, decode.JoinWordPieces, decode.UnmarkSpaces)
AS_BYTES: dict[Decoder, Any] = {
    decode.from_bytes: decode.as_bytes,
    decode.from_byte_names: decode.named_bytes,
}
PAGE = 4000  # ids: a page stays in the processor's cache from its look-up to its join


class DecodeTable:
    def __init__(self, decoders: Sequence[Decoder], pieces: Mapping[int, Piece]) -> None:
        self.pieces = pieces
        self.texts: dict[int, Any] = {}  # what each id becomes, where it is not the first
        self.each = list(takewhile(_goes_piece_by_piece, decoders))
        self.rest = list(decoders[len(self.each) :])
        reads_bytes = bool(self.rest) and self.rest[0] in tuple(AS_BYTES)
        # If a later decoder has to tell the pieces apart, they cannot be joined before it.
        self.joins = all(map(_ignores_boundaries, self.rest[reads_bytes:]))
        if self.joins and reads_bytes:
            self.each += [AS_BYTES[self.rest[0]], _escape]
            self.rest[0] = _unescape

    def __call__(self, ids: list[Any]) -> str:
        """Raises `KeyError` for an id that has no piece."""
        if not ids:
            return ""
        if new := set(ids).difference(self.texts):
            if set(map(type, new)) != {int}:  # NumPy's, say
                return self(list(map(index, ids)))
            self._learn(sorted(new))  # in order, they lie side by side in memory
        written = [*run(self.each, [self.pieces[ids[0]]])]
        for start in range(1, len(ids), PAGE):
            # With one more in front, so that even a single id gives a tuple.
            texts = itemgetter(*ids[start - 1 : start + PAGE])(self.texts)[1:]
            written += ["".join(texts)] if self.joins else texts
        return "".join(run(self.rest, ["".join(written)] if self.joins else written))

    def _learn(self, ids: list[int]) -> None:
        _, *texts = run(self.each, itemgetter(ids[0], *ids)(self.pieces))
        self.texts.update(zip(ids, texts, strict=True))


def run(decoders: Sequence[Decoder], pieces: Iterable[Any]) -> Iterable[Any]:
    for decoder in decoders:
        pieces = decoder(pieces)
    return pieces


def _goes_piece_by_piece(decoder: Decoder) -> bool:
    return decoder is decode.with_spaces or isinstance(decoder, PIECE_BY_PIECE)


def _ignores_boundaries(decoder: Decoder) -> bool:
    swaps = decoder == decode.EachPiece(MarkSpaces())
    return swaps or decoder is decode.fuse or isinstance(decoder, decode.Trim)


def _escape(data: Iterable[bytes]) -> Iterator[str]:
    """A piece may be part of a character. So keep a letter for each byte, until all are joined."""
    return map(bytes.decode, data, repeat("latin-1"))


def _unescape(texts: Iterable[str]) -> Iterator[str]:
    return (text.encode("latin-1").decode(errors="replace") for text in texts)
