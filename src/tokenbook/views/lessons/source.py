"""A Python file, to be read in a lesson."""

import inspect
from types import ModuleType
from typing import Any

from pygments.lexers.python import PythonLexer
from pygments.token import Token

from tokenbook.locale import ngettext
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


def source(module: ModuleType) -> Html:
    """The whole file of a module, highlighted. On a narrow screen, long lines wrap."""
    code = inspect.getsource(module)
    texts = code.splitlines()
    lines = (
        tag("span", line, "\n", style=f"--indent:{len(text) - len(text.lstrip())}ch")
        for text, line in zip(texts, highlight(code), strict=True)
    )
    name = module.__name__.replace(".", "/") + ".py"
    length = ngettext("{n:,} line", "{n:,} lines", len(texts))
    heading = tag("p", tag("code", name), f" · {length}", class_="tb-label")
    return (
        tag("div", heading, tag("pre", *lines), class_="tb-source").needs("source.css").named(name)
    )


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
