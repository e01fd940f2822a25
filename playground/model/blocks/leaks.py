"""Looks for a hidden solution in the files that learners get."""

import re

from ..example import Example

TELLING_LENGTH = 16  # characters, without spaces; a shorter solution may stand in a file by chance
KEEP_IT_OUT = "learners can read the whole example: keep the solution in the `solution` part alone"


def file_holding(solution: str, starter: str, example: Example) -> str | None:
    """The path of a file that has this solution, however it is indented or spaced."""
    wanted = _squeezed(solution)
    if len(wanted) < TELLING_LENGTH or wanted in _squeezed(starter):
        return None
    pattern = re.compile(r"\s*".join(map(re.escape, wanted)) + r"[ \t]*(#|$)", re.MULTILINE)
    return next((path for path, text in example.files.items() if isinstance(text, str) and pattern.search(text)), None)


def _squeezed(text: str) -> str:
    return "".join(text.split())
