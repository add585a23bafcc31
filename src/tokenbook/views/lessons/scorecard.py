"""Lesson 12's table: your tokenizer beside others, on one text."""

from collections.abc import Mapping

from tokenbook import metrics
from tokenbook.locale import N_, _, ngettext, number
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.html import Html, join, note
from tokenbook.views.kit.table import bar, table

YOURS = N_("yours")


def scorecard(text: str, yours: Tokenizer, others: Mapping[str, Tokenizer]) -> Html:
    """The fewest tokens first. For a fair result, `text` is one that `yours` was not trained on."""
    if not text:
        return note(_("There is no text to score."))
    tokenizers = [(_(YOURS), yours), *others.items()]
    scored = [(name, each, metrics.measure(each, text)) for name, each in tokenizers]
    scored.sort(key=lambda row: row[2].tokens)
    most = scored[-1][2].tokens
    rows = [
        {
            _("tokenizer"): name,
            _("tokens"): measured.tokens,
            "": bar(measured.tokens, most),
            _("bytes per token"): measured.bytes_per_token,
            _("unknown"): f"{measured.unknown_rate:.1%}",
            _("round trip"): measured.round_trips,
            _("entries"): tokenizer.vocab_size,
        }
        for name, tokenizer, measured in scored
    ]
    place = [tokenizer for _name, tokenizer, _measured in scored].index(yours)
    caption = ngettext(
        "On {n:,} byte of text. Fewer tokens is better.",
        "On {n:,} bytes of text. Fewer tokens is better.",
        len(text.encode()),
    )
    lossy = [name for name, _each, measured in scored if not measured.round_trips]
    warning = note(
        _("Part of the text is lost by {names}, which can lower a count.", names=", ".join(lossy))
    )
    view = join([table(rows, caption=caption, lit={place}), warning if lossy else None])
    counts = ", ".join(f"{name} {number(m.tokens)}" for name, _each, m in scored)
    return view.named(_("tokens: {counts}", counts=counts))
