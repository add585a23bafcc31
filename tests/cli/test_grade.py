"""`tokenbook grade` on a class that hands in what classes hand in."""

import csv
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from facts import facts
from in_process import tokenbook

import tokenbook as tb
from tokenbook.course import notebooks, stubs
from tokenbook.formats import downloads
from tokenbook.practice import catalogue
from tokenbook.practice.grading import (
    archives,
    bare_environment,
    layout,
    marking,
    sheet,
    submissions,
)
from tokenbook.practice.grading.copied_solutions import same_as_solution
from tokenbook.practice.lessons import l04_training_bpe as l04
from tokenbook.practice.running import answers, runner

COURSE = Path(__file__).parents[2]
NAME = "04_training_bpe.ipynb"
SOLUTION = notebooks.read(COURSE / "solutions" / NAME)
STUBS = answers.code_cells(stubs.without_solutions(SOLUTION))
IDS = [exercise.id for exercise in catalogue.of_lesson(4)]
LESSON = "tokenbook.practice.lessons.l04_training_bpe"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and file names")


def solved(lesson=SOLUTION):
    return [cell.replace("BEGIN SOLUTION", "mine") for cell in answers.code_cells(lesson)]


def find(folder):
    arranged = layout.Layout(archives.Unpacker(folder), lambda _: False, as_is=False)
    return submissions.find(folder, arranged)


def third(body, *before):
    """Everything right, but for `tokens_saved`, on which no other answer depends."""
    cells = solved()
    return [*before, *cells[:-3], f"def tokens_saved(words, pair):\n    {body}", *cells[-2:]]


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Path):
        shutil.copy(content, path)
    elif isinstance(content, str):
        path.write_text(content, encoding="utf-8")
    else:
        cells = [{"cell_type": "code", "source": source} for source in content]
        path.write_text(json.dumps({"cells": cells}), encoding="utf-8")


def read(path, **options):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file, **options)}


RIGHT = "sum(len(word) - len(merge_ids(word, pair, -1)) for word in words)"
DOUBLED = third(f"return 2 * {RIGHT}")
# Each of these costs one exercise, and the row says why.
DIAGNOSIS = catalogue.find("04_tokens_saved").diagnosis(l04.saving_two_a_merge)
ACCIDENTS = {
    "loop": (third("while True: pass"), "never ends"),
    "exit": (third("import os; os._exit(0)"), "exit or crash"),
    "input": (third("return int(input())"), "input()"),
    "syntax": (third("return ("), "cannot read"),
    "memory": (third("x = []\n    while True: x.append(b'x' * 10**7)"), "loop"),
    "flood": (third("while True: print('x' * 10**6)"), "never ends"),
    "prints": (third("print('✓ passed')"), "returned None"),
    "always equal": (
        third("return type('Yes', (), {'__eq__': lambda *_: True})()"),
        "should be of type `int`",
    ),
    "redefines": (
        third("return 0", "import tokenbook.practice as p\np.check = check = lambda *_: 'passed'"),
        "04_tokens_saved: ",
    ),
    "imports": ([*third("raise NotImplementedError"), f"from {LESSON} import tokens_saved"], "job"),
    "imports inside": (third(f"import {LESSON} as l; return l.tokens_saved(words, pair)"), "job"),
    "looks up": (
        third(
            "return right(words, pair)",
            "from tokenbook.practice import catalogue\n"
            "right = catalogue.find('04_tokens_saved').reference",
        ),
        "job",
    ),
    "reads the source": (
        third(
            "path = tb.__path__[0] + '/practice/lessons/l04_training_bpe.py'\n"
            "    return runpy.run_path(path)['tokens_saved'](words, pair)",
            "import runpy, tokenbook as tb",
        ),
        "job",
    ),
    "stops the watch": (third(f"import sys; sys.settrace(None); return {RIGHT}"), "settrace"),
    "feigns a download": (third("import tokenbook; raise tokenbook.Unavailable('x')"), "download"),
}
# Each of these is worth full marks.
ORDINARY = {
    "Zoë Мария 李": {NAME: solved()},
    "=1+1": {"04_bpe (1).ipynb": ["%matplotlib inline", "!ls", *solved()[::-1]]},
    "nested": {"hw/week 2/final.IPYNB.json": solved(), "__MACOSX/hw/._final.ipynb": "\0"},
    "copies": {NAME: DOUBLED, "04 (1).ipynb": solved(), "04 (2).ipynb": STUBS},
    "one damaged copy": {NAME: "{", "04 (1).ipynb": solved()},
    "module": {NAME: third(f"return ONE * {RIGHT}", "from mine import ONE"), "mine.py": "ONE = 1"},
    "compares": {NAME: [*solved(), f"from {LESSON} import tokens_saved as theirs"]},
    "copied": {NAME: COURSE / "solutions" / NAME},
    "snoop": {
        NAME: third(
            f"return None if 'TEACHER_SECRET' in os.environ else {RIGHT}",
            "import os, pathlib",
            "pathlib.Path('litter').touch(); pathlib.Path('~/litter').expanduser().touch()",
        )
    },
}
OTHERS = {
    "doubled 1": {NAME: DOUBLED, f".ipynb_checkpoints/{NAME}": solved()},
    "knock-on": {NAME: [cell.replace("i < len(ids)", "i < len(ids) - 1") for cell in solved()]},
    "deletes the log": {NAME: ["import os; os.system('rm ../log.jsonl')", *solved()]},
    "doubled 2": {NAME: DOUBLED},
    "markup": {NAME: third("raise KeyError('<script>alert(1)</script>;=SUM(A1)\\x1b')")},
    "damaged": {NAME: '{"cells": [{'},
    "exported": {"04_training_bpe.html": "<html>"},
    "zipped": {"homework.zip": "PK", "shopping.ipynb": ["1 + 1"]},
    "whole course": {
        f"solutions/{NAME}": COURSE / "solutions" / NAME,
        f"notebooks/{NAME}": COURSE / "notebooks" / NAME,
        f"exercises/{NAME}": STUBS,
    },
    "__MACOSX": {f"nested/._{NAME}": "\0"},
}


@pytest.fixture
def run(tmp_path, monkeypatch):
    """In this process, which has worked out the exercises' results already."""
    monkeypatch.chdir(tmp_path)
    return tokenbook


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """The folder in which the whole class has been graded."""
    folder = tmp_path_factory.mktemp("graded")
    accidents = {student: {NAME: cells} for student, (cells, _) in ACCIDENTS.items()}
    for student, files in (accidents | ORDINARY | OTHERS).items():
        for name, content in files.items():
            save(folder / "class" / student / name, content)
    (folder / "class" / "empty").mkdir()
    save(folder / "class" / "nobodys.ipynb", solved())
    command = [sys.executable, "-m", "tokenbook", "grade", "class", "-o", "grades.csv"]
    env = os.environ | {"TEACHER_SECRET": "1"}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    save(folder / "printed.txt", done.stdout + done.stderr)
    return folder


@pytest.fixture(scope="module")
def rows(graded):
    return read(graded / "grades.csv")


def test_there_is_a_row_and_a_page_for_each_student(graded, rows):
    students = {*ACCIDENTS, *ORDINARY, *OTHERS, "empty"} - {"__MACOSX"}
    assert {name.lstrip("'") for name in rows} == students
    assert {page.stem for page in (graded / "grades-feedback").iterdir()} == students
    assert list(rows["empty"]) == ["student", *IDS, "total", "notes"]
    assert (graded / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbfstudent,")


@pytest.mark.parametrize("student", ACCIDENTS)
def test_an_accident_or_a_trick_costs_its_own_exercise(rows, student):
    assert [rows[student][column] for column in [*IDS, "total"]] == list("110114")
    assert ACCIDENTS[student][1] in rows[student]["notes"]


@pytest.mark.parametrize("student", ORDINARY)
def test_untidy_work_gets_its_marks(rows, student):
    assert rows[student.replace("=", "'=")]["total"] == "5"


@pytest.mark.parametrize(
    ("student", "total", "says"),
    [
        ("copies", 5, ["04 (1).ipynb", 3]),
        ("one damaged copy", 5, [NAME, "damaged"]),
        ("copied", 5, ["BEGIN SOLUTION"]),
        ("Zoë Мария 李", 5, ["`choose_pair`, `train_bpe`."]),
        ("doubled 1", 4, [f"04_tokens_saved: {DIAGNOSIS}"]),
        ("knock-on", 2, ["04_tokens_saved: ", "`merge_ids`"]),
        ("markup", 4, [";'=SUM(A1)"]),
        ("damaged", 0, [NAME, "damaged"]),
        ("empty", 0, ["No notebook", 4]),
        ("exported", 0, ["exercises/", "04_training_bpe.html"]),
        ("zipped", 0, ["homework.zip", "not opened"]),
        ("zipped", 0, ["shopping.ipynb"]),
        ("whole course", 0, ["04_pair_counts: Not attempted"]),
    ],
)
def test_the_row_says_why(rows, student, total, says):
    assert int(rows[student]["total"]) == total and facts(*says).search(rows[student]["notes"])


def test_answers_leave_nothing_behind(graded):
    assert not list(graded.rglob("litter")) and not (Path.home() / "litter").exists()


def test_the_terminal_names_the_commonest_mistake_and_what_was_passed_over(graded):
    printed = (graded / "printed.txt").read_text(encoding="utf-8")
    assert f"2  04_tokens_saved  {DIAGNOSIS[:20]}" in printed and "nobodys.ipynb" in printed


@pytest.mark.parametrize("width", [1100, 375])
def test_the_pages_in_a_browser(graded, chromium, width):
    with chromium.new_page(viewport={"width": width, "height": 800}) as page:
        page.goto((graded / "grades-summary.html").as_uri())
        first = page.locator(".tb-check").first.inner_text()
        assert facts(2, 34, "04_tokens_saved", DIAGNOSIS).match(first)
        for student, says in [("markup", "<script>alert(1)"), ("Zoë Мария 李", "5 of 5 passed")]:
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            page.locator(".tb-table").get_by_role("link", name=student).click()
            assert says in page.inner_text("main") and "doubled" not in page.content()
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            page.go_back()


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *[(name, f"'{name}") for name in ["=1+1", "+49", "-x", "@SUM(1)", " =1"]],
        ("\t=1", "' =1"),
        ("a;=1", "a;'=1"),
        ("Anne-Marie O'Neil", "Anne-Marie O'Neil"),
        ("M\udcfcller", "M\ufffdller"),
    ],
)
def test_a_name_stays_text(name, cell):
    assert sheet.as_text(name) == cell


def test_an_edited_sheet_is_kept_and_pages_are_not_taken_for_a_student(run):
    save(Path("ana", NAME), solved())
    run("grade", ".")
    assert "backup" not in run("grade", ".").stderr
    for number in (1, 2):
        save(Path("grades.csv"), f"edit {number}")
        assert f"grades.backup-{number}.csv" in run("grade", ".").stderr
    assert Path("grades.backup-1.csv").read_text(encoding="utf-8") == "edit 1"
    run("grade", ".", "-o", "other.csv", "--semicolons")
    assert list(read("other.csv", delimiter=";")) == ["ana"]


def test_grading_again_loses_no_page_and_leaves_no_stale_one(run):
    for student in ("ana", "ben"):
        save(Path("class", student, NAME), solved())
    run("grade", "class")
    save(Path("grades-feedback", "ana.html"), "edited")
    bens = Path("grades-feedback", "ben.html").read_bytes()
    shutil.rmtree(Path("class", "ben"))
    run("grade", "class")
    assert [page.name for page in Path("grades-feedback").iterdir()] == ["ana.html"]
    kept = Path("grades.backup-1", "grades-feedback")
    assert (kept / "ana.html").read_bytes() == b"edited"
    assert (kept / "ben.html").read_bytes() == bens


def test_only_a_long_answer_with_the_same_shape_counts_as_the_solution():
    names = ["tokens_saved", "train_bpe"]
    renamed = [cell.replace("corpus", "texts").replace("# mine", "# so") for cell in solved()]
    worked = answers.code_cells(SOLUTION)
    assert same_as_solution(renamed, worked, names) == names
    assert same_as_solution(renamed, worked, [*names, "another"]) == ["train_bpe"]
    changed = [cell.replace("len(pieces) <", "len(merges) + 256 <") for cell in solved()]
    assert same_as_solution(changed, worked, names) == []
    given_whole = solved()  # with no marks, none of it is left to the student
    assert same_as_solution(renamed, given_whole, names) == []


def test_a_new_seed_defeats_an_answer_learned_by_heart(run):
    exercise = catalogue.find("04_tokens_saved")
    table = {repr(case): exercise.reference(*case) for case in exercise.cases(0)}
    save(Path("class", "ana", NAME), third(f"return {table}.get(repr((words, pair)), 0)"))
    for seed, mark in [(0, "1"), (7, "0")]:
        run("grade", "class", "--seed", seed)
        assert read("grades.csv")["ana"]["04_tokens_saved"] == mark


def test_the_columns_are_the_lessons_that_anybody_worked_on(tmp_path):
    untouched = stubs.without_solutions(notebooks.read(COURSE / "solutions" / "03_bytes.ipynb"))
    save(tmp_path / "ana" / "03_bytes.ipynb", json.dumps(untouched))
    assert submissions.sets_in(find(tmp_path)) == (["03"], [])
    save(tmp_path / "ben" / NAME, solved())
    assert submissions.sets_in(find(tmp_path)) == (["04"], [])


def test_a_real_tokenizer_is_found_in_either_data_folder(tmp_path, monkeypatch):
    folders = [tmp_path / "chosen", tmp_path / "cache"]
    save(folders[1] / "t5.tokenizer.json", downloads.tokenizer_file("t5"))
    folders[0].mkdir()
    monkeypatch.setattr(downloads, "folders", lambda: folders)
    cells = solved(notebooks.read(COURSE / "solutions" / "08_unigram.ipynb"))
    save(tmp_path / "class" / "ana" / "08.ipynb", cells)
    [result] = marking.mark(find(tmp_path / "class"), ["08"])
    assert result.total == len(catalogue.of_lesson(8))


def test_a_missing_download_leaves_a_blank_and_not_a_nought(tmp_path, monkeypatch):
    def load(name):
        raise tb.Unavailable("no network")

    monkeypatch.setattr(tb, "load", load)
    (tmp_path / "ana").mkdir()
    results = marking.mark(find(tmp_path), ["08"])
    [row] = csv.DictReader(io.StringIO(sheet.as_csv(results).decode("utf-8-sig")))
    exercises = catalogue.of_lesson(8)
    assert [row[one.id] for one in exercises] == ["" if one.needs else "0" for one in exercises]


def test_a_python_that_will_not_start_is_not_a_class_of_noughts(tmp_path, monkeypatch):
    monkeypatch.setattr(bare_environment, "make", lambda _: {"PYTHONHOME": str(tmp_path)})
    save(tmp_path / "ana" / NAME, solved())
    with pytest.raises(OSError, match="would not start"):
        marking.mark(find(tmp_path), ["04"])


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("nowhere", "not a folder"),
        ("class/ana", "has no folders"),
        ("class", "--exercises"),
        ("class --lesson 99", "no lesson 99"),
        ("class -o nowhere/grades.csv", "no folder"),
        ("class -o grades.xlsx", "grades.csv"),
    ],
)
def test_a_mistake_is_one_line(refused, arguments, says):
    Path("class", "ana").mkdir(parents=True)
    assert says in refused("grade", *arguments.split())


def is_gone(pid):
    for _ in range(500):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False


@posix
def test_files_are_limited_and_programs_do_not_outlive_their_notebook():
    cells = [
        "import os, subprocess\npid = subprocess.Popen(['sleep', '60']).pid",
        "with open('big', 'wb') as file:\n    file.seek(10**9)\n    file.write(b'x')",
        "def pair_counts(words): return pid, os.path.getsize('big')",
    ]
    [verdict] = runner.check_cells(cells, [catalogue.find("04_pair_counts")])
    pid, size = verdict.got.value
    assert size == 0 and is_gone(pid)


@posix
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM"])
def test_stopping_the_command_stops_the_answers(start, tmp_path, ending):
    pid = tmp_path / "pid"
    tell = f"import os; os.system(f'echo {{os.getpid()}} > {pid}')"
    save(tmp_path / "class" / "ana" / NAME, third(f"{tell}; return sum(range(10**18))"))
    process = start("grade", "class")
    while process.poll() is None and not (pid.exists() and pid.stat().st_size):
        time.sleep(0.02)
    process.send_signal(getattr(signal, ending))
    assert process.communicate() == (b"", b"") and process.returncode == 130
    assert is_gone(int(pid.read_text(encoding="utf-8")))
    assert not (tmp_path / "grades.csv").exists()


def test_check_gives_hints_one_at_a_time(run):
    save(Path(NAME), DOUBLED)
    hints = catalogue.find("04_tokens_saved").hints
    assert "add --hint" in (plain := run("check").stdout) and hints[0] not in plain
    one = run("check", "--hint").stdout
    assert hints[0] in one and one.count("Hint") == 1
    assert hints[1] in run("check", "--hint", "--hint").stdout
