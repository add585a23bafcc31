"""Which alternative of a split pattern made each word."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import regex

from tokenbook.locale import N_, _, ngettext, pgettext
from tokenbook.pipeline.patterns import ALTERNATIVES, NAMED, compile_pattern
from tokenbook.pipeline.regexes.matcher import Matcher
from tokenbook.views.kit.chips import chip, chip_row
from tokenbook.views.kit.html import Html, join, note, tag
from tokenbook.views.kit.inputs import text_box
from tokenbook.views.kit.live import Live, live
from tokenbook.views.kit.table import table
from tokenbook.vocabulary import Span

PATTERN_LIMIT = 1000  # characters; GPT-5's has under 300
WORD_LIMIT = 400

_IN_WORDS = {
    "gpt2": (
        N_("an English ending, such as 's or 'll"),
        N_("letters, with the space before them"),
        N_("digits, with the space before them"),
        N_("other signs, with the space before them"),
        N_("white space, except the last before a word"),
        N_("any white space that is left"),
    ),
    "gpt-4": (
        N_("an English ending, in capitals too"),
        N_("letters, with one space or sign before them"),
        N_("one to three digits"),
        N_("other signs, with a space before and line breaks after"),
        N_("white space at the very end"),
        N_("white space up to a line break"),
        N_("white space, except the last before a word"),
        N_("one white-space character"),
    ),
    "gpt-5": (
        N_("one space or sign, any capitals, then small letters, and an English ending"),
        N_("the same for a word that is all capitals"),
        N_("one to three digits"),
        N_("other signs, with a space before and line breaks or / after"),
        N_("white space up to a line break"),
        N_("white space, except the last before a word"),
        N_("any white space that is left"),
    ),
}
MEANINGS = {
    alternative: meaning
    for name, meanings in _IN_WORDS.items()
    for alternative, meaning in zip(ALTERNATIVES[name], meanings, strict=True)
}
PRESETS = {
    N_("English"): "I'm sure they'll pay $12345...  won't they?",
    N_("German"): "Die Straße ist 1500 m lang, oder?",
    N_("Russian"): "Кто-то купил 25 книг!",
    N_("Spanish"): "¿Cuántos años tienes? ¡21!",
    N_("Hindi"): "नमस्ते दुनिया",
    N_("Code"): "if userName:\n    return x[0] + 1",
}
# An escape, a character class, or any one character: a | inside the first two divides nothing.
ATOM = regex.compile(r"\\.|\[\^?\]?(?:\\.|\[:\w+:\]|[^\]])*+\]|.", regex.DOTALL)

Found = tuple[Span, int | None]  # a stretch of text, and the alternative that matched it


def split_pattern(text: str, pattern: str = "gpt2") -> Html:
    """The words of `text`, each numbered by its alternative. `pattern` may be a name."""
    pattern = NAMED.get(pattern, pattern)
    if len(pattern) > PATTERN_LIMIT:
        raise ValueError(
            ngettext(
                "A pattern can have up to {n:,} character here.",
                "A pattern can have up to {n:,} characters here.",
                PATTERN_LIMIT,
            )
        )
    alternatives, matches = _match(pattern, text)
    words = list(_with_gaps(matches, len(text)))
    counts = Counter(number for _span, number in words)

    row = [_word(text[slice(*span)], number) for span, number in islice(words, WORD_LIMIT)]
    legend = [
        (chip(str(n + 1), colour=n), tag("code", each), _(MEANINGS.get(each, "")), counts[n])
        for n, each in enumerate(alternatives)
    ]
    excerpt = note(
        ngettext(
            "Showing the first {limit:,} of {n:,} word.",
            "Showing the first {limit:,} of {n:,} words.",
            len(words),
            limit=WORD_LIMIT,
        )
    )
    unmatched = note(
        _("No alternative matches the dashed text, so findall would silently drop it.")
    )
    parts = [
        chip_row(row, text) if words else note(_("There is no text to split.")),
        excerpt if len(words) > WORD_LIMIT else None,
        unmatched if counts[None] else None,
        tag(
            "div",
            table(legend, ["", _("alternative"), pgettext("verb", "matches"), _("words")]),
            class_="tb-pattern",
        ),
    ]
    return (
        join(parts)
        .needs("split_pattern.css")
        .named(ngettext("split into {n:,} word", "split into {n:,} words", len(words)))
    )


def split_lab() -> Live:
    """Type a text, and choose or edit a split pattern."""
    pattern = text_box(label=N_("Pattern"), presets=NAMED, rows=3, limit=PATTERN_LIMIT)
    return live(split_pattern, text=text_box(presets=PRESETS), pattern=pattern)


def alternatives_of(pattern: str) -> list[str]:
    """Cut `pattern` at each `|` that is outside all brackets."""
    alternatives, depth = [""], 0
    for atom in ATOM.findall(pattern):
        depth += (atom == "(") - (atom == ")")
        if atom == "|" and not depth:
            alternatives.append("")
        else:
            alternatives[-1] += atom
    return alternatives


def _match(pattern: str, text: str) -> tuple[list[str], list[Found]]:
    matcher = Matcher(pattern)
    spans = sorted((start, end) for start, end in matcher.spans(text) if start < end)
    # An empty group at the end of each alternative tells which one matched.
    alternatives = alternatives_of(pattern)
    marked = "|".join(f"{each}(?P<_{n}>)" for n, each in enumerate(alternatives))
    with suppress(ValueError, KeyError, TimeoutError):
        matches = compile_pattern(marked).finditer(matcher.seen(text), timeout=1)
        numbers = {match.span(): int(str(match.lastgroup)[1:]) for match in matches}
        return alternatives, [(span, numbers[span]) for span in spans]
    # The extra groups changed its meaning, as they do for a \2. Treat it as one alternative.
    return [pattern], [(span, 0) for span in spans]


def _with_gaps(matches: list[Found], length: int) -> Iterator[Found]:
    done = 0
    for (start, end), number in matches:
        if done < start:
            yield (done, start), None
        yield (start, end), number
        done = end
    if done < length:
        yield (done, length), None


def _word(word: str, number: int | None) -> Html:
    if number is None:
        return chip(word, label=pgettext(_("alternative"), "none"), state="bad")
    return chip(word, label=number + 1, colour=number)
