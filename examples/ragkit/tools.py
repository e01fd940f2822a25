"""Tools: what a model is told about a function, and how its calls reach that function.

A result is a JSON object. It is `{"ok": True, ...}`, or what `failure` returns.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from .schema import problems, require_supported, type_of

if TYPE_CHECKING:
    from .index import Index

Json = dict[str, Any]

MAX_DETAIL = 200
MAX_TEXT = 2000
MAX_TOP_K = 10


def failure(error: str, detail: str, retryable: bool = False) -> Json:
    """A result for a call that failed. `retryable` says that the very same call may work next time."""
    return {"ok": False, "error": error, "detail": detail[:MAX_DETAIL], "retryable": retryable}


class Tool(NamedTuple):
    """A function that a model may call, with the description and the JSON Schema that the model is given."""

    name: str
    description: str
    schema: Json
    function: Callable[..., Json]

    @property
    def definition(self) -> Json:
        """All that the model learns of the tool. This is Anthropic's shape; the others are made from it."""
        return {"name": self.name, "description": self.description, "input_schema": self.schema}


class Toolbox(Protocol):
    """What the agent loop needs of its tools."""

    @property
    def definitions(self) -> Sequence[Json]: ...

    def call(self, name: str, arguments: Any) -> Json: ...


class Registry:
    """A toolbox that checks every call against the tool's schema, and answers a bad one rather than raising."""

    def __init__(self, tools: Iterable[Tool]) -> None:
        self.tools: dict[str, Tool] = {}
        for tool in tools:
            if tool.name in self.tools:
                raise ValueError(f"Two tools are named {tool.name!r}. Rename one: a model calls a tool by its name.")
            require_supported(tool.schema)
            self.tools[tool.name] = tool

    @property
    def definitions(self) -> list[Json]:
        return [tool.definition for tool in self.tools.values()]

    def call(self, name: str, arguments: Any) -> Json:
        tool = self.tools.get(name)
        if tool is None:
            return failure("unknown_tool", f"No such tool. Use one of: {', '.join(self.tools)}.")
        if wrong := problems(arguments, {"type": "object", **tool.schema}):
            return failure("bad_request", "; ".join(wrong))
        # The schema passes 3.0 as an integer, and a slice or a range would not.
        given = {key: int(value) if type_of(value) == "integer" else value for key, value in arguments.items()}
        try:
            return tool.function(**given)
        except Exception as error:
            return crashed(error)


def crashed(error: Exception) -> Json:
    """The result for an exception. A time-out or a lost connection may pass; a bug will not."""
    passing = isinstance(error, TimeoutError | ConnectionError)
    return failure("upstream" if passing else "tool_failed", f"{type(error).__name__}: {error}", retryable=passing)


def search_tool(index: Index, tenant_id: str | None = None) -> Tool:
    """`search_documents` over an index. The tenant is fixed here, where no argument of the model's can reach it."""

    def search_documents(query: str, top_k: int = 5) -> Json:
        if not query.strip():
            return failure("bad_request", "query is empty. Send a few words that the answer would contain.")
        hits = index.search(query, top_k=min(max(top_k, 1), MAX_TOP_K), tenant_id=tenant_id)
        results = [
            {"id": hit.id, "text": hit.text[:MAX_TEXT], "source": hit.source, "score": round(hit.score, 3)}
            for hit in hits
        ]
        return {"ok": True, "results": results}

    description = (
        "Search the user's documents, and return the best passages with an id to cite for each. Use it for any "
        "question that the documents might answer, with one topic to a call. Do not use it for general knowledge."
    )
    schema = {
        "type": "object",
        "properties": {
            "query": {"type": "string", "description": "A few words that the answer would contain."},
            "top_k": {"type": "integer", "description": f"How many passages, 1 to {MAX_TOP_K}.", "default": 5},
        },
        "required": ["query"],
        "additionalProperties": False,
    }
    return Tool("search_documents", description, schema, search_documents)


def openai_definition(definition: Json) -> Json:
    """A tool's definition, turned from Anthropic's shape into OpenAI's."""
    function = {key: definition[key] for key in ("name", "description")}
    return {"type": "function", "function": {**function, "parameters": definition["input_schema"]}}


def responses_definition(definition: Json) -> Json:
    """The same for OpenAI's Responses API. Strict mode would make every argument a required one, so it is off."""
    return {"type": "function", **openai_definition(definition)["function"], "strict": False}


def as_claude_tool(index: Index) -> Json:
    """The search tool, as an entry of `tools` for Anthropic's Messages API."""
    return search_tool(index).definition


def as_openai_tool(index: Index) -> Json:
    """The search tool, as an entry of `tools` for OpenAI's Chat Completions API."""
    return openai_definition(as_claude_tool(index))
