"""Count the tokens of a text of any length, a block at a time, with the same result as at once."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile
from operator import eq
from typing import Any

from tokenbook.metrics.compression import count_unknown
from tokenbook.tokenizer import Tokenizer

LONGEST_UNCUT = 50_000_000  # characters
OVERLAP = 20_000  # characters; far more than a word, a special token or a normalizing rule spans


def tally(
    tokenizers: list[Tokenizer], blocks: Iterable[str], name: str, *, parse_special: bool = False
) -> list[Counter[str]]:
    """For each tokenizer: `tokens`, `unknown`, `characters` and `bytes`."""
    tallies = [Tally(tokenizer, name, parse_special) for tokenizer in tokenizers]
    for block in blocks:
        for each in tallies:
            each.add(block)
    return [each.finish() for each in tallies]


class Tally:
    """Encodes parts that overlap, and takes away what each overlap comes to on its own.

    A cut spoils the tokens next to it, but it spoils them alike in the part and in the overlap.
    That holds only if the two ends of the overlap leave the tokens between them untouched, so
    this is checked. If they do not, as in one endless word, the parts are encoded as one.
    """

    def __init__(self, tokenizer: Tokenizer, name: str, parse_special: bool) -> None:
        self.tokenizer, self.name, self.parse_special = tokenizer, name, parse_special
        self.total = Counter[str]()
        self.done, self.ids = "", list[int]()  # the last part that was encoded, and its ids
        self.waiting = ""

    def add(self, block: str) -> None:
        self.waiting += block
        # With `sentencepiece`'s Unigram, all the text before can decide a near tie.
        if getattr(self.tokenizer.model, "needs_whole_text", False):
            self._check_length(self.waiting)
        elif len(self.waiting) >= max(2 * OVERLAP, len(self.done) // 2):
            self._encode_waiting()

    def finish(self) -> Counter[str]:
        if self.waiting:
            self._encode_waiting()
        self.total.update(self._figures(self.done, self.ids))
        return self.total

    def _encode_waiting(self) -> None:
        overlap = self.done[-OVERLAP:]
        part = overlap + self.waiting
        shared, ids = self._encode(overlap), self._encode(part)
        start = len(shared) - _in_common(reversed(shared), reversed(self.ids))
        untouched = shared[start : _in_common(shared, ids)]
        if len(set(untouched)) > 2:  # in a run of one character, tokens can agree by chance
            self.total.update(self._figures(self.done, self.ids))
            self.total.subtract(self._figures(overlap, shared))
        elif overlap != self.done:
            self._check_length(part := self.done + self.waiting)
            ids = self._encode(part)
        self.done, self.ids, self.waiting = part, ids, ""

    def _encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, parse_special=self.parse_special)

    def _figures(self, text: str, ids: list[int]) -> dict[str, int]:
        return _figures(self.tokenizer, text, ids, self.parse_special)

    def _check_length(self, text: str) -> None:
        if len(text) > LONGEST_UNCUT:
            raise ValueError(
                f"{self.name} has over {LONGEST_UNCUT:,} characters that this tokenizer must take "
                "in one piece: split the file"
            )


def tally_chats(
    tokenizers: list[Tokenizer], blocks: Iterable[str], name: str, **options: bool
) -> list[Counter[str]]:
    """The same figures, for the text that each tokenizer's template makes of the chats."""
    totals = [Counter[str]() for _ in tokenizers]
    for line, chat in _chats("".join(blocks), name):
        variables: dict[str, Any] = {"tools": chat["tools"]} if "tools" in chat else {}
        for tokenizer, total in zip(tokenizers, totals, strict=True):
            try:
                tokens = tokenizer.tokenize_chat(chat["messages"], **options | variables)
            except (TypeError, ValueError) as error:
                raise ValueError(f"the chat from line {line:,} of {name}: {error}") from None
            ids = [token.id for token in tokens]
            total.update(_figures(tokenizer, tokens.text, ids, parse_special=True))
    return totals


def _chats(text: str, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """One chat or, as in JSON Lines, one after another; each with the line that it starts in."""
    form = 'a chat is a list such as [{"role": "user", "content": "Hi"}], or has one as "messages"'
    line, start, end = 1, 0, 0
    while found := re.compile(r"\S").search(text, end):
        line, start = line + text.count("\n", start, found.start()), found.start()
        try:
            chat, end = json.JSONDecoder().raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{name} is not JSON ({error}): {form}") from None
        chat = chat if isinstance(chat, dict) else {"messages": chat}
        if not isinstance(chat.get("messages"), list):
            raise ValueError(f"{name} has no chat in line {line:,}: {form}")
        yield line, chat
    if not end:
        raise ValueError(f"{name} is empty: {form}")


def _in_common(first: Iterable[int], second: Iterable[int]) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


def _figures(
    tokenizer: Tokenizer, text: str, ids: list[int], parse_special: bool
) -> dict[str, int]:
    return {
        "tokens": len(ids),
        "unknown": count_unknown(tokenizer, text, ids, parse_special=parse_special),
        "characters": len(text),
        "bytes": len(text.encode()),
    }
