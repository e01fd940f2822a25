"""Compares numbers by value: 1500 may be typed "1,500", "1 500" or "1500.0", and 2 may be typed "two"."""

import re
from typing import NamedTuple

from .characters import digits_at, letter_at, letter_before, skip
from .rules import Rules

NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty"),
)


class Value(NamedTuple):
    """The digits on each side of the point, without padding zeros. They stay text, so that none is rounded."""

    whole: str
    fraction: str


def _parse_value(number: str) -> Value:
    whole, _, fraction = number.replace(",", "").partition(".")
    return Value(whole.lstrip("0"), fraction.rstrip("0"))


def _match_whole(typed: str, start: int, value: Value, in_list: bool) -> int | None:
    """Where the whole part ends. Allows leading zeros and, outside a list, a comma or space between thousands."""
    at = start
    while typed.startswith("0", at):
        at += 1
    for index, digit in enumerate(value.whole):
        starts_group = index > 0 and (len(value.whole) - index) % 3 == 0
        if starts_group and not in_list and typed.startswith((",", " "), at):
            at += 1
        if not typed.startswith(digit, at):
            return None
        at += 1
    # Only a number with a fraction may leave its whole part out, as ".5" does.
    return at if at > start or value.fraction else None


def _match_fraction(typed: str, start: int, value: Value, in_list: bool) -> int | None:
    """Where the decimal mark and the fraction end. Allows trailing zeros and, outside a list, a decimal comma."""
    digits = digits_at(typed, start + 1)
    # "1,500" is fifteen hundred, never one and a half. "0,500" can only be a half.
    reads_as_thousands = value.whole != "" and len(digits) == 3
    has_mark = typed.startswith(".", start) or (typed.startswith(",", start) and not in_list and not reads_as_thousands)
    return start + 1 + len(digits) if has_mark and digits and digits.rstrip("0") == value.fraction else None


def _number_continues(typed: str, at: int) -> bool:
    """Whether more of a number follows at `at`, as it does after the 2 of "20" or "2.5"."""
    return digits_at(typed, skip(typed, at, ".")) != ""


def _match_digits(typed: str, start: int, value: Value, in_list: bool) -> list[int]:
    """Where the value, typed in digits, can end. For 1, "1,0" can end after the 0 or before the comma."""
    whole_end = _match_whole(typed, start, value, in_list)
    if whole_end is None:
        return []
    ends = [_match_fraction(typed, whole_end, value, in_list), None if value.fraction else whole_end]
    return [end for end in ends if end is not None and not _number_continues(typed, end)]


def _match_spelt(typed: str, start: int, value: Value) -> list[int]:
    """Where the value, spelt as a word of its own, ends. Only whole numbers up to twenty can be spelt."""
    if value.fraction or len(value.whole) > 2 or (number := int(value.whole or "0")) >= len(NUMBER_WORDS):
        return []
    end = skip(typed, start, NUMBER_WORDS[number])
    return [] if end == start or letter_before(typed, start) or letter_at(typed, end) else [end]


def match_number(typed: str, start: int, number: str, in_list: bool, rules: Rules) -> list[int]:
    """Read the value of `number` from `start`, and return where it can end, furthest first. Empty if it is absent."""
    if rules.numbers == "text":
        end = start + len(number)
        return [end] if typed.startswith(number, start) and not _number_continues(typed, end) else []
    value = _parse_value(number)
    ends = [*_match_digits(typed, start, value, in_list), *_match_spelt(typed, start, value)]
    if rules.numbers == "value":
        return ends
    whole_end = _match_whole(typed, start, value, in_list)
    return [end for end in ends if (whole_end is not None and end > whole_end) == ("." in number)]


def looks_like_number(typed: str) -> bool:
    """Whether the folded text looks like a number of any value, signed or not, in digits or spelt."""
    unsigned = re.sub("^[-+]", "", typed).lstrip(" ")
    in_digits = re.fullmatch("[.,]?[0-9][0-9., ]*", unsigned) is not None
    return in_digits or unsigned.removesuffix(".").rstrip(" ") in NUMBER_WORDS
