"""Holds an answer against the author's form. It never looks at the output, so it can give nothing away."""

import re

from .fold import fold
from .lines import lines_of, readings
from .question import Hint, MarkedLine

GAP = re.compile("_{3,}")


def _squeeze(text: str) -> str:
    return fold(text).replace(" ", "")


def _has_pieces(text: str, pieces: list[str]) -> bool:
    """Whether the text is these pieces in order, with something between each and the next."""
    if len(pieces) == 1:
        return text == pieces[0]
    first, *others, last = pieces
    if not text.startswith(first):
        return False
    at = len(first)
    for piece in others:
        found = text.find(piece, at + 1)
        if found < 0:
            return False
        at = found + len(piece)
    return text.endswith(last) and len(text) - len(last) > at


def fits(given: str, form_line: str, label: str | None) -> bool:
    """Whether a typed line is a line of the form with its gaps filled. Case, spaces and a full stop may differ."""
    pieces = [_squeeze(piece) for piece in GAP.split(fold(form_line).removesuffix("."))]
    texts = map(_squeeze, readings(given, label))
    return any(_has_pieces(text, pieces) or _has_pieces(text.removesuffix("."), pieces) for text in texts)


def form_hint(lines: list[MarkedLine], form: str, label: str | None) -> Hint | None:
    """The first way in which the answer departs from the form."""
    typed = [(line.given, line.declared) for line in lines if line.given and fold(line.given)]
    shapes = lines_of(form, exact=False)
    for number, (given, _) in enumerate(typed, 1):
        if GAP.search(fold(given)):
            return Hint("gap", number)
    if len(typed) != len(shapes):
        return Hint("lines")
    for number, ((given, declared), shape) in enumerate(zip(typed, shapes, strict=True), 1):
        if not declared and not fits(given, shape, label):
            return Hint("form", number, shape)
    return None
