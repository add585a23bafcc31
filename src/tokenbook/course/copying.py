"""A learner's own copy of the course: making it, and bringing it up to date."""

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, takewhile
from pathlib import Path

from tokenbook import locale
from tokenbook.course import notebooks, stubs
from tokenbook.course.notebooks import ANSWERS, INDEX, Notebook
from tokenbook.course.translation import editions
from tokenbook.files import read_text, write_atomically
from tokenbook.locale.catalogues import ENGLISH
from tokenbook.locale.scripts import words_for

PACKAGE = Path(__file__).parent.parent
WORKING_COPY = "my-course"  # within a clone; git ignores it
FOR_TEACHERS = ("docs/teaching.md", "docs/exams.md")  # these hold answers and a rubric
# The edition of each file as it was handed out. A file that still matches holds nobody's writing.
RECORD = ".tokenbook-editions.json"
FIRST_RECORD = PACKAGE / "course" / "first_editions.json"  # 0.1.0's copies have none of their own


@dataclass
class Changes:
    """Names of files in the copy. `beside` are new editions of notebooks that were written in."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    beside: list[str] = field(default_factory=list)


def course_folder() -> Path:
    """Where the published notebooks/, exercises/, solutions/ and docs/ are."""
    in_wheel = PACKAGE / "course" / "files"
    return in_wheel if in_wheel.is_dir() else PACKAGE.parent.parent


def copy_course(
    target: Path,
    *,
    solutions: bool | None = None,
    teacher: bool = False,
    language: str | None = None,
) -> Changes:
    """Add what `target` lacks, and replace older editions unless somebody has written in them.

    Unless told otherwise, a new copy is English, with the solutions, and an old one stays as it is.
    """
    if solutions is None:
        solutions = (target / "solutions").exists() or not (target / INDEX).exists()
    target.mkdir(parents=True, exist_ok=True)
    before = locale.language_of(target) if (target / locale.MARKER).exists() else ENGLISH
    language = language or before
    record, changes = _read_record(target), Changes()
    try:
        for name, content in _files(target, solutions, teacher):
            if not isinstance(content, bytes):
                if language != before:
                    _switch(target, name, content, record, before, language)
                content = editions.edition(name, content, language)
            _hand_out(target, name, content, record, changes)
        _mark(target, language)
    finally:  # after an interrupt too, or what was just written would pass for the learner's
        write_atomically(target / RECORD, json.dumps(record, indent=1))
    return changes


def _switch(
    target: Path, name: str, english: Notebook, record: dict[str, str], before: str, after: str
) -> None:
    """Change the language of a notebook's prose, around whatever the learner has done in it."""
    old, new = (_edition(editions.edition(name, english, each)) for each in (before, after))
    for place in takewhile(lambda place: place == name or place in record, _places(name)):
        found = _edition_at(target / place)
        is_outdated_and_unused = found == record.get(place) != old  # so it is about to be replaced
        if found and old != new and not is_outdated_and_unused:
            theirs = notebooks.read(target / place)
            notebooks.write(target / place, editions.switched(name, theirs, english, after))
        if record.get(place) == old:
            record[place] = new


def _mark(target: Path, language: str) -> None:
    """Tell the kernel and JupyterLab's extension which language the copy is in."""
    if language == ENGLISH:
        (target / locale.MARKER).unlink(missing_ok=True)
    else:
        words = words_for(language, {path.name for path in (PACKAGE / "course").rglob("*.js")})
        write_atomically(target / locale.MARKER, json.dumps(words, ensure_ascii=False, indent=1))


def _hand_out(
    target: Path, name: str, content: Notebook | bytes, record: dict[str, str], changes: Changes
) -> None:
    latest = _edition(content)
    for place in _places(name):
        path = target / place
        if place != name and record.get(place) == latest:
            return  # offered before: if it is gone, the learner did not want it
        if not os.path.lexists(path):
            _write(path, content)
            (changes.added if place == name else changes.beside).append(place)
        elif record.get(place) == latest or (found := _edition_at(path)) == latest:
            return
        elif found and found == record.get(place):
            _write(path, content)
            (changes.updated if place == name else changes.beside).append(place)
        elif isinstance(content, bytes):
            return  # only a notebook is worth a second file
        else:
            continue
        record[place] = latest
        return


def _places(name: str) -> Iterator[str]:
    """Where a file goes, and where else if that holds somebody's work."""
    yield name
    for number in count(1):
        yield f"{name.removesuffix('.ipynb')}-updated{number if number > 1 else ''}.ipynb"


def _write(path: Path, content: Notebook | bytes) -> None:
    """Predictions and quiz answers are known by their questions, so they fit a new edition."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, bytes):
        write_atomically(path, content)
        return
    old = notebooks.read(path)["metadata"] if path.exists() else {}
    answers = {ANSWERS: old[ANSWERS]} if ANSWERS in old else {}
    notebooks.write(path, {**content, "metadata": content["metadata"] | answers})


def _edition(content: Notebook | bytes) -> str:
    if isinstance(content, bytes):  # on Windows, git changes the line ends
        return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
    return notebooks.edition(content)


def _edition_at(path: Path) -> str | None:
    try:
        return _edition(notebooks.read(path) if path.suffix == ".ipynb" else path.read_bytes())
    except (OSError, ValueError):
        return None


def _read_record(target: Path) -> dict[str, str]:
    try:
        return dict(json.loads(read_text(target / RECORD)))
    except (FileNotFoundError, ValueError, TypeError):  # at worst, more files count as written in
        return dict(json.loads(read_text(FIRST_RECORD)))


def _files(target: Path, solutions: bool, teacher: bool) -> Iterator[tuple[str, Notebook | bytes]]:
    """Each file's name in a copy, and its content.

    Notebooks come without outputs, which would give the predictions away and pass for a run.
    """
    course = course_folder()
    for path in notebooks.of_course(course / "notebooks"):
        yield f"notebooks/{path.name}", notebooks.normalise(notebooks.read(path))
    for path in notebooks.of_course(course / "solutions"):
        solution = notebooks.read(path)
        # Made afresh, because somebody may have answered the published one.
        yield f"exercises/{path.name}", stubs.without_solutions(solution)
        if solutions:
            yield f"solutions/{path.name}", notebooks.normalise(solution)
    for path in sorted([*course.glob("docs/*.md"), *course.glob("docs/images/*.gif")]):
        name = path.relative_to(course).as_posix()
        if teacher or name not in FOR_TEACHERS or (target / name).exists():
            yield name, path.read_bytes()
    # The lessons link to the library's source. The answers to exercises and quizzes stay behind.
    for path in sorted(PACKAGE.rglob("*")):
        inside = path.relative_to(PACKAGE)
        if path.suffix in (".py", ".md") and inside.parts[0] not in ("practice", "course", "cli"):
            yield f"src/tokenbook/{inside.as_posix()}", path.read_bytes()
