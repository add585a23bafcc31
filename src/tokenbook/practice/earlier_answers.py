"""Copy a learner's saved answers into the running cell, so that its notebook stands alone."""

import linecache
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from tokenbook.course import notebooks
from tokenbook.locale import _
from tokenbook.practice import catalogue
from tokenbook.practice.excerpts import Statement, excerpt, fitted, statements
from tokenbook.practice.exercise import Exercise
from tokenbook.practice.running.attempt import attempt
from tokenbook.practice.verdict import Verdict, judge

# What the calling cell has defined. Deleting one of these from the cell is how to ask for it
# anew, whereas a function that was written in some other cell is to be left alone.
_of_this_cell: list[object] = []


class Missing(Exception):
    """Says why there is no answer to copy."""


def bring_answers(*exercise_ids: str) -> None:
    """Add to this cell the answers that pass, from the notebooks beside it. Nothing is removed."""
    shell = get_ipython()
    if shell is None or shell.history_manager is None:
        raise RuntimeError("bring_answers writes into a notebook's cell: call it in one")
    cell, namespace = shell.history_manager.input_hist_raw[-1], shell.user_ns
    exercises = list(map(catalogue.find, exercise_ids))
    added: list[Statement] = []
    for exercise in exercises:
        name, there = exercise.name, statements([cell]) + added
        if any(name in statement.sets for statement in there):
            print("✓", _("{name} is in this cell.", name=name))
        elif callable(namespace.get(name)) and namespace[name] not in _of_this_cell:
            print("✓", _("{name} is in another cell of this notebook.", name=name))
            continue
        else:
            added += _bring(exercise, exercises, there, namespace)
        _of_this_cell.append(namespace[name])
    if added:
        at = max((call.start() for call in re.finditer(r"(?m)^bring_answers\(", cell)), default=0)
        shell.set_next_input(f"{cell[:at]}{_source(added)}\n\n\n{cell[at:]}", replace=True)


def _bring(
    exercise: Exercise, asked: list[Exercise], there: list[Statement], namespace: dict[str, Any]
) -> list[Statement]:
    """Define the answer in `namespace`, and return the statements that the cell still lacks."""
    others = [one for one in asked if one.set_name != exercise.set_name]
    reserved = {one.name for one in others + catalogue.of_set("project")}
    try:
        path, code = _saved_answer(exercise)
    except Missing as why:
        print("○", why)
        _run(f"def {exercise.name}(*arguments):\n    raise NotImplementedError", namespace)
        return []
    known = {statement.source for statement in there}
    code = fitted(code, there, reserved - {exercise.name}, f"_{exercise.set_name}")
    code = [statement for statement in code if statement.source not in known]
    _run(_source(code), namespace)
    print("✓", _("{name} is now copied from {file} into this cell.", name=exercise.name, file=path))
    return code


def _saved_answer(exercise: Exercise) -> tuple[Path, list[Statement]]:
    """The first version that passes: a learner may keep several, in several notebooks."""
    usual = Path(f"{catalogue.notebook_names()[exercise.set_name]}.ipynb")
    why, failed = _no_notebook(exercise.name, usual), ""
    for path, cells in _notebooks_of(exercise, usual):
        why = _(
            "{name} is not answered yet in {file}. Answer it there, save that notebook, "
            "and run this cell again.",
            name=exercise.name,
            file=path,
        )
        for code in _versions(exercise.name, cells):
            verdict = _verdict(exercise, code)
            if verdict.status == "passed":
                return path, code
            if verdict.status == "failed" or verdict.problem:
                failed = failed or _not_passing(verdict, path)
    raise Missing(failed or why)


def _no_notebook(name: str, file: Path) -> str:
    if file.exists():
        return _(
            "{name} is missing: {file} is damaged, or is not the notebook of these exercises.",
            name=name,
            file=file,
        )
    return _(
        "{name} is missing: {file} is not in {folder}. Put it there, and run this cell again.",
        name=name,
        file=file,
        folder=Path.cwd(),
    )


def _not_passing(verdict: Verdict, file: Path) -> str:
    what = _("{name} does not pass its check yet in {file}.", name=verdict.exercise.name, file=file)
    advice = _("Mend it there, save that notebook, and run this cell again.")
    return f"{what} {verdict.reason}\n  {advice}"


def _notebooks_of(exercise: Exercise, usual: Path) -> Iterator[tuple[Path, list[str]]]:
    """The code of each notebook here that checks the exercise's set, whatever it is called."""
    for path in sorted(Path().glob("*.ipynb"), key=lambda path: (path != usual, path.name)):
        with suppress(ValueError, OSError):
            cells = notebooks.read(path)["cells"]
            code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
            if re.search(rf"""check\(\s*["']{exercise.set_name}_""", "\n".join(code)):
                yield path, code


def _versions(name: str, cells: list[str]) -> Iterator[list[Statement]]:
    """The function as it stands at the end of the notebook, and after each cell that names it."""
    seen = []
    for end in range(len(cells), 0, -1):
        if end == len(cells) or name in cells[end - 1]:
            code = excerpt(name, statements(cells[:end]))
            if _source(code) not in seen:
                seen.append(_source(code))
                yield code


def _verdict(exercise: Exercise, code: list[Statement]) -> Verdict:
    namespace: dict[str, Any] = {"__name__": "__main__"}
    try:
        _run(_source(code), namespace)
    except Exception as error:
        return Verdict(exercise, "failed", _("Its code raised {error}.", error=repr(error)))
    if exercise.name not in namespace:
        return Verdict(exercise, "failed", _("No cell that Python can read defines it."))
    return judge(exercise, attempt(exercise, namespace[exercise.name]))


def _source(code: list[Statement]) -> str:
    return "\n\n\n".join(dict.fromkeys(statement.source for statement in code))


def _run(source: str, namespace: dict[str, Any]) -> None:
    name = f"copied answers {notebooks.digest(source)[:6]}"
    linecache.cache[name] = (len(source), None, source.splitlines(True), name)  # for tracebacks
    exec(compile(source, name, "exec"), namespace)
