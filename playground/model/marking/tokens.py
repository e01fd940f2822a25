"""Cuts a folded line into words, numbers, versions and symbols."""

import re
from itertools import takewhile
from typing import Literal, NamedTuple
from unicodedata import category

VERSION = re.compile(r"\d+(?:\.\d+){2,}", re.ASCII)  # 3.10.2 or an address: compared as text, as 3.10 is not 3.1 there
GROUPED_NUMBER = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?", re.ASCII)  # 1,500 or 1,500.25
PLAIN_NUMBER = re.compile(r"\d+(?:\.\d+)?", re.ASCII)  # 1500 or 0.25


class Token(NamedTuple):
    kind: Literal["version", "number", "word", "symbol"]
    text: str


class Line(NamedTuple):
    tokens: list[Token]
    is_list: bool  # it has an opening bracket, or a comma outside a number. Commas then separate items.


def _continues_word(character: str) -> bool:
    return character == "_" or category(character)[0] in "LMN"


def _first_token(text: str, has_brackets: bool) -> Token:
    """The token that the text starts with. If the line has brackets, "1,500" is two numbers."""
    if version := VERSION.match(text):
        return Token("version", version[0])
    if (grouped := GROUPED_NUMBER.match(text)) and not has_brackets:
        return Token("number", grouped[0])
    if plain := PLAIN_NUMBER.match(text):
        return Token("number", plain[0])
    if text[:1].isalpha() or text.startswith("_"):
        return Token("word", "".join(takewhile(_continues_word, text)))
    return Token("symbol", text[:1])


def _without_full_stop(text: str) -> str:
    """Drop a full stop that ends a sentence. A dot that stands alone or ends "..." stays."""
    return text if text == "." or text.endswith((" .", "..")) else text.removesuffix(".")


def tokenize(folded: str) -> Line:
    """Cut a folded line into tokens, leaving out its spaces and its closing full stop."""
    has_brackets = any(bracket in folded for bracket in "[({")
    tokens = []
    rest = _without_full_stop(folded)
    while rest:
        tokens.append(_first_token(rest, has_brackets))
        rest = rest[len(tokens[-1].text) :].lstrip(" ")
    return Line(tokens, has_brackets or any(token.text == "," for token in tokens))


def is_number(folded: str) -> bool:
    """Whether the folded text is one unsigned number in digits, and nothing else."""
    return _first_token(folded, False) == Token("number", folded)
