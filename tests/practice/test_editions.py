"""An answer gets the same mark in every edition, and what is said of it is in one language."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from in_process import tokenbook
from learners_work import as_built
from worked_solutions import SOLUTIONS, definitions, notebook, run, verdict_on

from tokenbook import locale
from tokenbook.course import notebooks, stubs
from tokenbook.course.translation.editions import edition
from tokenbook.locale import _
from tokenbook.practice import catalogue, check, report
from tokenbook.practice.grading import archives, layout, submissions
from tokenbook.practice.lessons import l04_training_bpe as l04
from tokenbook.practice.running import answers, limits

NAME = "04_training_bpe.ipynb"
LANGUAGES = ["en", "de", "ru", "es"]
EXERCISE = catalogue.find("04_tokens_saved")
DIAGNOSIS = EXERCISE.diagnosis(l04.saving_two_a_merge)
WRONG = {
    "return sum(len(word) - len(": "return 2 * sum(len(word) - len(",
    "def train_bpe(words, vocab_size, min_count):": "def train_bpe(*case):\n    input()",
}


def answered(language, changes):
    """Lesson 4's exercises in `language`, with the worked solutions after `changes`."""
    english = stubs.without_solutions(notebook("04"))
    published = edition(f"exercises/{NAME}", english, language)
    code = [cell for cell in published["cells"] if cell["cell_type"] == "code"]
    for cell, source in zip(code, answers.code_cells(notebook("04")), strict=True):
        for old, new in {"BEGIN SOLUTION": "mine", **changes}.items():
            source = source.replace(old, new)
        cell["source"] = source
    return published


def save(copy, language, content, name=f"exercises/{NAME}"):
    (copy / name).parent.mkdir(parents=True, exist_ok=True)
    notebooks.write(copy / name, content)
    (copy / locale.MARKER).write_text(json.dumps({"language": language}), encoding="utf-8")


def said(language, message):
    with locale.using(language):
        assert _(message) != message or language == "en"
        return _(message)


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """A download from Canvas, with a right and a wrong copy of each edition, graded in German."""
    folder = tmp_path_factory.mktemp("editions")
    (folder / "class").mkdir()
    students = [(language, kind) for language in LANGUAGES for kind in ("right", "wrong")]
    for number, (language, kind) in enumerate(students, 100):
        copy = folder / f"{kind}{language}"
        save(copy, language, answered(language, WRONG if kind == "wrong" else {}))
        shutil.make_archive(folder / "class" / f"{copy.name}_{number}_{number}_work", "zip", copy)
    done = tokenbook("grade", "class", "--lang", "de", "--out-of", "7.5", folder=folder)
    assert done.returncode == 0, done.stderr
    return folder


def test_the_same_answers_get_the_same_row_in_every_edition(graded):
    rows = {row.pop("student"): row for row in read(graded / "grades.csv")}
    ids = [exercise.id for exercise in catalogue.of_lesson(4)]
    assert list(rows["righten"]) == ["id", *ids, "total", "notes"]
    for kind, marks in [("right", "111115"), ("wrong", "110103")]:
        [(*found, notes)] = {tuple(rows[kind + each].values())[1:] for each in LANGUAGES}
        assert found == list(marks)
        assert kind == "wrong" or "`choose_pair`" in notes  # for being the worked solution
    assert said("de", DIAGNOSIS) in notes
    assert said("de", limits.ASKING) in notes  # which the notebook's own process wrote


def test_the_gradebook_reads_the_same_in_every_language(graded):
    marks = [row["tokenbook lesson 4"] for row in read(graded / "grades-canvas.csv")]
    assert marks == ["7.5"] * 5 + ["4.5"] * 4


def test_a_mistake_is_counted_together_across_editions(graded):
    page = (graded / "grades-summary.html").read_text(encoding="utf-8")
    cards = page.split('class="tb-check tb-check-failed"')[1:]
    assert len(cards) == 2 and '<html lang="de">' in page
    assert report.with_code(said("de", DIAGNOSIS)).markup in cards[0]
    assert all(f">wrong{language}<" in cards[0] for language in LANGUAGES)


def test_check_speaks_the_language_of_the_copy_unless_told_otherwise(tmp_path):
    save(tmp_path / "my-course", "ru", answered("ru", WRONG))
    for language, options in [("ru", []), ("en", ["--lang", "en"])]:
        text = tokenbook("check", "--hint", *options, folder=tmp_path).stdout
        assert all(said(language, one) in text for one in (DIAGNOSIS, limits.ASKING))
        assert said(language, EXERCISE.hints[0]) in text


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_an_edition_is_known_without_its_checks_or_its_name(language):
    unchecked = answered(language, {"check(": "print("})
    assert answers.sets_of(unchecked, Path("Untitled.ipynb")) == ["04"]


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_an_untouched_edition_is_nobodys_answer(tmp_path, language):
    for name in (f"exercises/{NAME}", f"notebooks/{NAME}", f"solutions/{NAME}"):
        published = edition(name, notebooks.read(as_built(SOLUTIONS.parent / name)), language)
        save(tmp_path / "ana", language, published, name)
    arranged = layout.Layout(archives.Unpacker(tmp_path), lambda path: False, as_is=False)
    [ana] = submissions.find(tmp_path, arranged)
    assert (list(ana.copies), ana.answered_sets(), ana.notes) == (["04"], [], [])


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_check_translates_what_it_shows_and_keeps_what_it_found(language):
    source = "def tokens_saved(words, pair): return 0"
    english = verdict_on(EXERCISE.id, source)
    with locale.using(language):
        verdict = verdict_on(EXERCISE.id, source)
        markup = report.as_html(verdict).markup
        assert repr(check(EXERCISE, run(definitions("04"))["tokens_saved"])).startswith("✓ ")
    assert (verdict.diagnosis, verdict.case) == (english.diagnosis, english.case)
    for message in (english.diagnosis, *EXERCISE.hints, report.EXPECTED, report.YOURS):
        assert report.with_code(said(language, message)).markup in markup
