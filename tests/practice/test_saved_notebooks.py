"""`tokenbook check` on notebooks as learners leave them."""

import json
import shutil
import textwrap
from pathlib import Path

import pytest
from facts import facts
from in_process import tokenbook

from tokenbook.course import notebooks, stubs
from tokenbook.practice import catalogue
from tokenbook.practice.lessons import l04_training_bpe as l04
from tokenbook.practice.running import answers, limits, processes, runner

pytestmark = pytest.mark.usefixtures("warm_worker")

HERE = Path(__file__).parent
# Saved by version 0.1.0. Never regenerate it: later releases must still read it.
ANSWERED = HERE / "answered_in_0.1.ipynb.json"
SOLUTION = notebooks.read(HERE.parents[1] / "solutions" / "04_training_bpe.ipynb")
IMPORT = "from tokenbook.practice import check"
SOLVED = [IMPORT, *answers.code_cells(SOLUTION)[-5:]]
STUBS = answers.code_cells(stubs.without_solutions(SOLUTION))


def save(path, cells):
    cells = [{"cell_type": "code", "source": source} for source in cells]
    notebooks.write(path, notebooks.normalise({"cells": cells, "metadata": {}}))
    return path


def third(source):
    """Everything right but `tokens_saved`, on which no other answer depends."""
    return [*SOLVED[:3], source, *SOLVED[4:]]


def check_notebook(path):
    return runner.check_all([runner.job_for(path)])[0]


@pytest.fixture
def failures(tmp_path):
    (tmp_path / "mine").mkdir()

    def failures(cells, name="mine (1).ipynb"):
        verdicts = check_notebook(save(tmp_path / "mine" / name, cells))
        assert len(verdicts) == 5
        return {one.exercise.name: one.reason for one in verdicts if one.status != "passed"}

    return failures


def test_order_magics_and_helper_cells_make_no_difference(failures):
    extras = [
        "%matplotlib inline\n!ls\nlen?\nfiles = !ls",
        "%%time\nreal_saved = tokens_saved",
        "%%bash\nfor f in *; do echo $f; done",
        "1 / 0",
        "this is not Python",
        "name = input()",
        "import sys; sys.exit()",
    ]
    wrapper = "%time x = 1\ndef tokens_saved(words, pair):\n    return ONE * helper(words, pair)"
    helper = SOLVED[3].replace("def tokens_saved", "def helper")
    helper = helper.partition("check(")[0]
    cells = ["ONE = x", *extras, *third(wrapper)[::-1], helper, *STUBS]
    assert failures(cells) == {}


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("while True: pass", "never ends"),
        ("import os; os._exit(0)", "exit or crash"),
        ("return (", "cannot read"),
        ("print('✓ passed')", "returned None"),
    ],
)
def test_a_bad_answer_costs_only_its_own_exercise(failures, body, says):
    cells = third(f"def tokens_saved(words, pair):\n    {body}")
    [(name, reason)] = failures(cells).items()
    assert name == "tokens_saved" and says in reason


def test_a_loop_that_python_cannot_interrupt_is_killed(failures, monkeypatch):
    monkeypatch.setattr(limits, "PROCESSOR_SECONDS", 0)
    monkeypatch.setattr(processes, "SPARE_SECONDS", 1.5)
    stuck = "def tokens_saved(words, pair):\n    return sum(range(10**18))"
    assert limits.ENDLESS in failures(third(stuck))["tokens_saved"]


def test_a_cell_that_loops_or_crashes_costs_nothing(failures, monkeypatch):
    monkeypatch.setattr(runner, "STATEMENT_SECONDS", 0.2)
    monkeypatch.setattr(processes, "FORKS", False)  # as on Windows and macOS
    assert failures(["while True: pass", "import os\nos._exit(1)", *SOLVED]) == {}


@pytest.mark.parametrize(
    "cell",
    [
        "! pip install x\n!./setup.sh\n%pip install x \\\n  y\nANSWER\nzip? ",
        "%%time\nANSWER\nbest = %timeit -o 1",
        "from __future__ import annotations\nANSWER",
        "ANSWER\ntokens_saved = tokens_saved([[1, 2]], (1, 2))\nsum = max = 0",
    ],
)
def test_what_passed_its_check_in_the_notebook_passes_here(failures, cell):
    hint = ": List[int]" if "__future__" in cell else ""
    answer = SOLVED[3].replace("(words,", f"(words{hint},")
    assert failures([*SOLVED[:3], cell.replace("ANSWER", answer), *SOLVED[4:]]) == {}


NEEDS_ONE = SOLVED[3].replace("return sum", "return ONE * sum")


def test_a_slow_statement_that_an_answer_needs_gets_more_time(failures, monkeypatch):
    monkeypatch.setattr(runner, "STATEMENT_SECONDS", 0.1)
    assert failures(["ONE = min(n for n in range(1, 600_000))", *third(NEEDS_ONE)]) == {}


def test_what_the_clock_stopped_is_run_again():
    """In the first run its time is up at once, as if the computer were too busy for it."""
    exercise = catalogue.find("04_tokens_saved")
    stall = "import sys; limits = sys.gettrace().__globals__\n"
    stall += "if limits['_patience'] == 1: limits['CLOCK_SECONDS'] = limits['LOOK_EVERY'] = 0"
    job = runner.Job([SOLVED[0], SOLVED[2], stall, SOLVED[3]], [exercise])
    assert runner.check_all([job])[0][0].status == "passed"


@pytest.mark.parametrize(
    "cells",
    [
        ["text = open('/nowhere/ana.txt').read()", "ONE = len(text)"],
        ["%%time\nONE = int(open('/nowhere/ana.txt').read())"],
    ],
)
def test_a_failure_is_named_in_place_of_the_name_error_after_it(failures, cells):
    reason = failures([*cells, *third(NEEDS_ONE)])["tokens_saved"]
    assert "ana.txt" in reason and "NameError" not in reason


def test_a_notebook_reads_its_files_and_changes_none(failures, tmp_path):
    files = [tmp_path / name for name in ("mine/mine.json", "mine/data/a.txt", "up.txt")]
    for path in files:
        path.parent.mkdir(exist_ok=True)
        path.write_text("1", encoding="utf-8")
    cells = [
        "import os, shutil\nONE = int(open('data/a.txt').read()) * int(open('../up.txt').read())",
        "open('mine.json', 'w').write('old'); open('../up.txt', 'w'); open('new.txt', 'w')",
        "os.remove('data/a.txt')",
        f"open({str(files[0])!r}, 'w'); os.remove({str(files[1])!r})",
        f"shutil.rmtree({str(files[1].parent)!r}); os.rename('new.txt', {str(files[2])!r})",
    ]
    assert failures([*cells, *third(NEEDS_ONE)]) == {}
    assert [path.read_text(encoding="utf-8") for path in files] == ["1"] * 3
    assert not list(tmp_path.rglob("new.txt"))


def test_a_cell_may_be_indented_as_a_whole(failures):
    assert failures([textwrap.indent(cell, "  ") for cell in SOLVED]) == {}


def test_one_notebook_can_hold_two_lessons(tmp_path):
    bytes_ = answers.code_cells(notebooks.read(HERE.parents[1] / "solutions" / "03_bytes.ipynb"))
    stray = 'check("05_anything", print)'
    verdicts = check_notebook(save(tmp_path / "week 2.ipynb", [*SOLVED, *bytes_, stray]))
    assert {(one.exercise.lesson, one.status) for one in verdicts} == {(3, "passed"), (4, "passed")}


@pytest.mark.parametrize("folder", [".", "notebooks", "exercises"])
def test_the_exercises_are_found_from_any_folder_of_the_course(tmp_path, folder):
    for name in ("notebooks/04_training_bpe", "exercises/Untitled"):
        (tmp_path / name).parent.mkdir()
        save(tmp_path / f"{name}.ipynb", ["1 + 1"])
    save(tmp_path / "exercises" / "04_training_bpe.ipynb", SOLVED)
    result = tokenbook("check", folder=tmp_path / folder)
    assert result.returncode == 0 and "5 of 5 passed" in result.stdout


def test_a_missing_function_is_named(failures):
    assert "no function called `train_bpe`" in failures(SOLVED[:-1])["train_bpe"]


def test_the_file_name_is_the_last_clue_to_the_lesson(failures):
    unchecked = [cell.partition("check(")[0] for cell in SOLVED]
    assert failures(unchecked, "04_bpe (1).ipynb") == {}
    with pytest.raises(ValueError, match=facts("shopping.ipynb")):
        failures(unchecked, "shopping.ipynb")


def test_a_file_beside_the_notebook_does_not_replace_a_module(failures, tmp_path):
    (tmp_path / "mine" / "random.py").write_text("raise SystemExit", encoding="utf-8")
    assert failures(SOLVED) == {}


def test_what_works_in_a_notebook_works_here(failures, tmp_path):
    (tmp_path / "mine" / "mine.py").write_text("ONE = 1", encoding="utf-8")
    answer = SOLVED[3].replace("return sum", "display(words); return ONE * sum")
    assert failures(["from mine import ONE", *third(answer)]) == {}


def test_a_notebook_answered_in_the_first_release_still_opens(tmp_path):
    (tmp_path / "exercises").mkdir()
    shutil.copy(ANSWERED, tmp_path / "exercises" / "04_training_bpe.ipynb")
    entries = json.loads(tokenbook("check", "--json", folder=tmp_path).stdout)
    assert {entry["exercise"]: entry["status"] for entry in entries} == {
        "04_pair_counts": "passed",
        "04_merge_ids": "failed",
        "04_tokens_saved": "todo",
        "04_choose_pair": "passed",
        "04_train_bpe": "todo",
    }
    text = tokenbook("check", folder=tmp_path).stdout
    assert catalogue.find("04_merge_ids").diagnosis(l04.merge_dropping_last) in text
    assert facts(2, 5, "passed", 1, 2, "to do").search(text.splitlines()[-1])


def test_the_terminal_obeys_nothing_that_an_answer_prints(tmp_path):
    save(tmp_path / "a.ipynb", third("def tokens_saved(*case): print('\\x1b[2J')"))
    text = tokenbook("check", "a.ipynb", folder=tmp_path).stdout
    assert "\x1b" not in text and "‹U+001B›[2J" in text


@pytest.mark.parametrize(
    "damage", ["", '{"cells": [{', "[]", '{"cells": [1]}', "[" * 5000], ids=len
)
def test_a_damaged_notebook_does_not_hide_the_others(tmp_path, damage):
    (tmp_path / "a.ipynb").write_text(damage, encoding="utf-8")
    save(tmp_path / "b.ipynb", SOLVED)
    result = tokenbook("check", ".", folder=tmp_path)
    assert result.stderr.count("\n") == 1 and facts("a.ipynb", "damaged").search(result.stderr)
    assert result.returncode == 1 and "5 of 5 passed" in result.stdout


@pytest.mark.parametrize("arguments", [["check"], ["check", "x"], ["build"], ["build", "x.ipynb"]])
def test_nothing_to_work_on_is_one_line(tmp_path, arguments):
    result = tokenbook(*arguments, folder=tmp_path)
    assert result.returncode == 1
    assert result.stderr.startswith("tokenbook: ") and result.stderr.count("\n") == 1
