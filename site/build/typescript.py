"""Translates Python types into Valibot validators, from which TypeScript infers its own types."""

import dataclasses
import inspect
import json
from collections.abc import Callable, Iterable
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Union,
    Unpack,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from pydantic import AwareDatetime

PLAIN: dict[object, str] = {
    str: "v.string()",
    int: "v.number()",
    float: "v.number()",
    bool: "v.boolean()",
    NoneType: "v.null()",
    Any: "v.unknown()",
    object: "v.unknown()",
    AwareDatetime: "v.string()",
}
# What the page also checks of a type that is Annotated with one of these words.
CONSTRAINTS = {"ISO timestamp": "v.isoTimestamp()", "count": "v.integer(), v.minValue(0)"}


class Module:
    """One TypeScript file. Each record type that is met gets a definition of its own, under its Python name."""

    def __init__(self, source: str) -> None:
        self._lines = [f"// Generated from {source} by site/build/generate.py.", 'import * as v from "valibot";']
        self._names: list[tuple[object, str]] = []

    def __str__(self) -> str:
        return "\n".join([*self._lines, ""])

    def add(self, *records: type, **aliases: object) -> "Module":
        """Define these aliases, and then these TypedDicts or dataclasses."""
        for name, alias in aliases.items():
            self._define(alias, name, self.validator(alias))
        for record in records:
            self.validator(record)
        return self

    def add_constants(self, **values: object) -> "Module":
        self._lines += [f"export const {name} = {json.dumps(value)};" for name, value in values.items()]
        return self

    def add_record(self, name: str, *parts: type) -> "Module":
        """Define a record that has the fields of all these parts."""
        self._define(parts, name, self._object(_fields(*parts)))
        return self

    def add_calls(self, name: str, functions: Iterable[Callable[..., Any]]) -> "Module":
        """Define a record with an entry for each function: its keyword arguments as `given`, and what it `returns`."""
        calls = []
        for function in functions:
            given = get_type_hints(function, include_extras=True)
            returns = self.validator(given.pop("return"))
            for key in [key for key, hint in given.items() if get_origin(hint) is Unpack]:
                given |= _fields(*get_args(given.pop(key)))
            calls.append(f"{function.__name__}: v.object({{ given: {self._object(given)}, returns: {returns} }}),\n")
        self._define(name, name, f"v.object({{\n{''.join(calls)}}})")
        return self

    def validator(self, hint: Any) -> str:
        """The expression that validates a type."""
        if name := next((name for known, name in self._names if known == hint), None):
            return name
        if is_typeddict(hint) or dataclasses.is_dataclass(hint):
            record: Any = hint
            return self._define(record, record.__name__, self._object(_fields(record)), vars(record).get("__doc__"))
        origin, arguments = get_origin(hint), get_args(hint)
        if origin is None and hint in PLAIN:
            return PLAIN[hint]
        if origin is Literal:
            return f"v.picklist({json.dumps(arguments)})" if arguments[1:] else f"v.literal({json.dumps(arguments[0])})"
        if origin is Annotated:
            inner = self.validator(arguments[0])
            checks = [CONSTRAINTS[word] for word in arguments[1:] if isinstance(word, str)]
            return f"v.pipe({', '.join([inner, *checks])})" if checks else inner
        if origin is list or (origin is tuple and arguments[-1] is ...):
            return f"v.array({self.validator(arguments[0])})"
        if origin is NotRequired:
            return f"v.optional({self.validator(arguments[0])})"
        if origin is tuple:
            return f"v.tuple([{self._each(arguments)}])"
        if origin is dict and get_origin(arguments[0]) is Literal:
            return self._object(dict.fromkeys(get_args(arguments[0]), arguments[1]))
        if origin is dict:
            return f"v.record({self._each(arguments)})"
        if origin in (Union, UnionType):
            return f"v.union([{self._each(arguments)}])"
        raise TypeError(f"{hint} has no TypeScript form. Use a TypedDict, a list, a dict, a union or a Literal.")

    def _each(self, hints: tuple[Any, ...]) -> str:
        return ", ".join(map(self.validator, hints))

    def _object(self, fields: dict[str, Any]) -> str:
        entries = "".join(f"  {name}: {self.validator(hint)},\n" for name, hint in fields.items())
        return f"v.object({{\n{entries}}})"

    def _define(self, hint: object, name: str, validator: str, comment: str | None = None) -> str:
        self._names.append((hint, name))
        self._lines += ["", f"export const {name} = {validator};"]
        if comment and not comment.startswith(f"{name}("):  # a dataclass with no docstring is given its signature
            self._lines.append(f"/** {inspect.cleandoc(comment)} */")
        self._lines.append(f"export type {name} = v.InferOutput<typeof {name}>;")
        return name


def _fields(*records: type) -> dict[str, Any]:
    """The fields of these TypedDicts or dataclasses, with each optional one marked NotRequired."""
    fields: dict[str, Any] = {}
    for record in records:
        for name, hint in get_type_hints(record, include_extras=True).items():
            is_unmarked = name in getattr(record, "__optional_keys__", ()) and get_origin(hint) is not NotRequired
            fields[name] = NotRequired[hint] if is_unmarked else hint
    return fields
