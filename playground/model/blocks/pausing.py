"""`pause_at`: the line at which the stepper opens, and the proof that a run gets there."""

import re
from collections.abc import Mapping

from ...kernel.protocol import CELL, MAX_DEPTH, MAX_STEPS, Pause, Probed
from ...kernel.statements import statements_by_line
from ..example import Example
from ..outcome import Outcome
from ..problems import Mistake, suggest

NUMBERED = re.compile(r"(?:(?P<file>.+\.py):)?(?P<number>\d+)")


def lines_like(wanted: str, lines: list[str]) -> list[int]:
    """The positions of the lines that are `wanted` or, if there are none, of those that start with it."""
    wanted = wanted.strip()
    same = [position for position, line in enumerate(lines) if line.strip() == wanted]
    return same or [position for position, line in enumerate(lines) if line.strip().startswith(wanted)]


def find_pause(wanted: str, visit: int, own: Mapping[str, str], example: Example) -> Pause:
    """`own` is the code that the block shows, by the kernel's name for it. It is searched first."""
    paths = [path.removeprefix(f"{example.name}/") for path in example.files if path.endswith(".py")]
    others = {path: example.text(path) for path in sorted(paths, key=lambda path: path != example.program)}
    files = {name: text for name, text in own.items() if text.strip()}
    files |= {name: text for name, text in others.items() if name not in own}
    file, number = _by_number(numbered, files) if (numbered := NUMBERED.fullmatch(wanted)) else _by_text(wanted, files)
    lines = files[file].split("\n")
    if not 0 < number <= len(lines):
        raise Mistake(f"`pause_at` names line {number}, but {_named(file)} ends before it", "count from its first line")
    try:
        is_statement = number in statements_by_line(files[file])
    except SyntaxError:
        is_statement = True  # the run reports it
    if not is_statement:
        message = f"`pause_at` names line {number} of {_named(file)}, which does nothing by itself"
        raise Mistake(message, "name a statement: not a blank line, a comment, `else:` or `finally:`")
    return Pause(file=file, line=number, text=lines[number - 1].strip(), visit=visit)


def _by_number(numbered: re.Match[str], files: dict[str, str]) -> tuple[str, int]:
    file = numbered["file"] or next(iter(files), CELL)
    if file not in files:
        known = [name for name in files if name.endswith(".py")]
        raise Mistake(f"`pause_at` names {_named(file)}, which has no Python", suggest(file, known))
    return file, int(numbered["number"])


def _by_text(wanted: str, files: dict[str, str]) -> tuple[str, int]:
    for file, text in files.items():
        numbers = [position + 1 for position in lines_like(wanted, text.split("\n"))]
        if len(numbers) > 1:
            prefix = "" if file.startswith("<") else f"{file}:"
            message = f"`pause_at` fits lines {', '.join(map(str, numbers[:10]))} of {_named(file)}"
            raise Mistake(
                message, f"quote more of the line, or give its number, as in `pause_at: {prefix}{numbers[0]}`"
            )
        if numbers:
            return file, numbers[0]
    raise Mistake(f"no line of the block or its example starts with {wanted!r}", "copy the line into `pause_at`")


def _named(file: str) -> str:
    return "the block's code" if file == CELL else f"`{file.strip('<>')}`"


def judge_probe(block: object, pause: Pause | None, outcome: Outcome) -> None:
    """Raise Mistake unless the run got to the pause, and could evaluate what was asked there."""
    probed = outcome.probed
    assert probed is not None
    if pause:
        _require_visit(block, pause, probed, outcome.failure["traceback"] if outcome.failure else "")
    if probed["error"] and pause:
        fix = "the pause is just before that line runs: ask for something that exists by then"
        raise Mistake(f"what {block} asks for raises {probed['error']} at `{pause['text']}`", fix)
    if probed["error"]:
        fix = "for a variable of a function, name one of its lines in `pause_at`"
        raise Mistake(f"what {block} asks for raises {probed['error']} once the code has ended", fix)


def _require_visit(block: object, pause: Pause, probed: Probed, traceback: str) -> None:
    line = f"`{pause['text']}`"
    if probed["wasCut"]:
        message = f"{block} passes the stepper's limits before it gets to {line}"
        raise Mistake(message, f"give it less to do first: under {MAX_STEPS:,} steps, and {MAX_DEPTH} calls deep")
    if not probed["visits"]:
        is_definition = pause["text"].startswith(("def ", "async def ", "class "))
        fix = "name a line of its body" if is_definition else "name a line that runs, and not only as a file is loaded"
        raise Mistake(f"{block} never gets to {line}", fix, detail=traceback)
    if probed["visits"] < pause["visit"]:
        message = f"{block} has `visit: {pause['visit']}`, but the last visit to {line} is number {probed['visits']}"
        raise Mistake(message, "lower `visit`")
