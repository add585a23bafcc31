"""The website in several languages, built from a course with few lessons."""

import json
import shutil

import pytest
from learners_work import as_built
from nbformat.v4 import new_code_cell
from website.pages import dead_links, read_site

from tokenbook import locale
from tokenbook.course import build, notebooks
from tokenbook.course.copying import copy_course, course_folder
from tokenbook.course.site import build_site, lessons, runtime
from tokenbook.course.site.cells import render_cells
from tokenbook.course.site.editions import chosen
from tokenbook.course.site.prose import Prose
from tokenbook.course.translation import editions
from tokenbook.formats import downloads
from tokenbook.locale import _, catalogues

FIRST, LATER = "04_training_bpe", "06_real_pipelines"
LESSON = f"notebooks/{FIRST}.ipynb"


def course_of(folder, *stems):
    (folder / "notebooks").mkdir()
    for stem in ("00_index", *stems):
        shutil.copy(as_built(course_folder() / f"notebooks/{stem}.ipynb"), folder / "notebooks")
    return folder


def german(message):
    with locale.using("de"):
        assert _(message) != message
        return _(message)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    runtime.obtain()
    course = course_of(tmp_path_factory.mktemp("course"), FIRST, LATER, "glossary")
    (course / "docs").mkdir()  # only a translated index links to this
    (course / "docs/translations.md").write_text("# Send a correction", encoding="utf-8")
    build_site(course, course / "site", languages=["de"])
    return course / "site"


@pytest.fixture(scope="module")
def site(folder):
    return read_site(folder)


@pytest.fixture
def runs(monkeypatch, tmp_path):
    """The languages in which a notebook was run. Nothing is really run, or kept from before."""
    languages = []

    def execute(notebook, _path, language):
        languages.append(language)
        return notebooks.normalise(notebook, keep_outputs=True)

    monkeypatch.setattr(build, "execute", execute)
    monkeypatch.setattr(downloads, "folders", lambda: [tmp_path / "data"])
    return languages


def test_the_first_language_is_at_the_top_and_english_is_always_there():
    def folders(languages):
        return {edition.language: edition.folder for edition in chosen(languages)}

    assert folders(None).items() >= {"en": "", "de": "de/", "es": "es/", "ru": "ru/"}.items()
    assert folders(["RU", "de", "ru"]) == {"ru": "", "de": "de/", "en": "en/"}
    assert folders(["en"]) == {"en": ""}
    with pytest.raises(ValueError, match="no language 'xx'"):
        chosen(["xx"])


def test_every_page_has_a_switch_to_itself(site):
    for name, page in site.items():
        address, up = name.removeprefix("en/"), "../" * name.count("/")
        links = {a.text: a["href"] for a in page.select(".sidebar .languages a")}
        assert links == {"Deutsch": up + address, "English": f"{up}en/{address}"}


def test_a_lesson_is_translated_with_its_outputs_and_its_exercises(site):
    page, english = site[f"{FIRST}.html"], site[f"en/{FIRST}.html"]
    assert (page.html["lang"], english.html["lang"]) == ("de", "en")
    assert german("Not quite.") in page.find("tb-quiz").text
    assert [code.text for code in page.select("main > .code")] == [
        code.text for code in english.select("main > .code")
    ]
    assert site[f"exercises/{FIRST}.html"].h1.text != site[f"en/exercises/{FIRST}.html"].h1.text
    assert german("Your corpus") in site["merge-lab.html"].find("tb-form").text


def test_a_later_lesson_is_english_within_the_editions_navigation(site):
    page = site[f"{LATER}.html"]
    assert (page.html["lang"], page.aside["lang"]) == ("en", "de")
    assert page.h1.text == site[f"en/{LATER}.html"].h1.text
    assert page.find(rel="prev")["href"] == f"{FIRST}.html"
    entries = {a["href"]: a.text for a in page.select(".sidebar li a")}
    assert entries[f"{LATER}.html"] == f"{page.h1.text} {german('in English')}"
    assert entries[f"{FIRST}.html"] == site[f"{FIRST}.html"].h1.text


def test_no_link_is_dead_in_an_edition(site, folder):
    assert "en/docs/translations.html" in site
    assert not dead_links(site, folder)


@pytest.mark.parametrize("language", catalogues.languages()[1:])
def test_every_translation_has_the_anchors_and_the_predictions_of_its_english(language):
    def names(notebook):
        prose = Prose(lambda href: href, lambda _source: None)
        markup = render_cells(notebook, prose).markup
        questions = [part.partition('"')[0] for part in markup.split('data-question="')[1:]]
        return prose.terms, [heading.anchor for heading in prose.headings], questions

    for path in notebooks.of_course(course_folder() / "notebooks"):
        if editions.has_edition(path.name, language):
            english = notebooks.normalise(notebooks.read(path))
            assert names(editions.edition(path.name, english, language)) == names(english)


def test_work_has_the_same_folder_whichever_edition_is_at_the_top(site, folder):
    assert site[f"{FIRST}.html"].select_one(".run")["href"].endswith(f"?path=de/{LESSON}")
    assert site[f"en/{FIRST}.html"].select_one(".run")["href"].endswith(f"?path={LESSON}")
    assert locale.language_of(folder / "run/files/de/notebooks") == "de"
    assert locale.language_of(folder / "run/files/notebooks") == "en"


def test_only_a_translation_loads_catalogues_and_babel(folder):
    def inside(*patterns):
        wheels = (path for pattern in patterns for path in folder.glob(f"python/{pattern}"))
        return {name for wheel in wheels for name in runtime.unpack(wheel.read_bytes())}

    lock = json.loads((folder / "python/pyodide-lock.json").read_bytes())["packages"]
    at_start = inside(*(package["file_name"] for package in lock.values()))
    assert not [name for name in at_start if name.endswith(".po") or name.startswith("babel")]
    assert "tokenbook/locale/de/interface.po" in inside("tokenbook_de-*")
    locales = {name.split("/")[-1][:2] for name in inside("babel-*") if "locale-data/" in name}
    assert locales - {"LI"} == {"de", "en", "ro"}  # beside the licence, and `root`


def test_a_run_is_kept_until_something_that_it_depends_on_changes(runs, tmp_path, monkeypatch):
    course = course_of(tmp_path, FIRST, LATER)

    def run():
        runs.clear()
        lessons.Lessons(course).run_for(chosen(["de", "ru"]))
        return sorted(runs)

    monkeypatch.setattr(lessons, "_software", lambda: "one")
    assert (run(), run()) == (["de", "ru"], [])
    (tmp_path / f"data/{lessons.RUNS}/ru/{FIRST}.ipynb").write_text("damaged")
    assert run() == ["ru"]
    shutil.copytree(catalogues.FOLDER, tmp_path / "locale")
    monkeypatch.setattr(catalogues, "FOLDER", tmp_path / "locale")
    with catalogues.path("de", "01").open("a") as file:
        file.write("# corrected\n")
    assert run() == ["de"]
    monkeypatch.setattr(lessons, "_software", lambda: "two")
    assert run() == ["de", "ru"]


def test_a_teachers_german_copy_gives_an_english_edition_too(runs, tmp_path):
    copy_course(tmp_path / "copy", language="de")
    edited = notebooks.read(tmp_path / "copy" / LESSON)
    edited["cells"].append(new_code_cell("1 + 1"))
    notebooks.write(tmp_path / "copy" / LESSON, edited)
    found = lessons.Lessons(tmp_path / "copy")
    found.run_for(chosen(["en"]))
    assert (list(found.edited), runs) == ([LESSON], ["en"])
    assert found.with_outputs(LESSON, "en")["cells"][0]["source"].startswith("# 4. Training BPE")


def test_a_lesson_that_cannot_run_shows_its_saved_outputs(runs, tmp_path, monkeypatch):
    def execute(*_arguments):
        raise ValueError("gpt2 could not be downloaded")

    monkeypatch.setattr(build, "execute", execute)
    course = course_of(tmp_path, FIRST)
    _pages, warnings = build_site(course, course / "site", languages=["de"], running=False)
    assert sum("did not run in de" in each and "gpt2" in each for each in warnings) == 1
    assert "Not quite." in (course / f"site/{FIRST}.html").read_text(encoding="utf-8")
