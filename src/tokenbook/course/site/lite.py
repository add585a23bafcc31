"""The site's run/ folder: JupyterLite, set up for the course, with a learner's copy in it."""

import json
import mimetypes
import posixpath
import zlib
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tokenbook.course import notebooks
from tokenbook.course.copying import PACKAGE, RECORD, copy_course
from tokenbook.course.notebooks import Notebook
from tokenbook.course.site.editions import Edition
from tokenbook.course.site.runtime import Files, Runtime, inside, under, unpack
from tokenbook.course.site.wheels import BROWSER
from tokenbook.course.translation import editions as translation
from tokenbook.locale import catalogues

OTHER_APPS = ("consoles/", "edit/", "notebooks/", "repl/", "tree/", "rspack.")
PUBLISHED = "1970-01-01T00:00:00Z"  # work.js tells a reader's own files by their later dates
SETTINGS = {
    "@jupyterlab/apputils-extension:themes": {"adaptive-theme": True},
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 5},
}


def run_folder(
    runtime: Runtime, packages: list[str], editions: list[Edition], edited: dict[str, Notebook]
) -> Files:
    """The notebooks in `edited` take the place of the published ones."""
    (archive,) = runtime.app("jupyterlite-core", "/jupyterlite-app-").values()
    app = inside(unpack(archive), "package/")
    files = {path: content for path, content in app.items() if not path.startswith(OTHER_APPS)}
    extensions = _extensions(runtime) | {"tokenbook-site/editions.js": _editions(editions)}
    config = json.loads(files["jupyter-lite.json"])
    config["jupyter-config-data"] |= _configuration(extensions, packages)
    files["jupyter-lite.json"] = json.dumps(config, indent=1).encode()
    files["build/schemas/all_federated.json"] = json.dumps(_schemas(extensions)).encode()
    files["lab/index.html"] = _checking_first(files["lab/index.html"], extensions)
    contents = {e.work + path: each for e in editions for path, each in _copy(e, edited).items()}
    return files | under("extensions", extensions) | under("files", contents) | _listings(contents)


def _extensions(runtime: Runtime) -> Files:
    files = _tree(PACKAGE / "course" / "extension")
    files |= under("tokenbook-site", _tree(BROWSER / "extension"))
    fflate = runtime.app("fflate", "package/")
    files["tokenbook-site/fflate.js"] = fflate["esm/browser.js"]
    files["tokenbook-site/fflate.txt"] = fflate["LICENSE"]
    for name in ("jupyterlite-pyodide-kernel", "jupyterlab-widgets"):
        files |= runtime.app(name, "/share/jupyter/labextensions/")
    return files


def _checking_first(page: bytes, extensions: Files) -> bytes:
    """A browser keeps files for days without asking, and would mix an older site's with these."""
    ours = (f"extensions/{path}" for path in extensions if path.startswith("tokenbook"))
    paths = ["jupyter-lite.json", "api/contents/all.json", "../python/pyodide-lock.json", *ours]
    check = "(path) => fetch(`../${path}`, { cache: 'no-cache' }).then((reply) => reply.blob())"
    first = f"await Promise.allSettled({json.dumps(paths)}.map({check}));\n"
    return page.replace(b"await import(", first.encode() + b"await import(", 1)


def _editions(editions: list[Edition]) -> bytes:
    """For website.js. Work may be in any language's folder: an earlier site may have had it."""
    pages = {edition.work: edition.folder for edition in editions}
    folders = [Edition(language).work for language in catalogues.languages()]
    lists = {"PAGES": pages, "FOLDERS": folders}
    return "".join(f"export const {k} = {json.dumps(v)};\n" for k, v in lists.items()).encode()


def _configuration(extensions: Files, packages: list[str]) -> dict[str, Any]:
    found = (json.loads(extensions[path]) for path in extensions if path.endswith("/package.json"))
    settings = json.loads((PACKAGE / "course" / "lab_settings" / "overrides.json").read_bytes())
    kernel = {
        "pyodideUrl": "./../python/pyodide.js",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {
            "packages": packages,
            "env": {"PYTHONSTARTUP": "/lib/python3.14/site-packages/in_kernel.py"},
        },
    }
    return {
        "appName": "tokenbook",
        "contentsAllJsonFile": "all.json",
        "exposeAppInBrowser": True,
        "federated_extensions": [{"name": e["name"], **e["jupyterlab"]["_build"]} for e in found],
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
        "settingsOverrides": {
            plugin: settings.get(plugin, {}) | SETTINGS.get(plugin, {})
            for plugin in sorted({*settings, *SETTINGS})
        },
    }


def _schemas(extensions: Files) -> list[dict[str, Any]]:
    """The extensions' settings, as a Jupyter server would list them."""
    return [
        {"id": ":".join(path.removesuffix(".json").rsplit("/", 1)), "schema": json.loads(schema)}
        | {"raw": "{}", "settings": {}, "version": "0"}
        for path, schema in inside(extensions, "/schemas/").items()
        if path.endswith(".json")
    ]


def _copy(edition: Edition, edited: dict[str, Notebook]) -> Files:
    with TemporaryDirectory() as scratch:
        copy = Path(scratch)
        copy_course(copy, solutions=False, language=edition.language)
        (copy / RECORD).unlink()
        for name, lesson in edited.items():
            translated = translation.edition(name, notebooks.normalise(lesson), edition.language)
            notebooks.write(copy / name, translated)
        for path in copy.rglob("*.ipynb"):
            notebooks.write(path, _stamped(notebooks.read(path)))
        return _tree(copy)


def _stamped(notebook: Notebook) -> Notebook:
    """With a checksum of its cells, by which work.js knows whether anybody has written in it."""
    written = "\0".join(cell["source"] for cell in notebook["cells"])
    stamp = {"tokenbook_published": zlib.crc32(written.encode())}
    kernel = {"kernelspec": notebooks.KERNEL | {"name": "python"}}
    return notebook | {"metadata": notebook["metadata"] | stamp | kernel}


def _listings(contents: Files) -> Files:
    """What a Jupyter server would answer for each folder."""
    folders: dict[str, dict[str, object]] = defaultdict(dict)
    for path, content in contents.items():
        kind = "notebook" if path.endswith(".ipynb") else "file"
        mimetype = mimetypes.guess_type(path)[0] if path.endswith(".gif") else "text/plain"
        while path:
            folder, name = posixpath.split(path)
            entry = {"name": name, "path": path, "type": kind, "size": len(content)}
            entry |= {"mimetype": mimetype, "created": PUBLISHED, "last_modified": PUBLISHED}
            folders[folder][name] = entry | {"writable": True}
            path, kind, content = folder, "directory", b""
    return {
        posixpath.join("api/contents", folder, "all.json"): json.dumps(
            {"content": list(entries.values())}
        ).encode()
        for folder, entries in folders.items()
    }


def _tree(folder: Path) -> Files:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
