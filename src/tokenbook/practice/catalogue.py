"""Find the course's exercises. Adding a module to lessons/ is all it takes to add a set.

A set is the exercises of one notebook, and its name begins their ids: `04_merge_ids` is of the
set "04", in l04_training_bpe.py, and `project_save` is of the set "project", in project.py.
"""

import importlib
import pkgutil
import re
from functools import cache

from tokenbook.locale import _
from tokenbook.practice import lessons
from tokenbook.practice.exercise import Exercise

_private: dict[str, list[Exercise]] = {}


def notebook_names() -> dict[str, str]:
    """Each set, with the name of its notebook: `{"04": "04_training_bpe", ...}`."""
    return {name: re.sub(r"^l(?=\d)", "", module) for name, module in _modules().items()}


def lesson_names() -> dict[int, str]:
    """Each lesson's number, with the name of its notebooks: `{4: "04_training_bpe", ...}`."""
    return {int(name): notebook for name, notebook in notebook_names().items() if name.isdigit()}


def title(name: str) -> str:
    """What to call a set: "lesson 4", "project", or the name that a teacher gave it."""
    if name.isdigit() and name in _modules():
        return _("lesson {number}", number=int(name))
    return _("project") if name == "project" else name


def of_set(name: str) -> list[Exercise]:
    """The exercises in order, or none if there is no such set."""
    return list(_imported(name)) if name in _modules() else _private.get(name, [])


def of_lesson(number: int) -> list[Exercise]:
    return of_set(f"{number:02}")


def everything() -> list[Exercise]:
    return [exercise for name in _modules() for exercise in of_set(name)]


def find(exercise_id: str) -> Exercise:
    exercises = of_set(exercise_id.partition("_")[0])
    for exercise in exercises:
        if exercise.id == exercise_id:
            return exercise
    advice = "" if exercises else ": if your teacher set it, run the cells above"
    raise ValueError(f"there is no exercise called {exercise_id!r}{advice}")


def before(exercise: Exercise) -> list[Exercise]:
    """The exercises whose answers this one may call, the most basic first."""
    ids = [one.id for one in of_set(exercise.set_name)]
    earlier = ids[: ids.index(exercise.id)] if exercise.id in ids else []
    return list(map(find, [*exercise.builds_on, *earlier]))


def add(exercises: list[Exercise]) -> None:
    """Make a teacher's own set known in this process."""
    _private[exercises[0].set_name] = exercises


@cache
def _imported(name: str) -> tuple[Exercise, ...]:
    """Kept here, since the grader's worker hides the modules once it has loaded them."""
    return tuple(importlib.import_module(f"{lessons.__name__}.{_modules()[name]}").EXERCISES)


@cache
def _modules() -> dict[str, str]:
    """By set. A module whose name begins with an underscore holds helpers."""
    names = sorted(module.name for module in pkgutil.iter_modules(lessons.__path__))
    return {re.sub(r"^l(\d\d)_.*", r"\1", name): name for name in names if name[0] != "_"}
