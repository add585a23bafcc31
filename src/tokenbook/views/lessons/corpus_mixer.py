"""Lesson 10's corpus mixer: choose each language's share of the corpus, and train again."""

from collections import Counter
from collections.abc import Mapping
from functools import cache, lru_cache

import ipywidgets as widgets
from traitlets import Tuple

from tokenbook import corpora
from tokenbook.corpora.frequencies import LANGUAGES, word_counts
from tokenbook.locale import N_, _, number
from tokenbook.tokenizer import Tokenizer
from tokenbook.training import train
from tokenbook.views.kit.html import Html, Verbatim, join, note, section, stats
from tokenbook.views.kit.inputs import choice, slider, text_box
from tokenbook.views.kit.live import Live, live
from tokenbook.views.kit.table import bar, table
from tokenbook.views.lessons.parallel_texts import parallel_texts

Shares = tuple[tuple[str, int], ...]  # languages, each with its percentage of the corpus's words

CODES = {name: code for code, name in LANGUAGES.items()}
WITHOUT_SPACES = {"Chinese", "Japanese"}
PERCENTAGES = (0, 1, 2, 5, 10, 20, 30, 50, 75, 100)
SIZES = (500, 1000, 2000, 4000)  # much more, and a list of 5,000 words runs out of pairs
SENTENCE_LIMIT = 5000
LABELS = {
    1: (N_("Language 1"), N_("Share 1 (%)")),
    2: (N_("Language 2"), N_("Share 2 (%)")),
    3: (N_("Language 3"), N_("Share 3 (%)")),
}
SAMPLE = 6  # which of the parallel sentences


class Ingredient(widgets.Box):  # type: ignore[misc]
    """One language and its share, on a line of their own."""

    value = Tuple()

    def __init__(self, place: int, language: str, share: int) -> None:
        self.label = _("Language {place} and its share", place=place)
        names = sorted(name for name in CODES if name != "English")
        controls = [
            choice(LABELS[place][0], {Verbatim(name): name for name in names}, language),
            slider(LABELS[place][1], PERCENTAGES, share, while_dragging=False),
        ]
        super().__init__(controls, layout={"flex": "1 0 100%"})
        self.add_class("tb-presets")
        for control in controls:
            control.observe(self._read, "value")
        self._read()

    def _read(self, _change: object = None) -> None:
        self.value = tuple(control.value for control in self.children)


def corpus_mixer() -> Live:
    """Three languages to stir into an English corpus, and a sentence to try the result on."""

    def render(size: int, english: str, yours: str, **ingredients: tuple[str, int]) -> Html:
        return mixture(tuple(ingredients.values()), size, english, yours)

    def follow(change: Mapping[str, tuple[str, int]]) -> None:
        if not yours.value or yours.value in _samples().values():  # never over the reader's own
            yours.value = _samples()[change["new"][0]]

    yours = text_box(_samples()["Russian"], N_("The same in your language"), limit=SENTENCE_LIMIT)
    ingredients = {
        "first": Ingredient(1, "Russian", 5),
        "second": Ingredient(2, "German", 0),
        "third": Ingredient(3, "Hindi", 0),
    }
    for ingredient in ingredients.values():
        ingredient.observe(follow, "value")
    return live(
        render,
        **ingredients,
        size=slider(N_("Vocabulary size"), SIZES, 4000, while_dragging=False),
        english=text_box(_samples()["English"], N_("A sentence in English"), limit=SENTENCE_LIMIT),
        yours=yours,
    )


def mixture(others: Shares, size: int, english: str = "", yours: str = "") -> Html:
    """Premiums before and after `others` join the corpus. English keeps the rest of the 100%."""
    shares: Counter[str] = Counter()
    for language, share in others:
        shares[language] += share
    if shares.total() > 100:
        raise ValueError(
            _("The shares add up to {total}%. Bring them down to 100%.", total=shares.total())
        )
    recipe = {"English": 100 - shares.total(), **shares}
    before = train_mixed((("English", 100),), size)
    after = train_mixed(tuple(item for item in recipe.items() if item[1]), size)

    change = _count(after, "English") / _count(before, "English") - 1
    name = next((name for name, each in _samples().items() if each == yours != english), _("Yours"))
    sample = {"English": _like_the_corpus(english), name: _like_the_corpus(yours)}
    missing = ", ".join(name for name in _samples() if name not in CODES)
    parts = [
        stats({_("tokens for English"): number(change, "+.1%")}),
        _premiums(recipe, before, after),
        section(_("Your sentences, with this mixture"), parallel_texts(sample, after)),
        note(
            _(
                "“Before” is a corpus of English alone. Trained on word frequencies from wordfreq "
                "(CC BY-SA 4.0), and measured on the 20 model-translated sentences, in lower case. "
                "wordfreq has no word list for the other languages, such as {missing}.",
                missing=missing,
            )
        ),
    ]
    return join(parts).named(_("premiums with a mixed corpus"))


@lru_cache(maxsize=16)
def train_mixed(shares: Shares, size: int) -> Tokenizer:
    """Byte-level BPE on each language's commonest words, weighted by its share."""
    corpus: Counter[str] = Counter()
    for language, share in shares:
        space = "" if language in WITHOUT_SPACES else " "
        corpus.update({space + word: share * n for word, n in _word_counts(language).items()})
    return train(corpus, vocab_size=size)


def _premiums(recipe: dict[str, int], before: Tokenizer, after: Tokenizer) -> Html:
    def premium(tokenizer: Tokenizer, language: str) -> float:
        return _count(tokenizer, language) / _count(tokenizer, "English")

    most = max(premium(each, language) for each in (before, after) for language in recipe)
    rows = [
        (
            language,
            f"{recipe[language]}%",
            _count(after, language),
            f"{premium(before, language):.2f}×",
            f"{premium(after, language):.2f}×",
            bar(premium(after, language), most),
        )
        for language in recipe
    ]
    return table(
        rows, [_("language"), _("share"), _("tokens"), _("premium before"), _("premium now"), ""]
    )


def _like_the_corpus(sentence: str) -> str:
    """The corpus has no capitals, and no word without a space unless the language has none."""
    return (" " if " " in sentence.strip() else "") + sentence.casefold()


def _count(tokenizer: Tokenizer, language: str) -> int:
    return tokenizer.count(_test_texts()[language])


@cache
def _test_texts() -> dict[str, str]:
    return {name: " ".join(lines).casefold() for name, lines in corpora.parallel(more=True).items()}


@cache
def _samples() -> dict[str, str]:
    return {name: lines[SAMPLE] for name, lines in corpora.parallel(more=True).items()}


@cache
def _word_counts(language: str) -> dict[str, int]:
    return word_counts(CODES[language])
