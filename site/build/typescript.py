"""Translates Python types into Valibot validators, from which TypeScript infers its own types."""

import dataclasses
import inspect
import json
from collections.abc import Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin, get_type_hints, is_typeddict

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
        self._define(parts, name, self._object(*parts))
        return self

    def validator(self, hint: Any) -> str:
        """The expression that validates a type."""
        if name := next((name for known, name in self._names if known == hint), None):
            return name
        if is_typeddict(hint) or dataclasses.is_dataclass(hint):
            record: Any = hint
            return self._define(record, record.__name__, self._object(record), vars(record).get("__doc__"))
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
        if origin is tuple:
            return f"v.tuple([{self._each(arguments)}])"
        if origin in (dict, Mapping):
            return f"v.record({self._each(arguments)})"
        if origin in (Union, UnionType):
            return f"v.union([{self._each(arguments)}])"
        raise TypeError(f"{hint} has no TypeScript form. Use a TypedDict, a list, a dict, a union or a Literal.")

    def _each(self, hints: tuple[Any, ...]) -> str:
        return ", ".join(map(self.validator, hints))

    def _object(self, *records: type) -> str:
        fields = []
        for record in records:
            optional = getattr(record, "__optional_keys__", ())
            for name, hint in get_type_hints(record, include_extras=True).items():
                value = self.validator(get_args(hint)[0] if get_origin(hint) is NotRequired else hint)
                fields.append(f"  {name}: {f'v.optional({value})' if name in optional else value},\n")
        return f"v.object({{\n{''.join(fields)}}})"

    def _define(self, hint: object, name: str, validator: str, comment: str | None = None) -> str:
        self._names.append((hint, name))
        self._lines += ["", f"export const {name} = {validator};"]
        if comment and not comment.startswith(f"{name}("):  # a dataclass with no docstring is given its signature
            self._lines.append(f"/** {inspect.cleandoc(comment)} */")
        self._lines.append(f"export type {name} = v.InferOutput<typeof {name}>;")
        return name
