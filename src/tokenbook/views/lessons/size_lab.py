"""Lesson 9's view: all seven methods side by side, at a size that the reader chooses."""

import warnings
from functools import cache

import tokenbook as tb
from tokenbook import corpora, metrics
from tokenbook.locale import N_, _, ngettext
from tokenbook.metrics.cost import WIDTH
from tokenbook.views.kit.chips import side_by_side
from tokenbook.views.kit.html import Html, Verbatim, join, note, section
from tokenbook.views.kit.inputs import choice, slider, text_box
from tokenbook.views.kit.live import Live, live
from tokenbook.views.kit.table import table

SIZES = (300, 400, 500, 750, 1000, 1500, 2000, 3000, 4000)
FIXED_SIZE = ("char", "byte")  # their alphabet is all that they have
TEXT_LIMIT = 5_000  # characters, each of which is drawn seven times
PRESETS = {
    N_("English"): "The neighbours repainted their boat in 2019.",
    N_("German"): "Die Nachbarn haben ihr Boot neu gestrichen.",
    N_("Russian"): "Соседи перекрасили свою лодку.",
    N_("Spanish"): "Los vecinos volvieron a pintar su barca.",
}


def size_lab() -> Live:
    """Drag the vocabulary size, and see what every method gains and pays."""
    return live(
        methods_at_size,
        text=text_box(presets=PRESETS, limit=TEXT_LIMIT),
        corpus=choice(N_("Trained on"), {name.title(): name for name in corpora.NAMES}),
        size=slider(N_("Vocabulary size"), SIZES, 1000),
    )


def methods_at_size(text: str, corpus: str, size: int) -> Html:
    """Each method's figures on the held-out part of `corpus`, and its tokens for `text`."""
    trained = {
        method: _trained(corpus, method, None if method in FIXED_SIZE else size)
        for method in tb.METHODS
    }
    byte_pairs = metrics.attention_pairs(trained["byte"][1].tokens)
    rows = [
        {
            _("method"): method,
            _("entries"): tokenizer.vocab_size,
            _("bytes per token"): measured.bytes_per_token,
            _("unknown"): f"{measured.unknown_rate:.1%}",
            _("round trip"): measured.round_trips,
            _("embedding parameters"): metrics.embedding_parameters(tokenizer.vocab_size),
            _("attention pairs"): f"{metrics.attention_pairs(measured.tokens) / byte_pairs:.0%}",
        }
        for method, (tokenizer, measured) in trained.items()
    ]
    remark = ngettext(
        "Embeddings have {n} number a row. Attention pairs are a share of byte's.",
        "Embeddings have {n} numbers a row. Attention pairs are a share of byte's.",
        WIDTH,
    )
    short = [
        m for m, (t, _measured) in trained.items() if m not in FIXED_SIZE and t.vocab_size < size
    ]
    if short:
        remark += " " + ngettext(
            "This corpus is too small to fill {n:,} entry for {methods}.",
            "This corpus is too small to fill {n:,} entries for {methods}.",
            size,
            methods=", ".join(short),
        )
    tokenizers: dict[str, tb.Tokenizer] = {
        Verbatim(method): tokenizer for method, (tokenizer, _measured) in trained.items()
    }
    cuts = side_by_side(text, tokenizers) if text else note(_("Type something to see its tokens."))
    figures = section(_("On the held-out part of the corpus"), table(rows), note(remark))
    return join([figures, section(_("On your text"), cuts)]).named(
        _("all methods at size {size:,}", size=size)
    )


@cache  # there are only so many corpora, methods and sizes
def _trained(corpus: str, method: str, size: int | None) -> tuple[tb.Tokenizer, metrics.Measures]:
    training, held_out = corpora.split(corpus)
    with warnings.catch_warnings(action="ignore", category=tb.StoppedEarly):
        tokenizer = tb.train(training, method, size)
    return tokenizer, metrics.measure(tokenizer, held_out)
