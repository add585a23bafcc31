"""Unpack zip files, within limits, into a folder that is thrown away."""

import os
import re
import shutil
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tokenbook.locale import _
from tokenbook.practice.running.scratch_copy import is_clutter

UTF8_NAMES = 0x800  # a flag of an entry
NOT_IN_FILE_NAMES = re.compile(r'[<>:"/\\|?*\x00-\x1f]')  # on Windows
DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", re.IGNORECASE)  # there too


class Limit(NamedTuple):
    size: int  # in bytes, unpacked
    files: int


DOWNLOAD = Limit(4_000_000_000, 100_000)  # for a whole class, with the zips inside its zip
STUDENT = Limit(200_000_000, 5_000)  # for one zip that a student handed in


class TooMuch(OSError):
    """No one student's fault, so it must not end as a nought in somebody's row."""


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and path.is_file()


def portable(name: str) -> str:
    """A file name that Windows takes too: `a:b ` becomes `a_b`, and `aux.py` becomes `aux_.py`."""
    return DEVICE.sub(r"\1_", NOT_IN_FILE_NAMES.sub("_", name).rstrip(" ")) or "_"


class Unpacker:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.left = DOWNLOAD
        self.unpacked: dict[Path, Path] = {}

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def unpack(self, path: Path, limit: Limit) -> Path:
        """A folder with what is in the zip at `path`. A ValueError says why there is none."""
        if path in self.unpacked:
            return self.unpacked[path]
        folder = self.new_folder()
        try:
            with zipfile.ZipFile(path) as archive:
                entries = [(entry, _place_of(entry)) for entry in archive.infolist()]
                entries = [one for one in entries if not any(map(is_clutter, one[1].parts))]
                self._charge([entry for entry, _place in entries], limit)
                for entry, place in entries:
                    _extract(archive, entry, folder / place)
        except ValueError as error:
            raise _not_opened(path, error) from None
        except TooMuch:
            raise
        except Exception as error:  # each kind of compression has errors of its own
            why = error.strerror if isinstance(error, OSError) else None
            raise _not_opened(path, why or _("it is damaged")) from None
        self.unpacked[path] = folder
        return folder

    def _charge(self, entries: list[zipfile.ZipInfo], limit: Limit) -> None:
        """An entry may understate its size, but then zipfile reads no further than that."""
        size, files = sum(entry.file_size for entry in entries), len(entries)
        if size > limit.size or files > limit.files:
            raise ValueError(
                _(
                    "it holds over {size:,} MB or {files:,} files",
                    size=limit.size // 10**6,
                    files=limit.files,
                )
            )
        if size > self.left.size or files > self.left.files:
            raise TooMuch(
                f"the zips hold over {DOWNLOAD.size // 10**6:,} MB or {DOWNLOAD.files:,} files in "
                "all: unpack them yourself, or grade the class in parts"
            )
        self.left = Limit(self.left.size - size, self.left.files - files)


def _not_opened(path: Path, why: object) -> ValueError:
    # Translators: the messages about "it" in this file are reasons, and "it" is a zip file.
    return ValueError(_("{file} was not opened: {why}", file=path.name, why=why))


def _place_of(entry: zipfile.ZipInfo) -> PurePosixPath:
    name = entry.filename
    if not entry.flag_bits & UTF8_NAMES:  # macOS writes UTF-8 without saying so
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    place = PurePosixPath(name.replace("\\", "/"))
    parts = list(map(portable, place.parts))
    if place.is_absolute() or re.match(r"[A-Za-z]:[/\\]", name) or ".." in parts:
        raise ValueError(_("the path {path} leads outside it", path=name))
    return PurePosixPath(*parts)


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path) -> None:
    if entry.flag_bits & 1:
        raise ValueError(_("it needs a password"))
    if entry.filename.endswith(("/", "\\")):
        target.mkdir(parents=True, exist_ok=True)
        return
    if target.exists():  # perhaps in other letter case, and two people's
        raise ValueError(_("it has two files called {name}", name=entry.filename))
    target.parent.mkdir(parents=True, exist_ok=True)
    with archive.open(entry) as packed, target.open("wb") as file:
        shutil.copyfileobj(packed, file)
    with suppress(OSError, OverflowError, ValueError):  # "the newest copies" goes by this time
        saved = time.mktime((*entry.date_time, 0, 0, -1))
        os.utime(target, (saved, saved))
