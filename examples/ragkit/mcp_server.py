"""Serves a toolbox over the Model Context Protocol, for an agent that somebody else wrote.

The two functions that shape its messages need nothing installed. `serve` needs the official SDK, `mcp`.
"""

import asyncio
import signal
import sys
from contextlib import redirect_stdout
from importlib.util import find_spec
from typing import Any

from .loop import run_tool
from .tools import Json, Toolbox
from .wire import ToolCall, encode

NEEDS_MCP = 'Serving over MCP needs its SDK: pip install "mcp>=2.4,<3"'


def mcp_definition(definition: Json) -> Json:
    """A tool's definition, as an entry of the reply to `tools/list`."""
    schema = {"type": "object", **definition["input_schema"]}
    return {"name": definition["name"], "description": definition["description"], "inputSchema": schema}


def mcp_result(toolbox: Toolbox, name: str, arguments: Any) -> Json:
    """The reply to `tools/call`. A failure is a result too: the model can read that, and mend its call."""
    result = run_tool(toolbox, ToolCall("", name, {} if arguments is None else arguments))
    text = encode(result).encode(errors="replace").decode()  # a file's name may hold what UTF-8 cannot
    return {"content": [{"type": "text", "text": text}], "isError": result.get("ok") is False}


def require_sdk() -> None:
    if find_spec("mcp") is None:
        raise ModuleNotFoundError(NEEDS_MCP, name="mcp")


def serve(toolbox: Toolbox, name: str = "ragkit") -> None:
    """Answer one client on standard input and output, until it closes them. Printing goes to standard error."""
    require_sdk()
    from concurrent.futures import ThreadPoolExecutor  # the lesson imports this file where there are no threads

    from mcp import types
    from mcp.server.lowlevel import Server  # unlike MCPServer, it passes a schema on as it is written
    from mcp.server.stdio import stdio_server

    # One call at a time, as in the loop; and off the event loop, so that a tool may be slow, or start its own.
    worker = ThreadPoolExecutor(max_workers=1)

    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult.model_validate({"tools": [mcp_definition(each) for each in toolbox.definitions]})

    async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        result = await asyncio.wrap_future(worker.submit(mcp_result, toolbox, params.name, params.arguments))
        return types.CallToolResult.model_validate(result)

    async def answer() -> None:
        server = Server(name, on_list_tools=list_tools, on_call_tool=call_tool)
        async with stdio_server() as (incoming, outgoing):
            sys.stdout.flush()  # the SDK has just led it to standard error
            with redirect_stdout(sys.stderr):
                await server.run(incoming, outgoing, server.create_initialization_options())

    # A thread of the SDK's waits for input and cannot be interrupted, so let Ctrl-C end the process at once.
    before = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        with worker:
            asyncio.run(answer())
    finally:
        signal.signal(signal.SIGINT, before)
