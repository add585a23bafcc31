"""A teacher's own exercises: read their file, and hand out their examples without their answers.

A handout holds no code of the teacher's. It has what the reference and each known mistake gave on
the examples, as JSON, and `set_up` makes exercises of that again in the student's notebook.
"""

import ast
import builtins
import importlib.util
import json
import re
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from tokenbook.locale import _
from tokenbook.practice import catalogue
from tokenbook.practice.exercise import Answer, Case, Exercise, Given, call, real
from tokenbook.practice.running.attempt import run
from tokenbook.practice.values import from_json

ID = re.compile(r"[A-Za-z0-9]+_[^\W\d]\w*")
REAL = re.compile(r"tb\.load\('(.*)'\)")
SET_UP = re.compile(r'set_up\(r"""(.*?)"""\)', re.DOTALL)
COPIED = ("id", "hints", "chips", "allows", "forbids", "needs", "mutates", "seconds", "builds_on")


@cache
def load(path: Path) -> list[Exercise]:
    """The `EXERCISES` of the Python file at `path`, which are one set."""
    exercises = getattr(_import(path), "EXERCISES", None)
    if not isinstance(exercises, list | tuple) or {*map(type, exercises)} != {Exercise}:
        raise ValueError(f"{path} must have a list of exercises: EXERCISES = [Exercise(...)]")
    name = exercises[0].set_name
    for exercise in exercises:
        if not ID.fullmatch(exercise.id) or exercise.set_name != name:
            raise ValueError(
                f"{path}: each id must be the same word, an underscore and a function's name, "
                f"as in 'week3_byte_length', and {exercise.id!r} is not"
            )
        if name in catalogue.notebook_names():
            raise ValueError(f"{path}: ids that begin with {name}_ are the course's: try week3_")
        if [one.id for one in exercises].count(exercise.id) > 1:
            raise ValueError(f"{path} has two exercises called {exercise.id}")
        _try_out(exercise, path)
    catalogue.add(list(exercises))
    return list(exercises)


def _import(path: Path) -> object:
    spec = importlib.util.spec_from_file_location(f"private_exercises_{path.stem}", path)
    if not (spec and spec.loader and path.is_file()):
        raise ValueError(f"{path} is not a Python file")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.resolve().parent))  # it may import a module beside it
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = "".join(
            [f", line {one.lineno}" for one in frames if one.filename == spec.origin][-1:]
        )
        raise ValueError(f"{path}{line}: {type(error).__name__}: {error}") from None
    finally:
        sys.path.pop()
    return module


def _try_out(exercise: Exercise, path: Path) -> None:
    """A faulty exercise would cost the whole class its mark."""
    try:
        cases = exercise.cases()
    except Exception as error:
        raise ValueError(f"{path}: `generate` of {exercise.id} raised {error!r}") from None
    if not exercise.examples or not all(isinstance(case, tuple) for case in cases):
        raise ValueError(
            f"{path}: {exercise.id} needs examples, and each case must be a tuple of arguments, "
            'as in ("text",)'
        )
    for case in cases:
        outcome = run(exercise, exercise.reference, case)
        if outcome.kind != "returned" and outcome.error != "ValueError":
            what = f"{outcome.kind} {outcome.message}"
            raise ValueError(f"{path}: on {case!r}, the reference of {exercise.id} {what}")


def can_be_handed_out(exercise: Exercise) -> bool:
    """Whether results alone can check it. A `judge` or a `drive` is code, and may give it away."""
    if exercise.judge or exercise.drive is not call:
        return False
    try:
        return all(_read_case(_write_case(case)) for case in exercise.examples if case)
    except (ValueError, SyntaxError):
        return False


def set_up_call(exercises: Sequence[Exercise]) -> str:
    """The line of a handout that makes `exercises` known to `check`."""
    described = [_describe(one) for one in exercises if can_be_handed_out(one)]
    data = {"set": exercises[0].set_name, "exercises": described}
    return f'set_up(r"""{json.dumps(data, default=list)}""")'


def handouts_in(cells: Sequence[str]) -> dict[str, str]:
    """What the cells pass to `set_up`, by set."""
    found = {}
    for data in SET_UP.findall("\n".join(cells)):
        with suppress(ValueError, LookupError, TypeError):
            found[str(json.loads(data)["set"])] = data
    return found


def set_up(data: str) -> None:
    """Make the exercises of a handout known to `check`."""
    try:
        exercises = list(map(_from_description, json.loads(data)["exercises"]))
    except (ValueError, LookupError, TypeError, SyntaxError):
        raise ValueError(_("the handout's first cell has been changed: copy it in again")) from None
    if exercises:
        catalogue.add(exercises)


def _describe(exercise: Exercise) -> dict[str, Any]:
    def results(answer: Answer) -> list[Any]:
        outcomes = (run(exercise, answer, case) for case in exercise.examples)
        return [{"data": one.data, "error": one.error} for one in outcomes]

    return {field: getattr(exercise, field) for field in COPIED} | {
        "examples": list(map(_write_case, exercise.examples)),
        "reference": results(exercise.reference),
        "mistakes": {what: results(mistake) for what, mistake in exercise.mistakes.items()},
    }


def _from_description(fields: dict[str, Any]) -> Exercise:
    examples = list(map(_read_case, fields["examples"]))
    return Exercise(
        **{field: fields[field] for field in COPIED},
        examples=examples,
        generate=lambda _: (),
        generated=0,
        reference=_recorded(examples, fields["reference"]),
        mistakes={what: _recorded(examples, found) for what, found in fields["mistakes"].items()},
    )


def _write_case(case: Case) -> list[str]:
    return list(map(repr, case))


def _read_case(arguments: list[str]) -> Case:
    return tuple(
        real(found[1]) if (found := REAL.fullmatch(text)) else ast.literal_eval(text)
        for text in arguments
    )


def _recorded(examples: list[Case], results: list[dict[str, Any]]) -> Answer:
    """An answer that knows its results on `examples` by heart."""

    def answer(*arguments: Any) -> Any:
        made = [tuple(a.make() if isinstance(a, Given) else a for a in case) for case in examples]
        result = results[made.index(arguments)]
        if result["error"]:
            raise getattr(builtins, result["error"], Exception)
        return from_json(result["data"])

    return answer
