"""Lesson 10's meter: how much of a context window a request fills, and what it costs."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from tokenbook import corpora, metrics
from tokenbook.locale import N_, _, ngettext, number
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.chat import as_chat, chat_tokens, sent
from tokenbook.views.kit.html import Html, heading, join, note, tag
from tokenbook.views.kit.inputs import checkbox, slider, text_box
from tokenbook.views.kit.live import Live, live
from tokenbook.views.kit.number_box import number_box

WINDOWS = [2**power for power in range(7, 21)]
ANSWERS = (0, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000)
PRESETS = (N_("English"), N_("German"), N_("Spanish"), N_("Russian"), N_("Hindi"), N_("Thai"))
HIGHEST_PRICE = 1e9  # some currencies have very small units
CHAT_TOKENS = 150  # drawn
REQUESTS = 1000  # the bill for one request is too small to read


def cost_meter(tokenizers: Mapping[str, Tokenizer]) -> Live:
    """The reader enters the prices: they change too often for a course to list them."""
    texts = {name: " ".join(corpora.parallel()[name]) for name in PRESETS}
    return live(
        partial(meter, tokenizers),
        prompt=text_box(texts["Russian"], N_("Your prompt"), presets=texts, rows=4),
        chat=checkbox(N_("Send as a chat")),
        window=slider(N_("Context window"), WINDOWS, 1024, between=True),
        answer=slider(N_("Answer, in tokens"), ANSWERS, 300, between=True),
        input_price=number_box(N_("Price of a million input tokens"), 0.0, HIGHEST_PRICE),
        output_price=number_box(N_("Price of a million output tokens"), 0.0, HIGHEST_PRICE),
    )


def meter(
    tokenizers: Mapping[str, Tokenizer],
    prompt: str,
    window: int,
    answer: int,
    input_price: float = 0,
    output_price: float = 0,
    *,
    chat: bool = False,
) -> Html:
    """A gauge for each tokenizer. The prices are for a million tokens, in any currency.

    As a `chat`, the prompt is a user's message or a list of messages in JSON.
    """
    prompts = {name: _prompt(tokenizer, prompt, chat) for name, tokenizer in tokenizers.items()}
    scale = max([window, *(each.tokens + answer for each in prompts.values())])
    priced = input_price > 0 or output_price > 0
    rows = []
    for name, (tokens, unknown, remark) in prompts.items():
        cost = REQUESTS * (tokens * input_price + answer * output_price) / 1_000_000
        lost = ngettext(
            "{n:,} unknown, so part of the text is lost",
            "{n:,} unknown, so part of the text is lost",
            unknown,
        )
        bill = ngettext(
            "{n:,} request costs {cost}", "{n:,} requests cost {cost}", REQUESTS, cost=_amount(cost)
        )
        facts = [
            _("prompt {tokens:,} + answer {answer:,}", tokens=tokens, answer=answer),
            _verdict(tokens, answer, window),
            *([lost] if unknown else []),
            *([bill] if priced else []),
        ]
        caption = tag("p", tag("b", heading(name)), " ", join(facts, " · "))
        rows.append(tag("div", caption, _gauge(tokens, answer, window, scale), remark))
    key = note(
        ngettext(
            "Solid: the prompt. Striped: the answer. The frame is the window of {n:,} token.",
            "Solid: the prompt. Striped: the answer. The frame is the window of {n:,} tokens.",
            window,
        ),
        "" if priced else " " + _("Enter your own prices, in any currency, to see the bill."),
    )
    view = tag("div", *rows, key, class_="tb-meter") if rows else note(_("No tokenizers to show."))
    return view.needs("cost_meter.css").named(_("context window meter"))


class _Prompt(NamedTuple):
    tokens: int
    unknown: int
    remark: Html | None = None


def _prompt(tokenizer: Tokenizer, text: str, chat: bool) -> _Prompt:
    alone = metrics.measure(tokenizer, text)
    if not chat:
        return _Prompt(alone.tokens, alone.unknown)
    if not tokenizer.config.get("chat_template"):
        why = note(_("It has no chat template, so this counts the text alone. A chat takes more."))
        return _Prompt(alone.tokens, alone.unknown, why)
    tokens = sent(tokenizer, as_chat(text))
    picture = chat_tokens(tokens, limit=CHAT_TOKENS)
    return _Prompt(len(tokens), alone.unknown, picture)


def _verdict(prompt: int, answer: int, window: int) -> Html:
    spare = window - prompt - answer
    if spare >= 0:
        return tag("span", _("fits, with {spare:,} to spare", spare=spare))
    if prompt > window:
        verdict = ngettext(
            "{n:,} token too many: the prompt alone does not fit",
            "{n:,} tokens too many: the prompt alone does not fit",
            -spare,
        )
    else:
        verdict = ngettext(
            "{n:,} token too many: the answer is cut short",
            "{n:,} tokens too many: the answer is cut short",
            -spare,
        )
    return tag("strong", verdict, class_="tb-over")


def _gauge(prompt: int, answer: int, window: int, scale: int) -> Html:
    parts = {"tb-prompt": prompt, "tb-answer": answer, "tb-window": window}
    spans = (tag("span", class_=name, style=f"width:{n / scale:.1%}") for name, n in parts.items())
    return tag("div", *spans, class_="tb-gauge", aria_hidden="true")


def _amount(cost: float) -> str:
    return number(cost, ".4f" if 0 < cost < 0.1 else ",.2f")
