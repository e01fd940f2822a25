"""Python types, as the validators that the page gets."""

import json
import runpy
from dataclasses import dataclass
from typing import Annotated, Literal, NotRequired, TypedDict

import pytest

from tests.support import ROOT, succeed

Module = runpy.run_path(str(ROOT / "site/build/typescript.py"))["Module"]


@dataclass
class Inner:
    count: Annotated[int, "count"]


class Outer(TypedDict):
    kind: Literal["a", "b"]
    pairs: list[tuple[str, bool]]
    inner: dict[str, Inner | None]
    note: NotRequired[str]


def test_the_validator_accepts_what_the_type_allows_and_nothing_else():
    good = {"kind": "a", "pairs": [["x", True]], "inner": {"p": {"count": 1}, "q": None}}
    changes = [{}, {"note": "n"}, {"kind": "c"}, {"pairs": [["x", 1]]}, {"inner": {"p": {"count": -1}}}, {"note": None}]
    samples = [*(good | change for change in changes), {"kind": "a"}]
    script = f"{Module('a test').add(Outer)}console.log({json.dumps(samples)}.map((data) => +v.is(Outer, data)).join())"
    bundled = succeed(ROOT, ROOT / "node_modules/.bin/esbuild", "--bundle", "--loader=ts", input=script)
    assert succeed(ROOT, "node", input=bundled) == "1,1,0,0,0,0,0\n"


def test_a_type_that_json_cannot_carry_is_refused():
    with pytest.raises(TypeError, match="has no TypeScript form"):
        Module("a test").add(Tags=set[str])
