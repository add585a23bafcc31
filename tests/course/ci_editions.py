"""Every notebook of every edition runs. It takes minutes, so only `.ci/run` names this file."""

import html
import re

import pytest

from tokenbook import locale
from tokenbook.course import build, notebooks
from tokenbook.course.copying import copy_course, course_folder
from tokenbook.course.translation.editions import has_edition
from tokenbook.locale import catalogues
from tokenbook.locale.catalogues import forms

NAMES = sorted(f"{p.parent.name}/{p.name}" for p in course_folder().glob("*/[0-9p]*.ipynb"))
EDITIONS = [(each, n) for each in catalogues.languages() for n in NAMES if has_edition(n, each)]
NOT_PROSE = re.compile(r"(?s)<(script|style|code)\b.*?</\1>|<[^>]*>")


def outputs(notebook):
    return [each for cell in notebook["cells"] for each in cell.get("outputs", [])]


def shown(notebook):
    pages = ("".join(each.get("data", {}).get("text/html", "")) for each in outputs(notebook))
    return html.unescape(NOT_PROSE.sub("", "\n".join(pages)))


def english_left_in(text, language):
    """Stretches of two words or more from messages that have a translation."""
    for part in catalogues.parts(language):
        for message in list(catalogues.read(language, part))[1:]:
            for stretch in re.split(r"\{.*?\}", forms(message.id)[-1].replace("`", "")):
                is_prose = len(re.findall(r"[a-z]{2,}", stretch)) > 1 and not message.context
                if is_prose and stretch in text and stretch not in "".join(message.string):
                    yield stretch


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editions")
    for language in catalogues.languages()[1:]:
        copy_course(folder / language, language=language)
    return folder


@pytest.mark.parametrize(("language", "name"), EDITIONS)
def test_it_runs_with_the_english_results_in_its_own_language(copies, language, name, monkeypatch):
    monkeypatch.delenv(locale.VARIABLE, raising=False)
    path = copies / language / name
    ran, english = build.execute(notebooks.read(path), path), notebooks.read(course_folder() / name)
    assert [o["output_type"] for o in outputs(ran)] == [o["output_type"] for o in outputs(english)]
    assert re.findall("[✓✗○]", shown(ran)) == re.findall("[✓✗○]", shown(english))
    if name.startswith("notebooks/"):
        ours, theirs = (["".join(o.get("text", "")) for o in outputs(n)] for n in (ran, english))
        assert ours == theirs
    assert set(english_left_in(shown(ran), language)) == set()
    assert list(english_left_in(shown(english), language)) or not outputs(english)
