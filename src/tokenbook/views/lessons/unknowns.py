"""Lesson 2's view: what a vocabulary that is too small does to a text."""

from collections.abc import Mapping

from tokenbook.locale import _, label, ngettext
from tokenbook.pipeline.tokens import Token
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import (
    chip,
    chip_row,
    dropped_note,
    first_tokens,
    linked,
    spelled,
    tokenized,
)
from tokenbook.views.kit.html import Html, note, section, stats

TOKEN_LIMIT = 400


def unknowns(text: str, tokenizers: Mapping[str, Tokenizer]) -> Html:
    """Each tokenizer's tokens. An unknown token is dashed, with the text it lost underneath."""
    if not text:
        return note(_("There are no tokens yet. Type something."))
    sections = [_section(label(name), tokenizer, text) for name, tokenizer in tokenizers.items()]
    names = ", ".join(map(label, tokenizers))
    return linked(*sections).named(_("unknown tokens under {names}", names=names))


def _section(name: str, tokenizer: Tokenizer, text: str) -> Html:
    tokens, unknown, dropped = tokenized(tokenizer, text)
    unknown_id = tokenizer.model.unknown_id

    def show(token: Token) -> Html:
        if token.id != unknown_id:
            return chip(token.piece, token.id, span=token.span, state="plain")
        lost = spelled(text[slice(*token.span)])
        return chip(token.piece, token.id, span=token.span, label=lost, state="bad")

    figures: dict[str, object] = {
        # Translators: follows a number.
        _("in the vocabulary"): tokenizer.vocab_size,
        # Translators: follows a number.
        ngettext("token", "tokens", len(tokens)): len(tokens),
        # Translators: follows a number of tokens.
        ngettext("unknown", "unknown", len(unknown)): len(unknown),
    }
    row = chip_row(map(show, tokens[:TOKEN_LIMIT]), text)
    excerpt = first_tokens(TOKEN_LIMIT, len(tokens))
    return section(name, stats(figures), row, dropped_note(dropped), excerpt)
