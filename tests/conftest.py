import os
import shutil
import signal

import pytest
from hypothesis import settings

from tests.support import ROOT, write_course

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")
# Starting Pyodide for each small course would double the suite's time. The tests of that ask for `with_node`.
os.environ.setdefault("PLAYGROUND_NODE", "none")
# No test may reach for Pyodide's host. Those that need its builds start a mirror of their own.
os.environ["PLAYGROUND_PACKAGE_MIRROR"] = "no-mirror"


def pytest_collection_modifyitems(items):
    # Once Playwright has started, its event loop is running in this thread, and asyncio.run() refuses to work.
    items.sort(key=lambda item: "playground_browser" in item.fixturenames)


@pytest.fixture
def terminal_signals():
    """Ctrl-C and a closed terminal act as usual, here and in child processes, even under nohup."""
    usual = {signal.SIGINT: signal.default_int_handler, signal.SIGHUP: signal.SIG_DFL}
    before = {number: signal.signal(number, handler) for number, handler in usual.items()}
    yield
    for number, handler in before.items():
        signal.signal(number, handler)


@pytest.fixture
def with_node(monkeypatch):
    monkeypatch.delenv("PLAYGROUND_NODE")


@pytest.fixture
def first_lesson(tmp_path):
    """A course of its own, holding a copy of the first lesson and its example."""
    name = "retrieval-as-a-tool"
    shutil.copytree(ROOT / "examples" / name, tmp_path / "examples" / name)
    (tmp_path / "examples" / name / "outputs/home.txt").unlink()
    return write_course(tmp_path, {f"lessons/{name}.md": (ROOT / f"lessons/{name}.md").read_bytes()})


@pytest.fixture
def learner(visit, publish):
    """A new visitor to the real course."""
    return visit(publish(ROOT))
