"""Finds the statement that defines a name, for blocks that show it and edits that replace it."""

import ast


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
