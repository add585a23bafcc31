"""What `tokenize` returns: tokens that know where in the text they came from."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from typing import NamedTuple, overload

from tokenbook.pipeline.spelling import spell
from tokenbook.vocabulary import Piece, Span


class Token(NamedTuple):
    id: int
    piece: Piece
    span: Span  # in code points; tokens that share a character all span the whole of it


class Tokens(Sequence[Token]):
    """Reads like a list of tokens, and a notebook shows it as coloured chips.

    It keeps three numbers for each, and makes a `Token` when one is asked for. A million real
    ones would take fifteen times the memory, and longer to make than the text takes to encode.
    """

    def __init__(self, tokens: Iterable[Token], text: str) -> None:
        listed = list(tokens)
        self.text = text
        self.pieces: Mapping[int, Piece] = {token.id: token.piece for token in listed}
        self.numbers = array("I", [n for token in listed for n in (token.id, *token.span)])

    @classmethod
    def from_numbers(
        cls, numbers: "array[int]", pieces: Mapping[int, Piece], text: str
    ) -> "Tokens":
        """`numbers` has each token's id, start and end."""
        tokens = cls((), text)
        tokens.numbers, tokens.pieces = numbers, pieces
        return tokens

    def __len__(self) -> int:
        return len(self.numbers) // 3

    def __iter__(self) -> Iterator[Token]:
        return self._made(range(len(self)))

    @overload
    def __getitem__(self, at: int) -> Token: ...
    @overload
    def __getitem__(self, at: slice) -> list[Token]: ...
    def __getitem__(self, at: int | slice) -> Token | list[Token]:
        if isinstance(at, slice):
            return list(self._made(range(len(self))[at]))
        first = range(0, len(self.numbers), 3)[at]
        token_id, start, end = self.numbers[first : first + 3]
        return Token(token_id, self.pieces[token_id], (start, end))

    def _made(self, places: range) -> Iterator[Token]:
        if places.step != 1:
            return map(self.__getitem__, places)
        ids, starts, ends = (
            self.numbers[3 * places.start + n : 3 * places.stop : 3] for n in range(3)
        )
        fields = zip(
            ids, map(self.pieces.__getitem__, ids), zip(starts, ends, strict=True), strict=True
        )
        return map(tuple.__new__, repeat(Token), fields)  # thrice as quick as `Token(...)`

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tokens | list) and list(self) == list(other)

    def __add__(self, other: Iterable[Token]) -> list[Token]:
        return [*self, *other]

    def __radd__(self, other: Iterable[Token]) -> list[Token]:
        return [*other, *self]

    def __repr__(self) -> str:
        return "|".join(spell(token.piece) for token in self)

    def _repr_html_(self) -> str:
        from tokenbook.views.kit.chips import chips  # only a notebook pays for loading the views

        return chips(self)._repr_html_()


class ChatTokens(Tokens):
    """`text` is the chat as the template wrote it out."""

    def __init__(self, tokens: Iterable[Token], text: str, authors: list[str]) -> None:
        super().__init__(tokens, text)
        self.authors = authors  # for each token: "template", or a role such as "user"
