"""How the stepper reads values of the standard library and of numpy."""

import datetime
import enum
from collections import namedtuple
from decimal import Decimal

import numpy as np
import pytest

from playground.kernel.heap import Heap
from playground.kernel.scopes import RESULT


def shown(value):
    heap = Heap(lambda kind: False)
    heap.look([heap.scope(value, RESULT)], [])
    scope, *things = heap.take_changes()
    return (things[0]["kind"], things[0]["keys"], things[0]["items"]) if things else scope["items"][0]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (enum.IntEnum("Colour", "RED").RED, "Colour.RED"),
        (datetime.datetime(2026, 1, 2), "datetime.datetime(2026, 1, 2, 0, 0)"),
        (Decimal("1.5"), "Decimal('1.5')"),
        (range(3), "range(0, 3)"),
        (namedtuple("Point", "x y")(1, 2), ("Point", ["x", "y"], ["1", "2"])),
        (iter([1]), ("list_iterator", [], [])),
        (np.float64(0.5), "0.5"),
        (np.int8(3), "np.int8(3)"),
        (np.arange(3), ("array", [], ["0", "1", "2"])),
        (np.eye(2, dtype=int), ("array", [], ["[1, 0]", "[0, 1]"])),
        (np.zeros((1, 1, 1)), ("array", [], ["<float64, (1, 1, 1)>"])),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_is_shown_plainly(value, expected):
    assert shown(value) == expected
