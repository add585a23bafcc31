"""A lesson's cell that cannot run here shows the result that it had in the published lesson.

    gpt2 = tb.load("gpt2")    # no network: shown as recorded, and `gpt2` is now missing
    gpt2.count("Hello")       # needs `gpt2`: shown as recorded too
    gpt2.count("Hola")        # the learner's edit is in no lesson: an error that says why

The lessons' cells need no code for this. Importing `tokenbook.views` tells IPython to bring
such errors here.
"""

import ast
import json
import symtable
from functools import cache
from pathlib import Path
from types import TracebackType
from typing import Any

from IPython.display import clear_output, display

from tokenbook.errors import Unavailable
from tokenbook.locale import N_, _
from tokenbook.views.kit.html import Html, tag

Output = dict[str, Any]  # as in an .ipynb file

RECORDED = N_("Recorded result.")  # in plain text it stays English: such outputs are known by it
PACKAGE = Path(__file__).parents[2]
# A wheel carries the lessons inside the package, and a clone has them beside src/.
FOLDERS = (PACKAGE / "course" / "files" / "notebooks", PACKAGE.parents[1] / "notebooks")

missing: dict[str, str] = {}  # each name that a recorded cell would have defined, and why it is not


def install(shell: Any) -> None:
    shell.set_custom_exc((Unavailable, ModuleNotFoundError, NameError), _on_error)


def running(shell: Any) -> str:
    """The code of the cell that is running. Empty outside a notebook."""
    run = shell and shell.displayhook.exec_result
    return str(run.info.raw_cell) if run else ""


def _on_error(
    shell: Any, kind: type, error: Exception, trace: TracebackType, **_options: Any
) -> None:
    source, reason = running(shell), _reason(error)
    outputs = recording(source) if reason else None
    if outputs is None or trace.tb_next is None:
        if reason and isinstance(error, NameError):
            cause = _("The cell that defines {name} could not run here.", name=error.name)
            error.add_note(f"{cause} {reason}")
        shell.showtraceback((kind, error, trace), running_compiled_code=True)
        return
    # An older or half-made value under one of these names would give a later cell a wrong result.
    for name in _unfinished(source, trace.tb_next.tb_lineno):
        shell.user_ns.pop(name, None)
        missing[name] = reason
    clear_output()
    show(outputs, reason)
    shell.displayhook.exec_result.error_in_exec = None  # so that Run All carries on


def _reason(error: Exception) -> str:
    """What this computer lacks. Empty for a mistake in the code, or a cell run out of order."""
    if isinstance(error, NameError):
        return missing.get(error.name or "", "")
    if isinstance(error, ModuleNotFoundError):
        return _("The package {name} is not installed.", name=error.name)
    return str(error)


def _unfinished(source: str, failed_line: int) -> set[str]:
    """The names that the rest of the cell would have defined, or gone on filling."""
    statements = ast.parse(source).body
    rest = [each for each in statements if (each.end_lineno or 0) >= failed_line]
    filled = {_filled(node) for statement in rest for node in ast.walk(statement)}
    return _defined(rest) | (_defined(statements, imports=False) & filled)


def _defined(statements: list[ast.stmt], *, imports: bool = True) -> set[str]:
    table = symtable.symtable("\n".join(map(ast.unparse, statements)), "cell", "exec")
    symbols = table.get_symbols()
    return {s.get_name() for s in symbols if s.is_assigned() or (imports and s.is_imported())}


def _filled(node: ast.AST) -> str | None:
    """`rows`, for `rows[a][b] = 1` and for `rows.append(1)`."""
    match node:
        case ast.Subscript(ctx=ast.Store()):
            return ast.unparse(node).partition("[")[0]
        case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner))):
            return ast.unparse(owner).partition("[")[0]
    return None


def recording(source: str) -> list[Output] | None:
    """The outputs of the published cell with this very code, unless two such cells disagree."""
    first, *others = published().get(source.strip(), [None])
    return first if all(other == first for other in others) else None


@cache
def published() -> dict[str, list[Any]]:
    """For the code of each cell in the lessons, its outputs: one list each time that it occurs."""
    found: dict[str, list[Any]] = {}
    for path in (path for folder in FOLDERS for path in sorted(folder.glob("[0-9][0-9]_*.ipynb"))):
        for cell in json.loads(path.read_bytes())["cells"]:
            outputs = cell.get("outputs", [])
            if cell.get("execution_count") and not any("traceback" in each for each in outputs):
                shown = [each.get("data") or {"text/plain": each["text"]} for each in outputs]
                found.setdefault("".join(cell["source"]).strip(), []).append(shown)
    return found


def show(outputs: list[Output], reason: str) -> None:
    # A lesson that was saved with a recorded result in it already has the frame.
    framed = [each for each in outputs if is_recorded(each)]
    display(framed[0] if framed else _frame(outputs, reason), raw=True)


def is_recorded(data: Output) -> bool:
    return "".join(data.get("text/plain", "")).startswith(RECORDED)


def _frame(outputs: list[Output], reason: str) -> Output:
    claim = (
        _(
            "This is what the cell showed in a real run of the lesson as published. "
            "Nothing that you change affects it."
        )
        if outputs
        else _("This cell could not run here. Those that need it will show what a real run gave.")
    )
    why = tag("details", tag("summary", _("Why it cannot run here")), tag("p", reason))
    notice = tag("div", tag("p", tag("b", _(RECORDED)), " ", claim), why).needs("recorded.css")
    frame = tag(
        "div", Html(notice.head() + notice.body()), *map(_as_html, outputs), class_="tb-recorded"
    )
    texts = ["".join(each.get("text/plain", "")) for each in outputs]
    return {"text/html": frame.markup, "text/plain": "\n".join([f"{RECORDED} {reason}", *texts])}


def _as_html(data: Output) -> Html:
    if "text/html" in data:
        return Html("".join(data["text/html"]))
    return tag("pre", "".join(data["text/plain"]), class_="mathjax_ignore tex2jax_ignore")
