"""Feedback is text. On a tuple or a list it may also be a tuple or a list, with feedback for each item."""

from typing import Any

from .ir import Env, Var
from .values import TraceError, map_leaves


def is_empty(feedback: Any) -> bool:
    return all(map(is_empty, feedback)) if isinstance(feedback, tuple | list) else feedback == ""


def spread(feedback: Any, size: int) -> list[Any]:
    """Feedback for each of `size` items. Text on the whole applies to every one."""
    if isinstance(feedback, str):
        return [feedback] * size
    if not isinstance(feedback, tuple | list) or len(feedback) != size:
        raise TraceError(f"Feedback must be text, or a text for each of {size} items, and is {feedback!r:.200}.")
    return list(feedback)


def merge(first: Any, second: Any) -> Any:
    """Join two pieces of feedback for a value that was used twice, keeping each distinct line."""
    if first == "" or second == "":
        return second if first == "" else first
    if isinstance(first, str) and isinstance(second, str):
        return "\n".join(dict.fromkeys([*first.splitlines(), *second.splitlines()]))
    size = len(second if isinstance(first, str) else first)
    return list(map(merge, spread(first, size), spread(second, size)))


def give(tree: Any, feedback: Any, notes: Env) -> None:
    """Note feedback against the variables of a tree. A constant cannot change, so it takes none."""
    if isinstance(tree, tuple):
        for item, part in zip(tree, spread(feedback, len(tree)), strict=True):
            give(item, part, notes)
    elif isinstance(tree, Var):
        if not isinstance(feedback, str) and (tree.kind is str or not isinstance(feedback, tuple | list)):
            raise TraceError(f'Feedback must be text, or "" for none, and is {feedback!r:.200}.')
        notes[tree] = merge(notes.get(tree, ""), feedback)


def take(variables: Any, notes: Env) -> Any:
    """Remove the feedback noted for a tree of variables, and return it."""
    # It is removed because the body of a loop uses the same variables in every round.
    return map_leaves(lambda variable: notes.pop(variable, ""), variables)
