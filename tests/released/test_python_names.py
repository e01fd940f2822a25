"""Every module of version 0.1.0 can still be imported by its old path, with the functions and classes that it had."""

from importlib import import_module
from pathlib import Path

import pytest

from tests.support import checked

NAMES = dict(line.split(": ") for line in Path(__file__).with_name("python-names.txt").read_text().splitlines())


@pytest.mark.parametrize("path", NAMES)
def test_it_still_resolves(path):
    module = import_module(path)
    assert [name for name in NAMES[path].split() if not hasattr(module, name)] == []


def test_an_old_path_gives_the_very_same_objects():
    from playground.blocks.base import Block

    from playground import blocks, course
    from playground.model import course as new_course
    from playground.model.blocks import Block as NewBlock

    assert (course, Block, blocks.__name__) == (new_course, NewBlock, "playground.model.blocks")
    with pytest.raises(ModuleNotFoundError):
        import_module("playground.blocks.absent")


OLD_KIND = """
from ..options import Options
from ..problems import Mistake
from .base import Block


class SumOptions(Options):
    equals: str


class Sum(Block):
    kind = "sum"
    interactive = False

    def read(self):
        self.equals = self.read_options(SumOptions).equals

    def verify(self, verifier):
        if verifier.run(self, {"code": f"print({self.title})"}, 30).output.strip() != self.equals:
            raise Mistake("that is not the sum")
"""


@pytest.mark.parametrize(("equals", "problems"), [(3, []), (4, ["that is not the sum"])])
def test_a_kind_of_block_that_runs_code_through_the_verifier_still_works(tmp_path, monkeypatch, equals, problems):
    names = {"__package__": "playground.blocks"}
    exec(OLD_KIND, names)
    blocks = import_module("playground.blocks")
    monkeypatch.setitem(blocks.KINDS, "sum", names["Sum"])
    monkeypatch.setitem(blocks.PARTS, "sum", ())
    course, _ = checked(tmp_path, {"lessons/a.md": f"/// sum | 1 + 2\n    equals: {equals}\n///\n"})
    assert [problem.message for problem in course.problems] == problems
