"""The lessons with their outputs in each language: as saved, or else from a run, which is kept."""

import hashlib
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from tokenbook import locale
from tokenbook.course import build, notebooks
from tokenbook.course.copying import PACKAGE, course_folder
from tokenbook.course.notebooks import INDEX, Notebook, edition
from tokenbook.course.site.editions import Edition
from tokenbook.formats import downloads
from tokenbook.locale import catalogues
from tokenbook.locale.catalogues import ENGLISH

RUNS = "site-outputs"  # in the data folder
RUN_KEY = "tokenbook_run"  # in a kept notebook's metadata: the hash of all that its run rests on
MOST_KERNELS = 4


class Lessons:
    """Names are as "notebooks/03_bytes.ipynb". The prose of what is returned is English."""

    def __init__(self, course: Path) -> None:
        if not (course / INDEX).is_file():
            raise ValueError(f"{course} does not hold the course: it has no {INDEX}")
        self.course = course
        self.names = [f"notebooks/{p.name}" for p in notebooks.of_course(course / "notebooks")]
        self.warnings: list[str] = []
        self.edited: dict[str, Notebook] = {}  # those that are not as published
        self._saved: dict[str, Notebook] = {}
        self._runs: dict[tuple[str, str], Notebook] = {}

    def saved(self, name: str) -> Notebook:
        if name not in self._saved:
            self._saved[name] = self._read(name)
        return self._saved[name]

    def with_outputs(self, name: str, language: str) -> Notebook:
        return self._runs.get((name, language)) or self.saved(name)

    def run_for(self, editions: list[Edition]) -> None:
        """Run each lesson whose saved outputs are not in the language that an edition needs."""
        wanted = {(name, each.language_of(name)) for each in editions for name in self.names}
        jobs = [job for job in sorted(wanted) if self._needs_a_run(*job)]
        software = _software() if jobs else ""
        with ThreadPoolExecutor(min(MOST_KERNELS, os.cpu_count() or 1)) as pool:
            runs = pool.map(lambda job: self._run(job[0], job[1], software), jobs)
            self._runs = dict(zip(jobs, runs, strict=True))

    def _needs_a_run(self, name: str, language: str) -> bool:
        has_code = any(cell["cell_type"] == "code" for cell in self.saved(name)["cells"])
        built_in = locale.language_of(self.course) if name in self.edited else ENGLISH
        return has_code and language != Edition(built_in).language_of(name)

    def _run(self, name: str, language: str, software: str) -> Notebook:
        try:
            if name in self.edited:  # it may read any file beside it, so its run is not kept
                return build.execute(self.saved(name), self.course / name, language)
            return _kept_run(Path(name).name, self.saved(name), language, software)
        except ValueError as error:
            self.warnings.append(
                f"{name} did not run in {language}, and shows its saved outputs. {error}"
            )
            return self.saved(name)

    def _read(self, name: str) -> Notebook:
        lesson = notebooks.read(self.course / name)
        published = course_folder() / name  # a copy of the course comes without the outputs
        english = notebooks.in_english(lesson)
        if published.is_file() and edition(notebooks.read(published)) == edition(english):
            lesson = english = notebooks.read(published)
        else:
            self.edited[name] = english
        cells = [cell for cell in lesson["cells"] if cell["source"].strip()]
        # `tokenbook build` gives each cell an id that depends on what is typed in it.
        built = [cell["id"] for cell in notebooks.normalise(lesson)["cells"]]
        if [cell.get("id") for cell in cells] != built:
            self.warnings.append(f"{name} has been edited, and the site shows those edits")
        if any(cell["cell_type"] == "code" and not cell.get("execution_count") for cell in cells):
            self.warnings.append(f"{name} lacks some outputs: run `tokenbook build {name}`")
        return english


def _kept_run(file_name: str, lesson: Notebook, language: str, software: str) -> Notebook:
    """One run is kept for each lesson and language. A newer one takes its place."""
    words = _hash_of([catalogues.path(language, part) for part in catalogues.parts(language)])
    key, place = f"{edition(lesson)} {software} {words}", f"{RUNS}/{language}/{file_name}"
    for path in downloads.copies(place):
        with suppress(OSError, ValueError):  # a damaged one is made again
            if (kept := notebooks.read(path))["metadata"].get(RUN_KEY) == key:
                return kept
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        run = build.execute(lesson, Path(scratch, file_name), language)
    run["metadata"][RUN_KEY] = key
    for folder in downloads.folders():
        with suppress(OSError):  # a class's shared folder is often read-only
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            notebooks.write(folder / place, run)
            break
    return run


def _software() -> str:
    """A hash of this package, which pins all the data, and of every installed version."""
    files = sorted(path for path in PACKAGE.rglob("*") if path.is_file())
    ours = _hash_of([path for path in files if path.suffix not in (".pyc", ".po", ".ipynb")])
    versions = sorted(f"{each.name} {each.version}" for each in metadata.distributions())
    return notebooks.digest("\n".join([ours, sys.version, *versions]))


def _hash_of(paths: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()
