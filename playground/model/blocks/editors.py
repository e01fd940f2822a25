"""What an exercise lets the learner edit, and which editor each of an author's fences is for."""

import re
from collections.abc import Collection

from ...kernel.definitions import defined_names
from ..example import Example
from ..problems import Mistake
from ..scan import Piece
from .assertions import parse

PROGRAM = "main.py"  # the file of a learner's whole program
OWN_CELL = "cell"  # the editor of a notebook's cell that the learner writes


def is_definition(name: str, example: Example) -> bool:
    """Whether an editor's name is that of something in the program, such as `LIMIT` or `Dog.bark`, and of no file."""
    if name.isidentifier() or example.has(name) or not example.has(example.program):
        return name.isidentifier()
    return name.partition(".")[0] in example.definitions(example.program) and not name.endswith(".py")


def original_text(name: str, example: Example) -> str:
    """What the example has under an editor's name."""
    if is_definition(name, example):
        return example.definition(name, example.program)
    text = example.text(name)
    if not example.has(name):
        raise Mistake(f"{name} is outside examples/{example.name}", "edit only the example's own files")
    return text


def take_edits(pieces: list[Piece], editors: Collection[str], example: Example) -> dict[str, str]:
    """Remove the fences that are for editors, and return their texts by editor."""
    edits = {}
    for fence in [piece for piece in pieces if piece.is_python or "title=" in (piece.info or "")]:
        name = _editor_of(fence, editors)
        if name in edits:
            raise Mistake(f"a second fence for `{name}`", "join them into one", fence.line)
        edits[name] = fence.code if is_definition(name, example) else fence.code + "\n"
        pieces.remove(fence)
    return edits


def _editor_of(fence: Piece, editors: Collection[str]) -> str:
    if title := re.search(r"""title=["'](.+?)["']""", fence.info or ""):
        names = {title[1]} & set(editors)
    elif len(editors) == 1:
        names = set(editors)
    else:
        defined = {name for statement in parse(fence).body for name in defined_names(statement)}
        names = defined & set(editors) or {name for name in editors if name.partition(".")[2] in defined}
    if len(names) != 1:
        fix = f'define exactly one of {", ".join(editors)} in it, or name one with title="..."'
        raise Mistake("it is not clear which editor this fence is for", fix, fence.line)
    return names.pop()
