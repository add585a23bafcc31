"""The playground without its controls: from texts and settings to a picture.

It uses no widgets, so a static web page can drive it as well as a notebook can.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from tokenbook.locale import N_, _, ngettext
from tokenbook.metrics.compression import Measures, measure
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chat import as_chat
from tokenbook.views.kit.html import Html, join, note, problem
from tokenbook.views.lessons.explain import explain
from tokenbook.views.playground.parts import part_of
from tokenbook.views.playground.picture import chat_comparison, comparison, file_counts, id_lists
from tokenbook.views.playground.shelf import END_OF_TEXT, Shelf, parsing_special

TEXT_LIMIT = 100_000  # typed characters, all of which are counted at every key press
WORK_LIMIT = 25_000_000  # characters times tokenizers
SLOW = 100_000  # characters; counting more than this is announced
TICKED = ("gpt-5", "gpt2", "bert-uncased", "bpe")
PRESETS = {
    N_("English"): "Tokenizers don't agree: unbelievably, 2025 costs €3.50 🙂",
    N_("German"): "Die Straßenbahnhaltestelle liegt gegenüber.",
    N_("Russian"): "Мой друг читает книгу.",
    N_("Spanish"): "¿Cuántos años tiene tu pingüino?",
    N_("Chinese"): "这只鸟来自中国。",
    N_("Code"): "def double(x):\n    return 2 * x\n",
    N_("Special tokens"): f"one{END_OF_TEXT}two [SEP] three</s>",
}


class Session:
    """Keeps tokenizers and counts from one picture to the next. `waiting` hears of slow work."""

    def __init__(self, yours: Mapping[str, Tokenizer], waiting: Callable[[str], None]) -> None:
        self.shelf, self.waiting = Shelf(yours, waiting), waiting
        self.counted: dict[tuple[Tokenizer, str], Measures] = {}
        self.parts = 1  # of the text that was drawn last

    def draw(
        self,
        texts: Mapping[str, str],
        names: Iterable[str],
        *,
        drawn: str = "",
        number: int = 1,
        explained: str = "",
        ids: bool = True,
        all_ids: bool = False,
        parse_special: bool = False,
        add_special: bool = False,
        chat: bool = False,
        system: str = "",
    ) -> Html:
        """Count all `texts`, and draw part `number` of the one called `drawn`, or of the first.

        As a `chat`, that text is a user's message or a list of messages in JSON.
        """
        tokenizers, left_out = self._tokenizers([*names, explained])
        if not tokenizers:
            return join([*left_out, note(_("Tick a tokenizer."))])
        drawn = drawn or next(iter(texts))
        if chat:
            if len(texts[drawn]) > TEXT_LIMIT:
                raise ValueError(
                    ngettext(
                        "A chat can have up to {n:,} character here.",
                        "A chat can have up to {n:,} characters here.",
                        TEXT_LIMIT,
                    )
                )
            messages = as_chat(texts[drawn], system)
            view = chat_comparison(messages, tokenizers, ids=ids, parse_special=parse_special)
            return join([*left_out, view])
        if parse_special:
            tokenizers = {name: parsing_special(each) for name, each in tokenizers.items()}
        counts = self._count(texts, tokenizers, add_special)
        part = part_of(texts[drawn], number, len(tokenizers))
        self.parts = part.parts
        return join(
            [
                *left_out,
                file_counts(counts) if len(texts) > 1 else None,
                explain(tokenizers[explained], part.excerpt) if explained in tokenizers else None,
                comparison(part, tokenizers, counts[drawn], ids=ids, add_special=add_special),
                id_lists(texts[drawn], tokenizers, asked=all_ids, add_special=add_special),
            ]
        )

    def _tokenizers(self, names: Iterable[str]) -> tuple[dict[str, Tokenizer], list[Html]]:
        """Those that can be had, and a line for each that cannot."""
        tokenizers, left_out = {}, []
        for name in dict.fromkeys(filter(None, names)):
            if tokenizer := self.shelf.get(name):
                tokenizers[name] = tokenizer
            else:
                left_out.append(problem(_("Left out:"), " ", self.shelf.failed[name][:500]))
        return tokenizers, left_out

    def _count(
        self, texts: Mapping[str, str], tokenizers: Mapping[str, Tokenizer], add_special: bool
    ) -> dict[str, dict[str, Measures]]:
        """By file and tokenizer. Nothing is counted twice while the texts stay the same."""
        size = sum(map(len, texts.values()))
        if size * len(tokenizers) > WORK_LIMIT:
            raise ValueError(
                ngettext(
                    "{size:,} characters can go through {n} tokenizer at once, not {ticked}. "
                    "Untick some, or use `tokenbook count` in a terminal.",
                    "{size:,} characters can go through {n} tokenizers at once, not {ticked}. "
                    "Untick some, or use `tokenbook count` in a terminal.",
                    WORK_LIMIT // size,
                    size=size,
                    ticked=len(tokenizers),
                )
            )
        current = set(texts.values())
        self.counted = {key: found for key, found in self.counted.items() if key[1] in current}
        counts: dict[str, dict[str, Measures]] = {file: {} for file in texts}
        for name, tokenizer in tokenizers.items():
            if size > SLOW and any((tokenizer, text) not in self.counted for text in current):
                self.waiting(
                    ngettext(
                        "Counting {n:,} character with {name}…",
                        "Counting {n:,} characters with {name}…",
                        size,
                        name=name,
                    )
                )
            added = sum(map(len, tokenizer.template)) if add_special else 0
            for file, text in texts.items():
                if (tokenizer, text) not in self.counted:
                    self.counted[tokenizer, text] = measure(tokenizer, text)
                found = self.counted[tokenizer, text]
                counts[file][name] = replace(found, tokens=found.tokens + added)
        return counts
