"""Find, read and write notebooks, so that two runs give the same bytes."""

import hashlib
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

from tokenbook.files import read_text, write_atomically
from tokenbook.locale import _

Notebook = dict[str, Any]  # the JSON of an .ipynb file, with each cell's source as one string

INDEX = "notebooks/00_index.ipynb"
COURSE_NAME = re.compile(r"\d\d_\w+|glossary|playground|project")
MAX_NOTEBOOK_BYTES = 50_000_000
KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"  # holds an id that dies with its kernel
ANSWERS = "tokenbook_answers"  # a reader's predictions and quiz answers; see extension/
# A translated cell keeps its English, and a digest that shows whether anybody has written in it.
TRANSLATION = "tokenbook_translation"
# Metadata that running or viewing a notebook leaves behind. The rest is what somebody wrote.
TRACES = {"collapsed", "execution", "ExecuteTime", "scrolled", "trusted", "vscode", "widgets"}
TRACES |= {ANSWERS, "tokenbook_pictures"}
# JupyterLab writes these as soon as its property inspector shows a cell.
DEFAULTS = {"editable": True, "slideshow": {"slide_type": ""}, "tags": []}


def of_course(folder: Path) -> list[Path]:
    """The course's own notebooks, in order. `Untitled` and `04_bpe-Copy1` are somebody's."""
    return sorted(path for path in folder.glob("*.ipynb") if COURSE_NAME.fullmatch(path.stem))


def read(path: Path) -> Notebook:
    """The notebook at `path`. Only its cells have to be in order: editors differ on the rest."""
    if path.stat().st_size > MAX_NOTEBOOK_BYTES:
        raise ValueError(
            _(
                "{name} is over {size:,} bytes: clear its outputs",
                name=path.name,
                size=MAX_NOTEBOOK_BYTES,
            )
        )
    try:
        notebook: Notebook = json.loads(read_text(path))
        for cell in notebook["cells"]:
            cell.update(cell_type=cell["cell_type"], source="".join(cell["source"]))
        notebook["metadata"] = dict(notebook.get("metadata") or {})
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(_("{name} is damaged, or is not a notebook", name=path.name)) from error
    return notebook


def saved_by_editor(path: Path) -> bool:
    """Every editor notes the kernel's version, and `tokenbook build` takes it out again."""
    return "version" in read(path)["metadata"].get("language_info", {})


def write(path: Path, notebook: Notebook) -> None:
    import nbformat

    write_atomically(path, nbformat.writes(nbformat.from_dict(notebook)) + "\n")


def normalise(notebook: Notebook, *, keep_outputs: bool = False) -> Notebook:
    """A copy with nothing in it that depends on the machine, the editor or the time."""
    seen: Counter[str] = Counter()
    cells = []
    for cell in notebook["cells"]:
        source = cell["source"].strip("\n").rstrip()
        if not source:
            continue
        seen[source] += 1
        clean = {"cell_type": cell["cell_type"], "metadata": _written(cell), "source": source}
        clean["id"] = digest(f"{seen[source]} {source}")[:8]
        if "attachments" in cell:
            clean["attachments"] = cell["attachments"]
        if cell["cell_type"] == "code":
            clean["execution_count"] = cell["execution_count"] if keep_outputs else None
            clean["outputs"] = list(map(_clean_output, cell["outputs"])) if keep_outputs else []
        cells.append(clean)
    metadata = _written(notebook) | {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def in_english(notebook: Notebook) -> Notebook:
    """Undo a translation. A cell that somebody has written in stays as it is."""
    cells = []
    for cell in notebook["cells"]:
        metadata = dict(cell.get("metadata") or {})
        origin = metadata.pop(TRANSLATION, None)
        if not isinstance(origin, dict) or origin.get("digest") != digest(cell["source"])[:16]:
            cells.append(cell)
        elif origin.get("english"):  # a gloss has none
            cells.append(cell | {"source": str(origin["english"]), "metadata": metadata})
    return notebook | {"cells": cells}


def edition(notebook: Notebook) -> str:
    """Changes with all that is written in a notebook, and not with running or saving it."""
    return digest(json.dumps(normalise(notebook), sort_keys=True))[:16]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


def _written(part: dict[str, Any]) -> dict[str, Any]:
    """The metadata of a cell or a notebook that somebody has set: slide types, tags, authors."""
    return {
        key: value
        for key, value in (part.get("metadata") or {}).items()
        if key not in TRACES and (key, value) not in DEFAULTS.items()
    }


def _clean_output(output: dict[str, Any]) -> dict[str, Any]:
    if "data" not in output:
        return output
    data = {kind: value for kind, value in output["data"].items() if kind != WIDGET_VIEW}
    return {**output, "data": data}
