"""Read whose work a file or folder is from the name that a learning platform gave it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from tokenbook.files import read_text
from tokenbook.locale import _

# Ana Muñoz_48210_assignsubmission_file/, or all in one folder: ..._file_04.ipynb
MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")
# munozana_LATE_1103_99203_04.ipynb: the user's id, and then the file's. A name may have
# hyphens, and marks such as Hindi's vowels, which are no part of \w.
CANVAS = re.compile(
    r"(?:(?P<name>[^\s.]*?)_)??(?P<late>LATE_|late_)?(?P<id>[1-9]\d*|anon_[A-Za-z0-9]{5})_"
    r"(?:(?P<upload>[1-9]\d{2,})_(?P<file>.+)|text\.html|link\.html)"
)
# Homework 4_amunoz_attempt_2027-01-31-14-05-33_04.ipynb. The word for "attempt" is translated.
BLACKBOARD = re.compile(
    r"(?P<who>.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
RECEIPT = re.compile(r"\A[^:\n]+: *(?P<name>.+) \((?P<id>.+)\)\s*$", re.MULTILINE)
# Munoz_Ana_amunoz_4711/, in Submissions/ or, for a team's members, in Submissions/Team 12/
# ILIAS writes _ for what is not ASCII, so of a Chinese name only the login is left: ___wang_4713/
ILIAS = re.compile(r"(?P<last>[^_]*)_(?P<first>.*)_(?P<login>[^_]+)_(?P<id>[1-9]\d*)")
ILIAS_FOLDER = re.compile(r"Submissions|Abgaben|Team \d+")


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""  # the platform's
    platform: str = ""


@dataclass(frozen=True)
class Item:
    """A file or folder that one student handed in."""

    student: Student
    path: Path
    name: str = ""  # that a file had before the platform renamed it
    note: str = ""


def recognise(entries: list[Path]) -> list[Item]:
    """Those of one folder's `entries` that a platform has named."""
    files = [path for path in entries if path.is_file()]
    folders = [path for path in entries if path.is_dir()]
    return _moodle(entries) or _blackboard(files) or _canvas(files) or _ilias(folders)


def _matches(pattern: re.Pattern[str], paths: list[Path]) -> dict[Path, re.Match[str]]:
    return {path: found for path in paths if (found := pattern.fullmatch(path.name))}


def _moodle(entries: list[Path]) -> list[Item]:
    return [
        Item(Student(found["name"], found["id"], "moodle"), path, found["file"] or "")
        for path, found in _matches(MOODLE, entries).items()
    ]


def _canvas(files: list[Path]) -> list[Item]:
    matches = _matches(CANVAS, files)
    uploads = [found["upload"] for found in matches.values() if found["upload"]]
    if len(set(uploads)) < len(uploads):  # hw_4_2027_ana and hw_4_2027_ben only look like it
        return []
    return [
        Item(
            Student(found["name"] or found["id"], found["id"], "canvas"),
            path,
            found["file"] or "text.html",
            _("Handed in late.") if found["late"] else "",
        )
        for path, found in matches.items()
    ]


def _blackboard(files: list[Path]) -> list[Item]:
    matches = _matches(BLACKBOARD, files)
    # An assignment's title and a user name can both hold underscores, so only the receipt, a text
    # file with "Name: Ana Muñoz (amunoz)", says where one ends. Failing that, the titles agree.
    starts = zip(*(found["who"].split("_")[:-1] for found in matches.values()), strict=False)
    title = len(list(takewhile(lambda words: len(set(words)) == 1, starts)))
    users = {found["who"]: found["who"].split("_", title)[-1] for found in matches.values()}
    students = {who: Student(user, user, "blackboard") for who, user in users.items()}
    for path, found in matches.items():
        with suppress(ValueError, OSError):
            if not found["file"] and (receipt := RECEIPT.match(read_text(path))):
                students[found["who"]] = Student(receipt["name"], receipt["id"], "blackboard")
    return [
        Item(students[found["who"]], path, f"{found['time']}/{found['file'] or 'receipt.txt'}")
        for path, found in matches.items()
    ]


def _ilias(folders: list[Path]) -> list[Item]:
    """Folders made by hand can look like this too, so it takes all of them, and distinct ids."""
    matches = _matches(ILIAS, folders)
    ids = {found["id"] for found in matches.values()}
    in_place = bool(folders) and ILIAS_FOLDER.fullmatch(folders[0].parent.name)
    if len(ids) < len(matches) or not (in_place or len(matches) == len(folders) > 1):
        return []
    return [
        Item(
            Student(_ilias_name(found), found["id"], "ilias"),
            path,
            note=_("In {team}.", team=path.parent.name)
            if path.parent.name.startswith("Team ")
            else "",
        )
        for path, found in matches.items()
    ]


def _ilias_name(found: re.Match[str]) -> str:
    return " ".join(f"{found['first']} {found['last']}".replace("_", " ").split()) or found["login"]
