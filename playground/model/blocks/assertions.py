"""Python that an author writes to prove something: a claim, or an exercise's check."""

import ast
from dataclasses import replace

from ..problems import Mistake
from ..scan import Piece
from .base import take_code

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def take_assertions(pieces: list[Piece], owner: str, line: int) -> Piece:
    """Remove and return the one Python fence, which must be able to fail. Its `test…` functions get called."""
    fence = take_code(pieces)
    if fence is None:
        raise Mistake(f"this `{owner}` has no code", "add a ```python fence with an `assert`", line)
    if other := take_code(pieces):
        raise Mistake(f"only the last fence of a `{owner}` would run", "join them into one", other.line)
    tree = parse(fence)
    for node in ast.walk(tree):
        if isinstance(node, ast.Assert) and isinstance(node.test, ast.Tuple) and node.test.elts:
            fix = "remove the brackets around the test and its message"
            raise Mistake("this `assert` cannot fail: it tests a tuple", fix, fence.line + node.lineno)
    unused = _unused_definitions(tree)
    tests = [definition for definition in unused if _is_plain_test(definition)]
    idle = [definition for definition in unused if definition not in tests and _can_fail(definition)]
    holds_something = any(_can_fail(statement) for statement in tree.body if statement not in idle)
    for definition in idle:
        if definition.name.lower().startswith("test") or not holds_something:  # a spare helper does no harm
            message = f"the assertions in `{definition.name}` never run: this `{owner}` only defines it"
            fix = f"use `{definition.name}` in the same fence, or move its assertions to the top level"
            raise Mistake(message, fix, fence.line + definition.lineno)
    if not holds_something:
        raise Mistake(f"this `{owner}` cannot fail", "state what must hold with `assert`", fence.line)
    calls = [f"{'await ' * isinstance(test, ast.AsyncFunctionDef)}{test.name}()" for test in tests]
    return replace(fence, code="\n".join([fence.code, *calls]))


def _unused_definitions(tree: ast.Module) -> list[Definition]:
    """The top-level functions and classes that no other statement names. A decorator may run a helper."""
    names = {statement: {n.id for n in ast.walk(statement) if isinstance(n, ast.Name)} for statement in tree.body}
    return [
        definition
        for definition in tree.body
        if isinstance(definition, Definition)
        and not any(definition.name in used for statement, used in names.items() if statement is not definition)
        and (definition.name.lower().startswith("test") or not definition.decorator_list)
    ]


def _is_plain_test(definition: Definition) -> bool:
    """Whether it is a `test…` function that can be called as it stands."""
    if isinstance(definition, ast.ClassDef) or not definition.name.startswith("test"):
        return False
    given = definition.args
    return len(given.posonlyargs + given.args) == len(given.defaults) and None not in given.kw_defaults


def _can_fail(statement: ast.stmt) -> bool:
    """By an `assert`, a `raise`, or a call such as `np.testing.assert_allclose` or `pytest.raises`."""
    nodes = list(ast.walk(statement))
    called = [getattr(node.func, "attr", getattr(node.func, "id", "")) for node in nodes if isinstance(node, ast.Call)]
    asserts = any(name.startswith("assert") or name == "raises" for name in called)
    return asserts or any(isinstance(node, ast.Assert | ast.Raise) for node in nodes)


def parse(fence: Piece) -> ast.Module:
    """A fence's code. A syntax error is a Mistake at its line of the lesson."""
    try:
        return ast.parse(fence.code)
    except SyntaxError as error:
        line = fence.line + (error.lineno or 1)
        raise Mistake(f"this is not valid Python: {error.msg}", "mend this line", line) from None
