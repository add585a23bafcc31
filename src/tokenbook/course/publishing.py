"""Write generated files into a folder that may hold other people's files too."""

import hashlib
import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from tokenbook.files import write_atomically


def publish(
    folder: Path, files: Mapping[str, str | bytes], record: str, *, prune: bool = False
) -> None:
    """Write all of `files`, or none if one would replace a file that is not ours.

    The file named `record` keeps a checksum of all that was written. A file is ours as long as
    it still matches. With `prune`, files of ours that are no longer among `files` are removed.
    """
    written = _read_record(folder / record)
    sums = {name: _checksum(content) for name, content in files.items()}
    for name in files:
        if obstacle := _obstacle(folder, name, {written.get(name), sums[name]}):
            raise FileExistsError(
                f"{obstacle} is in the way: tokenbook did not write it, or it has been changed "
                "since. Nothing was written. Move it, or choose another folder."
            )
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(folder / name, content)
            written[name] = sums[name]
        for name in written.keys() - files.keys() if prune else ():
            path, checksum = folder / name, written.pop(name)
            if path.resolve().is_relative_to(folder.resolve()) and _matches(path, {checksum}):
                path.unlink()
                with suppress(OSError):  # only empty folders go, and `folder` holds the record
                    os.removedirs(path.parent)
    finally:  # after an interrupt too, so that the next run knows its own files
        write_atomically(folder / record, json.dumps({"written": written}, indent=1) + "\n")


def _obstacle(folder: Path, name: str, ours: set[str | None]) -> Path | None:
    for parent in Path(name).parents:
        if os.path.lexists(folder / parent) and not (folder / parent).is_dir():
            return folder / parent
    path = folder / name
    return path if os.path.lexists(path) and not _matches(path, ours) else None


def _matches(path: Path, checksums: set[str | None]) -> bool:
    return path.is_file() and not path.is_symlink() and _checksum(path.read_bytes()) in checksums


def _read_record(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    try:
        return dict(json.loads(path.read_text(encoding="utf-8"))["written"])
    except (ValueError, LookupError, TypeError):
        raise ValueError(f"{path} is damaged: delete it, or choose another folder") from None


def _checksum(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()
