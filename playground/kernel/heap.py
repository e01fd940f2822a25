"""The objects that the stepper shows. It numbers them, and reports only those that have changed."""

import builtins
from collections.abc import Callable
from gc import get_referents
from itertools import chain, compress, count, repeat
from operator import is_not, ne, or_
from typing import Any

from .protocol import Thing, Value
from .values import Reader, ToText, first, reader_for

# A private copy of the builtins, because this runs while a cell may have patched the real ones.
globals()["__builtins__"] = dict(vars(builtins))

# Looked into at one step. The objects that are furthest from the current call are left closed.
MAX_OBJECTS, MAX_VALUES = 60, 1_000
NAMED = ("object", "class", "scope")  # the shapes whose keys are names


class Node:
    """One object, or one set of variables, as it was last seen."""

    __slots__ = ("children", "identity", "is_open", "items", "keys", "number", "reader", "reported", "size", "value")

    def __init__(self, number: int, value: Any, reader: Reader, identity: int) -> None:
        self.number, self.value, self.reader, self.identity = number, value, reader, identity
        self.reported: Thing | None = None
        self.close()

    def close(self) -> None:
        """Let go of what it holds, so that the program's objects end when they would without the stepper."""
        self.is_open = False
        self.keys: list[Any] = []
        self.items: list[Any] = []
        self.children: list[Node] = []
        self.size = 0


class Watch:
    """Tells which objects have changed. No Python runs for one that has not, which is what makes a step quick."""

    def __init__(self, nodes: list[Node]) -> None:
        pairs = [(node, view) for node in nodes if node.reader.views for view in node.reader.views(node.value)]
        self._owners, self._views = [node for node, _ in pairs], [view for _, view in pairs]
        self._sizes, self._seen = list(map(len, self._views)), list(map(first, self._views))
        self._polled = [node for node in nodes if not node.reader.views and not node.reader.has_slots]
        self._slotted = [node for node in nodes if node.reader.has_slots]
        self._slotted_values = [node.value for node in self._slotted]
        self._in_slots = get_referents(*self._slotted_values)

    def suspects(self) -> list[Node]:
        """Those that may have changed since the last call."""
        sizes = list(map(len, self._views))
        has_other_items = map(any, map(map, repeat(is_not), self._views, self._seen))
        changed = list(compress(count(), map(or_, map(ne, sizes, self._sizes), has_other_items)))
        self._sizes = sizes
        for position in changed:
            self._seen[position] = first(self._views[position])
        found = [*self._polled, *map(self._owners.__getitem__, changed)]
        if self._slotted:
            held, self._in_slots = self._in_slots, get_referents(*self._slotted_values)
            if len(held) != len(self._in_slots) or any(map(is_not, held, self._in_slots)):
                found += self._slotted
        return found


class Heap:
    """`size` counts, roughly in characters, all that has been reported."""

    def __init__(self, is_learners: Callable[[type], bool]) -> None:
        self.size = 0
        self._is_learners = is_learners
        self._numbers = count()
        self._ways: dict[object, Reader | ToText] = {}
        self._kinds: list[type] = []  # kept, so that no other class gets the id of one in `_ways`
        self._nodes: dict[int, Node] = {}
        self._roots: list[Node] = []
        self._changed: list[Thing] = []
        self._needs_walk = False
        self._held: set[Node] = set()  # what the roots held themselves, at the last walk
        self._watch = Watch([])

    def scope(self, owner: object, reader: Reader) -> Node:
        """A set of variables, which `reader` gets from `owner`. It is reported while it is among the roots."""
        number = next(self._numbers)
        return Node(number, owner, reader, -1 - number)

    def look(self, roots: list[Node], active: list[Node]) -> None:
        """Note what has changed in all that `roots` reach. Of the scopes that were in view, only `active` can have."""
        for node in chain(active, self._watch.suspects()):
            if node.is_open:
                self._read(node)
        self.show(roots)

    def show(self, roots: list[Node]) -> None:
        """Keep in view only what `roots` reach."""
        for root in roots:
            if not root.is_open:
                self._read(root)
        if roots is not self._roots:
            for root in self._roots:
                if root not in roots:
                    root.close()
            self._roots = roots
        held = {child for root in roots for child in root.children}
        if self._needs_walk or held != self._held:
            self._held = held
            self._walk()

    def take_changes(self) -> list[Thing]:
        changed, self._changed = self._changed, []
        return changed

    def _walk(self) -> None:
        """Open the objects that have come into reach, nearest first, and forget those that have left it."""
        kept: dict[int, Node] = {}
        opened: list[Node] = []
        room = MAX_VALUES
        queue = self._roots.copy()
        for node in queue:
            is_object = node.reader.shape != "scope"
            if is_object and (room <= 0 or len(opened) >= MAX_OBJECTS):
                self._leave_closed(node)
            elif is_object:
                if not node.is_open:
                    self._read(node)
                opened.append(node)
                room -= len(node.items)
            for child in node.children:
                if child.identity not in kept:
                    kept[child.identity] = child
                    queue.append(child)
        for identity in self._nodes.keys() - kept.keys():
            self._nodes[identity].close()
        self._nodes, self._needs_walk, self._watch = kept, False, Watch(opened)

    def _read(self, node: Node) -> None:
        keys, items, size = node.reader.read(node.value)
        if size < 0 and node.is_open:
            return
        is_same = node.is_open and size == node.size and len(items) == len(node.items)
        if is_same and not any(map(is_not, items, node.items)) and not any(map(is_not, keys, node.keys)):
            return
        children: list[Node] = []
        if node.reader.shape in NAMED:
            names = [key if type(key) is str else self._value_of(key, children) for key in keys]
        else:
            names = [self._value_of(key, children) for key in keys]
        self._report(node, names, [self._value_of(item, children) for item in items], size)
        self._needs_walk |= children != node.children and node.reader.shape != "scope"
        node.keys, node.items, node.size, node.children, node.is_open = keys, items, size, children, True

    def _leave_closed(self, node: Node) -> None:
        if node.is_open or not node.reported:
            node.close()
            self._report(node, [], [], -1)

    def _report(self, node: Node, keys: list[Value], items: list[Value], size: int) -> None:
        kind, shape = node.reader[:2]
        thing: Thing = {"id": node.number, "kind": kind, "shape": shape, "keys": keys, "items": items, "size": size}
        if thing != node.reported:
            node.reported = thing
            self._changed.append(thing)
            self.size += 80 + len(str(keys)) + len(str(items))

    def _value_of(self, value: object, children: list[Node]) -> Value:
        kind = type(value)
        key = kind if type(kind) is type else id(kind)  # a metaclass may define `__hash__`
        way = self._ways.get(key)
        if way is None:
            way = self._ways[key] = reader_for(kind, self._is_learners)
            self._kinds.append(kind)
        if not isinstance(way, Reader):
            return way(value)
        identity = id(value)
        node = self._nodes.get(identity)
        if node is None:
            node = self._nodes[identity] = Node(next(self._numbers), value, way, identity)
        children.append(node)
        return node.number
