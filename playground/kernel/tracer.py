"""Follows a run through the learner's files with `sys.settrace`, and decides what counts as a step.

Nothing that goes wrong here may reach the program: the tracer gives up, and the run goes on.
"""

import builtins
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from opcode import opname
from types import CodeType, FrameType
from typing import Any

from .journal import Activation, Journal
from .pause import Pauser
from .protocol import MAX_DEPTH, MAX_LATER_STEPS, MAX_STEPS, Limit, MomentKind, Stream
from .scopes import is_comprehension
from .streams import Console

# A private copy of the builtins, because this runs while a cell may have patched the real ones.
globals()["__builtins__"] = dict(vars(builtins))

MAX_SIZE, MAX_LATER_SIZE = 12_000_000, 4_000_000  # as Journal counts it
# Flags of a code object. A module and the body of a class lack the first.
IS_FUNCTION, IS_GENERATOR, CAN_SUSPEND = 0x1, 0x20, 0x20 | 0x80 | 0x200
SUSPENDED = ("YIELD_VALUE", "RESUME")  # where such a frame stands, on one Python or the other
# Loops, `await` and closing a generator are made of these. They are steps only where the code itself meets one.
SIGNALS = (StopIteration, StopAsyncIteration, GeneratorExit)
_set_trace, _get_trace, _get_frame = sys.settrace, sys.gettrace, sys._getframe


class Tracer:
    """It enters the top level of the `own` files, which are the block's, and the functions of all `sources`.

    Past a limit it records less: first the own files alone, if the others took most steps, and then only printing.
    """

    def __init__(self, journal: Journal, pauser: Pauser, sources: Collection[str], own: Collection[str]) -> None:
        self.journal, self.pauser = journal, pauser
        self.limit: Limit | None = None  # the first that was met
        self.hidden_globals: object = None  # those of a module whose functions it steps over
        self._sources, self._own = sources, own
        self._followed = sources  # the files whose statements are steps
        self._own_steps = 0
        self._is_on = False
        self._is_loading = False  # the code is inside something that is stepped over whole, such as an import
        self._is_busy = False
        self._waiting: FrameType | None = None  # the top level, while it awaits
        self._printed_at, self._ended_line = -1, True
        self._last_step, self._largest = MAX_STEPS, MAX_SIZE
        self._hook = self._on_call  # one object, so that it can be told from the program's own

    @contextmanager
    def following(self, console: Console) -> Iterator[None]:
        """Trace what runs meanwhile. What `console` gets, then and afterwards, is the steps' output."""
        console.listener = self._on_output
        self._is_on = self.limit is None or self._followed is self._own
        if self._is_on:
            _set_trace(self._hook)
        try:
            yield
        finally:
            if self._is_on and _get_trace() is not self._hook and not self.pauser.probed:
                self.limit = self.limit or "lost"
            _set_trace(None)
            self._is_on = self._is_loading = False
            self._waiting = None
            self._safely(self.journal.leave_all)

    def finish(self) -> None:
        """Add the last step."""
        self._safely(self.journal.record, "end")
        self._safely(self.journal.leave_all)
        self.journal.send(self.limit)

    def _safely(self, action: Callable[..., Any], *arguments: Any) -> Any:
        self._is_busy = True
        try:
            return action(*arguments)
        except Exception as error:
            _set_trace(None)
            self._is_on, self._followed = False, ()
            self.limit = self.limit or ("depth" if isinstance(error, RecursionError) else "lost")
            return None
        finally:
            self._is_busy = False

    def _on_call(self, frame: FrameType, event: str, value: object) -> Any:
        code = frame.f_code
        if code.co_filename in self._followed and self._is_on and not self._is_busy:
            return self._safely(self._enter, frame, code)
        return None

    def _on_event(self, frame: FrameType, event: str, value: object) -> Any:
        if self._is_on and not self._is_busy:
            self._safely(self._note, frame, event, value)
        return self._on_event if self._is_on else None

    def _until_loaded(self, frame: FrameType, event: str, value: object) -> Any:
        self._is_loading = event != "return"
        return self._until_loaded

    def _enter(self, frame: FrameType, code: CodeType) -> Any:
        """Returns the function that follows this frame, if any does."""
        is_module = code.co_name == "<module>"
        if frame is self._waiting:
            self._waiting = None
            return self._on_event
        if not (is_module and code.co_filename in self._own):
            if self._is_loading:
                return None
            if is_module or frame.f_globals is self.hidden_globals:
                self._is_loading, frame.f_trace_lines = True, False
                return self._until_loaded
            if not _is_function(code):
                return None
        if len(self.journal.stack) >= MAX_DEPTH:
            return self._give_up("depth")
        goes_on = _has_begun(frame, code)
        call = self.journal.enter(frame, code, goes_on)
        call.was_loading, self._is_loading = self._is_loading, False
        if goes_on:
            call.statement = call.routine.statements.get(frame.f_lineno)
        elif not is_module:
            call.statement = call.routine.head if code.co_name == "<lambda>" else None
            self._record("call")
        return self._on_event

    def _note(self, frame: FrameType, event: str, value: Any) -> None:
        call = self.journal.stack[-1]
        if call.routine.code.co_filename not in self._followed:  # it was entered before the limit
            call.statement = call.routine.statements.get(frame.f_lineno)
            if event == "return":
                self.journal.leave()
        elif event == "line":
            self._note_line(frame, call)
        elif event == "exception":
            doing = _instruction(frame, call.routine.code)
            call.was_thrown_in = doing in SUSPENDED
            if not issubclass(value[0], SIGNALS) or doing.startswith(("CALL", "PRECALL", "RAISE")):
                self._record("raise", value[1])
        elif event == "return":
            self._note_return(frame, call, value)

    def _note_line(self, frame: FrameType, call: Activation) -> None:
        statement, offset = call.routine.statements.get(frame.f_lineno), frame.f_lasti
        call.was_thrown_in = False
        if statement is None or (statement is call.statement and offset > call.offset and not statement.is_whole_loop):
            return
        call.statement, call.offset = statement, offset
        if self.pauser.is_met(call.routine.code.co_filename, statement):
            self.journal.mark_pause()
            self.pauser.probe(frame)
        self._record("line")

    def _note_return(self, frame: FrameType, call: Activation, value: object) -> None:
        """The event also comes when a frame is suspended, and when an exception passes through it."""
        code = call.routine.code
        doing = _instruction(frame, code)
        is_suspended = doing in SUSPENDED and not call.was_thrown_in
        if call.routine.is_module:
            if is_suspended:
                self._waiting = frame  # it stays on the stack, as the caller of whatever runs meanwhile
                return
        elif doing.startswith("RETURN"):
            self._record("return", value)
        elif is_suspended and code.co_flags & IS_GENERATOR:
            self._record("yield", value)
        elif is_suspended:
            self._record("await")
        if self._is_on:
            self._is_loading = call.was_loading
            self.journal.leave(is_suspended)

    def _record(self, kind: MomentKind, *result: object) -> None:
        journal = self.journal
        journal.record(kind, *result)
        self._own_steps += not journal.stack or journal.stack[-1].routine.code.co_filename in self._own
        if self._has_room:
            return
        limit: Limit = "steps" if journal.count >= self._last_step else "size"
        if self.limit is None and 2 * self._own_steps < journal.count:
            self._narrow(self._own, limit)
        else:
            self._give_up(limit)

    @property
    def _has_room(self) -> bool:
        return self.journal.count < self._last_step and self.journal.size < self._largest

    def _narrow(self, followed: Collection[str], limit: Limit) -> None:
        self._followed, self.limit = followed, self.limit or limit
        self._last_step, self._largest = self.journal.count + MAX_LATER_STEPS, self.journal.size + MAX_LATER_SIZE
        self.journal.send(self.limit)

    def _give_up(self, limit: Limit) -> None:
        """Let the run go on at full speed."""
        _set_trace(None)
        self._is_on = False
        self.journal.leave_all()
        self._narrow((), limit)
        self.pauser.give_up()

    def _on_output(self, stream: Stream, text: str) -> None:
        """Called before the text is written. One step takes all the pieces of a print(), and an input()'s typing."""
        journal = self.journal
        if self._is_busy:  # a `__del__`, set off as the journal let go of its object
            return journal.add_output(journal.count, stream, text)
        goes_on = self.limit is None or not self._ended_line or text == "\n"
        if journal.count and not (self._printed_at == journal.count and goes_on):
            count = journal.count
            self._safely(self._note_print)
            self._printed_at = journal.count if journal.count > count else -1
        self._ended_line = text[-1:] == "\n"
        # With no step of its own, it shows from the next one.
        return journal.add_output(journal.count - (self._printed_at == journal.count), stream, text)

    def _note_print(self) -> None:
        journal = self.journal
        if self._is_on and _get_trace() is not self._hook:
            self._give_up("lost")
        if self.limit is None:
            self._record("print")
        elif self._has_room:
            depth = len(journal.stack)
            for frame in self._frames_not_entered():
                call = journal.enter(frame, frame.f_code)
                call.statement = call.routine.statements.get(frame.f_lineno)
            journal.record("print")
            if not self._is_on:
                journal.leave_all()
            while len(journal.stack) > depth:
                journal.leave()

    def _frames_not_entered(self) -> list[FrameType]:
        """Those inside the innermost entered call that would have been entered but for a limit, outermost first."""
        entered = self.journal.stack[-1].frame if self.journal.stack else None
        frames, frame = [], _get_frame().f_back
        while frame and frame is not entered:
            code = frame.f_code
            is_module = code.co_name == "<module>"
            if code.co_filename in (self._own if is_module else self._sources) and (is_module or _is_function(code)):
                frames.append(frame)
            frame = frame.f_back
        return frames[::-1]


def _is_function(code: CodeType) -> bool:
    """Only some Pythons give a frame to a comprehension or an annotation, so none of those counts."""
    is_implicit = is_comprehension(code) or code.co_name.startswith(("__annotate__", "<generic"))
    return bool(code.co_flags & IS_FUNCTION) and not is_implicit


def _instruction(frame: FrameType, code: CodeType) -> str:
    return opname[code.co_code[frame.f_lasti]]


def _has_begun(frame: FrameType, code: CodeType) -> bool:
    """Whether this is a generator or a coroutine that goes on. The low bits of RESUME's argument say after what."""
    if not code.co_flags & CAN_SUSPEND:
        return False
    return _instruction(frame, code) != "RESUME" or bool(code.co_code[frame.f_lasti + 1] & 3)
