"""All that happens to a text before the model sees it: special tokens, normalizing, splitting."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, repeat
from typing import NamedTuple

from tokenbook.models.base import Model
from tokenbook.pipeline.normalize import Normalizer, Prepend, ReplaceText
from tokenbook.pipeline.spans import Word, follow, trace
from tokenbook.pipeline.special import AddedToken, Finder
from tokenbook.pipeline.split import Split, at_safe_cuts

Step = Normalizer | Split
Traced = tuple[Word, AddedToken | None]  # ordinary text, or an added token and where it stood

PAGE = 10_000  # characters
# Gemma has these two steps. The second never finds a space, so it need not look for one.
SPLIT_AT_REPLACED_SPACES = [ReplaceText(" ", "▁"), Split(" ", "MergedWithPrevious")]


class Stage(NamedTuple):
    """The text as it stands after one step."""

    kind: str  # "special", "normalize" or "split"
    name: str
    parts: list[Traced]


class Pipeline:
    """Up to the first split, the steps run on the whole text. What that split leaves are *chunks*.

    Chunks repeat, so the later steps need to see each only once. BERT's chunks are what lies
    between white space, such as `dog.`, and a later step makes the words `dog` and `.` of that.
    """

    def __init__(
        self,
        normalizers: Sequence[Normalizer],
        splits: Sequence[Step],
        added: Sequence[AddedToken],
        model: Model | None = None,
    ) -> None:
        """Where no step splits at spaces, the `model` may know how to make chunks instead."""
        self.normalizers = normalizers
        self.splits = splits
        self.added = added
        self.specials = tuple(token.content for token in added if token.special)
        # Some added tokens are looked for before normalizing, and the others after it.
        self.early = Finder({t.content: t for t in added if not t.normalized})
        self.late = Finder({self.normalize(t.content): t for t in added if t.normalized})
        steps = list(splits)
        if [*normalizers[-1:], *steps[:1]] == SPLIT_AT_REPLACED_SPACES:
            del steps[0]
        first = next((at for at, step in enumerate(steps) if isinstance(step, Split)), len(steps))
        # After a rewrite or a split, only tracing can tell where the text started.
        self.needs_tracing = any(map(_is_first_only, steps[0 if normalizers else first :]))
        if model and len(_run(steps, self.normalize("a b"))) == 1 and model.separable:
            first, steps = len(steps), [*steps, at_safe_cuts(*model.separable)]
        elif any(map(_is_first_only, steps[first:])):
            first = len(steps)
        self.first_steps, self.later_steps = steps[:first], steps[first + 1 :]
        self.split = next((step for step in steps[first:] if isinstance(step, Split)), None)
        # What marks the start of a text leaves the text after an added token alone.
        self._unmarked = [step for step in self.first_steps if not _is_first_only(step)]

    def normalize(self, text: str) -> str:
        for normalizer in self.normalizers:
            text = normalizer(text)
        return text

    def chunks(self, text: str) -> Iterator[list[str] | AddedToken]:
        """The added tokens of `text` and, a page at a time, the chunks between them."""
        split = self.split
        for part in self._untraced_before_split(text):
            if not isinstance(part, str):
                yield part
            elif split is None:
                yield [part]
            elif len(part) <= PAGE:
                yield split(part)
            else:
                yield from map(split, self._pages(part))

    def locate_chunks(self, word: Word) -> Iterator[tuple[Word, Iterable[tuple[int, str]]]]:
        """Each page of what `before_split` gave, with its chunks and their places in the page."""
        end = 0
        for page in self._pages(word.text):
            start, end = end, end + len(page)
            yield word.part(start, end), self.split.located(page) if self.split else [(0, page)]

    def words_of(self, chunk: str) -> list[str]:
        """What the later steps make of one chunk. Often there are none, and a chunk is a word."""
        return _run(self.later_steps, chunk)

    def traced_words_of(self, chunk: str) -> list[Word]:
        words = [trace(chunk)]
        for step in self.later_steps:
            words = [result for word in words for result in follow(step, word)]
        return words

    def before_split(self, text: str) -> list[Traced]:
        return deque(self._stages(text, self.first_steps), maxlen=1)[0].parts

    def traced(self, text: str) -> list[Traced]:
        """The words and added tokens that the last stage leaves."""
        return deque(self.stages(text), maxlen=1)[0].parts

    def stages(self, text: str) -> Iterator[Stage]:
        return self._stages(text, self.splits)

    def _pages(self, text: str) -> Iterator[str]:
        """Cut `text` between words now and then, so that few of them are in memory at once."""
        start, page_break = 0, self.split.page_break if self.split else None
        while page_break and (gap := page_break.search(text, start + PAGE)):
            yield text[start : gap.start()]
            start = gap.start()
        yield text[start:]

    def _untraced_before_split(self, text: str) -> list[str | AddedToken]:
        if self.needs_tracing:
            return [token or word.text for word, token in self.before_split(text)]
        check_text(text)
        parts = self.early.parts(text)
        if self.normalizers:
            parts = [self.normalize(part) if isinstance(part, str) else part for part in parts]
        if self.late.tokens:
            parts = [p for part in parts for p in _unless_added(self.late.parts, part)]
        parts = list(filter(None, parts))  # a normalizer may leave nothing
        if self.first_steps:
            runs = chain([partial(_run, self.first_steps)], repeat(partial(_run, self._unmarked)))
            parts = list(chain.from_iterable(map(_unless_added, runs, parts)))
        return parts

    def _stages(self, text: str, splits: Sequence[Step]) -> Iterator[Stage]:
        check_text(text)
        parts = list(_find(self.early, [(trace(text), None)]))
        yield Stage("special", "find special tokens", parts)
        for normalizer in self.normalizers:
            parts = list(_apply(normalizer, parts))
            yield Stage("normalize", normalizer.name, parts)
        if self.late.tokens:
            parts = list(_find(self.late, parts))
            yield Stage("special", "find special tokens in the normalized text", parts)
        for step in splits:
            parts = list(_apply(step, parts))
            yield Stage("split", step.name, parts)


def check_text(text: str) -> None:
    if not isinstance(text, str):
        raise TypeError(f"text must be a str, not {type(text).__name__}")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise ValueError(
            f"the text has a lone surrogate, U+{ord(text[error.start]):04X}, at position "
            f"{error.start}: it is half of a character, and has no UTF-8 form"
        ) from None


def _run(steps: Sequence[Step], text: str) -> list[str]:
    words = [text]
    for step in steps:
        if len(words) != 1:
            words = [part for word in words for part in _run([step], word)]
        elif isinstance(step, Split):
            words = step(words[0])
        else:
            words[0] = step(words[0])
    return words


def _is_first_only(step: Step) -> bool:
    return isinstance(step, Prepend) and step.first_only


def _unless_added(
    cut: Callable[[str], Sequence[str | AddedToken]], part: str | AddedToken
) -> Sequence[str | AddedToken]:
    return cut(part) if isinstance(part, str) else [part]


def _find(finder: Finder, parts: Iterable[Traced]) -> Iterator[Traced]:
    for word, token in parts:
        if token:
            yield word, token
        else:
            yield from ((word.part(a, b), found) for a, b, found in finder.cut(word.text))


def _apply(step: Step, parts: Iterable[Traced]) -> Iterator[Traced]:
    first_only = _is_first_only(step)
    for word, token in parts:
        if token or (first_only and word.span[0] > 0):
            yield word, token
        else:
            yield from ((result, None) for result in follow(step, word))
