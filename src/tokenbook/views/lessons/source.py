"""A Python file, to be read in a lesson."""

import inspect
import re
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

from pygments.lexers.python import PythonLexer
from pygments.token import Token

from tokenbook.locale import ngettext, pgettext
from tokenbook.views.kit.html import Html, join, tag

# The first kind that fits decides. Bold and italics survive where style sheets are stripped.
STYLES = [
    (Token.Comment, "i", "tb-remark"),
    (Token.String.Doc, "i", "tb-remark"),
    (Token.Keyword, "b", "tb-keyword"),
    (Token.Operator.Word, "b", "tb-keyword"),
    (Token.Name.Function, "b", "tb-defined"),
    (Token.Name.Class, "b", "tb-defined"),
    (Token.Literal, "span", "tb-literal"),
]
REMARK = "remark"  # the context of a comment or a docstring's paragraph in the catalogues
REMARKS = re.compile(r'(?ms)(?:^ *|  )# (?P<comment>[^\n]*(?:\n *# [^\n]*)*)|"""(?P<doc>.*?)"""')
PARAGRAPH = re.compile(r"(?:\A|(?<=\n\n) *)(?![ >])(?P<doc>\S.*(?:\n *\S.*)*)")


def source(module: ModuleType) -> Html:
    """The whole file of a module, highlighted. On a narrow screen, long lines wrap."""
    english = inspect.getsource(module)
    code = with_remarks(english, partial(pgettext, REMARK))
    texts = code.splitlines()
    lines = (
        tag("span", line, "\n", style=f"--indent:{len(text) - len(text.lstrip())}ch")
        for text, line in zip(texts, highlight(code), strict=True)
    )
    name = module.__name__.replace(".", "/") + ".py"
    length = ngettext("{n:,} line", "{n:,} lines", english.count("\n"))
    heading = tag("p", tag("code", name), f" · {length}", class_="tb-label")
    return (
        tag("div", heading, tag("pre", *lines), class_="tb-source").needs("source.css").named(name)
    )


def with_remarks(code: str, translate: Callable[[str], str]) -> str:
    """`code` with its comments and docstrings translated, a paragraph at a time."""

    def translated(match: re.Match[str]) -> str:
        kind, start = str(match.lastgroup), match.start()
        text = match[kind]
        if match.re is REMARKS and kind == "doc":
            text = PARAGRAPH.sub(translated, text)
        elif (new := translate(one_line := re.sub(r"\n *(# )?", " ", text))) != one_line:
            text = new
        return match[0][: match.start(kind) - start] + text + match[0][match.end(kind) - start :]

    return REMARKS.sub(translated, code)


def highlight(code: str) -> list[Html]:
    """Each line of some Python, coloured."""
    lines: list[list[object]] = [[]]
    for kind, text in PythonLexer(stripnl=False).get_tokens(code):
        first, *others = (_styled(kind, part) for part in text.split("\n"))
        lines[-1].append(first)
        lines += ([part] for part in others)
    return [join(line).needs("source.css") for line in lines[:-1]]


def _styled(kind: Any, text: str) -> object:
    for family, element, class_ in STYLES:
        if text and kind in family:
            return tag(element, text, class_=class_)
    return text
