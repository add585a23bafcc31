"""Multiple-choice exams, to print or to import into a learning platform.

They are in English, even where the paper and the diagnoses that they borrow have translations.
"""

import unicodedata
from collections.abc import Iterable, Sequence
from importlib.resources import files
from random import Random

import regex

from tokenbook import locale
from tokenbook.course.exams import choices, platforms, printing
from tokenbook.course.exams.kinds import KINDS
from tokenbook.course.worksheets import paper
from tokenbook.course.worksheets.series import Series
from tokenbook.locale.catalogues import ENGLISH
from tokenbook.views.lessons import quiz

LONGEST_TITLE = 60
MOST_VARIANTS = 30  # of one question, in an export


def draw(kinds: Sequence[str], rng: Random) -> list[quiz.Question]:
    """One question for each entry of `kinds`, no two alike."""
    asked: dict[str, quiz.Question] = {}
    for done, kind in enumerate(kinds):
        while len(asked) == done:
            question = choices.question(KINDS[kind], rng)
            asked.setdefault(question.ask, question)
    return list(asked.values())


@locale.using(ENGLISH)
def make(
    title: str, kinds: Sequence[str], seeds: Iterable[int], secret: bytes
) -> dict[str, str | bytes]:
    """An exam for each seed, by file name. The exports hold answers, so they go with the keys."""
    title = " ".join(unicodedata.normalize("NFC", title).split())
    if not 0 < len(title) <= LONGEST_TITLE or regex.search(r"[\p{Cc}\p{Cs}]", title):
        raise ValueError(f"a title is 1 to {LONGEST_TITLE} characters, with no control codes")
    # With the title in the seed, a mock exam's key says nothing about the real one.
    series = Series(" ".join(["exam", title.casefold(), *kinds]), secret)
    drawn = {seed: draw(kinds, series.rng(seed)) for seed in seeds}
    exams = {series.label(seed): questions for seed, questions in drawn.items()}
    sheets, keys = [], [printing.letters(title, exams)]
    for label, questions in exams.items():
        sheets.append(paper.sheet(title, label, printing.lay_out(questions, paper.leave_blank)))
        keys.append(paper.key(title, label, printing.lay_out(questions, paper.fill_in)))
    stem = "-".join(regex.findall(r"\w+", title.lower()))[:40] or "exam"
    name = f"{stem}-{series.label(paper.span_of(drawn))}"
    bank = _bank(kinds, list(drawn.values())[:MOST_VARIANTS])
    exported = platforms.exports(f"keys/{name}", title, bank, marked=True)
    return {**paper.documents(name, title, sheets, keys), **exported}


def lessons_with_a_quiz() -> list[int]:
    folder = files("tokenbook.views.lessons") / "quizzes"
    return sorted(int(file.name[:2]) for file in folder.iterdir() if file.name[:2].isdigit())


@locale.using(ENGLISH)
def export_quiz(lesson: int) -> dict[str, str | bytes]:
    bank = {f"Question {n}": [each] for n, each in enumerate(quiz.questions(lesson), 1)}
    return platforms.exports(f"quiz-{lesson:02}", f"Quiz {lesson}", bank, marked=False)


def _bank(kinds: Sequence[str], exams: list[list[quiz.Question]]) -> platforms.Bank:
    """Every sheet's first question is a variant of question 1, and so on. None is there twice."""
    names = [f"Question {number:02} ({kind})" for number, kind in enumerate(kinds, 1)]
    bank: dict[str, list[quiz.Question]] = {name: [] for name in names}
    seen = set()
    for questions in exams:
        for name, question in zip(names, questions, strict=True):
            if question.ask not in seen:
                seen.add(question.ask)
                bank[name].append(question)
    return bank
