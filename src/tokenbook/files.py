"""Read text files as people save them, and write files without ever leaving half of one."""

import codecs
import io
import os
import re
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, pairwise
from pathlib import Path

BLOCK = 1 << 20
# The last space that follows a word or, in text without spaces, the last line break.
LAST_GAP = re.compile(r"(?s).*\S(?= )|.*\n")
# UTF-32 comes first, since one of its marks starts as UTF-16's does.
BOMS = {"\ufeff".encode(c): c for c in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")}
CUT_SHORT = ("unexpected end of data", "truncated data", "incomplete multibyte sequence")
NOT_TEXT = {
    rb"\x1f\x8b": "compressed with gzip: unpack it first",
    rb"BZh\d1AY&SY": "compressed with bzip2: unpack it first",
    rb"\xfd7zXZ\0": "compressed with xz: unpack it first",
    rb"\x28\xb5\x2f\xfd": "compressed with Zstandard: unpack it first",
    rb"PK\x03\x04": "a zip archive, as Word documents are: unpack it, or save it as plain text",
    rb"\xd0\xcf\x11\xe0\xa1\xb1": "a Word or Excel document: save it as plain text",
    rb"%PDF-\d\.\d[\r\n ]": "a PDF: save it as plain text",
}


class WrongEncoding(ValueError):
    """Naming another encoding may help. `cause` is the message without that advice."""

    def __init__(self, cause: str, example: str = "cp1252 (Western) or cp1251 (Cyrillic)") -> None:
        super().__init__(cause, example)
        self.cause, self.example = cause, example

    def __str__(self) -> str:
        return (
            f"{self.cause}. Save it as UTF-8, or name its encoding, as in --encoding {self.example}"
        )


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """A file's text, the same with or without a BOM, in UTF-16, or with Windows line ends.

    An `encoding` that is named is the one used. Otherwise it is the BOM's, or else UTF-8.
    """
    return "".join(read_blocks(path, encoding))


def decode_text(data: bytes, name: str, encoding: str | None = None) -> str:
    """Like `read_text`, for an upload or standard input. `name` is for the error message."""
    return "".join(_decode([data], name, encoding))


def read_blocks(path: str | os.PathLike[str], encoding: str | None = None) -> Iterator[str]:
    """A file's text in blocks of about a megabyte that end between words."""
    with open(path, "rb") as file:
        rest = ""
        for text in _decode(iter(partial(file.read, BLOCK), b""), str(path), encoding):
            if len(rest) >= BLOCK // 4 and (gap := LAST_GAP.match(text)):
                yield rest + gap[0]
                rest = text[gap.end() :]
            else:
                rest += text
        yield rest


def check_target(path: str | os.PathLike[str]) -> Path:
    """The file that writing to `path` would change, if `path` can name a file at all."""
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {target.parent}")
    if target.is_dir():
        raise IsADirectoryError(f"cannot write {path}: it is a folder, so add a file name")
    return target


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Write beside `path`, then swap: an interrupt or a full disk leaves the old file whole."""
    target = check_target(path)
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """A temporary folder in `parent`, or an `OSError` at once if that is read-only.

    On Windows, `tempfile` can retry for hours instead (CPython gh-66305), and a file that is
    moved out of one of its folders stays closed to other users.
    """
    folder = parent / f".{uuid.uuid4().hex[:12]}.part"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _decode(blocks: Iterable[bytes], name: str, encoding: str | None) -> Iterator[str]:
    blocks = iter(blocks)
    head = next(blocks, b"")
    codec = _codec(head, name, encoding)
    decoder = codecs.getincrementaldecoder(codec)()
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line, beyond_ascii = 1, 0
    for number, (block, following) in enumerate(pairwise(chain([head], blocks, [b""]))):
        try:
            text = decoder.decode(block, final=not following)
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(error.encoding, "replace")
            line += newlines.decode(before, final=True).count("\n")
            fault = f"line {line:,} has the byte 0x{error.object[error.start]:02X}"
            fault += ", and is cut short there" if error.reason in CUT_SHORT else ""
            if not encoding and (codec != "utf-8" or _mostly_utf_8(error.object, beyond_ascii)):
                raise ValueError(f"{name} is damaged {codec.upper()} text: {fault}") from None
            raise WrongEncoding(f"{name} is not {encoding or 'UTF-8'} text: {fault}") from None
        except UnicodeError:  # "utf-16" alone cannot tell the order of the bytes
            raise WrongEncoding(f"{name} has no BOM", f"{codec}-le") from None
        if "\r" in text or newlines.getstate()[1]:  # or the block before ended with one
            text = newlines.decode(text, final=not following)
        if "\0" in text and not encoding:
            line += text.count("\n", 0, text.index("\0"))
            raise ValueError(f"{name} has a NUL character in line {line:,}: remove it")
        if following:  # for a message about a later block
            line += text.count("\n")
            beyond_ascii += _beyond_ascii(text)
        yield text if number else text.removeprefix("\ufeff")


def _codec(head: bytes, name: str, encoding: str | None) -> str:
    """How to read a file that starts with `head`, if it is text at all."""
    for start, kind in NOT_TEXT.items():
        if re.match(start, head):
            raise ValueError(f"{name} is {kind}")
    if encoding:
        try:
            "".encode(encoding)  # refuses codecs that are not for text, such as base64
        except LookupError:
            raise ValueError(f"{encoding!r} is not an encoding: try cp1252 or cp1251") from None
        return encoding
    if marked := next((codec for bom, codec in BOMS.items() if head.startswith(bom)), None):
        return marked
    # In UTF-16, every other byte of ASCII is a NUL. Other binary files have them anywhere.
    even, odd = head[:4000:2].count(0), head[1:4000:2].count(0)
    if even + odd > max(1, len(head[:4000]) / 100):
        if max(even, odd) > 9 * min(even, odd):
            order = "utf-16-le" if odd > even else "utf-16-be"
            raise WrongEncoding(f"{name} has NUL bytes, as UTF-16 without a BOM does", order)
        raise ValueError(f"{name} is full of NUL bytes: it is a binary file, not text")
    return "utf-8"


def _mostly_utf_8(data: bytes, good_before: int) -> bool:
    """Text in a code page hardly ever forms UTF-8's longer characters by chance."""
    good = data.decode(errors="ignore")
    return good_before + _beyond_ascii(good) > len(data) - len(good.encode())


def _beyond_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))
