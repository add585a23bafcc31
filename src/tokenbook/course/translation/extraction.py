"""Find the English messages of each part of the course."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from babel.messages.extract import extract_from_file

from tokenbook import views
from tokenbook.course import notebooks
from tokenbook.course.copying import PACKAGE, course_folder
from tokenbook.course.translation import cells
from tokenbook.course.translation.editions import part_of
from tokenbook.files import read_text
from tokenbook.locale.catalogues import CODE, INTERFACE
from tokenbook.practice import catalogue
from tokenbook.views.lessons.quiz import questions
from tokenbook.views.lessons.source import REMARK, with_remarks

# The functions that mark a message, and which of their arguments hold it.
KEYWORDS: dict[str, tuple[int | tuple[int, str], ...] | None] = {
    **dict.fromkeys(("_", "N_", "sentence")),
    **dict.fromkeys(("ngettext", "nsentence"), (1, 2)),
    "pgettext": ((1, "c"), 2),
}
# What is in these folders goes with the lessons that use it. The rest is the interface.
OF_LESSONS = ("views/lessons/", "views/playground/", "practice/lessons/")
SHARED = ("views/lessons/quiz.py",)
SHOWN_SOURCE = re.compile(r"(?s)from tokenbook\.reference import (\w+)(?=.*views\.source\()")
CODE_ADVICE = "From a code cell. Repeat the English where it needs no gloss."


class Found(NamedTuple):
    id: str | tuple[str, ...]
    file: str
    context: str | None = None
    comments: tuple[str, ...] = ()


def every_part() -> list[str]:
    return [INTERFACE, "00", *catalogue.notebook_names(), "playground"]


@cache
def messages_of(part: str) -> list[Found]:
    if part == INTERFACE:
        files = sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.js"), *_pages()])
        return [found for file in files if _is_interface(file) for found in _in_source(file)]
    course = course_folder()
    published = [*notebooks.of_course(course / "notebooks"), *course.glob("solutions/*.ipynb")]
    paths = [path for path in published if part_of(path.name) == part]
    modules = _reached([*_views_in(paths), *PACKAGE.glob(f"practice/lessons/*{part}*.py")])
    return [
        *(found for path in paths for found in _in_notebook(path)),
        *_in_quiz(part),
        *_in_exercises(part),
        *(found for file in modules if not _is_interface(file) for found in _in_source(file)),
    ]


def _pages() -> Iterator[Path]:
    """The website's pages that belong to the short course."""
    return PACKAGE.glob("course/site/pages/merge-lab.md")


def _name(file: Path) -> str:
    return file.relative_to(PACKAGE).as_posix()


def _is_interface(file: Path) -> bool:
    return _name(file) in SHARED or not _name(file).startswith((*OF_LESSONS, "course/files/"))


def _in_source(file: Path) -> Iterator[Found]:
    if file.suffix == ".md":
        yield from (Found(text, _name(file)) for text in cells.messages(read_text(file)))
        return
    method = "python" if file.suffix == ".py" else "javascript"
    options = {"parse_template_string": True}
    for _, id, comments, context in extract_from_file(
        method, file, KEYWORDS, ["Translators:"], options, strip_comment_tags=True
    ):
        yield Found(id, _name(file), context, tuple(comments))


def _in_notebook(path: Path) -> Iterator[Found]:
    name = f"{path.parent.name}/{path.name}"
    for cell in notebooks.read(path)["cells"]:
        if cell["cell_type"] == "markdown":
            yield from (Found(text, name) for text in cells.messages(cell["source"]))
        else:
            texts = cells.english_in(cell["source"], with_headings=True)
            yield from (Found(text, name, CODE, (CODE_ADVICE,)) for text in texts)
            for module in SHOWN_SOURCE.findall(cell["source"]):
                file = PACKAGE / "reference" / f"{module}.py"
                remarks = cells.collected(with_remarks, read_text(file))
                yield from (Found(text, _name(file), REMARK) for text in remarks)


def _in_quiz(part: str) -> Iterator[Found]:
    name = f"views/lessons/quizzes/{part}.toml"
    for question in questions(int(part)) if (PACKAGE / name).is_file() else ():
        texts = [question.ask, *(text for each in question.options for text in each[:2])]
        yield from (Found(text, name) for text in texts)


def _in_exercises(part: str) -> Iterator[Found]:
    for exercise in catalogue.of_set(part):
        for kind, texts in (("diagnosis", exercise.mistakes), ("hint", exercise.hints)):
            comments = (f"A {kind} for {exercise.name}.",)
            yield from (Found(text, "practice/lessons", None, comments) for text in texts)


def _views_in(paths: Iterable[Path]) -> Iterator[Path]:
    """The modules of the views that the notebooks call."""
    for path in paths:
        code = "\n".join(cell["source"] for cell in notebooks.read(path)["cells"])
        for name in re.findall(r"\bviews\.(\w+)", code):
            yield from _file_of(getattr(getattr(views, name, None), "__module__", ""))


def _reached(files: list[Path]) -> list[Path]:
    """`files`, and the lessons' views that they import."""
    for file in files:  # which grows on the way
        for node in ast.walk(ast.parse(read_text(file))):
            if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("tokenbook."):
                modules = [str(node.module), *(f"{node.module}.{n.name}" for n in node.names)]
                found = (path for module in modules for path in _file_of(module))
                files += [p for p in found if p not in files and _name(p).startswith("views/")]
    return list(dict.fromkeys(files))


def _file_of(module: str) -> list[Path]:
    path = PACKAGE.parent / f"{module.replace('.', '/')}.py"
    return [path] if path.is_file() else []
