"""Trees of values, and their types.

A tuple, named or not, is a tree whose fields are traced one by one. Anything else is a leaf. The type of a tree is the
same tree with a type at each leaf.
"""

from collections.abc import Callable, Iterable, Iterator
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints


class TraceError(Exception):
    """A function cannot be traced, or a value does not fit the program that was traced."""


def rebuild(like: tuple[Any, ...], items: Iterable[Any]) -> Any:
    """A tuple of `items`, of the same named type as `like` if that has one."""
    return type(like)(*items) if hasattr(like, "_fields") else tuple(items)


def map_leaves(function: Callable[[Any], Any], tree: Any) -> Any:
    """The same tree, with `function` applied to each leaf."""
    if isinstance(tree, tuple):
        return rebuild(tree, [map_leaves(function, item) for item in tree])
    return function(tree)


def walk(tree: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Every part of a tree, the whole first, with the path that Python would take to it."""
    yield path, tree
    if isinstance(tree, tuple):
        fields = getattr(tree, "_fields", None)
        for n, item in enumerate(tree):
            yield from walk(item, f"{path}.{fields[n]}" if fields else f"{path}[{n}]")


def leaves(tree: Any) -> list[Any]:
    return [part for _, part in walk(tree) if not isinstance(part, tuple)]


def from_annotation(annotation: Any) -> Any:
    """The type tree for `str`, `Literal["a", "b"]`, `tuple[str, int]`, a NamedTuple class and so on."""
    origin, parameters = get_origin(annotation), get_args(annotation)
    if isinstance(annotation, tuple):
        return map_leaves(from_annotation, annotation)
    if origin is Literal:
        return annotation
    if origin is tuple and ... not in parameters:
        return from_annotation(parameters)
    if annotation is Any or origin in (Union, UnionType):
        return object
    kind = type(None) if annotation is None else origin or annotation
    if not isinstance(kind, type):
        raise TraceError(f"{annotation!r} is not a type. An abstract rule returns a type, such as str, not a value.")
    if issubclass(kind, tuple) and hasattr(kind, "_fields"):
        hints: Any = get_type_hints(kind)
        record: Any = kind
        return record(*(from_annotation(hints.get(field, object)) for field in record._fields))
    return kind


def options(kind: Any) -> tuple[Any, ...]:
    """The values that a Literal allows. Other types have none."""
    return get_args(kind)


def widen(types: Any) -> Any:
    """Forget which values each Literal allows, and keep their class."""

    def class_of(kind: Any) -> Any:
        classes = {type(option) for option in options(kind)} or {kind}
        return classes.pop() if len(classes) == 1 else object

    return map_leaves(class_of, types)


def describe(types: Any, fields: bool = True) -> str:
    """A type tree as text. Without `fields`, a NamedTuple is only named."""
    if not isinstance(types, tuple):
        return " or ".join(map(repr, options(types))) or str(types.__name__)
    parts = [describe(item, fields) for item in types]
    if not hasattr(types, "_fields"):
        return f"({', '.join(parts)})"
    inside = ", ".join(f"{name}: {part}" for name, part in zip(types._fields, parts, strict=True))
    return f"{type(types).__name__}({inside})" if fields else type(types).__name__


def fits(value: Any, types: Any) -> bool:
    """Whether a value has the type that a type tree describes."""
    if isinstance(types, tuple):
        return isinstance(value, type(types)) and len(value) == len(types) and all(map(fits, value, types))
    if options(types):
        return value in options(types)
    return isinstance(value, (int, float) if types is float else types)


def require(value: Any, types: Any, what: str) -> None:
    """Raise TraceError unless the value fits. `what` names it in the message."""
    if not fits(value, types):
        raise TraceError(f"{what} must be {describe(types)}, and is {value!r:.200}.")
