"""Recognises the answers that the author has declared wrong."""

from collections.abc import Callable
from functools import partial

from .characters import SPACES
from .lines import lines_of, reads_as, same_line
from .question import Question
from .rules import TIGHT_TO_LOOSE


def _bare_value(text: str, label: str | None) -> str:
    """The text without the label, if it starts with exactly that."""
    return text.strip(SPACES).removeprefix(label or "").strip(SPACES)


def _is_forgivable(wrong: str, expected: str, question: Question) -> bool:
    """Whether the marking would take a wrong answer for the expected line, had it not been declared."""
    return any(same_line(text, expected, question) for text in (wrong, _bare_value(wrong, question.label)))


def forgivable_answers(question: Question) -> list[str]:
    """The wrong answers that change a mark by being declared. The others only bring their feedback."""
    lines = lines_of(question.answer, question.exact)
    return [wrong for wrong in question.wrong if any(_is_forgivable(wrong, line, question) for line in lines)]


def _comparisons(given: str, question: Question) -> list[Callable[[str], bool]]:
    """Tests of whether the typed line says another text, from letter for letter to the most forgiving."""

    def verbatim(other: str) -> bool:
        return other.strip(SPACES) in (given.strip(SPACES), _bare_value(given, question.label))

    looser = [partial(reads_as, given, label=question.label, rules=rules) for rules in TIGHT_TO_LOOSE]
    return [verbatim] if question.exact else [verbatim, *looser]


def declared_as(given: str, expected: str | None, question: Question) -> list[int]:
    """The positions of the wrong answers that a typed line is nearest to. None if the expected line is as near."""
    rivals = list(enumerate(question.wrong))
    if expected is not None and same_line(given, expected, question):
        rivals = [(position, wrong) for position, wrong in rivals if _is_forgivable(wrong, expected, question)]
    if not rivals:
        return []
    for says in _comparisons(given, question):
        if expected is not None and says(expected):
            return []
        if nearest := [position for position, wrong in rivals if says(_bare_value(wrong, question.label))]:
            return nearest
    return []
