"""Whose files are whose, in a class's download as each platform makes it. Nothing is run."""

import csv
import io
import json
import zipfile

import pytest

from tokenbook.practice import catalogue
from tokenbook.practice.grading import archives, gradebooks, layout, sheet, submissions
from tokenbook.practice.grading.marking import Part, Result
from tokenbook.practice.grading.platforms import Student
from tokenbook.practice.verdict import Verdict

NB = "04_training_bpe.ipynb"
TIME = "2027-01-31-14-05-33"


def work(owner, lesson="04"):
    return json.dumps({"cells": [{"cell_type": "code", "source": f'check("{lesson}_x", {owner})'}]})


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


A, B = work("a"), work("b")
PLAIN = [("Student A", ""), ("Student B", "")]
MOODLE = [("Student A", "48210"), ("Student B", "48211")]
# The files, and the two students who own A and B.
LAYOUTS = {
    "folders": ({f"Student A/{NB}": A, f"Student B/hw/{NB}": B}, PLAIN),
    "a wrapper": ({f"Homework 4/Student A/{NB}": A, f"Homework 4/Student B/{NB}": B}, PLAIN),
    "two wrappers": (
        {f"x/y/1001/{NB}": A, f"x/y/1002/{NB}": B, "__MACOSX/x/._y": ""},
        [("1001", ""), ("1002", "")],
    ),
    "a zip each": ({"Student A.zip": zipped({NB: A}), "Student B.ZIP": zipped({NB: B})}, PLAIN),
    "a folder with the zip": (
        {"all.zip": zipped({f"Student A/{NB}": A, f"Student B/{NB}": B})},
        PLAIN,
    ),
    "moodle": (
        {
            f"Student A_48210_assignsubmission_file/{NB}": A,
            "Student A_48210_assignsubmission_onlinetext/onlinetext.html": "",
            "Student B_48211_assignsubmission_file_/a.zip": zipped({"b.zip": zipped({NB: B})}),
        },
        MOODLE,
    ),
    "moodle without folders": (
        {
            f"TOK-Homework-77/Student A_48210_assignsubmission_file_{NB}": A,
            "TOK-Homework-77/Student B_48211_assignsubmission_file_mine.zip": zipped({NB: B}),
        },
        MOODLE,
    ),
    "moodle with namesakes": (
        {f"Li_1_assignsubmission_file/{NB}": A, f"Li_2_assignsubmission_file/{NB}": B},
        [("Li", "1"), ("Li", "2")],
    ),
    "canvas": (
        {
            f"studenta_1100_99200_{NB}": A,
            "studenta_1100_99201_notes.txt": "",
            f"studentb_LATE_1103_99203_{NB}": B,
        },
        [("studenta", "1100"), ("studentb", "1103")],
    ),
    "canvas, with hyphens and marks": (
        {f"li-mun\u0303oz_1100_99200_{NB}": A, f"शर्माप्रिया_LATE_1103_99203_{NB}": B},
        [("li-muñoz", "1100"), ("शर्माप्रिया", "1103")],
    ),
    "ilias, with names that are not ASCII": (
        {f"Abgaben/_ahin_Can_cs_4711/{NB}": A, f"Abgaben/___wang_4712/{NB}": B},
        [("ahin Can", "4711"), ("wang", "4712")],
    ),
    "numbered submissions": (
        {f"Homework 4/submission_1/{NB}": A, f"Homework 4/submission_2/{NB}": B},
        [("submission_1", ""), ("submission_2", "")],
    ),
    "canvas, anonymous": (
        {f"anon_aB3x9_99200_{NB}": A, f"LATE_anon_zz9Qa_99203_{NB}": B},
        [("anon_aB3x9", "anon_aB3x9"), ("anon_zz9Qa", "anon_zz9Qa")],
    ),
    "blackboard": (
        {
            f"HW_4_a_li_attempt_{TIME}.txt": "\ufeffName: Ana Li (a_li)\r\nAssignment: HW_4\r\n",
            f"HW_4_a_li_attempt_{TIME}_{NB}": A,
            f"HW_4_a_li_attempt_2027-02-01-09-00-00_{NB}": A,
            f"HW_4_b_li_attempt_{TIME}_{NB}": B,
        },
        [("Ana Li", "a_li"), ("b_li", "b_li")],
    ),
    "ilias": (
        {
            "Blatt 4/Blatt 4.xlsx": "",
            f"Blatt 4/Abgaben/Li_Ana_ali_4711/{NB}": A,
            f"Blatt 4/Abgaben/Okafor_Ben_bok_4712/{NB}": B,
        },
        [("Ana Li", "4711"), ("Ben Okafor", "4712")],
    ),
    "ilias, a team": (
        {
            f"HW/Submissions/Team 7/Li_Ana_ali_4711/{NB}": A,
            f"HW/Submissions/Team 7/Okafor_Ben_bok_4712/{NB}": B,
        },
        [("Ana Li", "4711"), ("Ben Okafor", "4712")],
    ),
}


@pytest.fixture
def find(tmp_path):
    def find(files, *, as_zip=False, as_is=False):
        download = tmp_path / ("download.zip" if as_zip else "download")
        for name, content in ({"": zipped(files)} if as_zip else files).items():
            (download / name).parent.mkdir(parents=True, exist_ok=True)
            (download / name).write_bytes(content.encode() if isinstance(content, str) else content)
        arranged = layout.Layout(archives.Unpacker(tmp_path), lambda _: False, as_is=as_is)
        return submissions.find(download, arranged)

    return find


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize("name", LAYOUTS)
def test_each_student_gets_their_own_work(find, name, as_zip):
    files, students = LAYOUTS[name]
    found = find(files, as_zip=as_zip)
    assert [(one.student.name, one.student.id) for one in found] == students
    cells = [[copy.cells for copy in one.copies["04"]] for one in found]
    assert cells == [[('check("04_x", a)',)], [('check("04_x", b)',)]]


def test_renamed_files_find_each_other_again(find):
    [ana] = find({f"ana_11_900_{NB}": A, "ana_11_901_mine.py": ""})
    assert (ana.copies["04"][0].path.parent / "mine.py").exists()


@pytest.mark.parametrize(
    "names",
    [
        [f"Section 1/Ana/{NB}", f"Section 1/Ben/{NB}", f"Section 2/Cy/{NB}"],
        [f"Ana/{NB}", f"Late/Student 1/{NB}", f"Late/Student 2/{NB}"],
        [f"Monday/Li/{NB}", f"Monday/Li Wei/{NB}", f"Tuesday/Cy/{NB}"],
        [f"Monday/en/{NB}", f"Monday/ru/{NB}", f"Tuesday/Cy/{NB}"],
        ["Homework 4/रीमा.ipynb", "Homework 4/रामा.ipynb"],
        ["Homework 4/04_ana.ipynb", "Homework 4/04_ben.ipynb"],
    ],
)
def test_a_folder_that_may_hold_two_people_stops_the_grading(find, names):
    files = dict.fromkeys(names, A)
    with pytest.raises(ValueError, match="--one-per-folder"):
        find(files)
    folders = {name.partition("/")[0] for name in names}
    assert {one.student.name for one in find(files, as_is=True)} == folders


@pytest.mark.parametrize(
    "names",
    [
        [f"draft/{NB}", f"final v2/{NB}"],
        [NB, "04_training_bpe (1).ipynb", "04_training_bpe-Copy1.ipynb", "04_ana.ipynb"],
        [f"exercises/{NB}", f"my-course/exercises/{NB}"],
        [f"my-course/{edition}exercises/{NB}" for edition in ("", "de/", "ru/")],
    ],
)
def test_one_persons_copies_are_one_row(find, names):
    assert [one.student.name for one in find({f"Ana/{name}": A for name in names})] == ["Ana"]


@pytest.mark.parametrize(
    "names",
    [
        ["hw_4_2027_ana.ipynb", "hw_4_2027_ben.ipynb"],
        ["hw_4_1001_ana.ipynb", "hw_4_1002_ben.ipynb"],
        [f"ws_27_group_1/Ana/{NB}", f"ws_27_group_1/Ben/{NB}", f"ws_27_group_2/Cy/{NB}"],
        [f"ana_4_100_{NB}", f"ben_4_101_{NB}"],
    ],
)
def test_names_that_only_look_like_a_platforms_are_refused(find, names):
    with pytest.raises(ValueError):
        find(dict.fromkeys(names, A))


BAD_ZIPS = {
    "up": zipped({"../../escaped.ipynb": A}),
    "backslashes": zipped({"a\\..\\..\\escaped.ipynb": A}),
    "absolute": zipped({"/escaped.ipynb": A}),
    "drive": zipped({"C:\\escaped.ipynb": A}),
    "cut short": zipped({NB: A})[:-30],
    "too large": zipped({NB: A, "zeros": bytes(20_000)}),
    "too many": zipped({str(number): "" for number in range(51)}),
}


@pytest.mark.parametrize("name", BAD_ZIPS)
def test_a_bad_zip_is_refused_and_costs_nobody_else(find, tmp_path, monkeypatch, name):
    monkeypatch.setattr(archives, "STUDENT", archives.Limit(10_000, 50))
    ana, ben = find({"Ana/mine.zip": BAD_ZIPS[name], f"Ben/{NB}": B})
    assert not ana.copies and "mine.zip" in ana.notes[0] and ben.copies
    with pytest.raises(ValueError, match=r"mine\.zip"):
        archives.Unpacker(tmp_path).unpack(tmp_path / "download/Ana/mine.zip", archives.STUDENT)
    assert not list(tmp_path.parent.rglob("escaped.ipynb"))


def test_zips_that_are_too_much_together_stop_the_grading(find, monkeypatch):
    monkeypatch.setattr(archives, "DOWNLOAD", archives.Limit(10_000, 50))
    with pytest.raises(archives.TooMuch):
        find({f"{name}/a.zip": zipped({"zeros": bytes(6_000)}) for name in ("Ana", "Ben")})


def test_a_stray_notebook_adds_no_columns(find):
    found = find({f"Ana/{NB}": A, f"Ben/{NB}": B, "Ben/05.ipynb": work("b", "05")})
    assert submissions.sets_in(found) == (["04"], ["05"])
    assert submissions.sets_in(found[1:]) == (["04", "05"], [])


def test_the_sheets_have_the_ids_as_each_gradebook_reads_them():
    statuses = ["passed"] * 4 + ["todo"]
    part = Part("04", list(map(Verdict, catalogue.of_lesson(4), statuses)))
    students = [Student("Li, Ana", "48210", "moodle"), Student("=b", "1103", "canvas")]
    results = [Result(student, [part], [], []) for student in students]
    files = gradebooks.import_files(results, "Homework", 100) | {"ours": sheet.as_csv(results)}
    rows = {k: list(csv.DictReader(io.StringIO(v.decode("utf-8-sig")))) for k, v in files.items()}
    [ana], (possible, ben) = rows["moodle"], rows["canvas"]
    assert (ana["Identifier"], ana["Grade"]) == ("Participant 48210", "80")
    assert "Last modified (grade)" in ana
    assert list(ben) == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Homework"]
    assert [ben["Student"], ben["ID"], ben["Homework"]] == ["'=b", "1103", "80"]
    assert possible["Homework"] == "100"
    assert [rows["ours"][0][key] for key in ("student", "id", "total")] == ["Li, Ana", "48210", "4"]


def test_what_is_unpacked_has_names_that_windows_takes(tmp_path):
    names = {
        "Ana Li /why?.txt": "Ana Li/why_.txt",
        "aux/Con.tar.gz": "aux_/Con_.tar.gz",
        "Conor/ /nul": "Conor/_/nul_",
    }
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name in names:
            archive.writestr(name, name)
    folder = archives.Unpacker(tmp_path).unpack(tmp_path / "class.zip", archives.DOWNLOAD)
    assert [(folder / place).read_text() for place in names.values()] == list(names)
