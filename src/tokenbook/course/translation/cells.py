"""The texts in a notebook's cells that a translator is asked for."""

import ast
import io
import re
import tokenize
from collections.abc import Callable, Iterator

# The course has a paragraph, a heading, a list item or a table row to a line.
PROSE = re.compile(r"(\s*(?:#+ |[-*] |\d+\. |> )*)(.*)")
EXAMPLE = re.compile(r"(.*?# |)(.*)")  # in a block of code, only a comment is translated
NOT_PROSE = re.compile(r"`[^`]*`|\"[^\"]*\"|'[^']*'|\b(True|False|None)\b")
WORD = re.compile(r"[A-Za-z]{2}")
TAKE_IDS = ("check", "bring_answers")


def with_messages(markdown: str, change: Callable[[str], str]) -> str:
    """`markdown`, with `change` applied to each of its messages."""
    lines, in_code = [], False
    for line in markdown.split("\n"):
        in_code ^= line.lstrip().startswith("```")
        parts = (EXAMPLE if in_code else PROSE).fullmatch(line)
        assert parts
        start, text = parts.groups()
        is_message = (start or not in_code) and WORD.search(NOT_PROSE.sub("", text))
        lines.append(start + change(text) if is_message else line)
    return "\n".join(lines)


def messages(markdown: str) -> list[str]:
    found: list[str] = []

    def note(text: str) -> str:
        found.append(text)
        return text

    with_messages(markdown, note)
    return found


def english_in(code: str, keywords: tuple[str, ...] = ("caption",)) -> list[str]:
    """A cell's comments and strings, in order. Of keyword arguments, only those named are prose."""
    try:
        found = sorted([*_strings(ast.parse(code), keywords), *_comments(code)])
    except (SyntaxError, tokenize.TokenError, ValueError):  # a learner's cell can hold anything
        return []
    texts = (text.strip() for _, text in found)
    return [text for text in texts if WORD.search(text) and "\\" not in text]


def _comments(code: str) -> Iterator[tuple[tuple[int, int], str]]:
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        if token.type == tokenize.COMMENT and not token.string.endswith(" SOLUTION"):
            yield token.start, token.string.removeprefix("#")


def _strings(node: ast.AST, keywords: tuple[str, ...]) -> Iterator[tuple[tuple[int, int], str]]:
    match node:
        case ast.Call(func=ast.Name(id=name)) if name in TAKE_IDS:
            pass
        case ast.keyword(arg=name, value=ast.Constant()) if name not in keywords:
            pass
        case ast.Constant(value=str(text)):
            yield (node.lineno, node.col_offset), " ".join(text.split())
        case ast.JoinedStr(values=parts):
            texts = (str(part.value) if isinstance(part, ast.Constant) else "…" for part in parts)
            yield (node.lineno, node.col_offset), " ".join("".join(texts).split())
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _strings(child, keywords)
