"""The stretch of a long text that a view draws.

It is never tokenized on its own, since a word that is cut short gets other tokens: "morning"
is one token, and its last letter alone is another. An excerpt has the whole text's tokens.
"""

import re
from bisect import bisect_left, bisect_right
from functools import cache
from itertools import accumulate
from typing import NamedTuple, Self

from tokenbook.locale import ngettext
from tokenbook.models.base import Cut
from tokenbook.pipeline.spans import Word
from tokenbook.pipeline.tokens import Token, Tokens
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.html import Html, note
from tokenbook.vocabulary import Span, utf8

MARGIN = 100  # characters read on either side, before going on to the end of a word
REACH = 100_000  # but no further than this, which is more than any text box takes
GAPS = r"\s。，"  # Chinese and Japanese have no spaces, but they have these
WORD_END = re.compile(rf"(?<=[^{GAPS}])[{GAPS}]")
LAST_WORD_END = re.compile(rf"(?s).*[^{GAPS}](?=[{GAPS}])")


class CutWord(NamedTuple):
    """A whole word, as the model is handed it, and those of its tokens that an excerpt has."""

    text: str
    cuts: list[Cut]
    before: list[Cut]  # its tokens that start before the excerpt
    is_added: bool  # an added token, which the model never sees
    ends_line: bool


class Excerpt(NamedTuple):
    """The tokens of `text` that start from `start` up to `stop`."""

    text: str
    start: int
    stop: int

    @classmethod
    def of(cls, text: "str | Self") -> Self:
        return cls(text, 0, len(text)) if isinstance(text, str) else text

    @property
    def shown(self) -> str:
        return self.text[self.start : self.stop]

    def opening(self, most_bytes: int) -> Self:
        """Its first bytes, up to the end of a word if there is one near."""
        data = self.text[self.start : self.start + most_bytes].encode(errors="replace")
        stop = self.start + len(data[:most_bytes].decode(errors="ignore"))
        if stop >= self.stop:
            return self
        return self._replace(stop=word_end_before(self.text, stop, (stop - self.start) // 2))

    def caveat(self, whole: "Excerpt", opening: str = "") -> Html | None:
        """Says so if this is less than `whole`."""
        if self == whole:
            return None
        shown, total = len(self.shown), whole.stop - whole.start
        return note(
            opening,
            ngettext(
                "Showing the first {limit:,} of {n:,} character.",
                "Showing the first {limit:,} of {n:,} characters.",
                total,
                limit=shown,
            ),
        )

    def in_context(self) -> Self:
        """The same excerpt of a shorter text, which has all that can affect its tokens."""
        left, right = max(self.start - REACH, 0), self.stop + REACH
        if before := LAST_WORD_END.match(self.text, left, max(self.start - MARGIN, 0)):
            left = before.end()
        if after := WORD_END.search(self.text, self.stop + MARGIN, right):
            right = after.start()
        return self._replace(
            text=self.text[left:right], start=self.start - left, stop=self.stop - left
        )

    def has(self, span: Span) -> bool:
        return span[0] in range(*self._edges)

    def within(self, span: Span) -> Span:
        """`span`, counted from the start of the excerpt."""
        return span[0] - self.start, span[1] - self.start

    def tokens(
        self, tokenizer: Tokenizer, *, parse_special: bool = False, add_special: bool = False
    ) -> Tokens:
        """Their spans count from the start of the excerpt."""
        near = self.in_context()
        found = tokenizer.tokenize(near.text, parse_special=parse_special, add_special=add_special)
        if near.shown == near.text:
            return found
        ours = (Token(id, piece, near.within(span)) for id, piece, span in found if near.has(span))
        return Tokens(ours, self.shown)

    def ids(self, tokenizer: Tokenizer) -> list[int]:
        if self.shown == self.text:  # far quicker, since no spans are needed
            return tokenizer.encode(self.text)
        return [token.id for token in self.tokens(tokenizer)]

    def dropped(self, tokenizer: Tokenizer) -> list[str]:
        """The stretches that get no token at all, not even the unknown one."""
        near = self.in_context()
        spans = tokenizer.dropped(near.text)
        found = (near.text[max(start, near.start) : min(end, near.stop)] for start, end in spans)
        return list(filter(None, found))

    def words(self, tokenizer: Tokenizer) -> list[CutWord]:
        """The words to which its tokens belong."""
        near, model = self.in_context(), tokenizer.text_model
        cut, words = cache(model.cut), []
        for word, added in tokenizer.stages(near.text)[-1].parts:
            start, end = word.span
            if end < near.start or start > near.stop:
                continue
            cuts = [(added.id, 0, len(word.text))] if added else cut(word.text)
            first, stop = near._range(word, cuts, model.byte_level)
            if first < stop:
                breaks = "\n" in near.text[start:end]
                words.append(
                    CutWord(word.text, cuts[first:stop], cuts[:first], bool(added), breaks)
                )
        return words

    def share_of(self, word: Word) -> Word:
        """The characters of `word` that come from the excerpt, counted from its start."""
        text, *edges = word.part(*(bisect_left(word.starts, edge) for edge in self._edges))
        return Word(text, *([at - self.start for at in each] for each in edges))

    @property
    def _edges(self) -> Span:
        # A tokenizer may add a token after the last character.
        return self.start, self.stop + (self.stop == len(self.text))

    def _range(self, word: Word, cuts: list[Cut], in_bytes: bool) -> tuple[int, int]:
        """Which of a word's tokens it has, as a range."""

        if self.start <= word.starts[0] and word.starts[-1] < self.stop:
            return 0, len(cuts)
        ends = list(accumulate(len(utf8(char)) for char in word.text)) if in_bytes else []

        def start_of(cut: Cut) -> int:
            at = bisect_right(ends, cut[1]) if in_bytes else cut[1]
            return word.starts[at]

        first, stop = (bisect_left(cuts, edge, key=start_of) for edge in self._edges)
        return first, stop


def word_end_before(text: str, at: int, reach: int) -> int:
    """Where the last word ends in the `reach` characters before `at`; failing that, `at`."""
    found = LAST_WORD_END.match(text, at - reach, at + 1)
    return found.end() if found else at
