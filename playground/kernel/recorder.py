"""Records calls of the functions that views.py names, without changing or wrapping them."""

import builtins
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType, ModuleType
from typing import Any

# A private copy of the builtins, because these callbacks run while a cell may have patched the real ones.
globals()["__builtins__"] = dict(vars(builtins))

MAX_CALLS = 2000
TOOL_ID = 4


class Call:
    """One recorded call. `lines` are the numbers of the lines of output that were printed during it."""

    def __init__(self, name: str, args: dict[str, Any], first_line: int) -> None:
        self.name = name
        self.args = args
        self.result: Any = None
        self.locals: dict[str, Any] = {}
        self.children: list[Call] = []
        self.lines = range(first_line, first_line)

    @property
    def next_line(self) -> int:
        """The number of the first line of output after this call."""
        return self.lines.stop

    def find(self, *names: str) -> list["Call"]:
        """The calls of these functions at any depth below this one, in order."""
        return _find(self.children, names)


class Run:
    """What a view is given: the outermost recorded calls, the program's module and the output."""

    def __init__(self, calls: list[Call], example: ModuleType, output: str) -> None:
        self.calls = calls
        self.example = example
        self.output = output

    def find(self, *names: str) -> list[Call]:
        """The calls of these functions at any depth, in order."""
        return _find(self.calls, names)


def _find(calls: list[Call], names: tuple[str, ...]) -> list[Call]:
    found = []
    for call in calls:
        if call.name in names:
            found.append(call)
        found += _find(call.children, names)
    return found


class Recorder:
    """Builds the tree of calls of the named functions, in the files that `is_ours` accepts."""

    def __init__(self, names: Iterable[str], is_ours: Callable[[str], bool], current_line: Callable[[], int]) -> None:
        self.calls: list[Call] = []
        self._names = frozenset(names)
        self._is_ours = is_ours
        self._current_line = current_line
        # Keyed by frame, not kept as a stack: coroutines and generators leave and come back.
        self._by_frame: dict[FrameType, Call] = {}

    @contextmanager
    def recording(self) -> Iterator[None]:
        if not self._names:
            yield
        elif sys.version_info >= (3, 12):
            yield from self._monitor()
        else:
            yield from self._profile()

    def _wants(self, code: CodeType) -> bool:
        return code.co_qualname in self._names and self._is_ours(code.co_filename)

    def _enter(self, frame: FrameType) -> None:
        if frame in self._by_frame or len(self._by_frame) >= MAX_CALLS:
            return
        args = {name: value.copy() if type(value) in (list, set, dict) else value for name, value in _locals(frame)}
        call = Call(frame.f_code.co_qualname, args, self._current_line())
        caller = frame.f_back
        while caller is not None and caller not in self._by_frame:
            caller = caller.f_back
        (self.calls if caller is None else self._by_frame[caller].children).append(call)
        self._by_frame[frame] = call

    def _leave(self, frame: FrameType, result: object) -> None:
        if call := self._by_frame.get(frame):
            call.result = result
            call.locals = dict(_locals(frame))
            call.lines = range(call.lines.start, self._current_line())

    def _monitor(self) -> Iterator[None]:
        """Record through sys.monitoring, which costs nothing in the functions that are not recorded."""
        monitoring = vars(sys)["monitoring"]
        get_frame = sys._getframe

        def started(code: CodeType, offset: int) -> object:
            if not self._wants(code):
                return monitoring.DISABLE
            self._enter(get_frame(1))
            return None

        def returned(code: CodeType, offset: int, result: object) -> object:
            if not self._wants(code):
                return monitoring.DISABLE
            self._leave(get_frame(1), result)
            return None

        callbacks = {monitoring.events.PY_START: started, monitoring.events.PY_RETURN: returned}
        monitoring.use_tool_id(TOOL_ID, "playground")
        for event, callback in callbacks.items():
            monitoring.register_callback(TOOL_ID, event, callback)
        monitoring.restart_events()
        monitoring.set_events(TOOL_ID, sum(callbacks))
        try:
            yield
        finally:
            monitoring.set_events(TOOL_ID, 0)
            monitoring.free_tool_id(TOOL_ID)

    def _profile(self) -> Iterator[None]:
        def observe(frame: FrameType, event: str, result: object) -> None:
            if event == "call" and self._wants(frame.f_code):
                self._enter(frame)
            elif event == "return":
                self._leave(frame, result)

        set_profile = sys.setprofile
        set_profile(observe)
        try:
            yield
        finally:
            set_profile(None)


def _locals(frame: FrameType) -> list[tuple[str, Any]]:
    return list(frame.f_locals.items())
