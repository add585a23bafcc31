"""Special tokens, such as `<|endoftext|>`, are cut out of the text before the model sees it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import regex

from tokenbook.pipeline.regexes.unicode_versions import PATTERNS, as_seen_by
from tokenbook.vocabulary import Span

SPACE_BEFORE = regex.compile(r"(?r)\s*")
SPACE_AFTER = regex.compile(r"\s*")
WORD_CHARACTER = regex.compile(r"\w")


@dataclass(frozen=True)
class AddedToken:
    """A token that is matched whole. The options are those of `tokenizer.json`."""

    content: str
    id: int
    special: bool = True  # if so, it is ordinary text unless the caller asks for `parse_special`
    lstrip: bool = False  # swallows the white space before it
    rstrip: bool = False  # swallows the white space after it
    single_word: bool = False  # does not match inside a word
    normalized: bool = False  # is looked for after normalizing, not before


class Finder:
    """Finds added tokens by their spellings."""

    def __init__(self, tokens: Mapping[str, AddedToken]) -> None:
        self.tokens = {spelling: token for spelling, token in tokens.items() if spelling}
        # Gemma has 6,000 of them, so look them up by their first two characters.
        self.lengths: dict[str, dict[int, None]] = {}
        for spelling in sorted(self.tokens, key=len, reverse=True):
            self.lengths.setdefault(spelling[:2], {})[len(spelling)] = None
        firsts = re.escape("".join({spelling[0] for spelling in self.tokens}))
        self.first_character = re.compile(f"[{firsts}]" if firsts else "(?!)")

    def parts(self, text: str) -> list[str | AddedToken]:
        """The added tokens of `text`, and the ordinary text between them."""
        if not self.tokens or not self.first_character.search(text):
            return [text] if text else []
        return [token or text[start:end] for start, end, token in self.cut(text)]

    def cut(self, text: str) -> Iterator[tuple[int, int, AddedToken | None]]:
        """Cover `text` with spans, each an added token or (with `None`) ordinary text."""
        done = 0
        for start, end in self._spellings(text) if self.tokens else ():
            token = self.tokens[text[start:end]]
            if token.single_word and _inside_word(text, start, end):
                continue
            if token.lstrip and (space := SPACE_BEFORE.match(text, done, max(start, done))):
                start = space.start()
            if token.rstrip and (space := SPACE_AFTER.match(text, max(end, done))):
                end = space.end()
            if start >= end:
                continue  # it is white space itself, and the token before has swallowed it
            if done < start:
                yield done, start, None
            yield start, end, token
            done = end
        if done < len(text):
            yield done, len(text), None

    def _spellings(self, text: str) -> Iterator[Span]:
        """From left to right; where two tokens start at the same place, the longer one."""
        at = 0
        while first := self.first_character.search(text, at):
            start, at = first.span()
            for length in (*self.lengths.get(text[start : start + 2], ()), 1):
                if (spelling := text[start : start + length]) in self.tokens:
                    at = start + len(spelling)
                    yield start, at
                    break


def _inside_word(text: str, start: int, end: int) -> bool:
    neighbours = text[max(start - 1, 0) : start] + text[end : end + 1]
    return bool(WORD_CHARACTER.search(as_seen_by(PATTERNS, neighbours)))
