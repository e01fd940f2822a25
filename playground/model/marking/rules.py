"""What a comparison tells apart."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Rules:
    keeps_case: bool = False
    keeps_quotes: bool = False  # whether ' differs from "
    keeps_spacing: bool = False  # whether the spaces around punctuation count, and a closing full stop
    # By "value", 2 is 2.0 and two. By "type", 2 is two but not 2.0. As "text", it is neither.
    numbers: Literal["value", "type", "text"] = "value"


LENIENT = Rules()
STRICT = Rules(keeps_case=True, numbers="text")

# Ever looser rules, for finding which of several texts an answer is nearest to.
TIGHT_TO_LOOSE = [
    replace(STRICT, keeps_quotes=True, keeps_spacing=True),
    replace(STRICT, keeps_quotes=True),
    STRICT,
    replace(STRICT, numbers="type"),
    replace(LENIENT, numbers="type"),
    replace(LENIENT, keeps_case=True),
    LENIENT,
]
