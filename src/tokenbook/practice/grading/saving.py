"""Write the sheet and the pages. What an earlier grading left there is set aside, never lost."""

import os
import re
from collections import Counter
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from urllib.parse import quote

from tokenbook.files import check_target, write_atomically
from tokenbook.locale import _
from tokenbook.practice.grading import gradebooks
from tokenbook.practice.grading.archives import portable
from tokenbook.practice.grading.feedback import feedback_page
from tokenbook.practice.grading.marking import Result
from tokenbook.practice.grading.platforms import Student
from tokenbook.practice.grading.summary import summary_page

BACKUP = re.compile(r".*\.backup-\d+")
NAME_CHARACTERS = 70  # a file's name may have 255 bytes


class Output:
    """The files of one grading. All are named after the sheet, and lie beside it."""

    def __init__(self, sheet: Path) -> None:
        if sheet.suffix.lower() in (".xlsx", ".xls", ".ods", ".ipynb", ".zip", ".py"):
            raise ValueError(f"the grades are a CSV file: try -o {sheet.with_suffix('.csv')}")
        self.sheet = sheet
        self.summary, self.pages = self._beside("-summary.html"), self._beside("-feedback")
        self.imports = {name: self._beside(f"-{name}.csv") for name in gradebooks.PLATFORMS}
        check_target(self.summary)
        if self.pages.exists() and not self.pages.is_dir():
            raise ValueError(f"cannot make the folder {self.pages}: a file has its name")

    def is_ours(self, path: Path) -> bool:
        """Whether a folder among the students' is from this grading or another."""
        summary = path.with_name(path.name.removesuffix("feedback") + "summary.html")
        is_pages = path.name.endswith("-feedback") and summary.exists()
        return (
            is_pages or path.resolve() == self.pages.resolve() or bool(BACKUP.fullmatch(path.name))
        )

    def pages_of(self, results: list[Result], seed: int) -> dict[Path, bytes]:
        files, links = {}, {}
        for result, name in zip(results, _page_names([r.student for r in results]), strict=True):
            page = feedback_page(result).page(_("Feedback for {name}", name=result.student.name))
            files[self.pages / name] = page.encode()
            links[result.student] = quote(os.fsencode(f"{self.pages.name}/{name}"))
        summary = summary_page(results, seed, links).page(_("Class summary"))
        return files | {self.summary: summary.encode()}

    def save(self, files: Mapping[Path, bytes]) -> list[Path]:
        """Write `files`. Returns where the earlier ones went, if they were any different."""
        others = [self.summary, *self.imports.values()]
        there = [p for p in [self.sheet, *others, *self.pages.rglob("*")] if p.is_file()]
        there = [path for path in there if path.name not in (".DS_Store", "Thumbs.db")]
        changed = {path for path in there if path.read_bytes() not in (files.get(path), b"")}
        names = (self._beside(f".backup-{number}") for number in count(1))
        folder = next(one for one in names if not one.exists() and not self._copy(one).exists())
        kept = []
        if changed - {self.sheet}:  # together, so that the old summary links to the old pages
            folder.mkdir(0o700)
            for path in filter(Path.exists, [self.pages, *others]):
                path.rename(folder / path.name)
            kept.append(folder)
        if self.sheet in changed:
            kept.append(copy := self._copy(folder))
            copy.touch(self.sheet.stat().st_mode & 0o777)  # as private as the sheet was
            write_atomically(copy, self.sheet.read_bytes())
        self.pages.mkdir(exist_ok=True)
        for path, content in files.items():
            write_atomically(path, content)
        return kept

    def _beside(self, ending: str) -> Path:
        return self.sheet.with_name(self.sheet.stem + ending)

    def _copy(self, backup: Path) -> Path:
        return backup.with_name(backup.name + self.sheet.suffix)


def _page_names(students: list[Student]) -> list[str]:
    """Distinct even where letter case does not count, and for two students of one name."""
    seen: Counter[str] = Counter()
    names = []
    for student in students:
        name = portable(f"{student.name[:NAME_CHARACTERS]} {student.id}".strip())
        seen[name.casefold()] += 1
        repeat = seen[name.casefold()]
        names.append(f"{name}.html" if repeat == 1 else f"{name} ({repeat}).html")
    return names
