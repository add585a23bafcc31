"""A lesson's quiz, from quizzes/NN.toml. Each option is a <details>, so it needs no JavaScript."""

import random
import tomllib
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from tokenbook.locale import _, ngettext
from tokenbook.views.kit.html import Html, join, note, tag


class Option(NamedTuple):
    text: str
    why: str
    right: bool = False


class Question(NamedTuple):
    ask: str
    options: list[Option]


def questions(lesson: int) -> list[Question]:
    """The lesson's questions, with their options in the order shown."""
    source = files("tokenbook.views.lessons").joinpath("quizzes", f"{lesson:02}.toml")
    if not source.is_file():
        raise ValueError(f"there is no quiz for lesson {lesson}")
    places = _places(lesson)
    found = []
    for entry in tomllib.loads(source.read_text(encoding="utf-8"))["question"]:
        options = [Option(**option) for option in entry["option"]]
        wrong = [option for option in options if not option.right]
        right = [option for option in options if option.right]
        if len(right) != 1:
            raise ValueError(f"quiz {lesson}: {entry['ask']!r} needs exactly one right option")
        place = next(place for place in places if place < len(options))
        found.append(Question(entry["ask"], wrong[:place] + right + wrong[place:]))
    return found


def quiz(lesson: int) -> Html:
    """The quiz that ends a lesson."""
    asked = [_question(number, each) for number, each in enumerate(questions(lesson), 1)]
    advice = note(
        _("Choose an answer to see why it is right or wrong. The others are explained too.")
    )
    # In JupyterLab and on the website, answers.js makes this element remember what was chosen.
    view = tag("tb-quiz", advice, *asked, class_="tb-quiz").needs("quiz.css", "keep_keys.js")
    return view.named(ngettext("quiz of {n:,} question", "quiz of {n:,} questions", len(asked)))


def _places(lesson: int) -> Iterator[int]:
    # The right answer visits every place before it repeats one. Python promises the same
    # random() for a seed in every version, which it does not for shuffle().
    generator = random.Random(lesson)
    while True:
        yield from sorted(range(4), key=lambda _place: generator.random())


def _question(number: int, question: Question) -> Html:
    options = (
        tag(
            "details",
            tag("summary", prose(_(option.text))),
            tag(
                "p",
                tag("b", _("Right.") if option.right else _("Not quite.")),
                " ",
                prose(_(option.why)),
            ),
            class_="tb-right" if option.right else "tb-wrong",
            data_key=_key(option.text),
        )
        for option in question.options
    )
    ask = tag("p", tag("b", f"{number}. ", prose(_(question.ask))))
    # An untrusted notebook loses its style sheets, but keeps this margin.
    return tag(
        "section", ask, *options, style="margin:1.4em 0", data_key=f"{number}. {_key(question.ask)}"
    )


def _key(english: str) -> str:
    """What a reader's answer is stored under, in every language."""
    return english.strip().replace("`", "")


def prose(text: str) -> Html:
    runs = enumerate(text.strip().split("`"))
    return join(tag("code", run) if odd % 2 else run for odd, run in runs)
