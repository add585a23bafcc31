"""Getting the website's Python, from a server of our own with stand-ins for the real files."""

import hashlib
import io
import json
import tarfile

import pytest
from huggingface_hub import constants
from nbformat.v4 import new_markdown_cell, new_notebook
from website.hosting import hosting

import tokenbook as tb
from tokenbook.course import notebooks
from tokenbook.course.site import build_site, runtime
from tokenbook.formats import downloads, network

NEEDS = {"regex": [], "matplotlib": ["numpy", "dateutil"], "dateutil": ["six"], "six": []}
NEEDS |= {"numpy": [], "pandas": ["numpy"]}


def wheel_name(name, version=1):
    return f"{name}-{version}-cp314-cp314-{runtime.PLATFORM}.whl"


def sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


@pytest.fixture
def makers(tmp_path, monkeypatch):
    """Serves a Pyodide whose lock file lists the packages in NEEDS. The data folder is empty."""
    served, packages = tmp_path / "served", {}
    served.mkdir()
    for name, depends in NEEDS.items():
        (path := served / wheel_name(name)).write_bytes(name.encode())
        packages[name] = {"file_name": path.name, "sha256": sha256(path), "depends": depends}
    lock = json.dumps({"packages": packages}).encode()
    with tarfile.open(served / "pyodide.tgz", "w:gz") as archive:
        member = tarfile.TarInfo("package/pyodide-lock.json")
        member.size = len(lock)
        archive.addfile(member, io.BytesIO(lock))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads, "folders", lambda: [tmp_path / "data"])
    monkeypatch.setattr(network, "_failures", {})
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    with hosting(served) as server:
        pin = json.dumps([f"{server.url}pyodide.tgz", sha256(served / "pyodide.tgz")])
        (tmp_path / "pins.toml").write_text(f"app.pyodide = {pin}\n[page]\n[on-demand]")
        monkeypatch.setattr(runtime, "PINS", tmp_path / "pins.toml")
        monkeypatch.setattr(runtime, "DISTRIBUTION", server.url)
        server.folder = served
        yield server


def test_matplotlib_is_downloaded_once_with_all_that_it_needs(makers):
    parts = runtime.obtain()
    found = {name: path.read_text() for name, path in parts.groups["on-demand"].items()}
    assert found == {name: name for name in ("matplotlib", "dateutil", "six")}
    assert not parts.warnings
    makers.log.clear()
    assert runtime.obtain() == parts
    assert not makers.log


@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text("x")])
def test_matplotlib_is_left_out_whole_if_a_part_is_missing_or_damaged(makers, damage):
    damage(makers.folder / wheel_name("six"))
    parts = runtime.obtain()
    assert not parts.groups["on-demand"]
    assert wheel_name("six") in parts.warnings[0]


def test_the_wheels_folder_comes_first(makers, tmp_path):
    (wheels := tmp_path / "data" / "wheels").mkdir(parents=True)
    (makers.folder / "pyodide.tgz").rename(wheels / "pyodide.tgz")
    (wheels / wheel_name("regex", 2)).write_text("my own build")
    assert runtime.obtain().paths()[:2] == [wheels / "pyodide.tgz", wheels / wheel_name("regex", 2)]
    (wheels / "pyodide.tgz").write_text("damaged")
    with pytest.raises(tb.Unavailable, match=r"pyodide\.tgz"):
        runtime.obtain()


def test_without_the_runtime_the_pages_to_read_are_built(makers, tmp_path):
    (makers.folder / "pyodide.tgz").unlink()
    (tmp_path / "notebooks").mkdir()
    index = notebooks.normalise(new_notebook(cells=[new_markdown_cell("# Start")]))
    notebooks.write(tmp_path / notebooks.INDEX, index)
    _, (warning,) = build_site(tmp_path, tmp_path / "site", languages=["en"])
    assert "pyodide.tgz" in warning
    assert [path.name for path in sorted(tmp_path.glob("site/[!.]*"))] == [
        "index.html",
        "search.html",
    ]
    assert "path=" not in (tmp_path / "site" / "index.html").read_text(encoding="utf-8")
