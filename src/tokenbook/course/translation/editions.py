"""A notebook in another language: the prose is translated, and the code cells stay as they are."""

from collections.abc import Collection, Iterator
from typing import Any

from tokenbook import locale
from tokenbook.course import notebooks
from tokenbook.course.notebooks import INDEX, TRANSLATION, Notebook
from tokenbook.course.translation import cells
from tokenbook.locale import _, catalogues
from tokenbook.practice.catalogue import lesson_names

Cell = dict[str, Any]


def part_of(name: str) -> str:
    """The catalogue of a notebook: "exercises/04_training_bpe.ipynb" is in "04"."""
    return name.rpartition("/")[2].removesuffix(".ipynb").partition("_")[0]


def has_edition(name: str, language: str) -> bool:
    return part_of(name) in catalogues.parts(language)


def edition(name: str, english: Notebook, language: str) -> Notebook:
    """The published notebook `name` in `language`, or as it is if it has no catalogue."""
    return switched(name, english, english, language)


def switched(name: str, notebook: Notebook, published: Notebook, language: str) -> Notebook:
    """A learner's notebook in `language`. All that they wrote, ran or answered is still there."""
    notebook = notebooks.in_english(notebook)
    if not has_edition(name, language):
        return notebook
    ours = {cell["source"] for cell in published["cells"]}
    with locale.using(language):
        translated = list(_translated(notebook["cells"], ours))
        if name == INDEX:
            translated.insert(1, _added(_about(language)))
    return notebook | {"cells": translated}


def _translated(english: list[Cell], ours: Collection[str]) -> Iterator[Cell]:
    glossed: set[str] = set()
    for cell in english:
        source = cell["source"]
        is_prose = cell["cell_type"] == "markdown" and source in ours
        yield _in_place_of(cell, cells.with_messages(source, _)) if is_prose else cell
        texts = dict.fromkeys(cells.english_in(source) if cell["cell_type"] == "code" else ())
        if new := [text for text in texts if text not in glossed and locale.label(text) != text]:
            glossed.update(new)
            yield _added(_gloss(new))


def _gloss(texts: list[str]) -> str:
    """A line under a code cell that says what its English comments and strings mean."""
    entries = " · ".join(f"`` {text} ``&nbsp;→ {locale.label(text)}" for text in texts)
    return "<small>" + _("In the code above: {glosses}", glosses=entries) + "</small>"


def _about(language: str) -> str:
    left = [str(n) for n, name in lesson_names().items() if not has_edition(name, language)]
    paragraphs = [
        _(
            "This edition is model-translated from English. If something reads wrongly, "
            "please [send a correction](../docs/translations.md#send-a-correction)."
        ),
        _(
            "These lessons are in English for now: {lessons}. So are the playground, the docs and "
            "the glossary's definitions.",
            lessons=", ".join(left),
        ),
        _(
            "The code is the same in every language, and a line under a cell explains its English. "
            "What a cell prints has English numbers, as in `1,000.5`: a comma after the thousands, "
            "and a point before the decimals."
        ),
    ]
    return "\n\n".join(paragraphs if left else paragraphs[::2])


def _added(text: str) -> Cell:
    cell = {"cell_type": "markdown", "id": notebooks.digest(text)[:8], "source": ""}
    return _in_place_of(cell, text)


def _in_place_of(cell: Cell, text: str) -> Cell:
    origin = {"english": cell["source"], "digest": notebooks.digest(text)[:16]}
    return cell | {"source": text, "metadata": cell.get("metadata", {}) | {TRANSLATION: origin}}
