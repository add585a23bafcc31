"""The playground's tokenizers. None is loaded or trained until it is asked for."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache

import tokenbook as tb
from tokenbook import corpora
from tokenbook.locale import _
from tokenbook.tokenizer import Tokenizer

VOCAB_SIZE = 2000
END_OF_TEXT = "<|endoftext|>"


class Shelf:
    """Remembers failures too, so that no key press waits for a network that is not there."""

    def __init__(self, given: Mapping[str, Tokenizer], waiting: Callable[[str], None]) -> None:
        self.waiting = waiting
        self.ready = dict(given)
        self.failed: dict[str, str] = {}  # why

    def get(self, name: str) -> Tokenizer | None:
        """`name` is a method, or anything that `tb.load` takes. None if it is in `failed`."""
        if name not in self.ready and name not in self.failed:
            self.waiting(
                _("Training {name}…", name=name)
                if name in tb.METHODS
                else _("Loading {name}…", name=name)
            )
            try:
                self.ready[name] = trained(name) if name in tb.METHODS else tb.load(name)
            except (OSError, ValueError) as error:
                self.failed[name] = str(error)
        return self.ready.get(name)


@cache
def trained(method: str) -> Tokenizer:
    """One of the seven methods, trained on all of the course's texts."""
    size = None if method in ("word", "char", "byte") else VOCAB_SIZE
    return tb.train(map(corpora.text, corpora.NAMES), method, size, special_tokens=[END_OF_TEXT])


@lru_cache(maxsize=32)
def parsing_special(tokenizer: Tokenizer) -> Tokenizer:
    """A copy that acts as if every call, in any metric or view, said `parse_special=True`."""
    return replace(tokenizer, added=[replace(token, special=False) for token in tokenizer.added])
