"""A run's standard streams: passed on as they are written, up to a cap."""

import builtins
import codecs
import io
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from .protocol import Display, RunEvent, Stream

# A private copy of the builtins, because print() lands here while a cell may have patched the real ones.
globals()["__builtins__"] = dict(vars(builtins))

MAX_CHARACTERS = 200_000
MAX_LINES = 5_000
# Past this many writes, wait for the end of a line: each one is a message to the page.
EAGER_WRITES = 2_000
MAX_DISPLAYS, MAX_DISPLAYED = 200, 20_000_000  # the second in characters, for all of them together
BAR_TIMES = r"\[[\d:]+[<,] ?[^\]\r\n]*(?:/s|s/\w+)"  # as in tqdm's "[00:01<00:04, 9.5it/s"

_attached: list["Console"] = []


def current_console() -> "Console":
    """The one that print() writes to."""
    return _attached[-1] if _attached else silent_console()


def without_progress(text: str) -> str:
    """The text with only the last state of each progress bar, less its times, which differ in every run."""
    if not re.search(BAR_TIMES, text):
        return text
    lines = []
    for line in text.split("\n"):
        *earlier, last = line.split("\r")
        states = [state for state in earlier if state.strip() and not re.search(BAR_TIMES, state)]
        settled, bars = re.subn(BAR_TIMES, "[time", last)
        lines.append("\r".join([*states, settled.rstrip() if bars else settled]))
    return "\n".join(lines)


class Console:
    """Collects what a run prints, and emits it as events."""

    def __init__(self, emit: Callable[[RunEvent], None], read_line: Callable[[], str | None]) -> None:
        self._streams: dict[str, Any] = {}
        self.start_over(emit, read_line)

    def start_over(self, emit: Callable[[RunEvent], None], read_line: Callable[[], str | None]) -> None:
        """Collect another run. The streams stay the same objects, since a logger of an earlier cell may hold one."""
        self.listener: Callable[[Stream, str], None] | None = None  # hears of each text before it is written
        self.line = 0
        self._displays = self._displayed = 0
        self.capped = False
        self._emit = emit
        self._read_line = read_line
        self.pieces: list[tuple[Stream, str]] = []
        self._characters = 0
        self._held = ""
        self._held_stream: Stream = "stdout"

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.pieces)

    def write(self, stream: Stream, text: str) -> None:
        if self.capped or not text:
            return
        kept = text[: MAX_CHARACTERS - self._characters]
        if self.line + kept.count("\n") >= MAX_LINES:
            *lines, _ = kept.split("\n", MAX_LINES - self.line)
            kept = "".join(line + "\n" for line in lines)
        if self.listener:
            self.listener(stream, kept)
        self.pieces.append((stream, kept))
        self._characters += len(kept)
        self.line += kept.count("\n")
        if stream != self._held_stream:
            self.flush()
        self._held += kept
        self._held_stream = stream
        self.capped = kept != text
        if self.capped or len(self.pieces) < EAGER_WRITES or "\n" in kept:
            self.flush()
        if self.capped:
            self._emit({"type": "capped"})

    def display(self, event: Display) -> None:
        """Show something on lines of its own. In `text`, its stand-in counts as printed."""
        if self.pieces and not self.pieces[-1][1].endswith("\n"):
            self.write("stdout", "\n")
        if self.capped:
            return
        self.flush()
        self._displays += 1
        self._displayed += len(event["data"]) + len(event["text"])
        self.capped = self._displays > MAX_DISPLAYS or self._displayed > MAX_DISPLAYED
        if not self.capped:
            if self.listener:
                self.listener("stdout", event["text"])
            self.pieces.append(("stdout", event["text"]))
            self.line += event["text"].count("\n")
        self._emit({"type": "capped"} if self.capped else event)

    def flush(self) -> None:
        if self._held:
            held, self._held = self._held, ""
            self._emit({"type": "output", "stream": self._held_stream, "text": held})

    def ask(self) -> str:
        """One line of input, with its line end, or "" at the end of input."""
        self.flush()
        line = self._read_line()
        if line is None:
            return ""
        self.write("stdin", line + "\n")  # as a terminal echoes what is typed
        return line + "\n"

    @contextmanager
    def attached(self) -> Iterator[None]:
        """Make this console the standard streams for a while."""
        names = sys.__dict__
        if not self._streams or not all(map(_is_open, self._streams.values())):
            self._streams = {
                "stdin": _Input(self),
                "stdout": _text_output(self, "stdout", "strict"),
                "stderr": _text_output(self, "stderr", "backslashreplace"),
            }
        streams = self._streams | {f"__{name}__": stream for name, stream in self._streams.items()}
        before = {name: names[name] for name in streams}
        names.update(streams)
        _attached.append(self)
        try:
            yield
        finally:
            _attached.pop()
            names.update(before)
            self.flush()


def silent_console(read_line: Callable[[], str | None] = lambda: None) -> Console:
    return Console(lambda event: None, read_line)


def _is_open(stream: io.TextIOBase) -> bool:
    try:
        return not stream.closed
    except ValueError:  # a cell has detached its buffer
        return False


class _Output(io.RawIOBase):
    def __init__(self, console: Console, stream: Stream, decode: Callable[[bytes], str]) -> None:
        self.name = f"<{stream}>"
        self._console = console
        self._stream = stream
        self._decode = decode

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if not self._console.capped:
            self._console.write(self._stream, self._decode(bytes(data)))
        return len(data)


def _text_output(console: Console, stream: Stream, errors: str) -> io.TextIOWrapper:
    raw: Any = _Output(console, stream, codecs.getincrementaldecoder("utf-8")("replace").decode)
    return io.TextIOWrapper(raw, encoding="utf-8", errors=errors, newline="\n", write_through=True)


class _Input(io.TextIOBase):
    def __init__(self, console: Console) -> None:
        self._console = console

    def readable(self) -> bool:
        return True

    def readline(self, size: int | None = -1) -> str:  # type: ignore[override]
        return self._console.ask()

    def read(self, size: int | None = -1) -> str:
        return "".join(iter(self._console.ask, ""))
