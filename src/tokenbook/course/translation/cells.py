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
TAKE_HEADINGS = ("table", "bars", "curves")  # after their data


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
    return collected(with_messages, markdown)


def collected(rewrite: Callable[[str, Callable[[str], str]], str], whole: str) -> list[str]:
    """The texts of `whole` that `rewrite` would have translated."""
    found: list[str] = []

    def note(text: str) -> str:
        found.append(text)
        return text

    rewrite(whole, note)
    return found


def english_in(code: str, *, with_headings: bool = False) -> list[str]:
    """A cell's comments and strings, in order. Headings need no gloss: views translate them."""
    try:
        found = sorted([*_strings(ast.parse(code), with_headings), *_comments(code)])
    except (SyntaxError, tokenize.TokenError, ValueError):  # a learner's cell can hold anything
        return []
    texts = (text.strip() for _, text in found)
    return [text for text in texts if WORD.search(text) and "\\" not in text]


def _comments(code: str) -> Iterator[tuple[tuple[int, int], str]]:
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        if token.type == tokenize.COMMENT and not token.string.endswith(" SOLUTION"):
            yield token.start, token.string.removeprefix("#")


def _strings(node: ast.AST, with_headings: bool) -> Iterator[tuple[tuple[int, int], str]]:
    match node:
        case ast.Call(func=ast.Name(id=name)) if name in TAKE_IDS:
            pass
        case ast.Call(func=ast.Attribute(attr=name), args=[data, *_]) if (
            name in TAKE_HEADINGS and not with_headings
        ):
            yield from _strings(data, with_headings)
        case ast.keyword(arg=name, value=ast.Constant()) if name not in ("caption", "alt"):
            pass  # a setting, such as method="bpe"
        case ast.Constant(value=str(text)):
            yield (node.lineno, node.col_offset), " ".join(text.split())
        case ast.JoinedStr(values=parts):
            texts = (str(part.value) if isinstance(part, ast.Constant) else "…" for part in parts)
            yield (node.lineno, node.col_offset), " ".join("".join(texts).split())
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _strings(child, with_headings)
