"""A chat's tokens, each in the colour of whoever wrote it."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tokenbook.locale import N_, _, ngettext, number
from tokenbook.pipeline.chat.rendering import Message
from tokenbook.pipeline.tokens import ChatTokens
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chips import CHIP_LIMIT, chip, first_tokens, token_count
from tokenbook.views.kit.html import Html, join, tag

COLOURS = {"system": 1, "user": 0, "assistant": 2, "tool": 3}
OTHER_ROLE = 4
# Translators: a chat template, as the author of some tokens.
TEMPLATE = N_("template")


def chat_tokens(tokens: ChatTokens, *, ids: bool = False, limit: int = CHIP_LIMIT) -> Html:
    """Show what `tokenize_chat` returns: the template's tokens in grey, a colour for each role."""
    row = tag("p", join(_chips(tokens, ids, limit), " "), class_="tb-chips")
    view = join([shares(tokens), row, first_tokens(limit, len(tokens))])
    by_author = ", ".join(
        f"{_name(name)} {number(n)}" for name, n in Counter(tokens.authors).items()
    )
    return view.named(
        ngettext(
            "chat of {n:,} token: {shares}",
            "chat of {n:,} tokens: {shares}",
            len(tokens),
            shares=by_author,
        )
    )


def shares(tokens: ChatTokens) -> Html:
    """How many of the tokens each author wrote. It is the key to the colours, too."""
    counts = Counter(tokens.authors)
    parts = (tag("span", _label(author), f" {number(n)}\u2003") for author, n in counts.items())
    total = f"{token_count(len(tokens))}:\u2003"
    return tag("p", total, *parts, class_="tb-note").needs("chips.css", "chat.css")


def as_chat(text: str, system: str = "") -> list[Message]:
    """`text` as a user's message, unless it is a whole chat in JSON. Then those are the messages.

    >>> as_chat("Hi") == as_chat('[{"role": "user", "content": "Hi"}]')
    True
    """
    match _json(text):
        case [{"role": _}, *_] as messages:
            pass
        case {"messages": [{"role": _}, *_] as messages}:
            pass
        case _:
            messages = [{"role": "user", "content": text}]
    return [*([{"role": "system", "content": system}] if system else []), *messages]


def sent(
    tokenizer: Tokenizer, messages: Sequence[Message], *, parse_special: bool = False
) -> ChatTokens:
    """What a model is given: a chat that it has yet to answer ends with the start of its turn."""
    is_answered = isinstance(last := messages[-1], Mapping) and last.get("role") == "assistant"
    return tokenizer.tokenize_chat(
        messages, add_generation_prompt=not is_answered, parse_special=parse_special
    )


def _json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def _chips(tokens: ChatTokens, ids: bool, limit: int) -> Iterator[Html]:
    last = TEMPLATE
    for (id, piece, span), author in zip(tokens[:limit], tokens.authors, strict=False):
        if author not in (last, TEMPLATE):
            yield _label(author)
        state = "plain" if author == TEMPLATE else None
        colour = COLOURS.get(author, OTHER_ROLE)
        yield chip(piece, id, span=span, label=id if ids else None, colour=colour, state=state)
        if piece[-1:] in ("\n", b"\n"):
            yield tag("br")
        last = author


def _label(author: str) -> Html:
    colour = "" if author == TEMPLATE else f" tb-c{COLOURS.get(author, OTHER_ROLE)}"
    return tag("small", _name(author), class_="tb-author" + colour)


def _name(author: str) -> str:
    """A role is data, and keeps the name that the chat gives it."""
    return _(TEMPLATE) if author == TEMPLATE else author
