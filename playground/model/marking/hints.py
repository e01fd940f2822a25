"""Spots an answer that is laid out otherwise than the output.

A hint is free, so it must be the same for right and wrong content. Each test here therefore looks only at layout,
and passes every way of typing that the marker would accept with the right content in it.
"""

import re
from collections.abc import Callable

from .characters import DIGITS
from .fold import fold
from .lines import readings
from .numbers import looks_like_number
from .question import Hint, MarkedLine, Question
from .tokens import is_number

NUMBERING = re.compile("[0-9]+ ?([.):]) [^ ]")  # "1. a", "1) a" or "1: a"
LOOSE_NUMBERING = re.compile(r"[0-9]+ ?(?:\.(?![0-9])|[):])")  # "1.a" too
FAILURES = ("error", "exception", "warning")  # that the code fails is content, though it is printed as a name
COUNT = re.compile("[0-9] of [0-9]")
OTHER_COUNT = re.compile("[0-9] ?(?:/|out of) ?[0-9]")


def _lacks_number(typed: list[str], question: Question) -> bool:
    """Whether one number is asked for and no line looks like one. Where the type is the point, that is not told."""
    wants_number = not question.exact and not question.strict and is_number(fold(question.answer).removeprefix("-"))
    return wants_number and not any(
        looks_like_number(text) for line in typed for text in readings(line, question.label)
    )


def _is_on_one_line(typed: list[str], expected: list[str]) -> bool:
    """Whether several items stand on one line, where the height of the box asks for more lines."""
    return len(typed) == 1 and len(expected) > 1 and re.search("[ ,;]", fold(typed[0])) is not None


def _adds_numbering(typed: list[str], expected: list[str]) -> bool:
    """Whether every line was given a number that the output does not have."""
    is_numbered = len(typed) > 1 and all(NUMBERING.match(fold(line)) for line in typed)
    return is_numbered and not any(LOOSE_NUMBERING.match(fold(line)) for line in expected)


def _starts_numbered(typed: str, mark: str) -> bool:
    """Whether the folded line starts with any number and then this mark. Which number it is, is content."""
    return mark in typed and looks_like_number(typed.partition(mark)[0])


def _lacks_name(typed: str, expected: str) -> bool:
    """Whether a number was typed without the name and colon that the line starts with."""
    name, _, value = expected.partition(": ")
    is_named = value != "" and name[:1].isalpha() and re.sub("[0-9 _-]", "", name).isalpha()
    return is_named and not name.endswith(FAILURES) and DIGITS.search(typed) is not None and ":" not in typed


def _adds_words(typed: str, expected: str) -> bool:
    """Whether a number was typed among words, where the line is a bare value of any type."""
    if any(map(str.isalpha, expected)) and re.search("[0-9 ]", expected):
        return False
    items = [re.sub("[.,:]$", "", item) for item in typed.split(" ")]
    others = [item for item in items if not looks_like_number(item)]
    return DIGITS.search(typed) is not None and bool(others) and all(map(str.isalpha, others))


def _rewords_count(typed: str, expected: str) -> bool:
    """Whether "5 of 6" was typed as "5/6" or "5 out of 6"."""
    return bool(COUNT.search(expected) and not OTHER_COUNT.search(expected) and OTHER_COUNT.search(typed))


def _line_hint(given: str, printed: str, line: int, is_list: bool, question: Question) -> Hint | None:
    """The hint for one line. `is_list` says that the output has several numbered lines."""
    texts, expected = readings(given, question.label), fold(printed)

    def holds(test: Callable[[str, str], bool]) -> bool:
        return all(test(text, expected) for text in texts)

    numbering = NUMBERING.match(expected) if is_list else None
    if not question.form and numbering and not _starts_numbered(fold(given), numbering[1]):
        return Hint("numbering", line, numbering[1])
    if holds(_rewords_count):
        return Hint("of", line, "___ of ___")
    if not question.form and holds(_lacks_name):
        return Hint("name", line, "___: ___")
    return Hint("words", line) if holds(_adds_words) else None


def layout_hint(lines: list[MarkedLine], question: Question) -> Hint | None:
    """The first way in which a wrong answer is laid out otherwise than the output."""
    typed = [line.given for line in lines if line.given is not None]
    expected = [line.expected for line in lines if line.expected is not None]
    if _lacks_number(typed, question):
        return Hint("number")
    if _is_on_one_line(typed, expected):
        return Hint("one_line")
    if len(typed) != len(expected):
        return None  # how many lines are printed is content
    if not question.form and _adds_numbering(typed, expected):
        return Hint("numbered")
    is_list = sum(NUMBERING.match(fold(line)) is not None for line in expected) > 1
    for index, line in enumerate(lines):
        if line.right or line.declared:
            continue
        if hint := _line_hint(typed[index], expected[index], index + 1, is_list, question):
            return hint
    return None
