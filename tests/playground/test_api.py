"""The public names are those of docs/python.md. Each exists, says what it does, and keeps its parameters."""

import inspect
import re
import sys
from importlib import import_module

import pytest

from playground.model.blocks import Block
from playground.model.course import load_course
from playground.verify import Verifier, verify
from tests.support import ROOT, block, command, write_course

MANUAL = (ROOT / "docs/python.md").read_text(encoding="utf-8")
PUBLIC = {path: re.findall(r"\w+", names) for path, names in re.findall(r"^\| `(.+?)` \| (.+?) \|", MANUAL, re.M)}


@pytest.mark.parametrize("path", PUBLIC)
def test_each_name_exists_and_has_a_docstring_of_its_own(path):
    module = import_module(path)
    assert sorted(getattr(module, "__all__", PUBLIC[path])) == sorted(PUBLIC[path])
    for name in PUBLIC[path]:
        value = getattr(module, name)
        if inspect.isclass(value) or inspect.isfunction(value):
            assert not (value.__doc__ or f"{name}(").startswith(f"{name}("), f"{name} has no docstring"


@pytest.mark.parametrize(
    ("function", "parameters"),
    [
        (load_course, ["config", "with_drafts"]),
        (verify, ["course", "update", "reuse", "pyodide"]),
        (Verifier.run, ["self", "block", "request", "time_limit", "stdin"]),
        (Block.verify, ["self", "verifier"]),
    ],
)
def test_released_parameters_keep_their_names_and_places(function, parameters):
    assert list(inspect.signature(function).parameters)[: len(parameters)] == parameters


def test_the_example_of_the_manual_runs(tmp_path):
    [code] = re.findall(r"```python\n(.*?)```", MANUAL, re.S)
    write_course(tmp_path, {"lessons/a.md": block("run", "x", "1 / 0")})
    assert "run `x` raises ZeroDivisionError" in command(tmp_path, sys.executable, "-c", code).stdout


def test_the_kernel_and_its_child_processes_need_only_the_standard_library():
    code = "import playground.child.witness, playground.child.keeper, playground.kernel.pictures"
    result = command(ROOT, sys.executable, "-S", "-c", code)
    assert (result.returncode, result.stdout) == (0, "")
