"""Run a saved notebook from top to bottom, and try each answer where the notebook checks it.

Cells may have been run in another order than they stand in. So a statement that lacked a name
gets another turn at the end, and so does an answer that has changed since its check.
"""

import builtins
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from types import CodeType
from typing import Any

from tokenbook.locale import _
from tokenbook.practice import catalogue
from tokenbook.practice.exercise import Answer, Exercise
from tokenbook.practice.running import file_access, limits
from tokenbook.practice.running.attempt import Outcome, attempt, called_in
from tokenbook.practice.running.setbacks import Setbacks
from tokenbook.practice.running.shell import Shell

MOST_CHECKS = 20  # of one exercise, in case a loop calls `check`


@dataclass(frozen=True)
class Attempt:
    outcomes: list[Outcome]
    answer: Answer
    called: dict[str, object]  # what the names of the functions that ran stood for at the time


class Replay:
    """`log` is told of each step before it is taken, and of each attempt afterwards."""

    def __init__(
        self,
        shell: Shell,
        exercises: Sequence[Exercise],
        log: Callable[..., None],
        *,
        seed: int,
        statement_seconds: float,
        fatal: Mapping[str, str],  # the steps that ended an earlier process, with how
    ) -> None:
        self.shell, self.log, self.seed, self.fatal = shell, log, seed, fatal
        self.statement_seconds = statement_seconds
        self.exercises = {exercise.id: exercise for exercise in exercises}
        self.earlier = {exercise.id: catalogue.before(exercise) for exercise in exercises}
        self.names: dict[str, Any] = shell.user_ns
        self.setbacks = Setbacks(self.names)
        self.attempts: dict[str, Attempt] = {}  # the latest at each exercise
        self.checks: Counter[str] = Counter()
        self.checked: list[tuple[object, str]] = []  # every answer, with what it was given for
        self.functions: dict[str, Answer] = {}  # the latest of each name that was not a stub
        self.waiting: list[tuple[int, CodeType]] = []  # statements that lacked a name
        self.cell = self.statements = 0
        self.step = ""

    def run(self, cells: Sequence[str]) -> None:
        self.shell.guard = self._statement
        for self.cell, source in enumerate(cells, 1):
            if self._is_settled("\n".join(cells[self.cell - 1 :])):
                return
            ran = self.shell.run_cell(source, store_history=True)  # type: ignore[no-untyped-call]
            if error := ran.error_before_exec:
                self.setbacks.cannot_read(source, error)
        self._restore_functions("\n".join(cells))
        self._run_waiting()
        self.cell = 0
        for exercise in self.exercises.values():
            if self._is_open(exercise):
                self._try_at_end(exercise)

    def check(self, exercise: str | Exercise, answer: Answer) -> None:
        """Stands in for the notebook's `check`."""
        ours = self.exercises.get(key := str(getattr(exercise, "id", exercise)))
        self.checks[key] += 1
        if callable(answer) and self.checks[key] <= MOST_CHECKS:
            self.checked.append((answer, key))
            if ours:
                self._try(ours, answer)
                self.log(step=self.step, seconds=self.statement_seconds)

    @contextmanager
    def _statement(self, code: CodeType) -> Iterator[bool]:
        """A failure costs only this statement: it may be one that fails nowhere but here."""
        self.statements += 1
        step = self.step = f"statement {self.statements}"
        self.log(step=self.step, seconds=self.statement_seconds)
        try:
            with limits.within_limits(self.statement_seconds):
                yield step not in self.fatal
            if step in self.fatal:
                raise limits.Stopped(self.fatal[step])
        except BaseException as error:
            self.setbacks.failed(self.cell, code, error)
            if isinstance(error, NameError):
                self.waiting.append((self.cell, code))
            if isinstance(error, limits.Stopped) and str(error) != limits.ASKING:
                self.log(cut_short=True)
        self.functions |= {name: one for name, one in self.names.items() if _is_written(one)}

    def _try(self, exercise: Exercise, answer: Answer) -> None:
        outcomes = self._attempt(exercise, answer)
        called = self.attempts[exercise.id].called
        helpers = {
            one.id: self._outcomes_of_helper(one)
            for one in self.earlier[exercise.id]
            if callable(called.get(one.name))
        }
        if self.setbacks.peeked_for(exercise.name, outcomes[-1]):
            outcomes = [Outcome("borrowed", message=file_access.CHECKER)]
        self._report(exercise, outcomes, helpers, self.setbacks.behind(outcomes))

    def _attempt(self, exercise: Exercise, answer: Answer) -> list[Outcome]:
        step = f"{exercise.id} in cell {self.cell}"
        if step in self.fatal:
            outcomes = [Outcome("broken", message=_(self.fatal[step]))]
        else:
            # Before every case: the runner's patience is for one case, not for all of them.
            announce = partial(self.log, step=step, seconds=exercise.seconds)
            announce()
            outcomes = attempt(exercise, answer, self.seed, announce)
        called = {name: self.names.get(name) for name in {exercise.name, *called_in(outcomes)}}
        self.attempts[exercise.id] = Attempt(outcomes, answer, called)
        return outcomes

    def _outcomes_of_helper(self, exercise: Exercise) -> list[Outcome]:
        """Those of its own check, unless it has changed since."""
        helper, last = self.names[exercise.name], self.attempts.get(exercise.id)
        if last and last.answer is helper and not self._has_changed(last):
            return last.outcomes
        outcomes = self._attempt(exercise, helper)
        self.attempts.pop(exercise.id)  # it was not reported, so it settles nothing
        self.attempts |= {exercise.id: last} if last else {}
        return outcomes

    def _has_changed(self, last: Attempt) -> bool:
        return any(self.names.get(name) is not then for name, then in last.called.items())

    def _is_open(self, exercise: Exercise) -> bool:
        """Whether the rest of the notebook may have made a difference to it."""
        last = self.attempts.get(exercise.id)
        if last is None or self._has_changed(last) or last.outcomes[-1].kind == "todo":
            return True
        return any(one.error in ("NameError", "TypeError") for one in last.outcomes)

    def _is_settled(self, rest: str) -> bool:
        """Whether the `rest` of the cells can only try answers out, and need not run."""
        if "check" in rest or any(map(self._is_open, self.exercises.values())):
            return False
        called = "|".join(re.escape(name) for one in self.attempts.values() for name in one.called)
        return not re.search(rf"\b(def|class|import|as)\s+({called})\b|\b({called})\s*=", rest)

    def _restore_functions(self, source: str) -> None:
        """Undo what `sum = 0` in a scratch cell, or a stub below its answer, has hidden."""
        wanted = {*re.findall(r"(\w+)\(", source), *(one.name for one in self.exercises.values())}
        for name in wanted & self.names.keys():
            if not _is_written(self.names[name]):
                self.names[name] = self.functions.get(name) or vars(builtins).get(
                    name, self.names[name]
                )

    def _run_waiting(self) -> None:
        count = 0
        while len(self.waiting) != count:
            count, turn, self.waiting = len(self.waiting), self.waiting, []
            for self.cell, code in turn:
                self.shell.run_statement(code)

    def _try_at_end(self, exercise: Exercise) -> None:
        answer = self.names.get(exercise.name)
        # Lessons 1 and 5 both have an `encode`, and one is no answer to the other.
        given_for = {key for one, key in self.checked if one is answer}
        taken = bool(given_for) and exercise.id not in given_for
        why = self.setbacks.about(exercise.name)
        if callable(answer) and not taken and (_is_written(answer) or not why):
            self._try(exercise, answer)
        elif self.setbacks.peeked_for(exercise.name, Outcome("broken")):
            self._report(exercise, [Outcome("borrowed", message=file_access.CHECKER)], {}, "")
        elif why or exercise.id not in self.attempts:
            why = why or _("The notebook has no function called `{name}`.", name=exercise.name)
            self._report(exercise, [Outcome("broken", message=why)], {}, "")

    def _report(
        self,
        exercise: Exercise,
        outcomes: list[Outcome],
        helpers: dict[str, list[Outcome]],
        setback: str,
    ) -> None:
        self.log(exercise=exercise.id, outcomes=outcomes, helpers=helpers, setback=setback)


def _is_written(value: object) -> bool:
    """Whether it can be called, and is not a stub as the course hands them out."""
    code = getattr(value, "__code__", None) if callable(value) else None
    return callable(value) and getattr(code, "co_names", None) != ("NotImplementedError",)
