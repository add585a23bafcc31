"""Editions have the English code, cannot drift from the English prose, and lose nobody's work."""

import ast
import inspect
import json
import re
import shutil
import subprocess
import sys

import pytest
from babel.messages import Message
from learners_work import need_lessons_as_built

from tokenbook import locale, views
from tokenbook.cli.terminal import printable
from tokenbook.cli.translate import SHORT_COURSE
from tokenbook.course import notebooks, stubs
from tokenbook.course.copying import Changes, copy_course
from tokenbook.course.notebooks import ANSWERS, INDEX
from tokenbook.course.translation import cells, checks, extraction, upkeep
from tokenbook.locale import catalogues, ngettext, number, using
from tokenbook.reference import bpe, byte, char, unigram, word, wordpiece
from tokenbook.views.lessons.source import with_remarks

LANGUAGES = catalogues.languages()[1:]
EXERCISES = "exercises/04_training_bpe.ipynb"
pytestmark = pytest.mark.usefixtures("published")


@pytest.fixture(scope="module")
def published():
    need_lessons_as_built()


@pytest.fixture(scope="module")
def copies(published, tmp_path_factory):
    folder = tmp_path_factory.mktemp("copies")
    for language in catalogues.languages():
        copy_course(folder / language, language=language)
    return folder


@pytest.fixture
def scratch_catalogues(tmp_path, monkeypatch):
    def forget():
        for cached in (catalogues.read, catalogues.parts, catalogues.plural_rule):
            cached.cache_clear()

    shutil.copytree(catalogues.FOLDER / "de", tmp_path / "locale" / "de")
    monkeypatch.setattr(catalogues, "FOLDER", tmp_path / "locale")
    forget()
    yield forget
    forget()


def sources(path, kind):
    return [cell["source"] for cell in notebooks.read(path)["cells"] if cell["cell_type"] == kind]


def test_the_short_course_is_in_german_russian_and_spanish():
    for language in ("de", "ru", "es"):
        assert set(SHORT_COURSE) <= set(catalogues.parts(language))


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_message_is_missing_stale_or_different_in_its_facts(language):
    assert list(upkeep.problems(language)) == [], f"run `tokenbook translate {language}`"


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_edition_has_the_same_code_and_turns_back_into_the_english(copies, language):
    for english in (copies / "en").glob("*/*.ipynb"):
        path = copies / language / english.relative_to(copies / "en")
        assert sources(path, "code") == sources(english, "code")
        assert notebooks.in_english(notebooks.read(path)) == notebooks.read(english)
        is_translated = path.stem.partition("_")[0] in catalogues.parts(language)
        assert (sources(path, "markdown") != sources(english, "markdown")) == is_translated
    assert not stubs.is_answered(copies / language / EXERCISES)
    in_english = [str(n) for n in range(1, 16) if f"{n:02}" not in catalogues.parts(language)]
    assert ", ".join(in_english) in sources(copies / language / INDEX, "markdown")[1]


def test_no_message_hides_from_babel_in_an_f_string():
    for path in extraction.PACKAGE.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_bytes()))
        inside = (n for node in nodes if isinstance(node, ast.JoinedStr) for n in ast.walk(node))
        for call in (node for node in inside if isinstance(node, ast.Call)):
            marks = getattr(call.func, "id", None) in extraction.KEYWORDS
            assert not (marks and isinstance(call.args[0], ast.Constant)), f"{path}:{call.lineno}"


def test_no_paragraph_of_a_lesson_is_broken_over_lines(copies):
    for path in [*(copies / "en").glob("notebooks/[0-9]*"), *(copies / "en").glob("solutions/*")]:
        for source in sources(path, "markdown"):
            for block in "".join(source.split("```")[::2]).split("\n\n"):
                later_lines = block.strip().split("\n")[1:]
                assert all(line[0] == "|" or cells.PROSE.match(line)[1] for line in later_lines)


def test_changing_the_language_keeps_answers_outputs_notes_and_edited_prose(copies, tmp_path):
    course = shutil.copytree(copies / "de", tmp_path / "course")
    notebook = notebooks.read(course / EXERCISES)
    answer = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    answer["source"] = "def pair_counts(words):\n    return {}  # мой ответ"
    answer["outputs"] = [{"output_type": "stream", "name": "stdout", "text": ["✗"]}]
    notebook["cells"][1]["source"] += "\n\nMeine Notiz."
    note = {"cell_type": "markdown", "id": "note", "metadata": {}, "source": "## Recap"}
    notebook["cells"].append(note)
    notebook["metadata"][ANSWERS] = {"predictions": {"How many?": "7"}}
    notebooks.write(course / EXERCISES, notebook)

    for language in ("ru", "en", "es", None):
        assert copy_course(course, language=language) == Changes()
        assert locale.language_of(course / "exercises") == (language or "es")
        now, fresh = (notebooks.read(c / EXERCISES) for c in (course, copies / (language or "es")))
        assert now["cells"][0] == fresh["cells"][0]
        assert all(cell in now["cells"] for cell in (answer, notebook["cells"][1], note))
        assert now["metadata"][ANSWERS] == notebook["metadata"][ANSWERS]


@pytest.mark.parametrize(
    ("language", "written"),
    [("en", "1,000.5%"), ("de", "1.000,5\xa0%"), ("ru", "1\xa0000,5\xa0%"), ("es", "1.000,5\xa0%")],
)
def test_numbers_follow_the_language(language, written):
    with using(language):
        assert number(10.005, ",.1%") == written


def test_russian_has_three_plural_forms():
    with using("ru"):
        said = [ngettext("{n:,} token", "{n:,} tokens", n) for n in (1, 2, 5, 11, 21, 1002)]
    assert said == ["1 токен", "2 токена", "5 токенов", "11 токенов", "21 токен", "1\xa0002 токена"]


@pytest.mark.parametrize(
    ("english", "german", "fault"),
    [
        ("1,000.5 of 7", "1.000,5 von 7", None),
        ("CC BY-SA 4.0, section 5.1.1", "CC BY-SA 4.0, Abschnitt 5.1.1", None),
        ("80 of 243", "80 von 234", "numbers"),
        ("1,000 merges", "1,000 Merges", "numbers"),
        ("1.6% of words", "1.6 % der Wörter", "numbers"),
        ("1.6 of words", "16 der Wörter", "numbers"),
        ("Call `encode`.", "Rufe `kodiere` auf.", "code"),
        ("[Next](05.ipynb)", "[Weiter](06.ipynb)", "links"),
        ("{n:,} tokens", "{n} Tokens", "placeholders"),
        ("Hello", "Hallo {name}", "placeholders"),
        ("Hello", "<script>Hallo", "markup"),
        ("| a | b |", "| a b |", "markup"),
        ("Hello", "", "not translated"),
    ],
)
def test_a_translation_must_keep_the_facts(english, german, fault):
    found = list(checks.faults(Message(english, german), "de"))
    assert [fault in each for each in found] == [True] if fault else found == []


def test_a_view_translates_its_headings_and_never_its_data():
    with using("de"):
        markup = views.table(
            [["word", 1500]], ["word", "count"], caption="1,200 symbols in all"
        ).markup
    assert "<td>word</td>" in markup
    assert "<th>Wort</th>" in markup
    assert "1.500" in markup and "1.200" in markup and "symbols" not in markup


@pytest.mark.parametrize("module", [bpe, byte, char, word, wordpiece, unigram])
def test_a_reference_file_with_translated_remarks_is_the_same_program(module):
    def program(code):
        tree = ast.parse(code)
        for node in ast.walk(tree):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                node.value.value = re.findall(r">>> [^#\n]*", node.value.value)
        return ast.dump(tree)

    english = inspect.getsource(module)
    translated = with_remarks(english, lambda text: "Übersetzt.")
    assert program(translated) == program(english)
    assert set(re.findall(r'(?m)^[^>\n]*(?:# |""")(\w.*?)"*$', translated)) == {"Übersetzt."}
    assert with_remarks(english, str) == english


def test_a_terminal_gets_a_translations_no_break_space_and_no_escape_code():
    assert printable("id\xa0— \x1b") == "id\xa0— ‹U+001B›"


def test_a_form_that_serves_21_cannot_say_one():
    english = ("one pair", "{n} pairs")
    assert not list(checks.faults(Message(english, ("ein Paar", "{n} Paare")), "de"))
    assert list(checks.faults(Message(english, ("одна пара", "{n} пары", "{n} пар")), "ru"))


def test_a_changed_english_sentence_is_reported_and_its_old_translation_not_shown(
    scratch_catalogues, monkeypatch
):
    found = extraction.messages_of
    old = next(each.id for each in found("04") if "After 25 steps" in each.id)
    new = old.replace("25", "26")
    monkeypatch.setattr(
        upkeep,
        "messages_of",
        lambda part: [each._replace(id=new) if each.id == old else each for each in found(part)],
    )
    missing, stale = upkeep.problems("de")
    assert missing.endswith("is missing")
    assert "is stale" in stale
    upkeep.update("de", [])
    (fuzzy,) = upkeep.problems("de")
    assert "fuzzy" in fuzzy
    assert "25" in catalogues.read("de", "04")[new].string  # for the translator to start from
    assert catalogues.look_up("de", new) == new


def test_a_fifth_language_and_a_later_lesson_need_only_catalogues(scratch_catalogues, tmp_path):
    upkeep.update("pl", ["interface", "06"])
    catalogue = catalogues.read("pl", "06")
    assert any("views/lessons/stages.py" in each.locations[0] for each in list(catalogue)[1:])
    path = catalogues.path("pl", "06")
    empty = 'msgid "Real pipelines"\nmsgstr "'
    edited = path.read_text("utf-8").replace(empty, f"{empty}Prawdziwe potoki")
    path.write_text(edited, "utf-16", newline="\r\n")
    scratch_catalogues()
    copy_course(tmp_path / "course", language="pl")
    lesson = sources(tmp_path / "course/notebooks/06_real_pipelines.ipynb", "markdown")
    assert lesson[0].startswith("# 6. Prawdziwe potoki\n")


@pytest.mark.parametrize(
    ("edition", "notebook", "said"),
    [("en", "04_a", "1,000 False"), ("de", "04_a", "1.000 True"), ("de", "15_a", "1,000")],
)
def test_a_kernel_speaks_its_notebooks_language_and_english_loads_no_babel(
    copies, edition, notebook, said, monkeypatch
):
    monkeypatch.setenv("JPY_SESSION_NAME", f"notebooks/{notebook}.ipynb")
    code = (
        "import sys; from tokenbook import locale, views; views.quiz(4)._repr_html_();"
        "print(locale.number(1000), 'babel' in sys.modules)"
    )
    folder = copies / edition / "notebooks"
    assert (
        subprocess.check_output([sys.executable, "-c", code], cwd=folder).decode().startswith(said)
    )


def test_a_language_is_found_in_any_spelling_and_an_unknown_one_is_refused(copies):
    assert [catalogues.known(code) for code in ("DE", "es-MX", "ru_RU")] == ["de", "es", "ru"]
    assert json.loads((copies / "ru" / locale.MARKER).read_bytes())["language"] == "ru"
    with pytest.raises(ValueError, match="no language 'xx': choose from en, "):
        catalogues.known("xx")
