"""Make an exercise notebook from its solution, and tell later whether anyone has written in it."""

import re
from pathlib import Path

from tokenbook.course import notebooks
from tokenbook.course.notebooks import Notebook

SOLUTION = re.compile(r"^( *)# BEGIN SOLUTION\n.*?^ *# END SOLUTION$", re.MULTILINE | re.DOTALL)
STUB = r"\1raise NotImplementedError  # replace this line with your code"


def without_solutions(solution: Notebook) -> Notebook:
    """Put a stub in each marked region, and leave out the cells tagged `solution`."""
    cells = [
        {**cell, "source": _stub(cell["source"])}
        for cell in solution["cells"]
        if "solution" not in cell.get("metadata", {}).get("tags", [])
    ]
    exercise = notebooks.normalise({"cells": cells, "metadata": solution["metadata"]})
    exercise["metadata"]["tokenbook"] = {"fingerprint": fingerprint(exercise)}
    return exercise


def fingerprint(notebook: Notebook) -> str:
    """Depends on what is typed in the cells, and not on running, saving or translating them."""
    sources = (cell["source"].strip() for cell in notebooks.in_english(notebook)["cells"])
    return notebooks.digest("\0".join(filter(None, sources)))[:16]


def is_answered(path: Path) -> bool:
    """Whether the exercise notebook at `path` may hold a learner's work. In doubt, it does."""
    if not path.exists():
        return False
    try:
        notebook = notebooks.read(path)
    except ValueError:
        return True
    return bool(notebook["metadata"].get("tokenbook") != {"fingerprint": fingerprint(notebook)})


def _stub(source: str) -> str:
    stub = SOLUTION.sub(STUB, source)
    if "BEGIN SOLUTION" in stub or "END SOLUTION" in stub:
        raise ValueError(f"unpaired solution marker in the cell that starts {source[:40]!r}")
    return stub
