"""A labelled box for a number, to use with `live`.

It is a text box, because a browser's number field silently drops the comma of 1,25.
"""

import ipywidgets as widgets
import regex
from traitlets import Any, Bunch

from tokenbook.locale import _, separators
from tokenbook.views.kit.html import heading
from tokenbook.views.kit.inputs import LABEL_STYLE, labelled

LONGEST = 30  # characters
IGNORED = regex.compile(r"[\s'’_\p{Currency_Symbol}]")
GROUPED = regex.compile(r"[1-9]\d{0,2}(?<mark>[.,])\d{3}(?:\g<mark>\d{3})*")  # 1,000,000
DECIMAL = regex.compile(r"(?<whole>[\d.,]*?)(?:(?<point>[.,٫])(?<fraction>\d*))?")


class Digits(int):
    """A whole number that is written as it was typed: the postcode 01067 keeps its zero."""

    width = 0

    def __str__(self) -> str:
        return str(int(self)).zfill(self.width)


def read_whole_number(text: str) -> Digits:
    digits = regex.sub("[.,]", "", text) if GROUPED.fullmatch(text) else text or "0"
    if not digits.isdecimal():
        raise ValueError(_("type a whole number, such as 1067"))
    number = Digits(digits)
    number.width = len(digits)
    return number


def read_decimal(text: str) -> float:
    """With a decimal point or a decimal comma.

    >>> [read_decimal(text) for text in ("1,25", "1.25", "1.250,5", "1,250.5", "1,000,000")]
    [1.25, 1.25, 1250.5, 1250.5, 1000000.0]
    """
    if grouped := GROUPED.fullmatch(text):
        if text.count(grouped["mark"]) > 1:
            return float(read_whole_number(text))
        if grouped["mark"] != separators("."):
            # Translators: say "point" for "comma" if your language has a decimal comma.
            advice = _("that comma can be read in two ways, so type 1250 or 1.25, not {unclear}")
            raise ValueError(advice.format(unclear="1" + grouped["mark"] + "250"))
    found = DECIMAL.fullmatch(text)
    if not found or (found["point"] or " ") in found["whole"]:
        raise ValueError(_("type a number, such as 1.25"))
    return float(f"{read_whole_number(found['whole'])}.{found['fraction'] or 0}")


class NumberBox(widgets.Box):  # type: ignore[misc]
    value = Any()  # None while the text is no number

    def __init__(self, label: str, value: float, most: float) -> None:
        self.label, self.most, self.is_whole = heading(label), most, isinstance(value, int)
        width = f"{len(self.label) // 2 + 11}em"
        shown = separators(str(value))
        self.box = widgets.Text(shown, style=LABEL_STYLE, layout={"width": width})
        labelled(self.box, label, {shown: str(value)})
        super().__init__([self.box])
        self.value = value
        self.observe(self._write, "value")
        self.box.observe(self._typed, "value")

    def check(self) -> float:
        """The number in the box, or an error that says what is wrong with it."""
        text = IGNORED.sub("", self.box.value)
        try:
            if len(text) <= LONGEST:
                number = read_whole_number(text) if self.is_whole else read_decimal(text)
                if number <= self.most:
                    return number
            raise ValueError(_("type a number from 0 to {most:,.0f}", most=self.most))
        except ValueError as error:
            raise ValueError(f"{self.label}: {error}.") from None

    def _read(self) -> float | None:
        try:
            return self.check()
        except ValueError:
            return None

    def _typed(self, _change: object) -> None:
        old, self.value = self.value, self._read()
        if old == self.value:  # 01067 equals 1067, but is drawn differently
            self.notify_change(
                Bunch(name="value", type="change", owner=self, old=old, new=self.value)
            )

    def _write(self, change: Bunch) -> None:
        if change.new is not None and str(change.new) != str(self._read()):
            self.box.value = separators(str(change.new))


def number_box(label: str, value: float, most: float) -> NumberBox:
    """A number from 0 to `most`. It takes whole numbers only if `value` is an `int`."""
    return NumberBox(label, value, most)
