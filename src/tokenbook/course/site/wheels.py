"""The site's python/ folder: Pyodide, the wheels, this package and the real tokenizers."""

import hashlib
import json
import zipfile
from importlib import metadata
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import tokenbook as tb
from tokenbook.course import notebooks
from tokenbook.course.copying import PACKAGE, course_folder
from tokenbook.course.site.runtime import Files, Runtime, inside, pyodide_lock, under, unpack
from tokenbook.formats import loading, website
from tokenbook.views.playground.session import TICKED
from tokenbook.views.playground.shelf import trained

BROWSER = Path(__file__).with_name("browser")
QUIZZES = "views/lessons/quizzes"
LAZY_WORD_LISTS = b"""
# Added by tokenbook: a word list is fetched from the website when it is first read.
from tokenbook.formats.website import fetched_first
read_cBpack = fetched_first(read_cBpack)
"""


def python_folder(
    runtime: Runtime, translations: list[str], warnings: list[str]
) -> tuple[Files, list[str]]:
    """Its files, and the packages that a notebook starts with."""
    groups = {heading: _read(*paths.values()) for heading, paths in runtime.groups.items()}
    wordfreq, word_lists = _wordfreq()
    data = word_lists | _tokenizers(warnings)
    on_demand = groups["on-demand"] | wordfreq | _wheel("markupsafe", _installed("markupsafe"))
    babel = on_demand.pop(runtime.groups["on-demand"]["babel"].name)
    on_demand |= _babel(babel, translations) if translations else {}
    kernel = groups["kernel"] | _kernel(runtime) | _wheel("tokenbook_lessons", _lessons())
    modules = {module: name for name, wheel in on_demand.items() for module in _modules(wheel)}
    modules |= {"pygments": runtime.groups["kernel"]["pygments"].name}  # the player needs it too
    languages = {}
    for language in translations:
        catalogues = _wheel(f"tokenbook_{language}", _own(f"locale/{language}/*.po"))
        (languages[language],) = catalogues
        on_demand |= catalogues
    stock = {"data": sorted(data), "wheels": modules, "languages": languages}
    listed = {f"tokenbook/formats/{website.STOCK}": json.dumps(stock, sort_keys=True).encode()}
    at_start = groups["page"] | _wheel("tokenbook", _library() | listed) | kernel

    packages = dict(map(_lock_entry, at_start.items()))
    lock = json.dumps({"info": pyodide_lock(runtime)["info"], "packages": packages}).encode()
    pyodide = runtime.app("pyodide", "package/")
    files = {name: pyodide[name] for name in ("pyodide.asm.wasm", "python_stdlib.zip")}
    for name in ("pyodide", "pyodide.asm"):  # many servers do not know .mjs for JavaScript
        files[f"{name}.js"] = pyodide[f"{name}.mjs"].replace(b".asm.mjs", b".asm.js")
    files |= _read(BROWSER / "page_worker.js") | {"pyodide-lock.json": lock}
    return files | at_start | on_demand | under("data", data), list(packages)


def _library() -> Files:
    """All that the playground needs. The two scripts that start Python go at the top."""
    parts = {path.name for path in PACKAGE.iterdir()} - {"practice", "course", "cli", "locale"}
    files = _own(*parts, "locale/*.py", "course/extension/*/static/words.js")
    needed = {path: files[path] for path in files.keys() - _own(QUIZZES).keys()}
    return needed | _read(*BROWSER.glob("*.py"))


def _lessons() -> Files:
    """The checks, and the lessons with their outputs, from which recorded results are taken."""
    published = _read(*notebooks.of_course(course_folder() / "notebooks"))
    return _own("practice", "course/*.py", QUIZZES) | under(
        "tokenbook/course/files/notebooks", published
    )


def _own(*patterns: str) -> Files:
    found = (path for pattern in patterns for path in PACKAGE.glob(pattern))
    paths = (path for part in found for path in [part, *part.rglob("*")])
    return {
        path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file() and path.suffix != ".pyc"
    }


def _kernel(runtime: Runtime) -> Files:
    """JupyterLite insists on jedi, which is slow to load. IPython completes names without it."""
    shipped = runtime.app("jupyterlite-pyodide-kernel", "/static/pypi/")
    wanted = ("ipykernel", "piplite", "pyodide_kernel")
    return {name: shipped[name] for name in shipped if name.startswith(wanted)} | _wheel("jedi", {})


def _babel(wheel: bytes, translations: list[str]) -> Files:
    """Most of it is the data of a thousand locales. Ours need their relatives, `root` and `en`."""
    families = {language.partition("_")[0] for language in translations}

    def is_needed(path: Path) -> bool:
        is_locale = path.parent.name == "locale-data" and path.suffix == ".dat"
        return not is_locale or path.stem in ("root", "en") or path.stem.split("_")[0] in families

    files = unpack(wheel)
    licence = inside(files, ".dist-info/licenses/")
    code = {
        path: files[path] for path in files if path.startswith("babel/") and is_needed(Path(path))
    }
    return _wheel("babel", code | under("babel", licence))


def _wordfreq() -> tuple[Files, Files]:
    """Its wheel, with an empty file in place of each word list; and the lists."""
    files = _installed("wordfreq")
    lists = [path for path in files if path.startswith(("wordfreq/data/s", "wordfreq/data/l"))]
    code = {path: content for path, content in files.items() if "jieba" not in path}
    code["wordfreq/__init__.py"] += LAZY_WORD_LISTS
    wheel = _wheel("wordfreq", code | dict.fromkeys(lists, b""))
    return wheel, {Path(path).name: files[path] for path in lists}


def _tokenizers(warnings: list[str]) -> Files:
    """The real ones, and any that the playground would have to train before its first answer."""
    files: Files = {}
    for name in tb.REAL:
        try:
            files |= _read(*loading.downloaded(name))
        except tb.Unavailable as error:
            warnings.append(f"The site lacks a tokenizer. {error}")
    with TemporaryDirectory() as scratch:
        for method in set(TICKED) & set(tb.METHODS):
            trained(method).save(path := Path(scratch, f"{method}.json"))
            files |= _read(path)
    return files


def _installed(name: str) -> Files:
    """A dependency as it is on this computer, with its licence but without compiled parts."""
    return {
        path.as_posix().replace(path.parts[0], name, 1): path.read_binary()
        for path in metadata.files(name) or []
        if path.suffix in (".py", ".gz") or path.name.startswith("LICENSE")
    }


def _wheel(name: str, files: Files) -> Files:
    """Its name holds a hash, so that no browser keeps an old one."""
    about = {f"{name}-0.dist-info/METADATA": f"Name: {name}\nVersion: 0\n".encode()}
    with zipfile.ZipFile(packed := BytesIO(), "w") as wheel:
        for path, content in sorted((files | about).items()):
            wheel.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    digest = hashlib.sha256(packed.getvalue()).hexdigest()[:12]
    return {f"{name}-0-0{digest}-py3-none-any.whl": packed.getvalue()}


def _modules(wheel: bytes) -> set[str]:
    tops = {path.split("/")[0].removesuffix(".py") for path in unpack(wheel)}
    return set(filter(str.isidentifier, tops))


def _lock_entry(wheel: tuple[str, bytes]) -> tuple[str, dict[str, object]]:
    file_name, content = wheel
    name, version = file_name.split("-")[:2]
    name = name.lower().replace("_", "-")
    entry: dict[str, object] = {"name": name, "version": version, "file_name": file_name}
    entry |= {"sha256": hashlib.sha256(content).hexdigest(), "imports": [], "depends": []}
    return name, entry | {"install_dir": "site", "package_type": "package"}


def _read(*paths: Path) -> Files:
    return {path.name: path.read_bytes() for path in paths}
