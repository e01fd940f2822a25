"""Looks at the characters around a position in a text."""

import re

# White space as JavaScript has it. Python's own differs in six characters.
SPACES = "\t\n\v\f\r \u00a0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
DIGITS = re.compile("[0-9]+")


def skip(text: str, at: int, wanted: str) -> int:
    """The position after `wanted` if the text has it at `at`, and otherwise `at`."""
    return at + len(wanted) if text.startswith(wanted, at) else at


def digits_at(text: str, at: int) -> str:
    """The run of digits that starts at `at`, which may be empty."""
    digits = DIGITS.match(text, at)
    return digits[0] if digits else ""


def letter_at(text: str, at: int) -> bool:
    """Whether a letter of any script starts at `at`."""
    return text[at : at + 1].isalpha()


def letter_before(text: str, at: int) -> bool:
    """Whether a letter of any script ends just before `at`."""
    return at > 0 and letter_at(text, at - 1)
