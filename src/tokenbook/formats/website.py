"""In a browser, data and the larger packages come from the course's website, each when first used.

This runs under Pyodide, in a worker, where a request may block. `tokenbook site` puts the list of
what there is beside this file.
"""

import importlib
import io
import json
import sys
import zipfile
from collections.abc import Callable
from functools import cache, wraps
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from tokenbook.errors import Unavailable

STOCK = "website.json"  # {"data": [file, ...], "wheels": {module: file}, "languages": {code: file}}


def download(name: str, what: str, scratch: Path) -> Path:
    """The site's copy of the data file `name`."""
    if name not in _stock()["data"]:
        raise Unavailable(f"This website does not hold {what}. Install the course to use that.")
    (scratch / name).write_bytes(_get(f"data/{name}"))
    return scratch / name


def fetched_first(read: Callable[[str], Any]) -> Callable[[str], Any]:
    """For a package whose data files are empty until `read` needs one, such as wordfreq."""

    @wraps(read)
    def fetch_and_read(file: str) -> Any:
        path = Path(file)
        if not path.stat().st_size:
            download(path.name, path.name, path.parent)
        return read(file)

    return fetch_and_read


class InstallOnImport:
    """Pyodide loads what a cell imports, but not what a function imports when it is called."""

    @staticmethod
    def find_spec(module: str, *_: object) -> ModuleSpec | None:
        if module not in _stock()["wheels"]:
            return None
        _unpack(_stock()["wheels"][module])
        importlib.invalidate_caches()
        return PathFinder.find_spec(module)


def install() -> None:
    sys.meta_path.append(InstallOnImport)


@cache
def fetch_language(code: str) -> bool:
    """Install the catalogues of the language `code`, if the site has that translation."""
    if wheel := _stock()["languages"].get(code):
        _unpack(wheel)
    return bool(wheel)


def _unpack(name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(_get(name))) as wheel:
        wheel.extractall(Path(__file__).parents[2])  # beside this package


@cache
def _stock() -> Any:
    return json.loads(Path(__file__).with_name(STOCK).read_bytes())


def _get(name: str) -> bytes:
    js, pyodide = importlib.import_module("js"), importlib.import_module("pyodide_js")
    request = js.XMLHttpRequest.new()
    request.open("GET", pyodide.lockfileBaseUrl + name, False)
    request.responseType = "arraybuffer"
    try:
        request.send()
    except importlib.import_module("pyodide.ffi").JsException:
        pass  # the status is then 0
    if request.status != 200:
        raise Unavailable(f"{name} did not arrive. Check your connection, and try again.")
    return bytes(request.response.to_bytes())
