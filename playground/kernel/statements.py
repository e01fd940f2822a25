"""Which statement each line belongs to. The stepper goes by statements, because the two Pythons report other lines."""

import ast
import warnings
from typing import Any, NamedTuple

from .definitions import first_line

BODIES = ("body", "handlers", "orelse", "finalbody", "cases")


class Statement(NamedTuple):
    """A simple statement, or the head of a compound one."""

    first: int
    last: int
    end: int  # the last line of its body, if it has one
    is_whole_loop: bool = False  # a loop with its body on the same line


def statements_by_line(source: str) -> dict[int, Statement]:
    """Blank lines and comments between statements have none, and nor has a bare `else:`."""
    with warnings.catch_warnings(action="ignore"):  # compiling it has warned already
        pending: list[Any] = ast.parse(source).body[::-1]
    lines, found = source.split("\n"), dict[int, Statement]()
    while pending:
        node = pending.pop()
        inner = [child for name in BODIES for child in getattr(node, name, ())]
        statement = _head(node, _start(inner[0]), lines) if inner else Statement(node.lineno, *[node.end_lineno] * 2)
        for number in range(statement.first, statement.last + 1):
            found.setdefault(number, statement)
        pending += inner[::-1]
    return found


def _start(node: Any) -> int:
    return int(node.pattern.lineno) if isinstance(node, ast.match_case) else first_line(node)


def _head(node: Any, body_start: int, lines: list[str]) -> Statement:
    first = _start(node)
    last = max(getattr(node, "lineno", first), body_start - 1)
    while last > first and lines[last - 1].lstrip()[:1] in ("", "#"):
        last -= 1
    is_whole_loop = isinstance(node, ast.For | ast.AsyncFor | ast.While) and body_start == first
    return Statement(first, last, getattr(node, "end_lineno", last), is_whole_loop)
