"""Questions are solved again from their text, and exports are read by other people's parsers."""

import html
import io
import re
import shlex
import zipfile
from collections import Counter
from functools import cache
from random import Random
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from moodle_xml_parser.parser import parse_string
from pyslet.qtiv1.xml import QTIDocument
from pyslet.xml.structures import Element
from typer.testing import CliRunner

from tokenbook import locale
from tokenbook.cli import app
from tokenbook.cli.exam import Kind
from tokenbook.course import exams
from tokenbook.course.copying import course_folder
from tokenbook.course.exams import platforms
from tokenbook.reference import bpe, unigram, wordpiece
from tokenbook.views.lessons import quiz
from tokenbook.views.lessons.quiz import Option, Question

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:pyslet")
SECRET = bytes(range(16))
SAMPLE = 60
AWKWARD = '<b>&amp; $x$ $$y$$ \\(z\\) \\num{1} *a* _b_ ![c](d) <!-- e --> ]]> "f" -- ... ␣ жук %'


@cache
def sample(kind):
    return exams.draw([kind] * SAMPLE, Random(0))


def right(question):
    (text,) = (option.text for option in question.options if option.right)
    return text


def pieces(text):
    return re.findall("`(.+?)`", text)


def as_bytes(text):
    return tuple(piece.replace("␣", " ").encode() for piece in pieces(text))


def pairs(text):
    return list(zip(as_bytes(text)[::2], as_bytes(text)[1::2], strict=True))


def numbers(text):
    return [int(n.replace(",", "").replace("−", "-")) for n in re.findall(r"−?\d[\d,]*", text)]


def test_the_next_merge_is_right_and_not_tied():
    for question in sample("next-merge"):
        _, corpus, so_far = question.ask.split("\n")
        words = {as_bytes(word): int(n) for word, n in re.findall(r"(.+?)× (\d)", corpus)}
        for pair in [*pairs(so_far), *pairs(right(question))]:
            (best, count), (_, second) = bpe.count_pairs(words).most_common(2)
            assert (best, count > second) == (pair, True)
            words = {bpe.merge(word, pair): n for word, n in words.items()}


def test_the_ids_are_right():
    for question in sample("word-ids"):
        _, listed, asked = question.ask.split("\n")
        merges = pairs(listed)
        tok = bpe.Tokenizer(bpe.BYTES + [a + b for a, b in merges], merges)
        assert numbers(right(question)) == tok.encode(pieces(asked)[0])


def test_the_wordpiece_cut_is_right_and_unknown_is_sometimes_a_wrong_option():
    for question in sample("wordpiece-cut"):
        *vocabulary, word = pieces(question.ask)
        assert pieces(right(question)) == wordpiece.Tokenizer(vocabulary).cut(word)
    options = [option for question in sample("wordpiece-cut") for option in question.options]
    assert {option.right for option in options if option.text == "`[UNK]`"} == {True, False}


def test_the_viterbi_total_is_right():
    for question in sample("viterbi-total"):
        *vocabulary, word = pieces(question.ask)
        scores = dict(zip(vocabulary, numbers(question.ask), strict=True))
        assert numbers(right(question)) == [unigram.viterbi(word, unigram.lattice(word, scores))[1]]


def test_the_bill_is_right():
    for question in sample("bill"):
        reading, writing, _, q1, a1, _, q2, a2, _, q3, a3 = numbers(question.ask)
        cost = reading * (3 * q1 + 2 * a1 + 2 * q2 + a2 + q3) + writing * (a1 + a2 + a3)
        assert float(right(question)[1:]) == cost / 1e6


@pytest.mark.parametrize("kind", Kind)
def test_options_differ_and_neither_place_nor_size_gives_the_answer_away(kind):
    def size(text):
        return numbers(text.replace(".", ""))[0] if text[0] in "$−" else len(text.replace("`", ""))

    places, ranks = Counter(), Counter()
    for question in sample(kind.value):
        texts, whys, _ = zip(*question.options, strict=True)
        assert len(set(texts)) == len(set(whys)) == 4
        places[texts.index(right(question))] += 1
        tied = [n for n, s in enumerate(sorted(map(size, texts))) if s == size(right(question))]
        ranks.update(dict.fromkeys(tied, 1 / len(tied)))
    for tally in (places, ranks):  # a quarter each, give or take three standard deviations
        assert all(0.08 < tally[n] / SAMPLE < 0.42 for n in range(4))


def pages(files, folder):
    (text,) = (v for k, v in files.items() if k.startswith(folder) and k.endswith(".html"))
    return BeautifulSoup(text, "html.parser").select(".ws-page")


def test_a_sheet_holds_no_answer_and_its_key_agrees_with_itself():
    files = exams.make("Exam", [*exams.KINDS], [1, 2], SECRET)
    overview, *keys = pages(files, "keys/")
    for sheet, key, row in zip(pages(files, "sheets/"), keys, overview.select("code"), strict=True):
        circled = "".join(letter.text for letter in key.select(".ws-circled"))
        assert circled == "".join(box.text for box in key.select("td")) == row.text
        for answer in key.select(".ws-answer"):
            answer.decompose()
        for letter in key.select(".ws-circled"):
            del letter["class"]
        assert sheet.contents[1:] == key.contents[1:]


def test_the_secret_the_title_and_the_number_each_change_the_questions():
    def asked(title="Mock exam", seeds=(7,), secret=SECRET):
        return pages(exams.make(title, ["bill"], seeds, secret), "sheets/")[-1].contents[1:]

    assert asked() == asked(seeds=[6, 7]) == asked(" mock  EXAM")
    assert asked() not in (asked("Exam"), asked(seeds=[8]), asked(secret=b"other"))


def shown(markup):
    """What a browser shows, in the quizzes' notation."""
    soup = BeautifulSoup(markup.replace("<br>", "\n"), "html.parser")
    assert {element.name for element in soup.find_all()} <= {"p", "span", "code"}
    for code in soup.select("code"):
        code.replace_with(f"`{code.text}`")
    return soup.text


def from_moodle(text):
    # This parser unescapes the HTML, so the texts are checked against it, and then read raw.
    raw = ElementTree.fromstring(text).findall("question[@type='multichoice']")
    for parsed, element in zip(parse_string(text)["multichoice"], raw, strict=True):
        ask, options = element.findtext("questiontext/text"), []
        assert (parsed.single, parsed.text_pre_parse) == (True, html.unescape(ask))
        for option, answer in zip(parsed.options, element.findall("answer"), strict=True):
            said, why = answer.findtext("text"), answer.findtext("feedback/text")
            assert (option.answer, option.feedback) == (html.unescape(said), html.unescape(why))
            options.append(Option(shown(said), shown(why), option.score_fraction == 100))
        yield Question(shown(ask), options)


def assessment(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    return archive.read(manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href"))


def from_canvas(data):
    def inside(element, name):
        # pyslet's own walk through an assessment is broken, so follow its attributes.
        for key, value in vars(element).items():
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, Element) and key != "parent":
                    yield from [child] if child.xmlname == name else inside(child, name)

    def text(element):
        return shown(next(inside(element, "mattext")).get_value())

    document = QTIDocument()
    document.read(src=assessment(data))
    for item in inside(document.root, "item"):
        whys = {each.ident: text(each) for each in inside(item, "itemfeedback")}
        (scoring,) = (c for c in inside(item, "respcondition") if list(inside(c, "setvar")))
        best = next(inside(scoring, "varequal")).get_value()
        labels = inside(item, "response_label")
        options = [Option(text(x), whys[f"{x.ident}_fb"], x.ident == best) for x in labels]
        yield Question(text(next(inside(item, "presentation"))), options)


def assert_both_hold(files, questions):
    moodle, canvas = files.values()
    tidy = [
        Question(ask.strip(), [Option(a.strip(), b.strip(), c) for a, b, c in options])
        for ask, options in questions
    ]
    assert list(from_moodle(moodle)) == tidy
    assert list(from_canvas(canvas)) == tidy


@pytest.mark.parametrize("lesson", exams.lessons_with_a_quiz())
def test_every_quiz_is_exported_whole(lesson):
    assert_both_hold(exams.export_quiz(lesson), quiz.questions(lesson))


def test_generated_questions_and_awkward_text_are_exported_whole():
    options = [Option(f"`{AWKWARD}` {n}", AWKWARD, n == 1) for n in range(3)]
    bank = {kind: sample(kind)[:2] for kind in exams.KINDS}
    bank["awkward"] = [Question(f"{AWKWARD}\nGROUP\n1. {AWKWARD}", options)]
    files = platforms.exports("exam", AWKWARD + "/", bank, marked=True)
    assert_both_hold(files, [question for variants in bank.values() for question in variants])
    moodle, canvas = files.values()
    root = ElementTree.fromstring(assessment(canvas))
    assert root.find("{*}assessment").get("title") == AWKWARD + "/"
    assert [pick.text for pick in root.findall(".//{*}selection_number")] == ["1"] * 5
    categories = [each.text for each in ElementTree.fromstring(moodle).findall("*/category/text")]
    assert len(set(categories)) == len(bank)
    assert categories[-1] == f"$course$/top/ {AWKWARD}// "


@pytest.fixture
def run(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text(SECRET.hex())
    options = ["--secret-file", str(secret), "-o", str(tmp_path / "out")]
    return lambda *arguments: CliRunner().invoke(app, ["exam", *arguments, *options])


def test_the_command_keeps_answers_apart_and_a_teachers_changes(run, tmp_path):
    for _ in range(2):
        assert run("bill", "--count", "2", "--title", "../Проверка").exit_code == 0
    (sheet,) = tmp_path.glob("out/sheets/*")
    assert sheet.read_text("utf-8").count('class="ws-question"') == 4
    assert sorted(path.suffix for path in tmp_path.glob("out/keys/*")) == [".html", ".xml", ".zip"]
    sheet.write_text("mine")
    again = run("bill", "--count", "2", "--title", "../Проверка")
    assert (type(again.exception), sheet.read_text()) == (FileExistsError, "mine")


@pytest.mark.parametrize(
    "wrong", ["bpe", "--questions=0", "--questions=41", "--title= ", "--title=\x1b", "--no-secret"]
)
def test_bad_arguments_write_nothing(wrong, run, tmp_path):
    assert run(wrong).exit_code != 0
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("page", ["exams.md", "teaching.md"])
def test_the_example_in_the_docs_runs(page, run):
    text = (course_folder() / "docs" / page).read_text(encoding="utf-8")
    (example,) = re.findall(r"^tokenbook exam (.*)", text, re.MULTILINE)
    assert run(*shlex.split(example, comments=True)).exit_code == 0


def test_an_exam_is_english_in_a_german_copy(run, tmp_path):
    def made():
        said = run("--questions", "5").output
        return said, {path: path.read_bytes() for path in tmp_path.glob("out/*/*.*ml")}

    english = made()
    assert len(english[1]) == 3
    with locale.using("de"):
        assert made() == english


def test_the_quizzes_command_writes_two_files_a_lesson_or_none(tmp_path):
    assert CliRunner().invoke(app, ["quizzes", "4", "99", "-o", str(tmp_path)]).exit_code != 0
    assert not list(tmp_path.iterdir())
    assert CliRunner().invoke(app, ["quizzes", "4", "5", "-o", str(tmp_path)]).exit_code == 0
    assert len(list(tmp_path.glob("quiz-0[45]-*"))) == 4
