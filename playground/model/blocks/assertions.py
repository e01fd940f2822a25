"""Python that an author writes to prove something: a claim, or an exercise's check."""

import ast

from ..problems import Mistake
from ..scan import Piece
from .base import take_code


def take_assertions(pieces: list[Piece], owner: str, line: int) -> Piece:
    """Remove and return the one Python fence, which must be able to fail."""
    fence = take_code(pieces)
    if fence is None:
        raise Mistake(f"this `{owner}` has no code", "add a ```python fence with an `assert`", line)
    if other := take_code(pieces):
        raise Mistake(f"only the last fence of a `{owner}` would run", "join them into one", other.line)
    if not any(isinstance(node, ast.Assert | ast.Raise) for node in ast.walk(parse(fence))):
        raise Mistake(f"this `{owner}` cannot fail", "state what must hold with `assert`", fence.line)
    return fence


def parse(fence: Piece) -> ast.Module:
    """A fence's code. A syntax error is a Mistake at its line of the lesson."""
    try:
        return ast.parse(fence.code)
    except SyntaxError as error:
        line = fence.line + (error.lineno or 1)
        raise Mistake(f"this is not valid Python: {error.msg}", "mend this line", line) from None
