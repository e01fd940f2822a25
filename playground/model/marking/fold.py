"""Reduces text to the plain form in which answers are compared."""

import re
import unicodedata

from .characters import SPACES
from .rules import LENIENT, Rules

FULL_WIDTH_OFFSET = 0xFEE0  # from a letter to its full-width form
PLAIN = str.maketrans(
    {
        **dict.fromkeys(SPACES, " "),
        **dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", ""),
        **{chr(wide): chr(wide - FULL_WIDTH_OFFSET) for wide in range(0xFF01, 0xFF5F)},
        **dict.fromkeys("‘’‚‛´", "'"),
        **dict.fromkeys("“”„‟«»", '"'),
        **dict.fromkeys("‐‑‒–—−", "-"),
        "…": "...",
        "。": ".",
    }
)


def fold(text: str, rules: Rules = LENIENT) -> str:
    """Undo what phones, word processors and input methods do to plain text, and even out what the rules forgive."""
    plain = re.sub(" +", " ", unicodedata.normalize("NFC", text).translate(PLAIN)).strip(" ")
    if not rules.keeps_quotes:
        plain = plain.replace('"', "'")
    return plain if rules.keeps_case else plain.lower()
