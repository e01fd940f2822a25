"""Shows how far a long run has come. A short run shows nothing."""

import shutil
import sys
from time import monotonic
from typing import Self

QUIET_SECONDS = 2
LOG_SECONDS = 5  # between lines, where they cannot be overwritten


class Ticker:
    """Counts `total` steps on standard error, in place on a terminal and as occasional lines in a log."""

    def __init__(self, total: int, doing: str = "Verifying") -> None:
        self._doing = doing
        self._total, self._done, self._width = total, 0, 0
        self._due = monotonic() + QUIET_SECONDS

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)

    def tick(self, what: str) -> None:
        self._done += 1
        if monotonic() < self._due:
            return
        line = f"{self._doing} {self._done} of {self._total}: {what}"
        if sys.stderr.isatty():
            self._width = shutil.get_terminal_size().columns - 1
            print(line[: self._width].ljust(self._width), end="\r", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr, flush=True)
            self._due = monotonic() + LOG_SECONDS
