"""Compares folded, typed text with an expected line, one token at a time.

The expected tokens decide where the typed text is cut, because that text alone is ambiguous:
"1 500" is one number if 1500 is expected, and two if 1 and 500 are.
"""

from unicodedata import category

from .characters import digits_at, skip
from .numbers import match_number
from .rules import Rules
from .tokens import Line, Token, is_number, tokenize


def _is_alphanumeric(character: str) -> bool:
    return character == "_" or category(character)[0] in "LN"


def _needs_space(left: Token, right: Token) -> bool:
    """Whether two tokens need a space between them. Two words or two numbers do, or they would read as one."""
    would_touch = _is_alphanumeric(left.text[-1]) and _is_alphanumeric(right.text[0])
    return would_touch and (left.kind == "word") == (right.kind == "word")


def _match_token(typed: str, start: int, token: Token, in_list: bool, rules: Rules) -> list[int]:
    """Where the token can end if it starts at `start`. A number is compared as the rules say, and the rest as text."""
    if token.kind == "number":
        return match_number(typed, start, token.text, in_list, rules)
    return [start + len(token.text)] if typed.startswith(token.text, start) else []


def match_tokens(typed: str, start: int, line: Line, rules: Rules) -> list[int]:
    """Read the line's tokens from `start`, and return where they can end, furthest first. Empty if they are absent."""
    positions = [start]
    previous: Token | None = None
    for token in line.tokens:
        if previous and _needs_space(previous, token):
            positions = [at for at in positions if typed.startswith(" ", at)]
        if previous:
            positions = [skip(typed, at, " ") for at in positions]
        positions = [end for at in positions for end in _match_token(typed, at, token, line.is_list, rules)]
        if not positions:
            break
        previous = token
    return positions


def _takes_full_stop(expected: str, rules: Rules) -> bool:
    """Whether a full stop may be added. "..." and "...." are different output, and "3." is a float."""
    return not expected.endswith("..") and not (rules.numbers == "text" and digits_at(expected[-1:], 0))


def matches_line(typed: str, expected: str, rules: Rules) -> bool:
    """Whether the typed text says the expected line, both folded. It may add a full stop, and a plus to a number."""
    if typed == expected:
        return True
    if rules.keeps_spacing:
        return False
    start = skip(typed, 0, "+") if rules.numbers != "text" and is_number(expected) else 0
    endings = ["", ".", " ."] if _takes_full_stop(expected, rules) else [""]
    return any(typed[end:] in endings for end in match_tokens(typed, start, tokenize(expected), rules))
