"""What must hold for every exercise. A new lesson's are picked up with no change here."""

import os
import re
from functools import cache
from pathlib import Path

import pytest
from learners_work import as_built

import tokenbook as tb
from tokenbook.course import notebooks, stubs
from tokenbook.practice import catalogue, report
from tokenbook.practice.running import answers, runner
from tokenbook.practice.running.attempt import attempt, run
from tokenbook.practice.verdict import judge

pytestmark = pytest.mark.usefixtures("warm_worker")

COURSE = Path(__file__).parents[2]
LESSONS = catalogue.notebook_names()
EXERCISES = catalogue.everything()
each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=LESSONS.values())


def solution(lesson):
    return notebooks.read(as_built(COURSE / "solutions" / f"{LESSONS[lesson]}.ipynb"))


@cache
def verdicts_in_another_process(lesson, seed, solved):
    notebook = solution(lesson) if solved else stubs.without_solutions(solution(lesson))
    verdicts = runner.check_cells(answers.code_cells(notebook), catalogue.of_set(lesson), seed)
    return {verdict.exercise.id: verdict for verdict in verdicts}


def verdict_on(exercise, outcomes, seed=0):
    return unless_left_out(judge(exercise, outcomes, seed))


def unless_left_out(verdict):
    if verdict.left_out:
        raise tb.Unavailable(verdict.problem)
    return verdict


def unwatched(exercise, answer, seed=0):
    """The course's own wrong answers live in the library, so they must not count as borrowed."""
    return verdict_on(exercise, [run(exercise, answer, c) for c in exercise.cases(seed)], seed)


@each_exercise
@pytest.mark.parametrize("seed", [0, 2027])
def test_the_solution_passes(exercise, seed):
    verdict = verdicts_in_another_process(exercise.set_name, seed, solved=True)[exercise.id]
    assert unless_left_out(verdict).status == "passed", "\n".join(report.as_lines(verdict))


@each_exercise
def test_the_stub_is_to_do(exercise):
    verdict = verdicts_in_another_process(exercise.set_name, 0, solved=False)[exercise.id]
    assert unless_left_out(verdict).status == "todo"


@each_exercise
@pytest.mark.parametrize("seed", [0, 2027])
def test_each_known_mistake_gets_its_own_diagnosis(exercise, seed):
    assert len(exercise.mistakes) >= 2
    for diagnosis, mistake in exercise.mistakes.items():
        verdict = unwatched(exercise, mistake, seed)
        assert (verdict.status, verdict.reason) == ("failed", diagnosis)
        assert f"{exercise.name}(" in report.as_html(verdict).markup


@each_exercise
def test_a_constant_answer_fails(exercise):
    for case in exercise.examples[:3]:
        constant = run(exercise, exercise.reference, case).value
        assert unwatched(exercise, lambda *_, value=constant: value).status == "failed"


@each_exercise
def test_the_generated_cases_follow_the_seed(exercise):
    assert repr(exercise.cases(1)) == repr(exercise.cases(1)) != repr(exercise.cases(2))


@each_exercise
def test_handing_the_job_to_the_library_fails(exercise):
    outcomes = attempt(exercise, exercise.reference)
    verdict = verdict_on(exercise, outcomes)
    assert (outcomes[-1].kind, verdict.status) == ("borrowed", "failed")
    assert f"`{outcomes[-1].message}`" in verdict.reason


@each_exercise
def test_the_reference_raises_nothing_but_value_errors(exercise):
    errors = {run(exercise, exercise.reference, case).error for case in exercise.cases()}
    assert "" in errors and errors <= {"", "ValueError"}


@each_lesson
def test_the_notebook_checks_each_exercise_in_order(lesson):
    exercises = catalogue.of_set(lesson)
    code = "\n".join(answers.code_cells(solution(lesson)))
    checks = re.findall(r'check\("(\w+)", (\w+)\)', code)
    assert checks == [(exercise.id, exercise.name) for exercise in exercises]
    assert len(set(checks)) == len(checks) >= 4
    assert all(exercise.set_name == lesson and len(exercise.hints) >= 2 for exercise in exercises)


@each_lesson
def test_exercises_have_not_drifted_from_solutions(lesson):
    path = COURSE / "exercises" / f"{LESSONS[lesson]}.ipynb"
    generated = stubs.without_solutions(solution(lesson))["metadata"]["tokenbook"]
    if not stubs.is_answered(path):
        assert notebooks.read(path)["metadata"]["tokenbook"] == generated, "run `tokenbook build`"
    else:
        assert not os.environ.get("TOKENBOOK_NO_SKIPS"), "an answered notebook has been committed"
