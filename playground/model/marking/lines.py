"""Cuts an answer into lines, and compares one with another."""

import re
from functools import partial

from .any_order import has_same_items
from .characters import SPACES
from .fold import fold
from .label import without_label
from .match import matches_line
from .question import Question
from .rules import LENIENT, STRICT, Rules


def lines_of(text: str, exact: bool) -> list[str]:
    """The lines to compare. Blank lines count only in an exact question, and never at the end."""
    lines = re.split(r"\r\n|\r|\n", text.rstrip(SPACES))
    return lines if exact else [line for line in lines if fold(line)]


def readings(given: str, label: str | None, rules: Rules = LENIENT) -> list[str]:
    """The folded texts that a typed line may stand for: as typed, and with a repeated label taken off."""
    # Reads a long dash as two hyphens as well, because iOS turns "--" into one.
    texts = [fold(given, rules), fold(given.replace("—", "--"), rules)]
    return [*texts, *(without_label(text, label) for text in texts)] if label else texts


def reads_as(given: str, other: str, label: str | None, rules: Rules) -> bool:
    """Whether a typed line says what another line says, under these rules."""
    folded = fold(other, rules)
    return any(matches_line(text, folded, rules) for text in readings(given, label, rules))


def same_line(given: str, expected: str, question: Question) -> bool:
    """The same under the question's own marking. An exact question forgives only trailing spaces."""
    if question.exact:
        return given.rstrip(SPACES) == expected.rstrip(SPACES)
    rules = STRICT if question.strict else LENIENT
    if reads_as(given, expected, question.label, rules):
        return True
    texts = readings(given, question.label, rules) if question.any_order else []
    return any(has_same_items(text, fold(expected, rules), partial(matches_line, rules=rules)) for text in texts)
