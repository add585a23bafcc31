"""What a reader has typed and chosen in a live view, kept in a small file beside the notebook."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import ipywidgets as widgets
from traitlets import TraitError

from tokenbook.files import read_text, write_atomically

FOLDER = ".tokenbook-views"
BUILDING = "TOKENBOOK_BUILDING"  # a reader's text must not end up in a published notebook
TYPED = (widgets.Text, widgets.Textarea, widgets.IntText, widgets.FloatText, widgets.Checkbox)
CHOSEN = (widgets.Dropdown, widgets.SelectionSlider)


class English(NamedTuple):
    """What a field shows, as English has it. Ours hold one in their attribute `english`."""

    label: str
    settings: dict[Any, str]  # by what is shown


class Settings:
    """A view is known by its name and its example, so a new example in the code starts afresh.

    All is kept in English, so that it outlasts a change of language.
    """

    def __init__(self, name: str, controls: widgets.Widget) -> None:
        self.fields = list(_fields(controls))
        self.example = self.now()
        identity = json.dumps(
            [name, [_english(field).label for field, _ in self.fields], self.example]
        )
        self.path = Path(FOLDER, f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}.json")

    def now(self) -> list[object]:
        shown = ((field, getattr(field, trait)) for field, trait in self.fields)
        return [_english(field).settings.get(value, value) for field, value in shown]

    def are_example(self) -> bool:
        return self.now() == self.example

    def apply(self, values: list[object]) -> None:
        for (field, trait), value in zip(self.fields, values, strict=False):
            shown = (each for each, english in _english(field).settings.items() if english == value)
            with suppress(TraitError):  # an option that is no longer on offer
                setattr(field, trait, next(shown, value))

    def kept(self) -> list[object]:
        with suppress(OSError, ValueError, TypeError):
            if BUILDING not in os.environ:
                return list(json.loads(read_text(self.path)))
        return self.example

    def keep(self) -> None:
        with suppress(OSError):  # the view works in a read-only folder too
            if self.are_example():
                self.path.unlink()
            else:
                self.path.parent.mkdir(exist_ok=True)
                write_atomically(self.path, json.dumps(self.now()))


def _english(field: widgets.Widget) -> English:
    return getattr(field, "english", English(field.description, {}))


def _fields(control: widgets.Widget) -> Iterator[tuple[widgets.Widget, str]]:
    """Each single control inside `control`, with the trait that holds its setting."""
    if isinstance(control, TYPED + CHOSEN):
        yield control, "label" if isinstance(control, CHOSEN) else "value"
    for child in getattr(control, "children", ()):
        yield from _fields(child)
