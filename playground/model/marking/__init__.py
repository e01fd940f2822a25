"""Marks a prediction line by line. It forgives how an answer is typed, but never a different answer.

Each module has a twin in site/engine/marking/, which marks on the page. tests/marking-cases.json holds both.
"""

from dataclasses import replace
from itertools import zip_longest

from .declared import declared_as, forgivable_answers
from .ending import ending_with, with_error_named
from .fold import fold
from .form import GAP, fits, form_hint
from .hints import layout_hint
from .lines import lines_of, same_line
from .question import Hint, Mark, MarkedLine, Question

__all__ = ["GAP", "Question", "answer_showing", "ending_with", "fits", "forgivable_answers", "lines_of", "mark"]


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


def _mark_against(given: str, answer: str, question: Question) -> Mark:
    pairs = zip_longest(lines_of(given, question.exact), lines_of(answer, question.exact))
    lines = [_mark_line(typed, expected, question) for typed, expected in pairs]
    right = all(line.right for line in lines)
    return Mark(right, lines, _hint_for(lines, right, replace(question, answer=answer)))


def mark(given: str, question: Question) -> Mark:
    """Mark each line against the right answer that it is nearest to, and find the hint for one in the wrong form."""
    if not fold(given):
        return Mark(False, [], Hint("empty"))
    texts, raises = [question.answer, *question.others], question.error
    named = with_error_named(given, raises)
    as_printed = [_mark_against(given, text, question) for text in texts if text or not raises]
    as_ended = [_mark_against(named or given, ending_with(text, raises), question) for text in texts if raises]
    marks = as_ended if raises and question.needs_error else as_ended + as_printed
    best = max(marks, key=lambda marked: (marked.right, sum(line.right for line in marked.lines)))
    if question.form:
        return best
    # Hints go by the printed text alone, and skip an answer that names an error: none tells whether the code raises.
    has_hint = not best.right and named is None and as_printed and all(marked.hint for marked in as_printed)
    return replace(best, hint=as_printed[0].hint if has_hint else None)


def answer_showing(position: int, question: Question) -> str | None:
    """The right answer with a line changed to this wrong one, such that the page shows its feedback."""
    lines = lines_of(ending_with(question.answer, question.error), question.exact)
    for index in range(len(lines)):
        given = "\n".join([*lines[:index], question.wrong[position], *lines[index + 1 :]])
        marked = mark(given, question)
        if not marked.hint and any(position in line.declared for line in marked.lines):
            return given
    return None
