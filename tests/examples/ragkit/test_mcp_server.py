"""The MCP server, as a child process of the official SDK's client."""

import asyncio
import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
from mcp import Client, StdioServerParameters

from ragkit.__main__ import main
from tests.support import ROOT, write_course


def talk(arguments, calls, mode="auto"):
    async def converse():
        async with Client(StdioServerParameters(command=sys.executable, args=arguments), mode=mode) as client:
            tools = (await client.list_tools()).tools
            results = [await client.call_tool(name or tools[0].name, given) for name, given in calls]
        return tools, [(result.is_error, json.loads(result.content[0].text)) for result in results]

    return asyncio.run(converse())


@pytest.mark.parametrize("mode", ["2026-07-28", "legacy"])
def test_a_folder_is_served_and_a_bad_call_is_a_result(tmp_path, mode):
    files = {
        "docs/rules/Café.MD": "The café’s set menu costs €5.".encode("cp1252"),
        "docs/a.html": "<p>Parking is free.</p>",
    }
    write_course(tmp_path, files | {"docs/scan.pdf": b"%PDF-"})
    calls = [{"query": "café menu"}, {"query": "parking", "top_k": 99}, {"query": "zeppelin"}, {"query": 7}, None]
    arguments = ["-m", "ragkit", "mcp", str(tmp_path / "docs"), "--about", "office rules"]
    [tool], results = talk(arguments, [*((None, given) for given in calls), ("other", {})], mode)
    assert (tool.name, tool.input_schema["additionalProperties"]) == ("search_documents", False)
    assert tool.description.endswith("about: office rules")
    assert [is_error for is_error, _ in results] == [False] * 3 + [True] * 3
    assert [[(hit["id"], hit["text"]) for hit in result["results"]] for _, result in results[:3]] == [
        [("rules/Café.MD#1", "The café’s set menu costs €5.")],
        [("a.html#1", "Parking is free.")],
        [],
    ]
    assert [result["error"] for _, result in results[3:]] == ["bad_request", "bad_request", "unknown_tool"]


def test_the_lessons_snippet_works_as_printed(tmp_path):
    lesson = (ROOT / "lessons/tool-contract.md").read_text(encoding="utf-8")
    for folder in ("tool-contract", "ragkit"):
        shutil.copytree(ROOT / "examples" / folder, tmp_path / folder)
    script = tmp_path / "tool-contract/serve_mcp.py"
    script.write_text(re.search(r'title="serve_mcp.py"\n(.*?)```', lesson, re.S)[1], encoding="utf-8")
    _, [(_, found), (is_error, _)] = talk(
        [str(script)], [(None, {"query": "contract discount"}), (None, {"query": "a", "tenant_id": "globex"})]
    )
    assert ([hit["id"] for hit in found["results"]], is_error) == (["policies/acme-contract"], True)


@pytest.mark.parametrize(("folder", "words"), [("nowhere", "does not exist"), ("", "has no text")])
def test_nothing_to_serve_is_said_on_standard_error_alone(tmp_path, capsys, folder, words):
    assert main(["mcp", str(tmp_path / folder)]) == 2
    printed = capsys.readouterr()
    assert (printed.out, words in printed.err) == ("", True)


def test_without_the_sdk_it_says_what_to_install(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    assert (main(["mcp", str(tmp_path)]), 'pip install "mcp' in capsys.readouterr().err) == (2, True)


def test_an_empty_path_does_not_serve_the_current_folder(capsys):
    with pytest.raises(SystemExit):
        main(["mcp", ""])
    assert "it is empty" in capsys.readouterr().err


UNRULY = """
import asyncio
from ragkit.mcp_server import serve
from ragkit.tools import Registry, Tool

def unruly():
    print("during")
    return {"name": asyncio.run(asyncio.sleep(0, "caf\\udce9"))}

print("before")
serve(Registry([Tool("unruly", "", {}, unruly)]))
"""


def test_a_tool_may_print_start_a_loop_and_return_any_name(caplog):
    assert talk(["-c", UNRULY], [(None, {})])[1] == [(False, {"name": "caf?"})]
    assert caplog.records == []  # the client logs each line that is not a message


def test_ctrl_c_stops_it_at_once(terminal_signals):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    with subprocess.Popen([sys.executable, "-c", UNRULY], text=True, env=environment, **pipes) as server:
        assert server.stderr.readline() == "before\n"
        server.send_signal(signal.SIGINT)
        assert (server.wait(60), server.stdout.read(), server.stderr.read()) == (-signal.SIGINT, "", "")
