"""Whatever a cell does, the learner gets an explanation, keeps the edit, and the next run is right."""

import sys

from playwright.sync_api import expect

from tests.support import command
from tests.vandals import PROBE, VANDALS

BROWSER_VANDALS = {
    "deleting the library": "import os; os.remove('/lib/python314.zip')",
    "leaving a task": (
        "import asyncio\nasync def later():\n    while True: await asyncio.sleep(0); print('late')\n"
        "asyncio.ensure_future(later())"
    ),
    "leaving a timer": "import asyncio; asyncio.get_event_loop().call_later(0.2, print, 'late')",
    "patching the worker": "import js; js.JSON.parse = js.Object",
}
ENDINGS = {
    "def f(): f()\nf()": "kept calling itself",
    "x = []\nwhile True: x.append(bytearray(10**8))": "more memory",
    "import os; os._exit(1)": "ended or crashed Python",
    "import os; os.abort()": "ended or crashed Python",
    "import sys; sys.exit(2)": "ended Python with exit",
    "exit()": "ended Python with exit",
}


def test_the_next_run_is_right_after_every_vandal(visitor):
    visitor.open("cells/")
    vandal, probe = visitor.block("a"), visitor.block("b")
    clean = probe.run(PROBE + "import asyncio; await asyncio.sleep(0.25)")
    probe.expect_state("done")
    for name, code in (VANDALS | BROWSER_VANDALS).items():
        vandal.run(code)
        assert probe.run() == clean, name


def test_every_ending_is_explained(visitor):
    visitor.open("cells/")
    cell = visitor.block("a")
    for code, words in ENDINGS.items():
        cell.run(code)
        assert words in cell.status.inner_text(), code
        expect(cell.textbox("Code")).to_contain_text(code.split("\n")[-1])
        assert visitor.block("b").run() == "b\n"


def test_stop_and_the_time_limit_end_a_loop_and_a_flood(visitor):
    visitor.open("cells/")
    cell, limited = visitor.block("a"), visitor.block("limited")
    cell.write("print('started', end='')\nwhile True: pass")
    cell.button("Run").click()
    expect(cell.log).to_have_text("started")
    cell.expect_state("running")
    cell.button("Stop").click()
    cell.expect_state("stopped")
    cell.write("while True: print('x')")
    cell.button("Run").click()
    expect(cell.status).to_contain_text("cut off")
    cell.button("Stop").click()
    assert cell.finish() == "x\n" * 5000
    limited.run("while True:\n    try: pass\n    except BaseException: pass")
    expect(limited.status).to_contain_text("time limit of 3 seconds")
    assert visitor.block("b").run() == "b\n"


def test_output_is_what_cpython_prints(visitor, tmp_path):
    code = (
        "import os, sys\nprint('a', 'b', sep='\\t', end='')\nprint('  <b>é → 😀</b>\\n\\n', flush=True)\n"
        "print('error', file=sys.stderr, flush=True)\nsys.stdout.buffer.write('ü\\n'.encode())\n"
        "sys.stdout.flush()\nos.write(1, b'raw\\n')\nprint('no newline', end='')\n1 + 1"
    )
    visitor.open("cells/")
    assert visitor.block("a").run(code) == command(tmp_path, sys.executable, "-X", "utf8", "-c", code).stdout


def test_input_and_await(visitor):
    visitor.open("cells/")
    cell = visitor.block("a")
    cell.write("import asyncio\nprint(await asyncio.sleep(0.01, input('Query?')), asyncio.run(asyncio.sleep(0, 2)))")
    cell.button("Run").click()
    cell.textbox("Query?").fill("leave")
    cell.textbox("Query?").press("Enter")
    assert cell.finish() == "Query?leave\nleave 2\n"
    cell.button("Run").click()
    expect(cell.textbox("Query?")).to_be_focused()
    cell.button("Stop").click()
    expect(cell.textbox("Query?")).to_have_count(0)


def test_cells_clicked_in_a_rush_each_get_their_own_output(visitor):
    visitor.open("cells/")
    a, b, limited = (visitor.block(name) for name in ("a", "b", "limited"))
    a.write("print('looping')\nwhile True: pass")
    for cell in (a, limited, b):
        cell.button("Run").click()
    limited.button("Stop").click()
    expect(a.log).to_have_text("looping")
    a.button("Stop").click()
    assert (a.finish(), limited.finish(), b.finish()) == ("looping\n", "", "b\n")


def test_leaving_mid_run_drops_the_result_and_mounts_each_block_once(visitor):
    page = visitor.open("cells/")
    cell = visitor.block("a")
    cell.write("import time\nprint('early')\ntime.sleep(20)\nprint('late')")
    cell.button("Run").click()
    expect(cell.log).to_have_text("early")
    page.get_by_role("link", name="Onward").click()
    page.get_by_role("link", name="Back", exact=True).click()
    cell.expect_state("idle")
    expect(cell.textbox("Code")).to_have_count(1)
    assert cell.run("print('again')") == "again\n"
