"""The objects that the stepper shows. It numbers them, and reports only those that have changed."""

import builtins
from collections.abc import Callable, Iterator
from itertools import chain, count, islice, repeat
from operator import is_not
from typing import Any

from .protocol import MAX_ITEMS, Thing, Value
from .values import Reader, ToText, reader_for

# A private copy of the builtins, because this runs while a cell may have patched the real ones.
globals()["__builtins__"] = dict(vars(builtins))

MAX_VALUES = 1_000  # looked at in one step; the objects that are furthest from the current call are left closed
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
        self._watched: list[Node] = []
        self._polled: list[Node] = []
        self._views: list[Any] = []
        self._sizes: list[int] = []
        self._seen: list[Any] = []

    def scope(self, owner: object, reader: Reader) -> Node:
        """A set of variables, which `reader` gets from `owner`. It is reported while it is among the roots."""
        number = next(self._numbers)
        return Node(number, owner, reader, -1 - number)

    def look(self, roots: list[Node], active: list[Node]) -> None:
        """Note what has changed in all that `roots` reach. Of the scopes that were in view, only `active` can have."""
        for node in chain(active, self._polled):
            if node.is_open:
                self._read(node)
        is_mutated = self._sizes != list(map(len, self._views)) or any(map(is_not, self._contents(), self._seen))
        if is_mutated:
            for node in self._watched:
                self._read(node)
            self._remember()
        self.show(roots)

    def show(self, roots: list[Node]) -> None:
        """Keep in view only what `roots` reach."""
        for root in roots:
            if not root.is_open:
                self._read(root)
        if roots is not self._roots:
            for root in self._roots:
                if root not in roots:
                    self._needs_walk |= bool(root.children)
                    root.close()
            self._roots = roots
        if self._needs_walk:
            self._walk()

    def take_changes(self) -> list[Thing]:
        changed, self._changed = self._changed, []
        return changed

    def _walk(self) -> None:
        """Open the objects that have come into reach, nearest first, and forget those that have left it."""
        kept: dict[int, Node] = {}
        room = MAX_VALUES
        queue = self._roots.copy()
        for node in queue:
            if room <= 0 and node.reader.shape != "scope":
                self._leave_closed(node)
            elif not node.is_open:
                self._read(node)
            room -= len(node.items)
            for child in node.children:
                if child.identity not in kept:
                    kept[child.identity] = child
                    queue.append(child)
        self._needs_walk = False
        if kept.keys() != self._nodes.keys():
            for identity in self._nodes.keys() - kept.keys():
                self._nodes[identity].close()
        self._nodes = kept
        opened = [node for node in kept.values() if node.is_open]
        self._polled = [node for node in opened if not node.reader.views]
        self._watched = [node for node in opened if node.reader.views]
        self._views = [view for node in self._watched if node.reader.views for view in node.reader.views(node.value)]
        self._remember()

    def _remember(self) -> None:
        self._sizes, self._seen = list(map(len, self._views)), list(self._contents())

    def _contents(self) -> Iterator[Any]:
        """The items of every watched object. No Python runs for any of them, which is what makes a step quick."""
        return chain.from_iterable(map(islice, self._views, repeat(MAX_ITEMS)))

    def _read(self, node: Node) -> None:
        keys, items, size = node.reader.read(node.value)
        is_same = node.is_open and size == node.size and len(items) == len(node.items)
        if is_same and not any(map(is_not, items, node.items)) and not any(map(is_not, keys, node.keys)):
            return
        children: list[Node] = []
        if node.reader.shape in NAMED:
            names = [key if type(key) is str else self._value_of(key, children) for key in keys]
        else:
            names = [self._value_of(key, children) for key in keys]
        self._report(node, names, [self._value_of(item, children) for item in items], size)
        self._needs_walk |= children != node.children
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
