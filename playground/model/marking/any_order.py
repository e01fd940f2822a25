"""Compares two sets, or two dictionaries, whatever the order of their items."""

import re
from collections.abc import Callable

PIECE = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|.""")  # a quoted text, or one character


def items_of(text: str) -> list[str] | None:
    """What stands between the commas of a text in braces."""
    if not (text.startswith("{") and text.endswith("}")):
        return None
    items, depth = [""], 0
    for piece in PIECE.findall(text[1:-1]):
        depth += (piece in ("(", "[", "{")) - (piece in (")", "]", "}"))
        if piece == "," and depth == 0:
            items.append("")
        else:
            items[-1] += piece
    return [item.strip(" ") for item in items]


def has_same_items(given: str, expected: str, is_same: Callable[[str, str], bool]) -> bool:
    """Both texts are folded."""
    typed, wanted = items_of(given), items_of(expected)
    if typed is None or wanted is None or len(typed) != len(wanted):
        return False
    for item in wanted:
        twin = next((each for each in typed if is_same(each, item)), None)
        if twin is None:
            return False
        typed.remove(twin)
    return True
