"""Reads YAML options into a typed model, and points at the author's line when they do not fit."""

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from .problems import Mistake, suggest

Texts = Annotated[list[str], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]


@dataclass(frozen=True)
class ReadBy:
    """Annotates an option that YAML's guesses would spoil: to those, `007` is 7, `12:30` is 750 and `no` is false."""

    scalar: Callable[[yaml.ScalarNode], object]

    def read(self, node: yaml.Node) -> object:
        if isinstance(node, yaml.SequenceNode):
            return [self.read(item) for item in node.value]
        return self.scalar(node) if isinstance(node, yaml.ScalarNode) else yaml_value(node)


def yaml_value(node: yaml.Node) -> object:
    """What YAML makes of a node."""
    return yaml.SafeLoader("").construct_document(node)


def _as_lines(value: object) -> object:
    texts = value if isinstance(value, list) else [value]
    return [
        line for text in texts for line in (text.removesuffix("\n").split("\n") if isinstance(text, str) else [text])
    ]


AS_TYPED = ReadBy(lambda node: node.value)
# Lines of input, each just as it is written: a list, or a `|` block.
Lines = Annotated[list[str], BeforeValidator(_as_lines), AS_TYPED]


class Options(BaseModel):
    """The base of a block's options. Unknown ones are refused. A field's `description` is the fix for a bad value."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)


Model = TypeVar("Model", bound=Options)


def read_options(model: type[Model], lines: list[str], opener: int, owner: str) -> Model:
    """Read the options of `owner`, as messages name it.

    `lines` stand directly below line number `opener`. Raises a group with a Mistake for each bad option.
    """
    source = textwrap.dedent("\n".join(lines))
    positions: dict[str, int] = {}
    for number, line in enumerate(source.split("\n"), opener + 1):
        if key := re.match(r"([\w-]+)\s*:", line):
            if key[1] in positions:
                raise Mistake(f"the option `{key[1]}` is given twice", "keep one", number)
            positions[key[1]] = number
    try:
        return model.model_validate(_parse(model, source, opener))
    except ValidationError as error:
        first_for_each = {str(detail["loc"][0]): detail for detail in reversed(error.errors())}
        mistakes = [
            _explain(model, name, detail, owner, positions.get(name, opener)) for name, detail in first_for_each.items()
        ]
        raise ExceptionGroup("bad options", mistakes) from None


def _parse(model: type[Options], source: str, opener: int) -> dict[str, Any]:
    fix = 'write each as `name: value`, and quote a value that holds a colon or is a sign: `line: "total:"`, `[3, "*"]`'
    readers = {
        name: m.read for name, field in model.model_fields.items() for m in field.metadata if isinstance(m, ReadBy)
    }
    try:
        root = yaml.compose(source, yaml.SafeLoader)
        if root is not None and not isinstance(root, yaml.MappingNode):
            raise Mistake("these lines are indented like options, but are not", fix, opener + 1)
        pairs = [(str(name.value), node) for name, node in root.value] if root else []
        return {name: readers.get(name, yaml_value)(node) for name, node in pairs}
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        line = opener + 1 + (min(mark.line, source.count("\n")) if mark else 0)
        raise Mistake(f"these options cannot be read: {getattr(error, 'problem', error)}", fix, line) from None


def _explain(model: type[Options], name: str, detail: Any, owner: str, line: int) -> Mistake:
    if detail["type"] == "extra_forbidden":
        return Mistake(f"{owner} has no option `{name}`", suggest(name, model.model_fields), line)
    if detail["type"] == "missing":
        return Mistake(f"{owner} needs `{name}`", f"add `{name}: ...` on the next line, indented by four spaces", line)
    if isinstance(detail["input"], dict):
        return Mistake(f"`{name}` has a value with a colon in it", 'quote that value, as in `"note: this"`', line)
    fix = model.model_fields[name].description or detail["msg"].replace("Input should", "it should")
    return Mistake(f"`{name}` cannot be {detail['input']!r}", fix, line)
