"""The two views that take typing in a page itself. forms.js sends their settings to Python."""

from collections.abc import Iterable, Mapping

import tokenbook as tb
from tokenbook.locale import _, language
from tokenbook.views.kit.html import Html, join, tag
from tokenbook.views.player import presets
from tokenbook.views.player.merge_lab import TEXT_LIMIT as CORPUS_LIMIT
from tokenbook.views.player.merge_lab import TIES
from tokenbook.views.player.merge_player import MERGE_LIMIT, METHODS, merge_player
from tokenbook.views.playground.session import PRESETS, TEXT_LIMIT, TICKED, Session

MERGES = 30


def playground() -> Html:
    names = [*tb.REAL, *tb.METHODS]
    more = [
        _boxes("Real", tb.REAL),
        _boxes("Trained on the course's texts", tb.METHODS),
        _menu("Explain step by step", "explained", {"none": ""} | {name: name for name in names}),
        _box("Show ids", "ids", checked=True),
        _box("Parse special tokens", "parse_special"),
        _box("Add special tokens", "add_special"),
        _box("Send as a chat", "chat"),
    ]
    controls = [
        _text("Your text", PRESETS, TEXT_LIMIT),
        tag("details", tag("summary", "Tokenizers and settings"), tag("div", *more), open=True),
        _number("Show part", "number", 1, min=1, hidden=True),
    ]
    ticked = [name for name in names if name in TICKED]
    example = Session({}, lambda _message: None).draw({"your text": PRESETS["English"]}, ticked)
    return _form("playground", "playground.html", controls, example)


def merge_lab(*, code: bool = False) -> Html:
    controls = [
        _text(_("Your corpus"), presets.PRESETS, CORPUS_LIMIT),
        _menu(_("Start from each"), "by", {by: by for by in METHODS}),
        _menu(_("A tie goes to the pair that sorts"), "ties", TIES),
        _number(_("Merges"), "merges", MERGES, min=0, max=MERGE_LIMIT),
        tag("input", type="checkbox", name="code", checked=code, hidden=True),
    ]
    example = merge_player(presets.PRESETS["English"], MERGES, code=code)
    return _form("merge_lab", "merge-lab.html", controls, example)


def _form(view: str, address: str, controls: list[Html], example: Html) -> Html:
    """Until Python has loaded, it shows `example`. A shared link leads to `address`."""
    share = tag("a", _("Copy a link to this example"), href=address, class_="share")
    # A player keeps its reader's choices on the element with the second class.
    frame = tag("div", Html(example.body()), class_="picture widget-html-content")
    picture = join([Html(example.head()), frame])
    # Translators: the name of a progress bar.
    status = tag("p", tag("progress", hidden=True, aria_label=_("Working")), " ", tag("span"))
    form = tag("form", *controls, share, autocomplete="off")
    parts = [form, tag("div", status, role="status"), picture]
    whole = tag("tb-form", *parts, data_view=view, data_language=language())
    return whole.needs("forms.css", "forms.js")


def _text(label: str, examples: Mapping[str, str], limit: int) -> Html:
    first = next(iter(examples.values()))
    # A phone's keyboard must not correct what is to be tokenized.
    as_typed = {"autocapitalize": "off", "autocorrect": "off", "spellcheck": "false"}
    area = tag("textarea", first, name="text", rows=3, dir="auto", data_limit=limit, **as_typed)
    buttons = (tag("button", _(name), type="button", value=text) for name, text in examples.items())
    return join([tag("label", label, area, class_="text"), tag("div", _("Examples:"), *buttons)])


def _boxes(label: str, names: Iterable[str]) -> Html:
    boxes = (_box(name, "names", value=name, checked=name in TICKED) for name in names)
    return tag("div", tag("b", label), *boxes, role="group", aria_label=label)


def _box(label: str, field: str, **attributes: object) -> Html:
    return tag("label", tag("input", type="checkbox", name=field, **attributes), label)


def _menu(label: str, field: str, options: Mapping[str, str]) -> Html:
    listed = (tag("option", _(text), value=value) for text, value in options.items())
    return tag("label", label, tag("select", *listed, name=field))


def _number(label: str, field: str, value: int, *, hidden: bool = False, **limits: int) -> Html:
    box = tag("input", type="number", name=field, value=value, **limits)
    return tag("label", label, box, hidden=hidden)
