"""Finds the statement that defines a name, for blocks that show it and edits that replace it."""

import ast
import textwrap


def defined_names(statement: ast.stmt) -> list[str]:
    """The names that a `def`, a `class` or an assignment binds."""
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.Assign):
        targets = statement.targets
    elif isinstance(statement, ast.AnnAssign):
        targets = [statement.target]
    else:
        return []
    nodes = [node for target in targets for node in ast.walk(target)]
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def definitions(body: list[ast.stmt]) -> dict[str, ast.stmt]:
    """Each name's last definition, and those of class members as `Class.member`."""
    found = {name: statement for statement in body for name in defined_names(statement)}
    for statement in body:
        if isinstance(statement, ast.ClassDef):
            found |= {f"{statement.name}.{name}": member for name, member in definitions(statement.body).items()}
    return found


def first_line(statement: ast.stmt) -> int:
    """The number of its first line, which may be that of a decorator."""
    return min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))


def replace_members(source: str, edits: dict[str, str]) -> tuple[str, dict[str, range]]:
    """The source with each `Class.member` that it has replaced by its edit, and the lines that each edit now takes.

    Inside its class, an edited method has `super()`, its private names and the class's decorators as usual.
    """
    known = definitions(ast.parse(source).body)
    lines, moved_by, places = source.split("\n"), 0, {}
    for name in sorted(edits.keys() & known.keys(), key=lambda name: known[name].lineno):
        member = known[name]
        start, end = first_line(member) - 1 + moved_by, (member.end_lineno or member.lineno) + moved_by
        text = textwrap.indent(textwrap.dedent(edits[name]), lines[start][: member.col_offset]).split("\n")
        lines[start:end] = text
        places[name] = range(start + 1, start + 1 + len(text))
        moved_by += len(text) - (end - start)
    return "\n".join(lines), places
