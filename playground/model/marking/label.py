"""Takes a question's label off an answer that repeats it: "rounds: 2" and "2 rounds" both become "2"."""

from .characters import SPACES, letter_at, skip
from .fold import fold
from .match import match_tokens
from .rules import LENIENT
from .tokens import Line, tokenize


def _lower_in_place(text: str) -> str:
    """The text in lower case, unless that moves its characters, as it does after İ. A label's case never counts."""
    lower = text.lower()
    return lower if len(lower) == len(text) else text


def _after_label(typed: str, label: Line) -> str | None:
    """What follows the label and its ":" or "=", if the text starts with the label."""
    # Followed by a letter, the label is only the start of a longer word.
    end = next((at for at in match_tokens(_lower_in_place(typed), 0, label, LENIENT) if not letter_at(typed, at)), None)
    if end is None:
        return None
    rest = typed[end:].lstrip(" ")
    return rest[1:].lstrip(" ") if rest.startswith((":", "=")) else rest


def _before_label(typed: str, label: Line) -> str | None:
    """What precedes the label, if the text ends with a space, the label and perhaps a full stop."""
    lower = _lower_in_place(typed)
    for at, character in enumerate(typed):
        ends = match_tokens(lower, at + 1, label, LENIENT) if character == " " else []
        if any(skip(typed, end, ".") == len(typed) for end in ends):
            return typed[:at]
    return None


def without_label(typed: str, label: str) -> str:
    """The folded text with the label taken off its start or, failing that, its end. Unchanged if it is at neither."""
    name = tokenize(fold(label.rstrip(f"{SPACES}:=")))
    if not name.tokens:
        return typed
    return next(text for text in (_after_label(typed, name), _before_label(typed, name), typed) if text is not None)
