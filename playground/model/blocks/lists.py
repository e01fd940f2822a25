"""Splits the list that ends a block's body into items, each with any Markdown under it."""

import re
import textwrap
from dataclasses import dataclass

from ..problems import Mistake
from ..scan import Piece


@dataclass
class Item:
    line: int
    start: re.Match[str]
    rest: list[str]

    @property
    def lines(self) -> list[str]:
        return [self.start["text"], *textwrap.dedent("\n".join(self.rest)).split("\n")]


def take_items(body: list[Piece], pattern: re.Pattern[str], first: int) -> list[Item]:
    """Remove `body[first:]`, and return its items. `pattern` matches an item's first line and has a `text` group."""
    items: list[Item] = []
    for piece in body[first:]:
        head, *tail = piece.text.split("\n")
        if start := pattern.fullmatch(head):
            items.append(Item(piece.line, start, tail))
        elif not head.strip() or head[0] in " \t":
            items[-1].rest += piece.text.split("\n")
        elif head.startswith(">"):
            items[-1].rest += [f"  {line}" for line in piece.text.split("\n")]
        else:
            fix = "write it like the items above, indent it under one, or move it above the list"
            raise Mistake("this line belongs to no item of the list", fix, piece.line)
    del body[first:]
    return items


def reject_repeats(items: list[Item], texts: list[str]) -> None:
    """Raise Mistake at the first item whose text is empty, or is that of an earlier one."""
    for position, (item, text) in enumerate(zip(items, texts, strict=True)):
        if not text or text in texts[:position]:
            raise Mistake("this item is empty or repeats another", "give each item its own text", item.line)
