"""The kinds of block. Any class of this folder that sets `kind` is one: docs/new-block.md shows how to add another."""

from importlib import import_module
from pkgutil import iter_modules

from .base import Block
from .blanks import Blanks
from .cell import Cell
from .choice import Choice
from .claim import Claim
from .exercise import Exercise
from .order import Order
from .parsons import Parsons
from .predict import Predict
from .reflect import Reflect
from .run import Run

KINDS: dict[str, type[Block]] = {
    value.kind: value
    for module in iter_modules(__path__)
    for value in vars(import_module(f"{__name__}.{module.name}")).values()
    if isinstance(value, type) and issubclass(value, Block) and "kind" in vars(value)
}
PARTS = {name: kind.parts for name, kind in KINDS.items()}

__all__ = [
    "KINDS",
    "PARTS",
    "Blanks",
    "Block",
    "Cell",
    "Choice",
    "Claim",
    "Exercise",
    "Order",
    "Parsons",
    "Predict",
    "Reflect",
    "Run",
]
