"""`run`: code to run and edit, beside its verified output."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Literal, TypedDict

import yaml
from pydantic import Field, StrictBool

from ...kernel.protocol import Request, Step
from ..options import Options, ReadBy, yaml_value
from ..outcome import Outcome
from ..problems import Mistake
from ..proof import ENDLESS_SECONDS, Proof
from ..scan import Node
from .base import options_of
from .cell import Cell, CellOptions, CellSpec

Value = StrictBool | int | float | str
PLAIN_VALUE = re.compile(r"true|false|[-+]?(0|[1-9][\d_]*)?(\.\d*)?(e[-+]?\d+)?", re.IGNORECASE)
# In a menu, only true, false and a number as Python would write it are more than text: not NO, 007 or 12:30.
MENU_ITEM = ReadBy(lambda node: yaml_value(node) if node.value and PLAIN_VALUE.fullmatch(node.value) else node.value)


def _value_or_text(node: yaml.ScalarNode) -> object:
    return yaml_value(node) if node.tag.endswith(("bool", "int", "float")) and ":" not in node.value else node.value


class ControlOptions(Options):
    name: str = Field(pattern=r"^[^\W\d]\w*$", description="use a Python name")
    value: Annotated[Value, ReadBy(_value_or_text)]
    min: float | None = None
    max: float | None = None
    step: float = Field(1, gt=0)
    options: Annotated[list[Value] | None, MENU_ITEM] = None


class MenuOptions(ControlOptions):
    value: Annotated[Value, MENU_ITEM]


class Control(TypedDict):
    kind: Literal["slider", "menu", "tick", "text"]
    name: str
    label: str
    value: Value
    min: float | None
    max: float | None
    step: float
    options: list[Value] | None


class RunOptions(CellOptions):
    endless: bool = False


class RunSpec(CellSpec):
    endless: bool
    controls: list[Control]


class Run(Cell):
    """Code to run and edit, with controls that set its names."""

    kind = "run"
    parts = ("control",)
    options: RunOptions

    def read(self) -> None:
        self.options = self.read_options(RunOptions)
        self.read_code()
        self.controls = [_control(part) for part in self.node.parts]

    @property
    def stores_output(self) -> bool:
        return super().stores_output and not self.options.endless

    @cached_property
    def as_step(self) -> Step | None:
        return None if self.options.endless else super().as_step

    def proofs(self) -> Iterator[Proof]:
        if self.options.endless:
            limit = self.options.time_limit or ENDLESS_SECONDS
            yield Proof(self.request(), self._judge_endless, limit, self.options.stdin, may_loop=True)
            yield from self.pause_proofs()
        else:
            yield from super().proofs()

    def _judge_endless(self, outcome: Outcome) -> None:
        if not outcome.was_stopped:
            detail = outcome.failure["traceback"] if outcome.failure else ""
            raise Mistake(f"{self} should never end, but does", "remove `endless`, or mend the code", detail=detail)

    def request(self) -> Request:
        return {**super().request(), "values": {control["name"]: control["value"] for control in self.controls}}

    def spec(self) -> RunSpec:
        return {**super().spec(), "controls": self.controls, "endless": self.options.endless}

    @property
    def assignments(self) -> str:
        """The controls' first values as Python, for where there are no controls."""
        return "".join(f"{control['name']} = {control['value']!r}\n" for control in self.controls)

    @property
    def script(self) -> str:
        return self.assignments + self.code

    def graded(self) -> object:
        return self.code


def _control(part: Node) -> Control:
    control = options_of(part, ControlOptions)
    if control.options is not None:
        control = options_of(part, MenuOptions)
    kind: Literal["slider", "menu", "tick", "text"]
    if control.options is not None:
        kind = "menu"
        if control.value not in control.options:
            raise Mistake("this control's `value` is not among its `options`", "add it there", part.line)
    elif isinstance(control.value, bool):
        kind = "tick"
    elif isinstance(control.value, str):
        kind = "text"
    else:
        kind = "slider"
        if control.min is None or control.max is None or not control.min <= control.value <= control.max:
            fix = "add them or, for a text box, put the value in quotes"
            raise Mistake("a slider needs `min` and `max`, with its `value` between them", fix, part.line)
    return {
        "kind": kind,
        "name": control.name,
        "label": part.title or control.name,
        "value": control.value,
        "min": control.min,
        "max": control.max,
        "step": control.step,
        "options": control.options,
    }
