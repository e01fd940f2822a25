"""Every module of version 0.1.0 can still be imported by its old path, with the functions and classes that it had."""

from importlib import import_module
from pathlib import Path

import pytest

NAMES = dict(line.split(": ") for line in Path(__file__).with_name("python-names.txt").read_text().splitlines())


@pytest.mark.parametrize("path", NAMES)
def test_it_still_resolves(path):
    module = import_module(path)
    assert [name for name in NAMES[path].split() if not hasattr(module, name)] == []
