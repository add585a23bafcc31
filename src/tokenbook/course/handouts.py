"""Make the notebook that a teacher hands out for exercises of their own."""

import inspect

from tokenbook.course import stubs
from tokenbook.course.notebooks import Notebook
from tokenbook.locale import _
from tokenbook.practice import private, report
from tokenbook.practice.exercise import Exercise
from tokenbook.practice.running.attempt import run

SHOWN_EXAMPLES = 3


def handout(exercises: list[Exercise]) -> Notebook:
    set_up = f"from tokenbook.practice import set_up\n\n{private.set_up_call(exercises)}"
    cells = [
        {"cell_type": "markdown", "source": _introduction(exercises[0].set_name)},
        {"cell_type": "code", "source": f"# Run this first, and leave it as it is.\n{set_up}"},
    ]
    for number, exercise in enumerate(exercises, 1):
        cells.append({"cell_type": "markdown", "source": _task(number, exercise)})
        cells.append({"cell_type": "code", "source": _stub(exercise)})
    notebook = stubs.without_solutions({"cells": cells, "metadata": {}})
    notebook["cells"][1]["metadata"]["jupyter"] = {"source_hidden": True}
    return notebook


def _introduction(name: str) -> str:
    title = _("Exercises: {name}", name=name)
    steps = _(
        "Run the first cell. Then replace each `raise NotImplementedError` with your code, and run "
        "its cell. The checks here try only a few examples. Your teacher's try many more cases of "
        "the same kind. Save this notebook, and hand it in."
    )
    return f"# {title}\n\n{steps}"


def _task(number: int, exercise: Exercise) -> str:
    if not exercise.task:
        raise ValueError(f'{exercise.id} needs a task to hand out: add task="Return ..."')
    examples = [
        f"{report.call_shown(exercise, case)}\n"
        f"# {report.result_shown(run(exercise, exercise.reference, case))}"
        for case in exercise.examples[:SHOWN_EXAMPLES]
    ]
    parts = [f"## {number}. `{exercise.name}`", inspect.cleandoc(exercise.task)]
    parts.append("```python\n" + "\n".join(examples) + "\n```")
    if not private.can_be_handed_out(exercise):
        parts.append(_("This one has no check here. It is checked when it is graded."))
    return "\n\n".join(parts)


def _stub(exercise: Exercise) -> str:
    """Only the names of the arguments: a default value may be part of the answer."""
    try:
        arguments = ", ".join(inspect.signature(exercise.reference).parameters)
    except ValueError:  # a built-in function
        arguments = "*arguments"
    head = f"def {exercise.name}({arguments}):"
    if inspect.isclass(exercise.reference):
        head = f"class {exercise.name}:\n    def __init__(self, {arguments}):"
    indent = "    " * (head.count("\n") + 1)
    stub = f"{head}\n{indent}# BEGIN SOLUTION\n{indent}# END SOLUTION"
    if not private.can_be_handed_out(exercise):
        return f'{stub}\n\n\n# Your teacher runs check("{exercise.id}", {exercise.name})'
    check = f'check("{exercise.id}", {exercise.name})'
    return f"from tokenbook.practice import check\n\n\n{stub}\n\n\n{check}"
