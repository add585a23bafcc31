"""Lesson 10's first view: texts that say the same thing, and what each of them costs."""

from collections.abc import Mapping

from tokenbook.locale import _, ngettext, number, separators
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import labelled_rows, token_count, tokenized
from tokenbook.views.kit.html import Html, heading, join, note

TOKEN_LIMIT = 200  # chips in one row


def parallel_texts(texts: Mapping[str, str], tokenizer: Tokenizer) -> Html:
    """Each text's tokens, and its premium over the first text. Empty texts are left out."""
    cut = {name: tokenized(tokenizer, text) for name, text in texts.items() if text}
    if not cut:
        return note(_("There are no tokens yet. Type something."))
    first = cut.get(next(iter(texts)))
    base = len(first.tokens) if first else 0
    rows, counts, lost = [], [], False
    for name, each in cut.items():
        tokens, unknown = each.tokens, each.unknown
        remark = token_count(len(tokens))
        if unknown:
            remark += " " + ngettext("({n:,} unknown)", "({n:,} unknown)", len(unknown))
        if base:
            remark += separators(f" · {len(tokens) / base:.1f}×")
        rows.append((heading(name), remark, each.chips(limit=TOKEN_LIMIT)))
        counts.append(f"{heading(name)}: {number(len(tokens))}")
        lost = lost or bool(unknown)
    warning = note(
        _("A dashed token is unknown. It is cheap because its text has been thrown away.")
    )
    view = join([labelled_rows(rows), warning if lost else None])
    return view.named(_("tokens by language: {counts}", counts=", ".join(counts)))
