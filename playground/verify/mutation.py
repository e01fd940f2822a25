"""Small changes to a piece of Python, each made in its text so that its diff is short."""

import ast
import difflib
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

# Each operator as it is written, and what it becomes.
OPERATORS: dict[type[ast.AST], tuple[str, ...]] = {
    ast.Lt: ("<", "<=", ">"),
    ast.LtE: ("<=", "<", ">="),
    ast.Gt: (">", ">=", "<"),
    ast.GtE: (">=", ">", "<="),
    ast.Eq: ("==", "!="),
    ast.NotEq: ("!=", "=="),
    ast.In: ("in", "not in"),
    ast.NotIn: ("not in", "in"),
    ast.Is: ("is", "is not"),
    ast.IsNot: ("is not", "is"),
    ast.Add: ("+", "-"),
    ast.Sub: ("-", "+"),
    ast.Mult: ("*", "/"),
    ast.Div: ("/", "*", "//"),
    ast.FloorDiv: ("//", "/"),
    ast.Mod: ("%", "//"),
    ast.Pow: ("**", "*"),
    ast.BitAnd: ("&", "|"),
    ast.BitOr: ("|", "&"),
    ast.And: ("and", "or"),
    ast.Or: ("or", "and"),
}
DROPPED = (
    ast.Expr,
    ast.Assign,
    ast.AnnAssign,
    ast.AugAssign,
    ast.Return,
    ast.Raise,
    ast.Break,
    ast.Continue,
    ast.Delete,
)
EITHER_ORDER = {"min", "max", "gcd", "lcm", "hypot", "isclose"}  # swapping their arguments changes nothing

Edit = tuple[int, int, str]  # from and to, in bytes, and the new text


@dataclass(frozen=True)
class Mutant:
    source: str
    diff: str


def mutate(source: str, given: str = "") -> list[Mutant]:
    """Every mutant of `source`, in order. A top-level statement that is also in `given` is left alone."""
    text = _Text(source)
    unchanged = {ast.dump(statement) for statement in _statements(given)}
    written = [statement for statement in _statements(source) if ast.dump(statement) not in unchanged]
    edits = sorted(edit for statement in written for node in _nodes(statement) for edit in _edits(node, text))
    return as_mutants(source, map(text.edited, edits))


def as_mutants(source: str, changed: Iterable[str]) -> list[Mutant]:
    """Those of these changed texts that are valid Python, and differ in more than their layout."""
    same: tuple[list[str], ...] = ([], list(map(ast.dump, _statements(source))))
    return [
        Mutant(text, _diff(source, text))
        for text in dict.fromkeys(changed)
        if list(map(ast.dump, _statements(text))) not in same
    ]


class _Text:
    """Source as bytes, since that is what the columns of a syntax tree count."""

    def __init__(self, source: str) -> None:
        self._bytes = source.encode()
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._bytes.split(b"\n"))]

    def start(self, node: ast.expr | ast.stmt) -> int:
        return self._line_starts[node.lineno - 1] + node.col_offset

    def end(self, node: ast.expr | ast.stmt) -> int:
        return self._line_starts[(node.end_lineno or 0) - 1] + (node.end_col_offset or 0)

    def between(self, start: int, end: int) -> str:
        return self._bytes[start:end].decode()

    def of(self, node: ast.expr) -> str:
        return self.between(self.start(node), self.end(node))

    def replacing(self, node: ast.expr | ast.stmt, new: str) -> Edit:
        return self.start(node), self.end(node), new

    def edited(self, edit: Edit) -> str:
        start, end, new = edit
        return self.between(0, start) + new + self.between(end, len(self._bytes))


def _statements(source: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except SyntaxError:
        return []


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The node and what is below it, less docstrings, annotations, prompts and the inside of f-strings."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    yield node
    is_input = isinstance(node, ast.Call) and getattr(node.func, "id", None) == "input"
    if not isinstance(node, ast.JoinedStr) and not is_input:
        for field, value in ast.iter_fields(node):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST) and field not in ("annotation", "returns"):
                    yield from _nodes(child)


def _edits(node: ast.AST, text: _Text) -> Iterator[Edit]:
    if isinstance(node, DROPPED):
        yield text.replacing(node, "pass")
    match node:
        case ast.Compare(left, operators, others):
            for operator, pair in zip(operators, pairwise([left, *others]), strict=True):
                yield from _operator_edits(operator, *pair, text)
        case ast.BoolOp(joiner, operands):
            for pair in pairwise(operands):
                yield from _operator_edits(joiner, *pair, text)
        case ast.BinOp(left, arithmetic, right) | ast.AugAssign(left, arithmetic, right):
            yield from _operator_edits(arithmetic, left, right, text)
        case ast.UnaryOp(ast.Not() | ast.USub()):
            yield text.replacing(node, re.sub(r"^(not\s*|-)", "", text.of(node)))
        case ast.Constant(bool(value)):
            yield text.replacing(node, str(not value))
        case ast.Constant(int(value) | float(value)):
            yield from (text.replacing(node, repr(round(value + step, 9))) for step in (1, -1))
        case ast.Constant(str(words)):
            yield text.replacing(node, '""' if words else '"x"')
        case ast.JoinedStr():
            yield text.replacing(node, '""')
        case ast.Call(function, [first, second, *_]) if text.of(function).rpartition(".")[2] not in EITHER_ORDER:
            gap = text.between(text.end(first), text.start(second))
            yield text.start(first), text.end(second), text.of(second) + gap + text.of(first)


def _operator_edits(operator: ast.AST, left: ast.expr, right: ast.expr, text: _Text) -> Iterator[Edit]:
    written, *replacements = OPERATORS.get(type(operator), ("",))
    start, end = text.end(left), text.start(right)
    gap = text.between(start, end)  # the operator, with perhaps brackets and comments around it
    pattern = r"\s+".join(map(re.escape, written.split()))
    found = next((match for match in re.finditer(rf"#.*|({pattern})", gap) if match[1]), None)
    if found:
        yield from ((start, end, gap[: found.start()] + new + gap[found.end() :]) for new in replacements)


def _diff(before: str, after: str) -> str:
    """The changed lines alone."""
    lines = list(difflib.unified_diff(before.split("\n"), after.split("\n"), lineterm="", n=0))[2:]
    return "\n".join(line for line in lines if not line.startswith("@@"))
