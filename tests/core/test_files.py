import bz2
import codecs
import gzip
import lzma
from pathlib import Path

import pytest

from tokenbook import files
from tokenbook.files import WrongEncoding, decode_text, read_text, write_atomically

TEXT = "Grüße,\n\nмир 😀\n"
CRLF = TEXT.replace("\n", "\r\n")


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        CRLF.encode(),
        TEXT.replace("\n", "\r").encode(),
        codecs.BOM_UTF16_LE + CRLF.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data, tmp_path):
    (tmp_path / "a.txt").write_bytes(data)
    assert read_text(tmp_path / "a.txt") == decode_text(data, "a.txt") == TEXT


@pytest.mark.parametrize(
    ("text", "encoding"), [("Grüße", "cp1252"), ("мир", "cp1251"), ("hi", "utf-16-le")]
)
def test_an_unmarked_encoding_is_not_guessed(text, encoding):
    with pytest.raises(WrongEncoding, match=r"a\.txt .*--encoding"):
        decode_text(text.encode(encoding), "a.txt")
    assert decode_text(text.encode(encoding), "a.txt", encoding) == text


@pytest.mark.parametrize("encoding", ["klingon", "base64", "rot13"])
def test_what_is_not_a_text_encoding_is_named(encoding):
    with pytest.raises(ValueError, match=encoding):
        decode_text(b"a", "a.txt", encoding)


@pytest.mark.parametrize(
    "encoding", ["utf-32", "utf-32-le", "utf-16", "utf-16-be", "utf-8", "utf-8-sig"]
)
def test_a_named_encoding_drops_its_bom(encoding):
    bom = "\ufeff" if encoding.endswith(("le", "be", "8")) else ""
    data = (bom + CRLF).encode(encoding)
    assert decode_text(data, "a", encoding) == decode_text(data, "a") == TEXT


@pytest.mark.parametrize(("text", "encoding"), [("ÿþa", "latin-1"), ("п»їa", "cp1251")])
def test_a_named_encoding_wins_over_what_looks_like_a_bom(text, encoding):
    assert decode_text(text.encode(encoding), "a", encoding) == text


@pytest.mark.parametrize("block", [7, 1 << 20])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "bad", "says"),
    [("utf-8", b"\xe9", "0xE9"), ("utf-8", b"\0", "NUL"), ("utf-16-le", b"\0\xdc", "UTF-16")],
)
def test_a_stray_byte_gets_its_line(block, newline, encoding, bad, says, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", block)
    line = f"Grüße, мир{newline}".encode(encoding)
    (tmp_path / "a").write_bytes("\ufeff".encode(encoding) + line * 1233 + bad + line * 9)
    with pytest.raises(ValueError, match=says) as refusal:
        read_text(tmp_path / "a")
    assert "line 1,234" in str(refusal.value) and "--encoding" not in str(refusal.value)


@pytest.mark.parametrize("encoding", [None, "cp1252"])
@pytest.mark.parametrize(
    ("data", "says"),
    [
        (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n\0", "PDF"),
        (b"PK\3\4\0\0", "zip"),
        (gzip.compress(b"text"), "gzip"),
        (bz2.compress(b"text"), "bzip2"),
        (lzma.compress(b"text"), "xz"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_named(data, says, encoding):
    with pytest.raises(ValueError, match=says) as refusal:
        decode_text(data, "a", encoding)
    assert not isinstance(refusal.value, WrongEncoding)


@pytest.mark.parametrize("order", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("named", [None, "utf-16"])
def test_utf_16_without_a_bom(order, named):
    with pytest.raises(WrongEncoding, match=f"--encoding {'utf-16-' if named else order}"):
        decode_text("мама мыла раму\n".encode(order), "a", named)


def test_an_empty_file_is_an_empty_text():
    assert decode_text(b"", "a.txt") == ""


def test_an_interrupted_write_keeps_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "a.json"
    write_atomically(path, "old")

    def half(self, data):
        self.write_text("ne")
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(path, "new")
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "old"


def test_a_line_end_that_two_blocks_share_is_one_line_end(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"a" * (files.BLOCK - 1) + b"\r\nb")
    assert read_text(tmp_path / "a.txt") == "a" * (files.BLOCK - 1) + "\nb"
