"""The playground's controls, and what happens when one of them changes."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import ipywidgets as widgets

import tokenbook as tb
from tokenbook.locale import N_, _
from tokenbook.tokenizer import Tokenizer
from tokenbook.views.kit.availability import available
from tokenbook.views.kit.html import Html, Verbatim, heading, join, note
from tokenbook.views.kit.inputs import LABEL_STYLE, checkbox, checkboxes, choice, labelled, text_box
from tokenbook.views.kit.live import Live
from tokenbook.views.kit.upload import Files, upload
from tokenbook.views.playground.picture import LISTED
from tokenbook.views.playground.session import PRESETS, TEXT_LIMIT, TICKED, Session


def playground(
    ticked: Iterable[str] = TICKED,
    text: str | None = None,
    *,
    yours: Mapping[str, Tokenizer] | None = None,
) -> Live:
    """Open with `text` under the `ticked` tokenizers: names in `tb.REAL` or `tb.METHODS`.

    `yours` adds tokenizers that you have trained or loaded, by name.
    """
    names, yours = [ticked] if isinstance(ticked, str) else list(ticked), yours or {}
    built_in = [*tb.REAL, *tb.METHODS]
    for name in names:
        if name not in [*built_in, *yours]:
            raise ValueError(f"there is no box for {name!r}: tick any of {', '.join(built_in)}")
    for name, tokenizer in yours.items():
        if name in built_in or not isinstance(tokenizer, Tokenizer):
            raise ValueError(f"`yours` maps new names to tokenizers, which {name!r} does not")
    real = available(*(name for name in names if name in tb.REAL))
    return Playground([*real, *(name for name in names if name not in tb.REAL)], text, yours)


class Playground(Live):
    def __init__(self, ticked: list[str], text: str | None, yours: Mapping[str, Tokenizer]) -> None:
        self.session = Session(yours, self.waiting)
        self.shelf = self.session.shelf
        names = [*tb.REAL, *tb.METHODS, *yours]
        self.explainable = {N_("none"): ""}
        self.explainable.update((Verbatim(name), name) for name in names)
        inputs = {
            "real": checkboxes(N_("Real"), map(Verbatim, tb.REAL), ticked),
            "trained": checkboxes(
                N_("Trained here"), map(Verbatim, [*tb.METHODS, *yours]), [*ticked, *yours]
            ),
            "source": labelled(
                widgets.Text(
                    placeholder=_("tokenizer.json or owner/name, then Enter"),
                    continuous_update=False,
                    style=LABEL_STYLE,
                ),
                N_("Your own"),
            ),
            "explained": choice(N_("Explain step by step"), self.explainable),
            "ids": checkbox(N_("Show ids"), True),
            "parse_special": checkbox(N_("Parse special tokens")),
            "add_special": checkbox(N_("Add special tokens")),
            "chat": checkbox(N_("Send as a chat")),
            "files": upload(),
            "system": text_box("", N_("System prompt (empty for the model's own)"), rows=1),
            "text": text_box(text, presets=PRESETS, rows=3, limit=TEXT_LIMIT),
            "drawn": choice(N_("Show file"), []),
            "number": labelled(widgets.IntText(1, style=LABEL_STYLE), N_("Show part")),
            "all_ids": checkbox(N_("Offer all ids as a file")),
        }
        # These come before the drawing, because they observe first.
        for name in ("real", "source", "explained"):
            inputs[name].observe(lambda _change: self.shelf.failed.clear(), "value")
        inputs["source"].observe(self._change_source, "value")
        inputs["chat"].observe(self._change_chat, "value")
        inputs["files"].observe(self._change_files, "value")
        super().__init__(self._show, inputs)
        self.widget.add_class("tb-playground-controls")

    def _change_source(self, change: Mapping[str, str]) -> None:
        """Read a file anew each time that it is named, and offer to explain it."""
        old, new = _name(change["old"]), _name(change["new"])
        if old not in self.explainable:
            self.shelf.ready.pop(old, None)
        menu = self.inputs["explained"]
        chosen, options = menu.value, self.explainable | ({Verbatim(new): new} if new else {})
        menu.options = [(heading(name), value) for name, value in options.items()]
        menu.value = chosen if chosen in options.values() else ""

    def _change_files(self, change: Mapping[str, Files]) -> None:
        """Files take the place of the box, whose text is kept for when they are removed."""
        self._offer("text", not change["new"])
        self.inputs["number"].value = 1
        self.inputs["drawn"].options = names = change["new"].names
        self.inputs["drawn"].value = names[-1] if names else None

    def _change_chat(self, change: Mapping[str, bool]) -> None:
        """Of the tokenizers that ship, only SmolLM2 has a chat template."""
        if change["new"] and not self.inputs["source"].value:
            next(
                box for box in self.inputs["real"].boxes if box.description == "smollm2"
            ).value = True

    def _offer(self, control: str, wanted: bool) -> None:
        self.inputs[control].layout.display = None if wanted else "none"

    def _show(
        self,
        real: tuple[str, ...],
        trained: tuple[str, ...],
        source: str,
        files: Files,
        text: str,
        drawn: str | None,
        **settings: Any,
    ) -> Html:
        texts = _texts(files) if files else {"your text": text}
        drawn = drawn if drawn in texts else next(iter(texts))
        view = self.session.draw(texts, [*real, *trained, _name(source)], drawn=drawn, **settings)
        self._offer("drawn", len(texts) > 1)
        self._offer("system", chat := settings["chat"])
        self._offer("explained", not chat)
        self._offer("add_special", not chat)
        self._offer("number", not chat and self.session.parts > 1)
        self._offer("all_ids", not chat and len(texts[drawn]) > LISTED)
        which = note(
            _("The chips are those of {file}. Remove the files to go back to typing.", file=drawn)
        )
        return join([which if files else None, view])


_texts = lru_cache(maxsize=1)(Files.texts)


def _name(source: str) -> str:
    return source.strip().strip("\"'")  # a path copied in Windows comes in quotes
