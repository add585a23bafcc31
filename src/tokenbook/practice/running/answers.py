"""Tell which exercises a notebook is for, however it has been renamed or added to."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path

from tokenbook.course.notebooks import Notebook, in_english
from tokenbook.locale import _
from tokenbook.practice import catalogue

CHECK_CALL = re.compile(r"""\bcheck\(\s*["']([^\W_]+)_""")
TITLE = re.compile(r"\A# \D{0,30}(\d+)")


def sets_of(notebook: Notebook, path: Path, private: Collection[str] = ()) -> list[str]:
    """Go by the notebook's checks, failing that by its title, and last by its file's name.

    `private` names the sets that count besides the course's.
    """
    sources = [cell["source"] for cell in in_english(notebook)["cells"]]
    checks = Counter(CHECK_CALL.findall("\n".join(sources)))
    clues = [name for name, _count in checks.most_common()]
    if not checks:  # or else it is for a set that is not known here, whatever its title
        clues += [number.zfill(2) for number in TITLE.findall(sources[0] if sources else "")]
        clues += re.findall(r"^\d\d|^[^\W_]+", path.name)
    known = [clue for clue in clues if clue in {*catalogue.notebook_names(), *private}]
    if not known:
        raise ValueError(_("{file} is not one of the course's exercise notebooks", file=path.name))
    # Two lessons can be pasted into one notebook. One stray check does not make a second lesson.
    return sorted({clue for clue in known if clue in (known[0], *private) or checks[clue] > 1})


def code_cells(notebook: Notebook) -> list[str]:
    return [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
