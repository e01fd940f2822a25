"""Python that an author writes to prove something: a claim, or an exercise's check."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ..problems import Mistake
from ..scan import Piece
from .base import take_code


def take_assertions(pieces: list[Piece], owner: str, line: int) -> Piece:
    """Remove and return the one Python fence, which must be able to fail. Its `test…` functions get called."""
    fence = take_code(pieces)
    if fence is None:
        raise Mistake(f"this `{owner}` has no code", "add a ```python fence with an `assert`", line)
    if other := take_code(pieces):
        raise Mistake(f"only the last fence of a `{owner}` would run", "join them into one", other.line)
    if not _can_fail(tree := parse(fence)):
        raise Mistake(f"this `{owner}` cannot fail", "state what must hold with `assert`", fence.line)
    return replace(fence, code="\n".join([fence.code, *_calls_of_tests(tree, owner, fence.line)]))


def _calls_of_tests(tree: ast.Module, owner: str, line: int) -> Iterator[str]:
    """A call for each `test…` function that the code defines and never uses. Other unused assertions are a Mistake."""
    uses = Counter(node.id for node in ast.walk(tree) if isinstance(node, ast.Name))
    for definition in tree.body:
        if not isinstance(definition, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            continue
        name = definition.name
        if uses[name] > sum(isinstance(node, ast.Name) and node.id == name for node in ast.walk(definition)):
            continue
        if not isinstance(definition, ast.ClassDef) and name.startswith("test") and not _needs_arguments(definition):
            yield f"{'await ' * isinstance(definition, ast.AsyncFunctionDef)}{name}()"
        elif any(isinstance(node, ast.Assert) for node in ast.walk(definition)):
            fix = f"use `{name}` in the same fence, or move its assertions to the top level"
            raise Mistake(
                f"the assertions in `{name}` never run: this `{owner}` only defines it", fix, line + definition.lineno
            )


def _needs_arguments(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    given = function.args
    return len(given.posonlyargs + given.args) > len(given.defaults) or None in given.kw_defaults


def _can_fail(tree: ast.Module) -> bool:
    return any(isinstance(node, ast.Assert | ast.Raise) for node in ast.walk(tree))


def parse(fence: Piece) -> ast.Module:
    """A fence's code. A syntax error is a Mistake at its line of the lesson."""
    try:
        return ast.parse(fence.code)
    except SyntaxError as error:
        line = fence.line + (error.lineno or 1)
        raise Mistake(f"this is not valid Python: {error.msg}", "mend this line", line) from None
