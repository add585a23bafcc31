"""Find what each student handed in. None of it is run here."""

import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tokenbook.course import notebooks, stubs
from tokenbook.locale import _
from tokenbook.practice import catalogue
from tokenbook.practice.grading import archives
from tokenbook.practice.grading.layout import ARCHIVES, NOTEBOOK, HandIn, Layout, two_people
from tokenbook.practice.grading.platforms import Student
from tokenbook.practice.running import answers
from tokenbook.practice.running.scratch_copy import is_clutter

MOST_COPIES = 5  # of one lesson, from one student
MOST_FOLDERS = 2000  # in one student's folder
DEEPEST_ZIP = 3  # a zip in a zip in a zip


class File(NamedTuple):
    path: Path
    top: Path  # the student's folder, or the unpacked zip, that it is in
    label: str  # its path as the student knows it


@dataclass(frozen=True)
class Copy:
    """One notebook. The first three fields are as in `File`."""

    path: Path
    top: Path
    label: str
    cells: tuple[str, ...]
    answered: bool = True
    problem: str = ""  # why it cannot be read

    @property
    def has_solution_marks(self) -> bool:
        return any(map(stubs.SOLUTION.search, self.cells))


@dataclass
class Submission:
    student: Student
    notes: list[str]
    copies: dict[str, list[Copy]] = field(default_factory=lambda: defaultdict(list))  # by set

    def answered_sets(self) -> list[str]:
        return sorted(name for name, found in self.copies.items() if any(c.answered for c in found))


def find(download: Path, layout: Layout, private: Collection[str] = ()) -> list[Submission]:
    """One submission for each student, by name. `private` names the teacher's own sets."""
    hand_ins = layout.hand_ins(download)
    # Names made by hand can look like ILIAS's, or like one student's on Canvas: hw_4_1001_ana.ipynb
    sure = {"moodle", "blackboard", *["canvas"] * (len(hand_ins) > 1)}
    return [
        _collect(one, layout, private, one_person=layout.as_is or one.student.platform in sure)
        for one in hand_ins
    ]


def sets_in(submissions: list[Submission]) -> tuple[list[str], list[str]]:
    """The sets that the class was given, and those that only a few worked on.

    Many hand in the whole course with one lesson done, and some add last week's notebook.
    """
    students = Counter(name for one in submissions for name in one.answered_sets())
    students = students or Counter(name for one in submissions for name in one.copies)
    given = {name for name, count in students.items() if 2 * count > max(students.values())}
    return sorted(given), sorted(students.keys() - given)


def _collect(
    hand_in: HandIn, layout: Layout, private: Collection[str], *, one_person: bool
) -> Submission:
    submission = Submission(hand_in.student, hand_in.notes.copy())
    unpacker, notes = layout.unpacker, submission.notes
    files = [file for place in hand_in.places for file in _files(place, "", unpacker, notes)]
    for file in files:
        if NOTEBOOK.search(file.label):
            _add(submission, file, private)
        elif file.path.suffix.lower() in ARCHIVES:
            notes.append(_("{file} was not opened: unpack it to have it graded.", file=file.label))
    if files and not submission.copies and notes == hand_in.notes:  # an export, or the lesson
        found = ", ".join(file.path.name for file in files[:3]) + ", …" * (len(files) > 3)
        notes.append(_("Handed in, but not a notebook from exercises/: {files}.", files=found))
    for name, copies in submission.copies.items():
        if not one_person:
            _refuse_two_people(hand_in.student, copies)
        kept = _worth_running(copies)
        submission.copies[name] = kept[:MOST_COPIES]
        notes += [f"{copy.problem}." for copy in copies if copy.problem and copy not in kept]
        if len(kept) > MOST_COPIES:
            notes.append(_too_many(len(kept), catalogue.title(name)))
    return submission


def _too_many(copies: int, title: str) -> str:
    # Translators: {title} is a label such as "lesson 4". It may need a colon before it.
    return _(
        "Only the newest {most} of {copies} copies of {title} were run.",
        most=MOST_COPIES,
        copies=copies,
        title=title,
    )


def _refuse_two_people(student: Student, copies: list[Copy]) -> None:
    if pair := two_people(copy.label for copy in copies):
        raise ValueError(
            f"{student.name} holds {pair[0]} and {pair[1]}, which may be two students' work, so "
            "nothing was graded. Give each student a folder, side by side with the others'. "
            "If both are one person's, add --one-per-folder"
        )


def _files(
    place: Path, prefix: str, unpacker: archives.Unpacker, notes: list[str], depth: int = 0
) -> Iterator[File]:
    """The files in a folder or a zip, and in the zips inside that."""
    try:
        top = place if place.is_dir() else unpacker.unpack(place, archives.STUDENT)
    except ValueError as error:
        notes.append(f"{error}.")
        return
    for path in _walk(top, notes):
        label = prefix + path.relative_to(top).as_posix()
        if archives.is_zip(path) and depth < DEEPEST_ZIP:
            yield from _files(path, f"{label}/", unpacker, notes, depth + 1)
        else:
            yield File(path, top, label)


def _walk(folder: Path, notes: list[str]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        name = Path(error.filename).name
        notes.append(_("The folder {name} cannot be read: {why}.", name=name, why=error.strerror))

    for count, (parent, folders, names) in enumerate(os.walk(folder, onerror=unreadable)):
        if count == MOST_FOLDERS:
            notes.append(_("Only the first {most:,} folders were searched.", most=MOST_FOLDERS))
            return
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        paths = (Path(parent, name) for name in sorted(names) if not is_clutter(name))
        yield from filter(os.path.isfile, paths)


def _add(submission: Submission, file: File, private: Collection[str]) -> None:
    path, top, label = file
    try:
        notebook, problem = notebooks.read(path), ""
    except (ValueError, OSError) as error:
        notebook = {"cells": []}  # its name may still say which lesson it was
        problem = (
            _("{file} cannot be read", file=label) if isinstance(error, OSError) else str(error)
        )
    try:
        sets = answers.sets_of(notebook, path, private)
    except ValueError as error:
        if not _is_reading_matter(label):
            submission.notes.append(f"{problem or error}.")
        return
    cells = tuple(answers.code_cells(notebook))
    copy = Copy(path.absolute(), top.absolute(), label, cells, stubs.is_answered(path), problem)
    if not _came_with_the_course(copy):
        for name in sets:
            submission.copies[name].append(copy)


def _is_reading_matter(label: str) -> bool:
    return Path(label).stem in ("00_index", "glossary", "playground")


def _came_with_the_course(copy: Copy) -> bool:
    """A lesson itself, or a worked solution where `tokenbook init` put it."""
    code = "\n".join(copy.cells)
    if "views.quiz(" in code and not answers.CHECK_CALL.search(code):
        return True
    return copy.has_solution_marks and Path(copy.label).parent.name == "solutions"


def _worth_running(copies: list[Copy]) -> list[Copy]:
    """The distinct copies of the most promising kind, newest first."""

    def kind(copy: Copy) -> tuple[bool, bool, bool]:
        return copy.answered, not copy.problem, not copy.has_solution_marks

    best = max(map(kind, copies))
    distinct: dict[tuple[str, ...], Copy] = {}
    for copy in sorted(copies, key=lambda copy: -copy.path.stat().st_mtime):
        if kind(copy) == best:
            distinct.setdefault(copy.cells, copy)
    return list(distinct.values())
