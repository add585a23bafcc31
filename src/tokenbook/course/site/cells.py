"""A notebook's cells and their saved outputs, as HTML."""

import re
from typing import Any

from tokenbook.course.notebooks import TRANSLATION, Notebook, normalise
from tokenbook.course.site import forms
from tokenbook.course.site.prose import Prose, highlighted
from tokenbook.course.translation.editions import Cell
from tokenbook.locale import _
from tokenbook.views.kit.html import Html, join, tag

NOTEBOOK_ONLY = "notebook-only"  # a tag for a cell that would mislead a reader of the website
ASSETS = re.compile(r"(?:<style[^>]*>.*?</style>|<script>.*?</script>)*", re.DOTALL)
MERGE_LAB = re.compile(r"views\.merge_lab\((code=True)?\)")
RUN_HINT = re.compile(r'<span class="tb-run-hint">.*?</span>')
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def render_cells(notebook: Notebook, prose: Prose, running: str = "") -> Html:
    """`running` is the address of this notebook in JupyterLite, if the site has that."""
    parts: list[Html | None] = []
    loaded: set[str] = set()
    cells: list[Cell] = [{}, *normalise(notebook, keep_outputs=True)["cells"], {}]
    for before, cell, after in zip(cells, cells[1:], cells[2:], strict=False):
        if NOTEBOOK_ONLY in cell["metadata"].get("tags", []):
            continue
        if cell["cell_type"] == "markdown" and not _is_gloss(cell, before):
            parts.append(_prose(cell, prose))
        elif cell["cell_type"] == "code":
            parts.append(highlighted(cell["source"], "python"))
            if _is_gloss(after, cell):  # above the output, which may be tall, or held back
                parts.append(tag("div", prose.render(after["source"]), class_="prose gloss"))
            parts.append(_outputs(cell, loaded, running))
    return join(parts, "\n")


def _english(cell: Cell) -> str | None:
    """Of a translated cell. One that the edition has added has ""."""
    english: str | None = cell.get("metadata", {}).get(TRANSLATION, {}).get("english")
    return english


def _is_gloss(cell: Cell, before: Cell) -> bool:
    return before.get("cell_type") == "code" and _english(cell) == ""


def _prose(cell: Cell, prose: Prose) -> Html:
    source, english = cell["source"], _english(cell) or ""
    question = prose.question(english or source)
    return tag("div", prose.render(source, english), class_="prose", data_question=question)


def _outputs(cell: Cell, loaded: set[str], running: str) -> Html:
    if running and (lab := MERGE_LAB.fullmatch(cell["source"])):
        return tag("div", forms.merge_lab(code=bool(lab[1])), class_="output")
    outputs = join(_output(output, loaded) for output in cell["outputs"])
    return _linked(outputs, f"{running}&cell={cell['id']}") if running else outputs


def _linked(outputs: Html, address: str) -> Html:
    """Each worked example leads to the live view that it stands for."""
    link = join([" ", tag("a", _("Try your own in the running notebook."), href=address)])
    return Html(RUN_HINT.sub(lambda _hint: link.markup, outputs.markup))


def _output(output: dict[str, Any], loaded: set[str]) -> Html | None:
    data = output.get("data", {})
    if "text/html" in data:
        return _view("".join(data["text/html"]), loaded)
    text = "".join(data.get("text/plain") or output.get("text", ""))
    if "image/png" in data:
        picture = tag("img", src="data:image/png;base64," + "".join(data["image/png"]), alt=text)
        return tag("div", picture, class_="output")
    if output["output_type"] == "error":
        text = f"{output['ename']}: {output['evalue']}"
    text = TERMINAL_COLOUR.sub("", text).rstrip("\n")
    return tag("pre", text, class_="output", tabindex=0) if text else None


def _view(markup: str, loaded: set[str]) -> Html:
    """Every view brings its styles and scripts, but a page needs each set of them only once.

    A set stays in one piece, because the player's Save button copies the one that it came in.
    """
    body = ASSETS.sub("", markup, count=1)
    assets = markup.removesuffix(body)
    new = Html("" if assets in loaded else assets)
    loaded.add(assets)
    return join([new, tag("div", Html(body), class_="output") if body else None])
