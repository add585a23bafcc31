"""Slips of Python that can be made in any exercise, and so are diagnosed once for all of them.

They explain an answer that has failed. They never make one fail.
"""

import ast
import inspect
import linecache
import re
from collections.abc import Iterator
from types import CodeType, FunctionType

from tokenbook.locale import _

Loop = ast.For | ast.While


def behind(message: str, where: str) -> str:
    """What lies behind an error, given its message and the line that raised it."""
    if not message.startswith("KeyError"):
        return ""
    key = message.removeprefix("KeyError: ")
    if re.search(r"\]\s*[-+|]=|(\w+\[[^=]+\])\s*=\s*\1\s*[-+|]", where):
        return _(
            "You added to an entry of a dict, but it has no entry for `{key}` yet. Give a new "
            "key its starting value first: for a count, `counts[key] = counts.get(key, 0) + 1`.",
            key=key,
        )
    if re.search(r"\]\.(add|append|extend|update)\(", where):
        return _(
            "You added to an entry of a dict, but it has no entry for `{key}` yet. Give a new "
            "key an empty set or list first: `setdefault(key, set())` does that.",
            key=key,
        )
    return ""


def in_code(answer: object) -> str:
    """A `return` that cuts a loop short, in `answer` or in a function of its own that it calls."""
    for code in _code_behind(answer):
        for function in _definitions(code):
            for line in _returns_too_soon(function):
                return _(
                    "Your `return` is inside the loop (line {line} of its cell, in "
                    "`{function}`), so the loop never gets to its end. "
                    "Indent it less, until it lines up with the `for` or `while`.",
                    line=line,
                    function=function.name,
                )
    return ""


def _code_behind(answer: object) -> list[CodeType]:
    members = vars(answer).values() if inspect.isclass(answer) else [answer]
    functions = [member for member in members if isinstance(member, FunctionType)]
    for function in functions:  # the list grows meanwhile
        for used in map(function.__globals__.get, function.__code__.co_names):
            own = isinstance(used, FunctionType) and used.__module__ == "__main__"
            if own and used not in functions:
                functions.append(used)  # type: ignore[arg-type]
    return [function.__code__ for function in functions]


def _definitions(code: CodeType) -> list[ast.FunctionDef]:
    """The function that `code` comes from, and those inside it."""
    lines = (line.rstrip("\n") for line in linecache.getlines(code.co_filename))
    try:
        cell = ast.parse("\n".join(lines))
    except (SyntaxError, ValueError):
        return []
    outer = [node for node in _functions(cell) if node.lineno == code.co_firstlineno]
    return _functions(outer[0]) if outer else []


def _functions(tree: ast.AST) -> list[ast.FunctionDef]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]


def _returns_too_soon(function: ast.FunctionDef) -> Iterator[int]:
    for loop in _statements(function):
        if isinstance(loop, Loop):
            skips = any(isinstance(node, ast.Continue) for node in _statements(loop))
            if not skips and (last := _certain_return(loop.body)):
                yield last.lineno  # the loop cannot go round twice
    # Or the `return` that should close the function has slid into the last block of its loop.
    block = function.body
    if isinstance(block[-1], Loop) and ast.unparse(block[-1]).split(":")[0] != "while True":
        while isinstance(block[-1], Loop | ast.If):
            block = block[-1].orelse or block[-1].body
        if isinstance(block[-1], ast.Return) and _changed(block[:-1]) & _names(block[-1]):
            yield block[-1].lineno


def _statements(parent: ast.AST) -> Iterator[ast.AST]:
    """All that is in `parent`, but for the functions that are defined there."""
    for node in ast.iter_child_nodes(parent):
        if not isinstance(node, ast.FunctionDef):
            yield node
            yield from _statements(node)


def _certain_return(block: list[ast.stmt]) -> ast.Return | None:
    for node in block:
        if isinstance(node, ast.Return):
            return node
        if isinstance(node, ast.If) and _certain_return(node.body) and _certain_return(node.orelse):
            return _certain_return(node.orelse)
    return None


def _changed(block: list[ast.stmt]) -> set[str]:
    """The variables that `block` adds to: `total += 1`, `ids.append(1)` or `counts[key] = 1`."""
    source = "\n".join(map(ast.unparse, block))
    return set(re.findall(r"(?m)^\s*(\w+)(?: [-+|]=|\.\w+\(|\[.*\] [-+|]?= )", source))


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
