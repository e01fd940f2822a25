"""Marks a prediction line by line. It forgives how an answer is typed, but never a different answer.

Each module has a twin in site/engine/marking/, which marks on the page. tests/marking-cases.json holds both.
"""

from itertools import zip_longest

from .declared import declared_as, forgivable_answers
from .fold import fold
from .form import GAP, fits, form_hint
from .hints import layout_hint
from .lines import lines_of, same_line
from .question import Hint, Mark, MarkedLine, Question

__all__ = ["GAP", "Question", "fits", "forgivable_answers", "lines_of", "mark"]


def _mark_line(given: str | None, expected: str | None, question: Question) -> MarkedLine:
    if given is None:
        return MarkedLine(given, expected, False, [])
    declared = declared_as(given, expected, question)
    right = expected is not None and not declared and same_line(given, expected, question)
    return MarkedLine(given, expected, right, declared)


def _hint_for(lines: list[MarkedLine], right: bool, question: Question) -> Hint | None:
    if all(line.given is None or line.declared for line in lines):
        return None
    # The form is held against right answers too. Otherwise its hint would say that the content is wrong.
    departure = form_hint(lines, question.form, question.label) if question.form else None
    return departure or (None if right else layout_hint(lines, question))


def mark(given: str, question: Question) -> Mark:
    """Mark each line of an answer, and find the hint for one in the wrong form."""
    if not fold(given):
        return Mark(False, [], Hint("empty"))
    pairs = zip_longest(lines_of(given, question.exact), lines_of(question.answer, question.exact))
    lines = [_mark_line(typed, expected, question) for typed, expected in pairs]
    right = all(line.right for line in lines)
    return Mark(right, lines, _hint_for(lines, right, question))
