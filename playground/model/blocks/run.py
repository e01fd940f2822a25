"""`run`: code to run and edit, beside its verified output."""

from typing import Literal, TypedDict

from pydantic import Field, StrictBool

from ...kernel.protocol import Request
from ..options import Options
from ..problems import Mistake
from ..scan import Node
from .base import options_of
from .cell import Cell, CellOptions, CellSpec

Value = StrictBool | int | float | str


class ControlOptions(Options):
    name: str = Field(pattern=r"^[^\W\d]\w*$", description="use a Python name")
    value: Value
    min: float | None = None
    max: float | None = None
    step: float = Field(1, gt=0)
    options: list[Value] | None = None


class Control(TypedDict):
    kind: Literal["slider", "menu", "tick", "text"]
    name: str
    label: str
    value: Value
    min: float | None
    max: float | None
    step: float
    options: list[Value] | None


class RunSpec(CellSpec):
    controls: list[Control]


class Run(Cell):
    """Code to run and edit, with controls that set its names."""

    kind = "run"
    parts = ("control",)

    def read(self) -> None:
        self.options = self.read_options(CellOptions)
        self.read_code()
        self.controls = [_control(part) for part in self.node.parts]

    def request(self) -> Request:
        return {**super().request(), "values": {control["name"]: control["value"] for control in self.controls}}

    def spec(self) -> RunSpec:
        return {**super().spec(), "controls": self.controls}

    def graded(self) -> object:
        return self.code


def _control(part: Node) -> Control:
    control = options_of(part, ControlOptions)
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
            raise Mistake("a slider needs `min` and `max`, with its `value` between them", "add them", part.line)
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
