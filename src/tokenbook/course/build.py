"""Re-execute the course's notebooks, and regenerate exercises/ from solutions/."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError

from tokenbook import locale
from tokenbook.course import notebooks, stubs
from tokenbook.course.notebooks import Notebook
from tokenbook.views.kit.availability import fell_short
from tokenbook.views.kit.settings import BUILDING

CELL_SECONDS = 120


def sources(course: Path) -> list[Path]:
    """The notebooks that people write; the rest are generated."""
    found = notebooks.of_course(course / "notebooks") + notebooks.of_course(course / "solutions")
    if not found:
        raise ValueError(f"no notebooks/ or solutions/ in {course}: go to the course's folder")
    return found


def build(path: Path) -> Iterator[str]:
    """Rebuild one notebook, and a solution's exercises too. Yields a line about each file."""
    folder = path.resolve().parent
    if folder.name == "exercises":
        raise ValueError(f"{path} is generated: build solutions/{path.name} instead")
    notebook = notebooks.read(path)
    executed = execute(notebook, path)
    if notebooks.read(path) != notebook:
        raise ValueError(f"{path} was saved while it was being built, and is left as it is")
    notebooks.write(path, executed)
    yield f"built {folder.name}/{path.name}"
    if folder.name == "solutions":
        yield _regenerate(folder.parent / "exercises" / path.name, notebook)


def _regenerate(path: Path, solution: Notebook) -> str:
    path.parent.mkdir(exist_ok=True)
    exercise = execute(stubs.without_solutions(solution), path)
    if stubs.is_answered(path):  # asked last, in case the learner saved while the kernel ran
        return f"kept exercises/{path.name}: it holds answers (move it away to get a fresh one)"
    notebooks.write(path, exercise)
    return f"built exercises/{path.name}"


def execute(notebook: Notebook, path: Path, language: str | None = None) -> Notebook:
    """Run every cell in a fresh kernel, as if the notebook were at `path`.

    Its views speak `language`, or else that of the copy which `path` is in.
    """
    language = language or locale.language_of(path.parent)
    env = {BUILDING: "1", locale.VARIABLE: language, "JPY_SESSION_NAME": str(path)}
    node = nbformat.from_dict(notebooks.normalise(notebook))
    client = NotebookClient(
        node,
        timeout=CELL_SECONDS,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
        extra_arguments=["--log-level=ERROR"],
    )
    # Whatever the user has installed as "python3", the kernel is this very interpreter.
    kernel_spec = client.create_kernel_manager().kernel_spec
    assert kernel_spec is not None
    kernel_spec.argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    try:
        client.execute(env={**os.environ, **env})
    except CellExecutionError as error:
        number = max(cell.get("execution_count") or 0 for cell in node.cells)
        raise ValueError(f"{path}, code cell {number}: {error.ename}: {error.evalue}") from error
    except CellTimeoutError as error:
        raise ValueError(f"{path}: a cell ran for more than {CELL_SECONDS} s") from error
    for cell in node.cells:  # these outputs become the recorded results, so they must be real
        if reason := fell_short(cell.get("outputs", [])):
            raise ValueError(f"{path}, code cell {cell.execution_count} could not run. {reason}")
    return notebooks.normalise(node, keep_outputs=True)
