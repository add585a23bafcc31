"""Work out whose each file in a class's download is. Two people must never become one."""

import re
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import combinations
from pathlib import Path, PurePosixPath

import regex

from tokenbook.locale import _, catalogues
from tokenbook.practice import catalogue
from tokenbook.practice.grading import archives, platforms
from tokenbook.practice.grading.platforms import Item, Student
from tokenbook.practice.running.scratch_copy import is_clutter

NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)  # browsers add those endings
ARCHIVES = {".zip", ".7z", ".rar", ".tar", ".gz", ".tgz"}
DEEPEST = 6  # folders and zips around the students' own
# What one person calls their own folders and copies. Any other word may be somebody's name.
OWN_WORDS = (
    "answers?|assignment|attempt|backup|code|copy|copia|course|data|docs|images"
    "|done|drafts?|exercises?|files?|final"
    "|first|fixed|homework|hw|kopie|lab|last|latest|lesson|main|my|new|notebooks?|of|old|second"
    "|solutions?|src|test|tokenbook|try|untitled|updated|v|version|week|work|zip|копия"
)
# The website's download of one reader's work has a folder for each language that they used.
EDITION = re.compile(rf"(?<=my-course)/({'|'.join(catalogues.languages())})(?=/|$)")


@dataclass
class HandIn:
    """All that one student handed in."""

    student: Student
    places: list[Path] = field(default_factory=list)  # folders and zips
    notes: list[str] = field(default_factory=list)


class Layout:
    def __init__(
        self, unpacker: archives.Unpacker, is_ours: Callable[[Path], bool], *, as_is: bool
    ) -> None:
        self.unpacker = unpacker
        self.is_ours = is_ours  # whether an earlier grading wrote it
        self.as_is = as_is  # whether the teacher vouches that each folder is one student's
        self.remarks: list[str] = []  # for the teacher

    def hand_ins(self, download: Path) -> list[HandIn]:
        if not download.is_dir() and not archives.is_zip(download):
            raise ValueError(f"{download} is not a folder or a zip file: give the class's download")
        items = self._items(self._opened(download), DEEPEST)
        if not items:
            raise ValueError(
                f"{download} has no folders in it, and no files as a learning platform names "
                "them: give each student's notebooks a folder"
            )
        by_student = defaultdict(list)
        for item in items:
            # macOS hands over é as two characters.
            name = unicodedata.normalize("NFC", item.student.name)
            by_student[replace(item.student, name=name)].append(item)
        _refuse_shared_ids(by_student)
        hand_ins = [self._gather(student, found) for student, found in by_student.items()]
        return sorted(hand_ins, key=lambda one: (one.student.name.casefold(), one.student.id))

    def _items(self, folder: Path, depth: int) -> list[Item]:
        entries = self._entries(folder)
        items = platforms.recognise(entries)
        rest = [path for path in entries if path not in {item.path for item in items}]
        holders = _holders(rest)
        loose = [p.name for p in rest if p not in holders and _may_be_work(p)]
        if loose:
            self.remarks.append(
                _("not graded, being in no student's folder: {files}", files=", ".join(loose))
            )
        teams = [path for path in holders if re.fullmatch(r"Team \d+", path.name)]
        for team in teams:
            if team.is_dir() and (members := platforms.recognise(self._entries(team))):
                items += members
                holders.remove(team)
        if not items and len(holders) == 1 and depth:
            inside = self._opened(holders[0])
            if self._holds_a_class(inside, depth):
                return self._items(inside, depth - 1)
        return items + [Item(Student(p.name if p.is_dir() else p.stem), p) for p in holders]

    def _holds_a_class(self, folder: Path, depth: int) -> bool:
        """Whether a folder that stands alone is a wrapper, as in `Homework 4/Ana/`."""
        entries = self._entries(folder)
        holders = _holders(entries)
        if platforms.recognise(entries):
            return True
        if any(NOTEBOOK.search(path.name) for path in entries):
            return False
        if len(holders) == 1 and depth:
            return self._holds_a_class(self._opened(holders[0]), depth - 1)
        named = [path for path in holders if _names_in(path.name) and not _is_edition(path)]
        return len(named) > 1 and any(
            p.is_file() or any(map(_may_be_work, p.rglob("*"))) for p in named
        )

    def _entries(self, folder: Path) -> list[Path]:
        found = sorted(folder.iterdir())
        return [path for path in found if not is_clutter(path.name) and not self.is_ours(path)]

    def _opened(self, path: Path) -> Path:
        return path if path.is_dir() else self.unpacker.unpack(path, archives.DOWNLOAD)

    def _gather(self, student: Student, items: list[Item]) -> HandIn:
        """Files that a platform renamed get their names back, so that they can find each other."""
        hand_in = HandIn(student, notes=sorted({item.note for item in items} - {""}))
        hand_in.places = [item.path for item in items if item.path.is_dir() or not item.name]
        if files := [item for item in items if item.path not in hand_in.places]:
            hand_in.places.append(folder := self.unpacker.new_folder())
            for item in files:
                target = folder / item.name
                target = folder / item.path.name if target.exists() else target
                target.parent.mkdir(exist_ok=True)
                shutil.copy2(item.path, target)
        return hand_in


def two_people(labels: Iterable[str]) -> tuple[str, str] | None:
    """Two of these paths that look like different people's, if there are any.

    `Ana/04.ipynb` and `Ben/04.ipynb` do, and so do `Li/04.ipynb` and `Li Wei/04.ipynb`.
    `draft/04.ipynb` and `final/04 (1).ipynb` do not.
    """
    paths = {label: EDITION.sub("", label) for label in labels}
    names = {label: _names_in(path) for label, path in paths.items()}
    for one, other in combinations(names, 2):
        if names[one] - names[other] and names[other] - names[one]:
            return one, other
        folders = zip(paths[one].split("/")[:-1], paths[other].split("/")[:-1], strict=False)
        first, second = next((pair for pair in folders if pair[0] != pair[1]), ("", ""))
        if set() != _names_in(first) != _names_in(second) != set():
            return one, other
    return None


def _names_in(label: str) -> set[str]:
    lessons = {word for name in catalogue.notebook_names().values() for word in name.split("_")}
    own = "|".join([OWN_WORDS, *(word for word in lessons if word.isalpha() and len(word) > 1)])
    words = set()
    for part in PurePosixPath(NOTEBOOK.sub("", label).casefold()).parts:
        part = re.sub(r"\(\d+\)|^\d\d?(?=[_ -])|-\d$|\d{4}-\d\d-\d\d\S*", " ", part)
        part = re.sub(rf"(?<![^\W_])({own})([ _-]?\d\d?)?(?![^\W_])", " ", part)
        words |= set(regex.findall(r"[\p{L}\p{M}\p{N}]+", part))
    return words - {"submission"}  # but its number may be a student's


def _is_edition(folder: Path) -> bool:
    return bool(EDITION.search(f"{folder.parent.name}/{folder.name}"))


def _holders(entries: list[Path]) -> list[Path]:
    """The folders, and the zips that have not been unpacked beside themselves."""
    zips = [path for path in entries if archives.is_zip(path) and not path.with_suffix("").is_dir()]
    return [path for path in entries if path.is_dir() or path in zips]


def _may_be_work(path: Path) -> bool:
    return bool(NOTEBOOK.search(path.name)) or path.suffix.lower() in ARCHIVES


def _refuse_shared_ids(by_student: dict[Student, list[Item]]) -> None:
    first: dict[str, Student] = {}
    for student, items in by_student.items():
        if student.id and (other := first.setdefault(student.id, student)) != student:
            raise ValueError(
                f"{other.name} and {student.name} both have the id {student.id}: "
                "grade one assignment's download at a time"
            )
        if not student.id and len(items) > 1:
            raise ValueError(f"two folders or zips are called {student.name}: rename one")
