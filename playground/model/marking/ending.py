"""Reads an answer's last line as the name of an exception."""

import re
from itertools import takewhile

from .characters import SPACES
from .fold import fold
from .rules import STRICT

ENDINGS = ("error", "exception", "exit", "interrupt", "iteration")
LEAD_IN = re.compile("(?:(?:then|it|raises|an?) )*", re.IGNORECASE | re.ASCII)


def with_error_named(given: str, raises: str | None) -> str | None:
    """The answer with just the name in place of "raises a ValueError: bad", or of a traceback, if it has one."""
    *above, last = re.split(r"\r\n|\r|\n", given.rstrip(SPACES))
    words = fold(last, STRICT).partition(":")[0].removesuffix(".").rstrip(" ")
    word, _, message = LEAD_IN.sub("", words, count=1).partition(" ")
    name = word.rpartition(".")[2]
    is_exception = name.lower().endswith(ENDINGS) or (raises is not None and name.lower() == raises.lower())
    if not is_exception or any(ending in message.lower() for ending in ENDINGS):  # two names are no answer
        return None
    printed = takewhile(lambda line: not fold(line).startswith("traceback (most recent"), above)
    return "\n".join([*printed, name])


def ending_with(printed: str, raises: str | None) -> str:
    """A whole answer: what is printed, and then the exception if there is one."""
    return "\n".join(filter(None, [printed, raises]))
