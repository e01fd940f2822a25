"""Turns an exception into a traceback with no engine frames, and one plain sentence."""

import re
import traceback
from collections.abc import Collection

from .host import HostError
from .protocol import NEED_A_SCREEN, Failure
from .slips import find_slip

NO_SCREEN = "Python in the browser has no turtle, tkinter or curses: it cannot open a window. Print text instead."
# The first pattern that matches "Type: message" gives the advice.
ADVICE = [
    (r"IndentationError: expected an indented", "A line that ends with a colon needs an indented line below it."),
    (r"IndentationError: unexpected indent", "A line is indented further only after one that ends with a colon."),
    (r"(IndentationError|TabError)", "The lines of one block must all start with the same number of spaces."),
    (r"SyntaxError: invalid character", "That character came from a word processor or a phone: retype it."),
    (r"SyntaxError: .*(never closed|unterminated)", "A bracket or a quote is opened and never closed."),
    (r"SyntaxError: .*expected ':'", "A line that opens a block must end with a colon."),
    (r"SyntaxError: .*forgot a comma", "Two items stand side by side with no comma between them."),
    (r"SyntaxError", "Python could not read this line. The slip is often just before the place it marks."),
    (r"UnboundLocalError", "The function assigns to this name, so it is local there and has no value yet."),
    (
        r"NameError",
        "Nothing has this name yet: check its spelling.",
    ),
    (rf"ModuleNotFoundError: .*'_?({'|'.join(NEED_A_SCREEN)})\b", NO_SCREEN),
    (r"ModuleNotFoundError", "Only the standard library, this example and the lesson's packages can be imported."),
    (r"ZoneInfoNotFoundError", "The browser has no time zones of its own: the lesson needs `packages: [tzdata]`."),
    (r"(AttributeError|ImportError): .*'(pbkdf2_hmac|scrypt)'", "The browser's hashlib has no pbkdf2_hmac or scrypt."),
    (r"ZeroDivisionError", "The number on the right of the division is zero."),
    (r"ValueError: invalid literal for int", "int() reads only a whole number in digits. For decimals, use float()."),
    (r"ValueError: could not convert string to float", "float() reads only a number in digits, such as 2.5."),
    (r"KeyError", "The dictionary has no such key: print its keys to see what it holds."),
    (r"IndexError", "There is no item at that position. Positions start at 0."),
    (r"(AttributeError|TypeError): .*'NoneType'", "This value is None: look at where it came from."),
    (r"AttributeError", "This value has no attribute of that name: check the spelling, and the value's type."),
    (r"TypeError: .*(concatenate|unsupported operand)", "These types do not mix: convert one, as with str() or int()."),
    (r"TypeError: .*(positional|keyword) argument", "The call's arguments do not match the function's definition."),
    (
        r"FileNotFoundError",
        "There is no such file. Paths start from the example's folder, and each run starts with the same files.",
    ),
    (r"StopIteration", "next() was called on an iterator that has no more items."),
    (r"RecursionError", "A function kept calling itself and never reached a case that returns."),
    (r"MemoryError", "The code asked for more memory than this page may use."),
    (r"EOFError", "The code asked for more input than it was given."),
    (r"SystemExit", "The code ended Python with exit(), so nothing after that line ran."),
    (r"RuntimeError: .*stack switching", "This browser cannot pause Python: use `await` in place of asyncio.run()."),
    (r"RuntimeError: can't start new thread", "Python in the browser has no threads. asyncio works."),
    (r"(OSError|URLError|ConnectionError).*(unreachable|emscripten)", "Code on this page has no network or processes."),
]


def describe(error: BaseException, learner_files: Collection[str]) -> Failure:
    """The exception as the page shows it, with the lines that it reached in the learner's files."""
    report = traceback.TracebackException.from_exception(error)
    _hide_engine(report)
    lines = {frame.filename: frame.lineno or 1 for frame in report.stack if frame.filename in learner_files}
    if isinstance(error, SyntaxError) and error.filename and error.filename in learner_files:
        lines[error.filename] = error.lineno or 1
    name, message = type(error).__name__, str(report)[:2000]
    advice = next((sentence for pattern, sentence in ADVICE if re.match(pattern, f"{name}: {message}")), "")
    if name == "NameError" and not any(file.startswith("<cell ") for file in learner_files):  # not in a notebook
        advice += " Each run starts afresh, without other cells' names."
    if slip := find_slip(error, learner_files):
        advice, lines[slip.filename] = slip.advice, slip.line
    if isinstance(error, HostError) or isinstance(error.__context__, HostError):
        advice = message  # a service writes its refusals for the learner
    text = "".join(report.format())
    if len(text) > 20_000:
        text = f"{text[:10_000]}\n  ...\n{text[-10_000:]}"
    return {"type": name, "message": message, "traceback": text, "advice": advice, "lines": lines}


def _hide_engine(report: traceback.TracebackException) -> None:
    frames = list(report.stack)
    # Whatever leads up to the first frame of real code is the engine, or the event loop it drove.
    while frames and (_is_engine(frames[0].filename) or "asyncio" in frames[0].filename):
        frames.pop(0)
    report.stack[:] = [frame for frame in frames if not _is_engine(frame.filename)]
    for related in (report.__cause__, report.__context__, *(report.exceptions or ())):
        if related is not None:
            _hide_engine(related)


def _is_engine(filename: str) -> bool:
    return re.search(r"playground[\\/](kernel|child)[\\/]|^<frozen importlib", filename) is not None
