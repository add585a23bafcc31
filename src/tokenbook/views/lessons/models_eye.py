"""Lesson 11's model's-eye view: a text as you see it, and as the row numbers that a model gets."""

import regex

from tokenbook.locale import _, ngettext
from tokenbook.pipeline.patterns import GRAPHEME
from tokenbook.pipeline.tokens import Token
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import chip, chip_row, dropped_note, linked, tokenized
from tokenbook.views.kit.html import Html, join, note, section, stats, tag
from tokenbook.vocabulary import Span

TOKEN_LIMIT = 150
LETTER_LIMIT = 400


def models_eye(
    text: str, tokenizer: Tokenizer, letter: str = "", *, spellings: bool = False
) -> Html:
    """Each id is a card that opens to show its piece. `letter` is marked, in either case."""
    if not text:
        return note(_("There are no tokens yet. Type something."))
    letter = letter.strip()
    if len(regex.findall(GRAPHEME, letter)) > 1:
        raise ValueError(_("Look for one letter at a time."))
    pattern = regex.compile(regex.escape(letter), regex.IGNORECASE)
    found = [match.span() for match in pattern.finditer(text)] if letter else []
    tokens, _unknown, dropped = tokenized(tokenizer, text)

    figures: dict[str, object] = {ngettext("token", "tokens", len(tokens)): len(tokens)}
    if letter:
        bare = letter.casefold()
        alone = sum(_bare(token).casefold() == bare for token in tokens)
        # Translators: follows a number.
        figures[_("× “{letter}” in the text", letter=letter)] = len(found)
        # Translators: follows a number.
        figures[_("with a token to itself")] = alone

    marked = {place for start, end in found for place in range(start, end)}
    shown = tokens[:TOKEN_LIMIT]
    end = min(shown[-1].span[1], LETTER_LIMIT) if len(tokens) > TOKEN_LIMIT else LETTER_LIMIT
    letters = [
        chip(each[0], span=each.span(), state=_state(each.span(), marked))
        for each in regex.finditer(GRAPHEME, text[:end])
    ]
    cut_short = end < len(text) or len(tokens) > TOKEN_LIMIT
    cards = [_card(token, _state(token.span, marked), spellings) for token in shown]
    view = linked(
        section(_("What you see"), chip_row(letters, text)),
        section(_("What the model is given"), tag("div", join(cards, " "), class_="tb-cards")),
        dropped_note(dropped),
        stats(figures),
        note(_("Showing the first part only. The figures count it all.")) if cut_short else None,
        None if spellings else note(_("Open an id to see its piece. The model cannot.")),
    )
    view = view.needs("models_eye.css", "keep_keys.js")
    return view.named(_("ids {ids}", ids=[token.id for token in shown[:20]]))


def _card(token: Token, state: str, opened: bool) -> Html:
    start, end = token.span
    face = tag("summary", token.id, data_span=f"{start} {end}")
    return tag("details", face, chip(token.piece, token.id, state=state), open=opened)


def _state(span: Span, marked: set[int]) -> str:
    return "plain" if marked.isdisjoint(range(*span)) else "lit"


def _bare(token: Token) -> str:
    """The token's own letters, without the marks that say where a word begins."""
    piece = token.piece
    text = piece.decode(errors="replace") if isinstance(piece, bytes) else piece
    return text.removeprefix("##").strip(" ▁")
