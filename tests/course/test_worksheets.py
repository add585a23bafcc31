"""Each kind of worksheet is solved again by the reference, from what its sheet gives."""

import hashlib
import math
import os
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import pairwise

import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from tokenbook import locale
from tokenbook.cli import app
from tokenbook.cli.worksheet import Kind
from tokenbook.course import worksheets
from tokenbook.course.worksheets import series
from tokenbook.locale import catalogues
from tokenbook.reference import unigram, wordpiece
from tokenbook.reference.bpe import count_pairs, merge

SEEDS = range(1, 41)
SECRET = bytes(range(16))


@pytest.fixture(autouse=True)
def own_secret(tmp_path_factory, monkeypatch):
    path = tmp_path_factory.mktemp("settings") / "tokenbook" / "secret.txt"
    monkeypatch.setattr(series, "own_secret_file", lambda: path)
    return path


@cache
def printed(kind):
    """Each seed's sheet and key, as they are written."""
    files = worksheets.make(kind, SEEDS, SECRET).values()
    sheets, keys = (BeautifulSoup(text, "html.parser").select(".ws-page") for text in files)
    return list(zip(sheets, keys, strict=True))


def boxes(element):
    return tuple(box.text for box in element.select("kbd"))


def rows(table):
    return [row.select("td") for row in table.select("tr")[1:]]


def number(element):
    return int(element.text.split()[-1].replace("−", "-"))


def given(sheet):
    return {boxes(entry): number(entry) for entry in sheet.select(".ws-given > span")}


def only_best(scores):
    (best,) = (key for key, score in scores.items() if score == max(scores.values()))
    return best


def test_the_key_to_training_is_right_and_there_is_no_tie():
    for sheet, key in printed("bpe-training"):
        words = given(sheet)
        left, right, merges = map(rows, key.select("table"))
        for rank, row in enumerate(merges):
            counts = count_pairs(words)
            column = {boxes(r[0]): number(r[1 + rank]) for r in left + right if r[1 + rank].text}
            assert column == counts
            best = only_best(counts)
            words = {merge(word, best): count for word, count in words.items()}
            assert (boxes(row[1]), number(row[2])) == (best, counts[best])
            assert [boxes(cell) for cell in row[3:]] == list(words)
        length = sum(len(word) * count for word, count in words.items())
        assert key.select_one(".ws-lines").text.count(f"= {length}.") == 2
        savings = sum(number(row[2]) for row in merges)
        assert f"began as {length + savings} symbols" in sheet.text


def test_the_key_to_encoding_is_right_and_no_rank_stands_in_two_places():
    for sheet, key in printed("bpe-encoding"):
        merges = [boxes(cell) for cell in rows(sheet.table)[0][1:]]
        ids = {letter: value for (letter,), value in given(sheet).items()}
        ids |= {"".join(pair): 256 + rank for rank, pair in enumerate(merges)}
        for table in key.select(".ws-columns table"):
            expected = [tuple(table.th.text)]
            for pair in merges:
                places = list(pairwise(expected[-1])).count(pair)
                assert places <= 1
                expected += [merge(expected[-1], pair)] * places
            assert [boxes(row[0]) for row in rows(table) if row[0].text] == expected
            assert str([ids[piece] for piece in expected[-1]]) in table.next_sibling.text
        decoding = key.select(".ws-task")[1]
        assert f"Which word is {[ids[piece] for piece in boxes(decoding)]}?" in sheet.text
        assert decoding.text.endswith("".join(boxes(decoding)))


def test_the_key_to_wordpiece_is_right_and_the_two_scores_disagree():
    for sheet, key in printed("wordpiece"):
        vocabulary = boxes(sheet.select_one(".ws-pieces"))
        *tables, scored = key.select("table")
        cuts = [tuple(wordpiece.Tokenizer(vocabulary).cut(table.td.text)) for table in tables]
        assert [boxes(table.next_sibling) for table in tables] == cuts
        assert cuts.count(("[UNK]",)) == 1

        pairs = count_pairs(given(sheet))
        symbols = Counter(s for word in Counter(given(sheet)).elements() for s in word)
        figures = {pair: [n, *map(symbols.get, pair)] for pair, n in pairs.items()}
        assert {boxes(row[0]): list(map(number, row[1:4])) for row in rows(scored)} == figures
        best = only_best({pair: Fraction(n, a * b) for pair, (n, a, b) in figures.items()})
        assert boxes(scored.next_sibling) == best + only_best(pairs)
        # The key's explanation: the commonest pair has the commoner halves.
        assert math.prod(figures[best][1:]) < math.prod(figures[only_best(pairs)][1:])


def test_the_key_to_viterbi_is_right_and_no_position_has_a_tie():
    for sheet, key in printed("viterbi"):
        word = sheet.select_one("p b").text
        scores = {piece: score for (piece,), score in given(sheet).items()}
        assert sum(map(math.exp, scores.values())) < 1
        assert len(rows(key.table)) == len(word) + 1
        totals = [0]
        for end, row in enumerate(rows(key.table)[1:], 1):
            edges = unigram.lattice(word[:end], scores)
            best, total = unigram.viterbi(word[:end], edges)
            ways = {start: totals[start] + score for start, stop, score in edges if stop == end}
            assert boxes(row[3]) == (best[-1],) == (word[only_best(ways) : end],)
            assert number(row[2]) == total
            totals.append(total)
        marked = wordpiece.Tokenizer([*scores, *("##" + piece for piece in scores)])
        greedy = [piece.removeprefix("##") for piece in marked.cut(word)]
        answers = [(list(boxes(line)), number(line)) for line in key.select("p")[-2:]]
        assert answers == [(best, total), (greedy, sum(map(scores.get, greedy)))]
        assert best != greedy


@pytest.mark.parametrize("kind", Kind)
def test_every_student_gets_another_sheet_and_no_answers(kind):
    sheets = [sheet for sheet, _ in printed(kind)]
    problems = {sheet.text.removeprefix(sheet.header.text) for sheet in sheets}
    assert len(problems) == len(SEEDS)
    assert not any(sheet.select(".ws-answer") for sheet in sheets)
    # Nor does the room that a sheet leaves give anything away.
    assert len({(len(sheet.select("td")), len(sheet.select("path"))) for sheet in sheets}) == 1


@pytest.mark.parametrize("kind", Kind)
def test_a_sheet_can_be_made_again_from_its_number(kind):
    alone, _ = worksheets.make(kind, [17], SECRET).values()
    assert BeautifulSoup(alone, "html.parser").section == printed(kind)[16][0]


def test_the_command_keeps_keys_apart_and_a_teachers_changes(tmp_path):
    arguments = ["worksheet", "--seed", "5", "--count", "2", "-o", str(tmp_path)]
    assert CliRunner().invoke(app, arguments).exit_code == 0
    assert len(list(tmp_path.glob("sheets/*"))) == len(list(tmp_path.glob("keys/*"))) == 4
    (sheet,) = tmp_path.glob("sheets/viterbi-5-to-6-*.html")
    sheet.write_text("mine", encoding="utf-8")
    assert isinstance(CliRunner().invoke(app, arguments).exception, FileExistsError)
    assert sheet.read_text(encoding="utf-8") == "mine"


@pytest.mark.parametrize("language", catalogues.languages()[1:])
@pytest.mark.parametrize("kind", worksheets.TRANSLATED)
def test_every_language_has_the_same_problems_and_answers(kind, language):
    with locale.using(language):
        files = worksheets.make(kind, [17], SECRET)
    for document, english in zip(files.values(), printed(kind)[16], strict=True):
        page = BeautifulSoup(document, "html.parser")
        assert page.html["lang"] == language
        assert sorted(boxes(page)) == sorted(boxes(english))  # a sentence may reorder its pieces
        assert figures(page) == figures(english)
        assert tasks(page).isdisjoint(tasks(english))


def figures(page):
    return [re.findall(r"\d+", cell.text) for cell in page.select("td, .ws-given, .ws-blank")]


def tasks(page):
    return {task.text for task in page.select(".ws-task")}


def test_a_kind_with_no_translation_is_english_throughout(tmp_path):
    english, said_in_english = made(tmp_path / "en", "bpe-training")
    german, said = made(tmp_path / "de", "bpe-training", "--lang", "de")
    assert sorted(name[:7] for name in english.keys() & german.keys()) == [
        ".tokenb",
        *["viterbi"] * 2,
    ]
    assert all(german[name] == english[name] for name in german if name.startswith("viterbi"))
    assert re.search(r"\sviterbi\b(?!-)", said)
    assert not re.search(r"\sviterbi\b(?!-)", said_in_english)


def made(folder, *options):
    result = CliRunner().invoke(app, ["worksheet", "viterbi", *options, "-o", str(folder)])
    assert result.exit_code == 0
    files = {path.name: path.read_text("utf-8") for path in folder.rglob("*.*") if path.is_file()}
    return files, result.output


def problems(files):
    pages = (BeautifulSoup(text, "html.parser") for text in files.values() if "ws-page" in text)
    return {page.select_one(".ws-given").text for page in pages}


def test_only_the_teacher_can_make_the_key_again(tmp_path, own_secret):
    first, said = made(tmp_path / "first")
    assert made(tmp_path / "again")[0] == first
    assert own_secret.read_text().strip() not in str(first) + said
    assert os.name == "nt" or own_secret.stat().st_mode & 0o077 == 0

    copy = tmp_path / "copy.txt"  # as Notepad might save it
    copy.write_text(own_secret.read_text().upper(), encoding="utf-16", newline="\r\n")
    own_secret.unlink()  # from here on, this is someone else's computer
    assert problems(made(tmp_path / "student")[0]).isdisjoint(problems(first))
    assert problems(made(tmp_path / "public", "--no-secret")[0]).isdisjoint(problems(first))
    assert made(tmp_path / "laptop", "--secret-file", str(copy))[0] == first


def test_keys_made_with_another_secret_stay(tmp_path):
    made(tmp_path, "--no-secret")
    made(tmp_path)
    assert len(list(tmp_path.glob("keys/*"))) == 2


@pytest.mark.parametrize("content", [None, "", "autumn term"])
def test_a_missing_or_guessable_secret_is_refused(content, tmp_path):
    file, output = tmp_path / "secret.txt", tmp_path / "out"
    if content is not None:
        file.write_text(content)
    result = CliRunner().invoke(app, ["worksheet", "--secret-file", str(file), "-o", str(output)])
    assert file.name in str(result.exception)
    assert (file.exists(), output.exists()) == (content is not None, False)


@pytest.mark.parametrize(
    ("kind", "checksum"),
    [
        ("bpe-training", "b8546588"),
        ("bpe-encoding", "1154ad02"),
        ("wordpiece", "ed4ee9b0"),
        ("viterbi", "4309bd46"),
    ],
)
def test_without_a_secret_the_sheets_are_those_of_version_0_1(kind, checksum):
    """The checksums are of the pieces in that version's keys 1 to 5."""
    _, keys = worksheets.make(kind, range(1, 6), None).values()
    pieces = " ".join(boxes(BeautifulSoup(keys, "html.parser")))
    assert hashlib.sha256(pieces.encode()).hexdigest()[:8] == checksum


@pytest.mark.parametrize("wrong", [["bpe"], ["--count", "0"], ["--count", "1001"], ["--seed=-1"]])
def test_bad_arguments_write_nothing(wrong, tmp_path):
    assert CliRunner().invoke(app, ["worksheet", *wrong, "-o", str(tmp_path)]).exit_code == 2
    assert not list(tmp_path.iterdir())
