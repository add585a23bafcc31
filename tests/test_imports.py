"""Imports point one way, from the command line down to the models."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src" / "tokenbook"
# Each part may import only itself and the parts before it.
LAYERS = [
    *("errors", "files", "vocabulary", "models", "pipeline", "methods", "tokenizer", "training"),
    *("superwords", "formats", "__init__", "corpora", "reference", "metrics"),
    *("language_model", "locale", "views"),
    *("course/notebooks", "course/stubs", "course/publishing", "practice", "course", "cli"),
    "__main__",
]
ORACLES = ("tokenizers", "tiktoken", "sentencepiece", "transformers", "torch")
# `tok.save(...)` and chips in a notebook: each looks up its helper only when it is called.
CONVENIENCES = {("tokenizer.py", "formats"), ("pipeline/tokens.py", "views")}
MODULES = sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))


def imported(module):
    for node in ast.walk(ast.parse((PACKAGE / module).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def layer_of(path):
    """`["course", "stubs", "fingerprint"]` is in "course/stubs". A new part must be listed."""
    if not path or not any(PACKAGE.glob(f"{path[0]}*")):
        return "__init__"
    return "/".join(path[:2]) if "/".join(path[:2]) in LAYERS else path[0]


@pytest.mark.parametrize("module", MODULES)
def test_no_module_imports_from_a_higher_layer_or_an_oracle(module):
    here = LAYERS.index(layer_of(module.removesuffix(".py").split("/")))
    for package, *path in imported(module):
        assert package not in ORACLES
        if here < LAYERS.index("views"):
            assert package not in ("IPython", "ipywidgets", "matplotlib")
        if package == "tokenbook" and (module, layer_of(path)) not in CONVENIENCES:
            assert LAYERS.index(layer_of(path)) <= here, ".".join(path)


def test_style_sheets_and_scripts_have_names_of_their_own():
    names = [path.name for path in PACKAGE.rglob("*") if path.suffix in (".css", ".js")]
    assert len(names) == len(set(names))


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, tokenbook; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"numpy", "IPython", "matplotlib", "huggingface_hub", "jinja2", "typer"}
