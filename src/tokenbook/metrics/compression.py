"""How many tokens a text takes, and whether that count can be trusted."""

from dataclasses import dataclass

from tokenbook.tokenizer import Tokenizer


@dataclass(frozen=True)
class Measures:
    """One tokenizer on one text. The ratios of an empty text are 0."""

    tokens: int
    characters: int
    bytes: int
    words: int  # runs between white space
    unknown: int  # unknown tokens, and characters that the vocabulary drops without a token
    round_trips: bool  # whether decoding gives back exactly the text

    @property
    def bytes_per_token(self) -> float:
        """The compression. It flatters a tokenizer that does not round-trip."""
        return ratio(self.bytes, self.tokens)

    @property
    def characters_per_token(self) -> float:
        return ratio(self.characters, self.tokens)

    @property
    def tokens_per_word(self) -> float:
        return ratio(self.tokens, self.words)

    @property
    def unknown_rate(self) -> float:
        return ratio(self.unknown, max(self.tokens, self.unknown))


def measure(tokenizer: Tokenizer, text: str) -> Measures:
    """Encode `text`, decode it again, and count.

    >>> import tokenbook as tb
    >>> measure(tb.train("the cat", method="word"), "the dog").unknown_rate
    0.5
    """
    ids = tokenizer.encode(text)
    return Measures(
        tokens=len(ids),
        characters=len(text),
        bytes=len(text.encode()),
        words=len(text.split()),
        unknown=count_unknown(tokenizer, text, ids),
        round_trips=tokenizer.decode(ids) == text,
    )


def count_unknown(
    tokenizer: Tokenizer, text: str, ids: list[int], *, parse_special: bool = False
) -> int:
    """The unknown tokens among `text`'s `ids` or, if there is no such token, what was dropped."""
    if tokenizer.model.unknown_id is None:
        return len(tokenizer.dropped(text, parse_special=parse_special))
    return ids.count(tokenizer.model.unknown_id)


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
