"""What a translation must keep of its source: numbers, code, placeholders, links and markup."""

import re
from collections.abc import Callable, Iterator

from babel.messages import Message

from tokenbook.locale import catalogues
from tokenbook.locale.catalogues import ENGLISH, forms

CODE = re.compile(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)")
LINK = re.compile(r"\]\(([^)\s]*)\)")
PLACEHOLDER = re.compile(r"\{\w+[^{}\s]*\}")
MARKUP = re.compile(r"</?[a-z][^>]*>|\||\*\*|\n")
# Such as 4.0 in a licence's name, or 3.50 in a sample: it may stay as it is in any language.
LABEL = re.compile(r"(?<![\d.,])\d+(?:\.\d\d?)+(?![\d]|\s?[%×])")


def faults(message: Message, language: str) -> Iterator[str]:
    """What is wrong with a message's translation, in words."""
    sources, translations = forms(message.id), forms(message.string)
    if not all(translations):
        yield "is not translated"
    elif message.fuzzy:
        yield "is marked fuzzy: its English has changed"
    else:
        rule = catalogues.plural_rule(language)
        for form, text in enumerate(translations):
            # Only a form that is for 1 alone may say "one": the first Russian one is for 21 too.
            only_one = [n for n in range(200) if rule(n) == form] == [1]
            differences = [_differences(source, text, language) for source in sources]
            yield from min(differences, key=len) if only_one else differences[-1]


def _differences(source: str, text: str, language: str) -> list[str]:
    kept = set(LABEL.findall(source)) & set(LABEL.findall(text))
    finders: dict[str, Callable[[str, str], set[str]]] = {
        "code": lambda each, _: {match[0] for match in CODE.finditer(each)},
        "links": lambda each, _: set(LINK.findall(CODE.sub("", each))),
        "placeholders": lambda each, _: set(PLACEHOLDER.findall(CODE.sub("", each))),
        "markup": lambda each, _: _markup(each),
        "numbers": lambda each, language: _numbers(each, language, kept),
    }
    return [
        f"has other {kind} than the English: {', '.join(sorted(differing))}"
        for kind, find in finders.items()
        if (differing := find(source, ENGLISH) ^ find(text, language))
    ]


def _markup(text: str) -> set[str]:
    found = MARKUP.findall(CODE.sub("", text))
    return {f"{found.count(mark)} × {mark!r}" for mark in found}


def _numbers(text: str, language: str, kept: set[str]) -> set[str]:
    """As English writes them, with no thousands separators: 1.000,5 in German is 1000.5."""
    for pattern in (CODE, LINK, PLACEHOLDER):
        text = pattern.sub("#", text)
    text = LABEL.sub(lambda label: "#" if label[0] in kept else label[0], text)
    group, point = (symbol.translate(catalogues.number_symbols(language)) for symbol in ",.")
    written = re.findall(
        rf"\d+(?:{re.escape(group)}\d{{3}}(?!\d))*(?:{re.escape(point)}\d+)?", text
    )
    return {number.replace(group, "").replace(point, ".") for number in written}
