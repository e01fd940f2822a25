"""Ends a wait that has gone on too long. One thread serves every wait, since a build has thousands."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic, sleep

TICK_SECONDS = 0.05


class Watchdog:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._waits: dict[Callable[[], None], float] = {}  # each with its deadline
        self._thread: threading.Thread | None = None

    @contextmanager
    def limiting(self, seconds: float, give_up: Callable[[], None]) -> Iterator[None]:
        """Calls `give_up`, from another thread, if the body is still running after so long."""
        try:
            with self._lock:
                self._waits[give_up] = monotonic() + seconds
                if self._thread is None:
                    self._thread = threading.Thread(target=self._watch, daemon=True)
                    self._thread.start()
            yield
        finally:
            with self._lock:
                self._waits.pop(give_up, None)

    def _watch(self) -> None:
        while True:
            sleep(TICK_SECONDS)
            with self._lock:
                if not self._waits:
                    self._thread = None
                    return
                for give_up in [give_up for give_up, deadline in self._waits.items() if deadline < monotonic()]:
                    del self._waits[give_up]
                    give_up()
