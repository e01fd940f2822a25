import pytest

from playground.runtime.node import PyodideRunner, find_node
from playground.runtime.runner import Runner


@pytest.fixture(scope="module", params=["CPython", "Pyodide"])
def python(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PLAYGROUND_NODE")
        child = Runner() if request.param == "CPython" else PyodideRunner(find_node())
    with child:
        yield child
