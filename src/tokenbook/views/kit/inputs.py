"""Labelled controls for `live`. Each has a `value`, which is handed to the view.

They take their labels and the names of their options in English, and show them translated.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets as widgets
import traitlets
from traitlets import Tuple, Unicode, link

from tokenbook.locale import N_, _, ngettext, separators
from tokenbook.views.kit.html import heading
from tokenbook.views.kit.settings import English

YOUR_TEXT = N_("Your text")
TEXT_LIMIT = 50_000  # characters: about twenty pages
LABEL_STYLE = {"description_width": "initial"}


class TextBox(widgets.VBox):  # type: ignore[misc]
    value = Unicode()

    def __init__(
        self, value: str, label: str, presets: Mapping[str, str], rows: int, limit: int
    ) -> None:
        self.label, self.limit = heading(label), limit
        area = labelled(widgets.Textarea(value, rows=rows, style=LABEL_STYLE), label)
        buttons = [_preset(name, text, area) for name, text in presets.items()]
        examples = widgets.Box([widgets.Label(_("Examples:")), *buttons]).add_class("tb-presets")
        super().__init__([area, examples] if buttons else [area])
        self.add_class("tb-text-box").add_class(f"tb-limit-{limit}")  # see limits.js
        link((area, "value"), (self, "value"))

    def check(self) -> None:
        if len(self.value) > self.limit:
            raise ValueError(
                ngettext(
                    "This box takes up to {n:,} character, and it has {size:,}."
                    " Try a shorter text.",
                    "This box takes up to {n:,} characters, and it has {size:,}."
                    " Try a shorter text.",
                    self.limit,
                    size=len(self.value),
                )
            )


class Checkboxes(widgets.Box):  # type: ignore[misc]
    value = Tuple()

    def __init__(self, label: str, options: Iterable[str], ticked: Iterable[str]) -> None:
        self.label, ticked = heading(label), set(ticked)
        self.boxes = [checkbox(option, option in ticked) for option in options]
        super().__init__([widgets.Label(self.label), *self.boxes])
        self.add_class("tb-presets")
        for box in self.boxes:
            box.observe(self._read, "value")
        self._read()

    def _read(self, _change: object = None) -> None:
        self.value = tuple(box.english.label for box in self.boxes if box.value)


class Slider(widgets.Box):  # type: ignore[misc]
    """It has a box of its own, because ipywidgets ignores what is typed into a slider's readout."""

    value = traitlets.Any()

    def __init__(
        self, label: str, stops: list[Any], value: object, while_dragging: bool, between: bool
    ) -> None:
        self.label, self.stops, self.between = heading(label), stops, between
        self._in_english: dict[str, str] = {}
        self.track = widgets.SelectionSlider(
            options=self._options(stops),
            continuous_update=while_dragging,
            readout=False,
            style=LABEL_STYLE,
        )
        if value is not None:  # given above, the first stop would come without its label
            self.track.value = value
        self.box = widgets.Text(self.track.label, continuous_update=False)
        labelled(self.track, label, self._in_english)
        labelled(self.box, "", self._in_english)
        super().__init__([self.track, self.box])
        self.add_class("tb-slider")
        link((self.track, "value"), (self, "value"))
        self.track.observe(lambda _change: setattr(self.box, "value", self.track.label), "label")
        self.box.observe(self._read, "value")

    def _options(self, stops: list[Any]) -> list[tuple[str, object]]:
        self._in_english.update({_shown(stop): _written(stop) for stop in stops})
        return [(_shown(stop), stop) for stop in stops]

    def _read(self, _change: object) -> None:
        typed = self.box.value.strip()
        numbers = [stop for stop in self.stops if isinstance(stop, int | float)]
        if typed in dict(self.track.options):
            self.track.label = typed
        elif numbers and (number := _number(typed)) is not None:
            self._move_to(number, numbers)
        self.box.value = self.track.label  # so that it never shows a number that is not in use

    def _move_to(self, number: float, numbers: list[float]) -> None:
        if self.between and min(numbers) < number < max(numbers):
            numbers = sorted({*numbers, round(number)})
            self.track.options = self._options(numbers)
        self.track.value = min(numbers, key=lambda stop: abs(stop - number))


def text_box(
    value: str | None = None,
    label: str = YOUR_TEXT,
    *,
    presets: Mapping[str, str] | None = None,
    rows: int = 2,
    limit: int = TEXT_LIMIT,
) -> TextBox:
    """A box to type in, with a button for each preset. It starts at `value` or the first preset."""
    presets = presets or {}
    start = next(iter(presets.values()), "") if value is None else value
    return TextBox(start, label, presets, rows, limit)


def choice(
    label: str, options: Iterable[object] | Mapping[str, object], value: object = None
) -> widgets.Dropdown:
    """One of `options`. Given a mapping, it shows the keys and hands over the values."""
    listed = list(options.items() if isinstance(options, Mapping) else options)
    pairs: list[Any] = listed if _are_pairs(listed) else [(each, each) for each in listed]
    shown = [(heading(name) if isinstance(name, str) else str(name), each) for name, each in pairs]
    english = {text: str(name) for (text, _value), (name, _each) in zip(shown, pairs, strict=True)}
    start = {} if value is None else {"value": value}
    return labelled(widgets.Dropdown(options=shown, style=LABEL_STYLE, **start), label, english)


def slider(
    label: str,
    options: Iterable[object],
    value: object = None,
    *,
    while_dragging: bool = True,
    between: bool = False,
) -> Slider:
    """A slider over `options`, such as `range(1, 11)` or `[500, 1000, 2000]`.

    A number typed beside it moves it to the nearest option or, with `between`, to that very number.
    """
    return Slider(label, list(options), value, while_dragging, between)


def checkbox(label: str, value: bool = False) -> widgets.Checkbox:
    return labelled(widgets.Checkbox(value, indent=False), label)


def checkboxes(label: str, options: Iterable[str], ticked: Iterable[str] = ()) -> Checkboxes:
    """Any number of `options`; the value is a tuple of those ticked."""
    return Checkboxes(label, options, ticked)


def labelled(field: widgets.Widget, label: str, settings: dict[str, str] | None = None) -> Any:
    """`settings` has the English for each thing that the field can show."""
    field.description = heading(label)
    field.english = English(str(label), {} if settings is None else settings)
    return field


def _preset(name: str, text: str, area: widgets.Textarea) -> widgets.Button:
    button = widgets.Button(description=heading(name))
    button.on_click(lambda _button: setattr(area, "value", text))
    return button


def _are_pairs(options: list[Any]) -> bool:
    """Of a name and a value, by the rule of ipywidgets."""
    return all(isinstance(each, list | tuple) and len(each) == 2 for each in options)


def _shown(option: object) -> str:
    if isinstance(option, str):
        return heading(option)
    return separators(_written(option)) if isinstance(option, int | float) else str(option)


def _written(option: object) -> str:
    return f"{option:,}" if isinstance(option, int) else str(option)


def _number(typed: str) -> float | None:
    """
    >>> _number("2,000"), _number("2.000"), _number("2 000"), _number("0,125"), _number("many")
    (2000.0, 2000.0, 2000.0, 0.125, None)
    """
    if re.fullmatch(r"[1-9]\d{0,2}([.,'\s]\d{3})+", typed):
        typed = re.sub(r"\D", "", typed)
    return float(typed.replace(",", ".")) if re.fullmatch(r"-?\d*[.,]?\d+", typed) else None
