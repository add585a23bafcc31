"""Lesson 12's view: upload files, train on most of them, and score the result on the rest."""

from collections.abc import Mapping
from typing import Any

import tokenbook as tb
from tokenbook import corpora, metrics
from tokenbook.formats.huggingface.writing import describe
from tokenbook.locale import N_, _, ngettext
from tokenbook.models.base import TooSmall
from tokenbook.pipeline.patterns import NAMED
from tokenbook.views.kit.chips import side_by_side
from tokenbook.views.kit.download import download
from tokenbook.views.kit.excerpt import Excerpt
from tokenbook.views.kit.html import Html, Verbatim, heading, join, note, section, stats, tag
from tokenbook.views.kit.inputs import choice, slider
from tokenbook.views.kit.live import Live, live
from tokenbook.views.kit.upload import Files, upload
from tokenbook.views.lessons.scorecard import YOURS, scorecard

METHODS = ("bpe", "unigram", "wordpiece", "char-bpe")
SIZES = (300, 500, 1000, 2000, 4000, 8000, 16_000, 32_000)
EXCERPT_BYTES = 80


def scorecard_lab(others: Mapping[str, tb.Tokenizer], sample: str = "russian") -> Live:
    """Train a tokenizer on the reader's files, or on a sample, and score it against `others`."""

    def render(files: Files, **settings: Any) -> Html:
        if files:  # never at first, when there is no `view` yet
            view.waiting(_("Training on your files…"))
        return train_and_score(others, files, **settings)

    view = live(
        render,
        files=upload(),
        sample=choice(N_("With no files, use"), {n.title(): n for n in corpora.NAMES}, sample),
        method=choice(N_("Method"), {Verbatim(name): name for name in METHODS}),
        pattern=choice(N_("Split pattern"), [N_("default"), *NAMED]),
        size=slider(N_("Vocabulary size"), SIZES, 1000, while_dragging=False),
    )
    return view


def train_and_score(
    others: Mapping[str, tb.Tokenizer],
    files: Files,
    sample: str,
    method: str,
    pattern: str,
    size: int,
) -> Html:
    name = _("the {language} sample", language=heading(sample.title()))
    documents = files.texts() if files else {name: corpora.text(sample)}
    corpus, held_out = metrics.hold_out(documents.values())
    yours, remark = _trained(corpus, method, size, pattern)
    seen, unseen = len(corpus.encode()), len(held_out.encode())
    # Translators: each follows a number.
    amounts = stats(
        {
            ngettext("byte to train on", "bytes to train on", seen): seen,
            ngettext("byte held out", "bytes held out", unseen): unseen,
        }
    )
    excerpt = side_by_side(
        Excerpt.of(held_out.strip()).opening(EXCERPT_BYTES), {YOURS: yours, **others}
    )
    return join(
        [
            remark,
            section(
                _("From {files}", files=", ".join(documents)),
                amounts,
                scorecard(held_out, yours, others),
            ),
            section(_("How the held-out text begins"), excerpt),
            tag("p", download(_("Download your tokenizer"), "my-tokenizer.json", describe(yours))),
        ]
    )


def _trained(corpus: str, method: str, size: int, pattern: str) -> tuple[tb.Tokenizer, Html | None]:
    """Chinese, for one, has more different characters than a small vocabulary has entries."""
    try:
        return tb.train(corpus, method, size, pattern=pattern), None
    except TooSmall as error:
        alphabet = error.minimum
    remark = note(
        ngettext(
            "With {method}, the characters of this text alone take {n:,} entry, so {size:,} is "
            "too few. Here the vocabulary has those and up to {size:,} more.",
            "With {method}, the characters of this text alone take {n:,} entries, so {size:,} is "
            "too few. Here the vocabulary has those and up to {size:,} more.",
            alphabet,
            method=method,
            size=size,
        )
    )
    return tb.train(corpus, method, alphabet + size, pattern=pattern), remark
