"""Run a text through a pipeline and a model, working out each distinct word only once."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from itertools import accumulate, chain

from tokenbook.models.base import Cut, Model
from tokenbook.pipeline.cache import Memo
from tokenbook.pipeline.spans import Word, without_collecting
from tokenbook.pipeline.special import AddedToken
from tokenbook.pipeline.stages import PAGE, Pipeline
from tokenbook.pipeline.tokens import Tokens
from tokenbook.vocabulary import Piece, Span, utf8

NO_CHANGE = nullcontext()


class Encoder:
    def __init__(self, pipeline: Pipeline, model: Model, pieces: Mapping[int, Piece]) -> None:
        self.pipeline = pipeline
        self.model = model
        self.pieces = pieces  # by id, with the added tokens
        # Tuples, because they are smaller than lists and the garbage collector can ignore them.
        self.chunk_ids = self.word_ids = Memo(lambda word: tuple(model.encode(word)))
        self.chunk_cuts = self.word_cuts = Memo(self._cut_at_characters)
        if pipeline.later_steps:
            self.chunk_ids = Memo(self._split_and_encode)
            self.chunk_cuts = Memo(self._split_and_cut)

    def ids(self, text: str) -> list[int]:
        ids: list[int] = []
        with without_collecting() if len(text) > PAGE else NO_CHANGE:
            for page in self.pipeline.chunks(text):
                if isinstance(page, AddedToken):
                    ids.append(page.id)
                else:
                    for found in map(self.chunk_ids.__getitem__, page):
                        ids += found
        return ids

    def tokens(self, text: str, before: Iterable[int] = (), after: Iterable[int] = ()) -> Tokens:
        """The same ids, each with its piece and the part of `text` that it stands for."""
        numbers = array("I")
        numbers.extend(n for token_id in before for n in (token_id, 0, 0))
        with without_collecting():
            for word, added in self.pipeline.before_split(text):
                if added:
                    numbers.extend((added.id, *word.span))
                else:
                    for page, chunks in self.pipeline.locate_chunks(word):
                        numbers.fromlist(self._ids_and_spans(page, chunks))
        numbers.extend(n for token_id in after for n in (token_id, len(text), len(text)))
        return Tokens.from_numbers(numbers, self.pieces, text)

    def _ids_and_spans(self, page: Word, chunks: Iterable[tuple[int, str]]) -> list[int]:
        starts, ends, cuts = [*page.starts], [*page.ends], self.chunk_cuts
        numbers: list[int] = []
        for at, chunk in chunks:
            for i, start, end in cuts[chunk]:  # a `▁` that was put before a chunk ends at 0
                numbers += i, starts[at + start], ends[at + end - 1] if end else starts[at]
        return numbers

    def word_numbers(self, text: str) -> list[int]:
        """For each token, which word it is part of. An added token counts as a word."""
        traced = self.pipeline.traced(text)
        counts = (1 if added else len(self.word_ids[word.text]) for word, added in traced)
        return [number for number, count in enumerate(counts) for _ in range(count)]

    def dropped(self, text: str) -> list[Span]:
        """Where `text` has characters that no token stands for, not even the unknown one."""
        if not self.model.can_drop:
            return []
        pages = (page for page in self.pipeline.chunks(text) if isinstance(page, list))
        words = {word for chunk in set().union(*pages) for word in self.pipeline.words_of(chunk)}
        lost = set(filter(self.model.drops, set("".join(words))))
        traced = self.pipeline.traced(text) if lost else []  # tracing is slow, and rarely needed
        origins = (zip(w.text, w.origins, strict=True) for w, added in traced if not added)
        spans = {span for word in origins for char, span in word if char in lost}
        return sorted((start, end) for start, end in spans if start < end)

    def _split_and_encode(self, chunk: str) -> tuple[int, ...]:
        words = self.pipeline.words_of(chunk)
        if len(words) == 1:  # no use in remembering it twice
            return tuple(self.model.encode(words[0]))
        return tuple(chain.from_iterable(map(self.word_ids.__getitem__, words)))

    def _split_and_cut(self, chunk: str) -> list[Cut]:
        words = self.pipeline.words_of(chunk)
        if not (joined := "".join(words)).endswith(chunk):
            traced = self.pipeline.traced_words_of(chunk)
            return [(i, *w.span_of(a, b)) for w in traced for i, a, b in self.word_cuts[w.text]]
        # Most steps only cut the chunk up, or put a `▁` before it. That needs no tracing.
        cuts: list[Cut] = []
        at = len(chunk) - len(joined)
        for word in words:
            found = self.word_cuts[word] if len(words) > 1 else self._cut_at_characters(word)
            cuts += [(i, max(at + a, 0), max(at + b, 0)) for i, a, b in found] if at else found
            at += len(word)
        return cuts

    def _cut_at_characters(self, word: str) -> list[Cut]:
        cuts = self.model.cut(word)
        if not self.model.byte_level or word.isascii():
            return cuts
        ends = [*accumulate(map(len, map(utf8, word)))]  # of each character, in bytes
        return [
            (i, bisect_right(ends, start), bisect_left(ends, end) + 1) for i, start, end in cuts
        ]
