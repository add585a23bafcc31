"""Imports point one way, from the command line down to the models."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "src" / "tokenbook"
LAYERS = {
    "vocabulary": 0,
    "memo": 0,
    "models": 0,
    # Every other module at the top of the package is the tokenizer, layer 1.
    "formats": 2,
    "corpora": 2,
    "metrics": 2,
    "__init__": 2,
    "views": 3,
    "practice": 4,
    "course": 4,
    "cli": 6,
    "__main__": 6,
}
# `tok.save(...)` and chips in a notebook: each looks up its helper only when it is called.
CONVENIENCES = {("tokenizer", "formats"), ("tokens", "views")}
MODULES = sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*.py"))


def imported(module):
    for node in ast.walk(ast.parse((PACKAGE / module).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def part_of(name):
    is_part = name[1:] and ((PACKAGE / name[1]).is_dir() or (PACKAGE / f"{name[1]}.py").exists())
    return name[1] if is_part else "__init__"


@pytest.mark.parametrize("module", MODULES)
def test_no_module_imports_from_a_higher_layer_or_an_oracle(module):
    here = module.split("/")[0].removesuffix(".py")
    for name in imported(module):
        assert name[0] not in ("tokenizers", "tiktoken", "sentencepiece", "transformers")
        if LAYERS.get(here, 1) < LAYERS["views"]:
            assert name[0] not in ("IPython", "ipywidgets", "matplotlib")
        if name[0] == "tokenbook" and (here, part_of(name)) not in CONVENIENCES:
            assert LAYERS.get(part_of(name), 1) <= LAYERS.get(here, 1), ".".join(name)


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, tokenbook; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"numpy", "IPython", "matplotlib", "huggingface_hub", "pooch", "typer"}
