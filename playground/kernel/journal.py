"""Writes down the steps of a run, and sends them on in batches. tracer.py says when there is one."""

import builtins
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from .heap import Heap, Node
from .protocol import CELL, SHOWN_CALLS, Limit, Moment, MomentKind, Steps, Stream
from .scopes import GLOBALS, LOCALS, RESULT, Globals
from .statements import Statement, statements_by_line
from .values import class_data, is_learners_class

# A private copy of the builtins, because this runs while a cell may have patched the real ones.
globals()["__builtins__"] = dict(vars(builtins))

# A run that is stopped loses the steps that have not been sent, so a short one sends each at once.
EAGER_STEPS, BATCH = 100, 200
NO_RESULT = object()


class Routine:
    """What all calls of one function share."""

    def __init__(self, code: CodeType, source: int, statements: dict[int, Statement]) -> None:
        self.code, self.source, self.statements = code, source, statements
        self.is_module = code.co_name == "<module>"
        start = code.co_firstlineno
        self.head = statements.get(start) or Statement(start, start, start)
        self.name = "" if self.is_module else code.co_qualname.rpartition("<locals>.")[2]


class Activation:
    """A call that has not returned. A generator gets a new one each time it goes on."""

    def __init__(self, number: int, routine: Routine, frame: FrameType, own: Node | None, module: Node) -> None:
        self.frame: FrameType | None = frame
        self.number, self.routine, self.own, self.globals = number, routine, own, module
        self.statement: Statement | None = None
        self.offset = -1  # of the instruction at which that statement began
        self.was_thrown_in = self.was_loading = False

    def let_go(self) -> None:
        """A frame would keep its variables alive."""
        self.frame = None
        if self.own:
            self.own.value = None


class Journal:
    """`sources` are the learner's files by name, and `own_cell` names that of the block itself."""

    def __init__(self, emit: Callable[[Steps], None], sources: dict[str, str], own_cell: str, root: str) -> None:
        self.stack: list[Activation] = []
        self.count = 0
        self._emit, self._sources, self._own_cell, self._root = emit, sources, own_cell, root
        self._heap = Heap(self._is_learners)
        self._roots: list[Node] = []
        self._files: dict[str, tuple[int, dict[int, Statement]]] = {}
        self._routines: dict[tuple[str, CodeType], Routine] = {}
        self._modules: dict[int, Node] = {}
        self._suspended: dict[int, Node | None] = {}  # by the id of the frame
        self._calls = 0
        self._outermost: Activation | None = None  # the last that was on the stack
        self._has_entered = False  # a call, since the last step: its caller may have assigned on the way
        self._batch = _empty_batch()

    @property
    def size(self) -> int:
        """Roughly, the characters that have been written down."""
        return self._heap.size + 100 * (self._calls + self.count)

    def enter(self, frame: FrameType, code: CodeType, goes_on: bool = False) -> Activation:
        """A generator that `goes_on` has the variables that it had, so that what is new among them shows."""
        module = self._modules.get(identity := id(frame.f_globals))
        if module is None:
            names = Globals(frame.f_globals, lambda owner: self._is_learners(owner) and class_data(owner)[2] > 1)
            module = self._modules[identity] = self._heap.scope(names, GLOBALS)
        routine = self._routines.get((code.co_filename, code))
        if routine is None:
            routine = self._routines[code.co_filename, code] = Routine(code, *self._file(code.co_filename))
            module.value.add_names_of(code)
        own = None if routine.is_module else self._heap.scope(frame, LOCALS)
        if goes_on and (earlier := self._suspended.pop(id(frame), None)):
            own, earlier.value = earlier, frame
        call = Activation(self._calls, routine, frame, own, module)
        caller = self.stack[-1] if self.stack else None
        self._calls += 1
        self._batch["calls"].append(
            {
                "name": routine.name,
                "source": routine.source,
                "lines": None if routine.is_module else (routine.head.first, routine.head.end),
                "caller": caller.number if caller else None,
                "calledAt": caller.statement.first if caller and caller.statement else 0,
                "locals": own.number if own else None,
                "globals": module.number,
            }
        )
        self.stack.append(call)
        self._outermost, self._has_entered = self.stack[0], True
        self._bring_into_view()
        return call

    def leave(self, is_suspended: bool = False) -> None:
        """The innermost call has ended. Its variables are let go at once, as they would be without the stepper."""
        call = self.stack.pop()
        if is_suspended:
            self._suspended[id(call.frame)] = call.own
        call.let_go()
        self._bring_into_view()
        self._heap.show(self._roots)

    def leave_all(self) -> None:
        for call in self.stack:
            call.let_go()
        self.stack.clear()
        self._roots = []
        self._heap.show(self._roots)
        for module in self._modules.values():
            module.value.forget()

    def record(self, kind: MomentKind, result: Any = NO_RESULT) -> None:
        """Add a step in the innermost call or, if there is none, where the last one ended."""
        if len(self._batch["steps"]) >= BATCH:
            self.send()
        call = self.stack[-1] if self.stack else self._outermost
        roots = self._roots or ([call.globals] if call else [])
        # Any call can assign to a global, and an inner function to a variable of an outer one.
        active = [root for root in roots if root.reader is GLOBALS]
        for each in self.stack[-SHOWN_CALLS:]:
            if each.own and (each is call or each.routine.code.co_cellvars or self._has_entered):
                active.append(each.own)
        self._has_entered = False
        holder = None if result is NO_RESULT else self._heap.scope(result, RESULT)
        self._heap.look([holder, *roots] if holder else roots, active)
        statement = call and kind != "end" and (call.statement or call.routine.head)
        moment: Moment = {
            "kind": kind,
            "call": call.number if call else None,
            "lines": statement[:2] if statement else None,
            "things": self._heap.take_changes(),
        }
        if holder:
            moment["result"] = holder.number
            holder.value = None
            self._heap.show(roots)
        self._batch["steps"].append(moment)
        if self.count < EAGER_STEPS and kind != "print":  # its text is still to come
            self.send()
        self.count += 1

    def add_output(self, step: int, stream: Stream, text: str) -> None:
        self._batch["printed"].append({"step": step, "stream": stream, "text": text})
        if self.count < EAGER_STEPS and step < self.count:
            self.send()

    def mark_checks(self) -> None:
        """The steps from here on are of calls that checks make."""
        self._batch.setdefault("checks", self.count)

    def mark_pause(self) -> None:
        """The next step is the one that the author chose."""
        self._batch["pause"] = self.count

    def send(self, limit: Limit | None = None) -> None:
        batch, self._batch = self._batch, _empty_batch()
        self._emit(batch | {"limit": limit} if limit else batch)

    def _is_learners(self, kind: type) -> bool:
        return is_learners_class(kind, self._root)

    def _file(self, name: str) -> tuple[int, dict[int, Statement]]:
        if name not in self._files:
            text = self._sources[name]
            self._files[name] = len(self._files), statements_by_line(text)
            self._batch["sources"].append({"name": CELL if name == self._own_cell else name, "text": text})
        return self._files[name]

    def _bring_into_view(self) -> None:
        """The innermost calls and the outermost one, with the globals of those two."""
        calls = self.stack[-SHOWN_CALLS:][::-1]
        scopes = [calls[0].own, calls[0].globals] if calls else []
        scopes += [call.own for call in calls[1:]]
        scopes += [self.stack[0].own, self.stack[0].globals] if calls else []
        self._roots = [scope for scope in dict.fromkeys(scopes) if scope]


def _empty_batch() -> Steps:
    return {"type": "steps", "sources": [], "calls": [], "steps": [], "printed": []}
