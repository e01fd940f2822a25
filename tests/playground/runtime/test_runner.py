"""The child processes that run cells: their time, their memory, their files and their end."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from playground.model.problems import Mistake
from playground.runtime.node import PyodideRunner, find_node
from playground.runtime.runner import Child, Runner
from tests.support import block, checked, wait_until, write_course

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, or needs Linux's memory limit")
STARTS = {
    "subprocess": "import subprocess, sys\npid = subprocess.Popen([sys.executable, '-c', 'while True: pass']).pid",
    "detached": "import subprocess\npid = subprocess.Popen(['sleep', '9999'], start_new_session=True).pid",
    "fork": "import os\npid = os.fork()\nwhile not pid: pass",
    "multiprocessing": (
        "import multiprocessing, time\nprocess = multiprocessing.get_context('fork').Process(target=time.sleep, "
        "args=[9999])\nprocess.start()\npid = process.pid"
    ),
}


@pytest.fixture(params=["CPython", "Pyodide"])
def python(request, with_node):
    with Runner() if request.param == "CPython" else PyodideRunner(find_node()) as child:
        yield child


def has_ended(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def test_a_run_is_one_stream_of_events(python):
    code = "import sys\nprint('a', 'b')\nprint('c', file=sys.stderr)\ninput()"
    outcome = python.run(
        {"code": code, "files": {"example/views.py": "def v(run): return [1]"}, "view": "v"}, 60, ["d"]
    )
    assert outcome.events == [
        {"type": "started", "stdin": ["d"]},
        {"type": "output", "stream": "stdout", "text": "a b\n"},
        {"type": "output", "stream": "stderr", "text": "c\n"},
        {"type": "output", "stream": "stdin", "text": "d\n"},
        {"type": "result", "failure": None, "verdicts": [], "exited": False},
        {"type": "pictures", "pictures": [1], "failure": None},
    ]


@linux_only
def test_both_pythons_have_one_memory_limit(python):
    assert python.run({"code": "bytearray(1_200_000_000)"}, 60).failure["type"] == "MemoryError"
    assert python.run({"code": "print(len(bytearray(600_000_000)))"}, 60).output == "600000000\n"


def test_files_are_sent_once_and_every_run_still_starts_with_them(python, monkeypatch):
    sent, exchange = [], Child.exchange
    monkeypatch.setattr(Child, "exchange", lambda *given: sent.append(json.dumps(given[1])) or exchange(*given))
    code = "print(open('d').read())\nopen('d', 'w').write('spoilt')"
    outputs = [python.run({"code": code, "files": {"example/d": text}}, 60).output for text in ["ONE"] * 3 + ["TWO"]]
    assert (outputs, ["ONE" in message for message in sent]) == (["ONE\n"] * 3 + ["TWO\n"], [True] + [False] * 3)


def test_the_time_limit_starts_once_the_run_is_prepared(tmp_path):
    (tmp_path / "slow.py").write_text("import time\ntime.sleep(3)")
    with Runner() as runner:
        request = {"code": "print(1)", "packages": {"path": str(tmp_path), "imports": ["slow"]}}
        assert runner.run(request, 2).output == "1\n"


@linux_only
@pytest.mark.parametrize("ending", ["", "while True: pass"], ids=["ends", "loops"])
@pytest.mark.parametrize("start", STARTS)
def test_a_process_that_a_cell_starts_ends_with_the_cell(tmp_path, start, ending):
    code = f"{STARTS[start]}\nopen({str(tmp_path / 'pid')!r}, 'w').write(str(pid))\n{ending}"
    with Runner() as runner:
        if ending:
            with pytest.raises(Mistake, match="timed out after 2 s"):
                runner.run({"code": code}, 2)
        else:
            assert runner.run({"code": code}, 60).passed
        wait_until(lambda: has_ended((tmp_path / "pid").read_text()))
        assert runner.run({"code": "print(1)"}, 60).output == "1\n"


@linux_only
@pytest.mark.parametrize("stop", ["SIGHUP", "SIGKILL", "SIGINT"])
@pytest.mark.parametrize("loop", ["while True: pass", "9**9**9"])
def test_a_cell_ends_with_the_command_and_its_folder_goes(tmp_path, terminal_signals, stop, loop):
    note = tmp_path / "note"
    code = f"import os\nwith open({str(note)!r}, 'w') as file: print(os.getpid(), os.getcwd(), file=file)\n{loop}"
    write_course(tmp_path, {"lessons/a.md": block("run", "x", code, ["time_limit: 3000"])})
    with subprocess.Popen([sys.executable, "-m", "playground", "check"], cwd=tmp_path, start_new_session=True) as check:
        wait_until(lambda: note.exists() and note.read_text())
        os.killpg(check.pid, signal.Signals[stop])  # as a terminal does
    pid, folder = note.read_text().split()
    wait_until(lambda: has_ended(pid) and not Path(folder).parents[1].exists())


@linux_only
def test_a_cell_that_needs_too_much_memory_fails_the_check_without_node(tmp_path):
    [problem] = checked(tmp_path, {"lessons/a.md": block("run", "x", "bytearray(1_200_000_000)")})[0].problems
    assert "raises MemoryError" in problem.message
