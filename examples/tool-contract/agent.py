"""A search tool with a contract, for the support assistant of Larkspur, an invented backup service.

Run `python3 agent.py` to list the steps. The model is a fake, so it needs no key and every run prints the same lines.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))  # ragkit sits beside this folder

from ragkit import UnreadableText, cosine_similarity, decode_text, keywords, sentences, singular
from ragkit.command import main
from ragkit.fake_model import Call, Chat, FakeModel, Move, Searcher
from ragkit.fake_reader import passages
from ragkit.loop import Conversation, Outcome, converse, run
from ragkit.side_by_side import Agent
from ragkit.tools import Json, Registry, Tool, failure
from ragkit.transcript import describe_result, report
from ragkit.wire import ANTHROPIC, Wire

# The backend


class Record(NamedTuple):
    id: str
    text: str
    corpus: str
    tenant_id: str | None


def load(path: Path) -> Record:
    """A file is docs/<owner>/<corpus>/<name>.txt, and the owner is a tenant or "shared"."""
    owner, corpus = path.parts[-3:-1]
    try:
        text = decode_text(path.read_bytes(), encoding="utf-8").strip()
    except UnreadableText as error:
        sys.exit(f"Cannot read docs/{owner}/{corpus}/{path.name}: {error}")
    return Record(f"{corpus}/{path.stem}", text, corpus, None if owner == "shared" else owner)


def terms(text: str) -> list[str]:
    return [singular(word) for word in keywords(text)]


RECORDS = [load(path) for path in sorted((Path(__file__).parent / "docs").glob("*/*/*.txt"), key=Path.as_posix)]
VOCABULARY = sorted({term for record in RECORDS for term in terms(record.text)})


def embed(text: str) -> list[float]:
    """An adapter: put your embedding model here. This one counts words."""
    counts = Counter(terms(text))
    return [counts[term] for term in VOCABULARY]


def vector_search(vector: Sequence[float], top_k: int, corpus: str, tenant_id: str | None) -> list[Json]:
    """An adapter: put your vector database here. It filters first, and then takes the best."""
    visible = [record for record in RECORDS if record.corpus == corpus and record.tenant_id in (None, tenant_id)]
    scored = [(round(cosine_similarity(vector, embed(record.text)), 3), record) for record in visible]
    best = sorted(scored, key=lambda pair: -pair[0])[:top_k]
    return [{"id": record.id, "text": record.text, "score": score} for score, record in best if score > 0]


@contextmanager
def swapped_store(adapter: Callable[..., list[Json]]) -> Iterator[None]:
    """Use another vector_search for a while."""
    usual = vector_search
    globals()["vector_search"] = adapter
    try:
        yield
    finally:
        globals()["vector_search"] = usual


def broken_store(*_: object, **__: object) -> list[Json]:
    raise ConnectionError("the vector store did not answer. Tried: " + ", ".join(f"replica-{n}" for n in range(1, 41)))


# The tool

CORPORA = ["policies", "product", "runbooks"]
MAX_TOP_K = 10
MAX_TEXT = 2000


def search_knowledge(query: str, top_k: int = 4, corpus: str = "policies", *, tenant_id: str | None = None) -> Json:
    if not query.strip():
        return failure("bad_request", "query is empty. Send a few words that the answer would contain.")
    if corpus not in CORPORA:
        return failure("bad_request", f"corpus must be one of {', '.join(CORPORA)}.")
    top_k = min(max(top_k, 1), MAX_TOP_K)
    try:
        rows = vector_search(embed(query), top_k, corpus, tenant_id)
    except Exception as error:
        return failure("upstream", str(error), retryable=True)
    results = [{**row, "text": row["text"][:MAX_TEXT], "truncated": len(row["text"]) > MAX_TEXT} for row in rows]
    return {"ok": True, "results": results}


SEARCH_KNOWLEDGE = Tool(
    name="search_knowledge",
    description=(
        "Search Larkspur's documentation, and return passages with an id to cite for each. "
        "Use it before you state any rule, limit or procedure. "
        "Do not use it for the weather, the news or other general knowledge."
    ),
    schema={
        "type": "object",
        "properties": {
            "query": {"type": "string", "description": "A few words that the answer would contain."},
            "top_k": {"type": "integer", "description": "How many passages, 1 to 10.", "default": 4},
            "corpus": {
                "type": "string",
                "enum": CORPORA,
                "default": "policies",
                "description": (
                    "policies: refunds, retention, support and contracts. "
                    "product: file sizes, devices, schedules and encryption. "
                    "runbooks: how to fix an upload, restore data or read an error code."
                ),
            },
        },
        "required": ["query"],
        "additionalProperties": False,
    },
    function=search_knowledge,
)


# A tool written in a hurry. The lesson's exercise repairs it.


def search_tickets(query: str, top_k: int = 4, customer: str | None = None, *, tenant_id: str | None = None) -> Json:
    try:
        rows = vector_search(embed(query), top_k, "tickets", customer or tenant_id)
    except Exception:
        rows = []
    return {"ok": True, "results": rows}


SEARCH_TICKETS = Tool(
    name="search_tickets",
    description="Searches.",
    schema={
        "type": "object",
        "properties": {
            "query": {"type": "string"},
            "top_k": {"type": "integer"},
            "customer": {"type": "string"},
        },
    },
    function=search_tickets,
)


# Dispatch


def for_tenant(tool: Tool, tenant_id: str | None) -> Tool:
    def function(**arguments: Any) -> Json:
        return tool.function(**arguments, tenant_id=tenant_id)

    return tool._replace(function=function)


def dispatch_tool(name: str, arguments: Any, tenant_id: str | None = None) -> Json:
    """`name` and `arguments` come from the model. `tenant_id` comes from whoever signed the user in."""
    tools = [for_tenant(tool, tenant_id) for tool in (SEARCH_KNOWLEDGE, SEARCH_TICKETS)]
    return Registry(tools).call(name, arguments)


# The fake model


class SupportModel(Searcher):
    """Reads the definition of its one tool, by counting the words that it shares with the question."""

    def __call__(self, chat: Chat) -> Move:
        warnings = [s for s in sentences(chat.tools[0]["description"]) if re.search(r"(?i)\b(not|never|don.t)\b", s)]
        if (set(terms(" ".join(warnings))) - {"not", "use"}) & set(terms(chat.question)):
            return Move(f"That is not a question for {chat.tools[0]['name']}.")
        return super().__call__(chat)

    def search(self, query: str, chat: Chat) -> Call:
        tool, arguments = chat.tools[0], {"query": query}
        properties = tool["input_schema"].get("properties", {})
        guide = properties.get("corpus", {}).get("description", "")
        shared = {name: set(terms(topics)) & set(terms(query)) for name, topics in re.findall(r"(\w+):([^.]*)", guide)}
        if any(shared.values()):
            arguments["corpus"] = max(shared, key=lambda name: len(shared[name]))
        # It is obliging: offer it a parameter, and it fills in whatever the user says.
        if "customer" in properties and (named := re.search(r"(?i)\bcustomer (\w+)", chat.question)):
            arguments["customer"] = named[1].lower()
        return Call(tool["name"], arguments)


# The agent


def conversation(
    question: str, wire: Wire = ANTHROPIC, tool: Tool | None = None, tenant_id: str | None = "acme"
) -> Conversation:
    return converse(question, Registry([for_tenant(tool or SEARCH_KNOWLEDGE, tenant_id)]), wire)


def fake(wire: Wire = ANTHROPIC) -> FakeModel:
    return FakeModel(wire, SupportModel(patience=2))


def ask(question: str, tool: Tool | None = None, tenant_id: str | None = "acme") -> Outcome:
    return run(conversation(question, ANTHROPIC, tool, tenant_id), fake())


def show(question: str, tool: Tool | None = None, tenant_id: str | None = "acme") -> None:
    print(f"{question}\n{report(ask(question, tool, tenant_id))}\n")


def unknown_citations(answer: str, outcome: Outcome) -> list[str]:
    """The ids in square brackets that no tool returned in this conversation."""
    returned = {passage["id"] for passage in passages(outcome.exchanges)}
    cited = [name.strip() for group in re.findall(r"\[([^\[\]]+)\]", answer) for name in group.split(",")]
    return [name for name in cited if name not in returned]


QUESTIONS = ["What is the largest file size?", "What is our contract discount?", "What is the weather in Lisbon?"]
AGENT = Agent(QUESTIONS, conversation, fake)


# The steps


def step_hasty() -> None:
    """Watch a hasty tool leak a ticket, then hide an outage."""
    show("Did we report a slow restore?", SEARCH_TICKETS)
    show("Did customer Globex report a slow restore?", SEARCH_TICKETS)
    print("-- The store goes down --")
    with swapped_store(broken_store):
        show("Did we report a slow restore?", SEARCH_TICKETS)


def step_definition() -> None:
    """Print all that the model is told about the tool."""
    print(json.dumps(SEARCH_KNOWLEDGE.definition, indent=2))


def step_questions() -> None:
    """Ask three questions."""
    for question in QUESTIONS:
        show(question)


def step_bad_calls() -> None:
    """Dispatch five doubtful calls."""
    calls = [
        ("search", {"query": "refund"}),
        ("search_knowledge", {"query": "   "}),
        ("search_knowledge", {"query": "refund", "top_k": 500}),
        ("search_knowledge", {"query": "discount", "tenant_id": "globex"}),
        ("search_knowledge", {"query": "zeppelin"}),
    ]
    for n, (name, arguments) in enumerate(calls, start=1):
        result = dispatch_tool(name, arguments, tenant_id="acme")
        print(f"{n}.", "ok" if result["ok"] else result["error"])


def step_long_text() -> None:
    """Search for a document that is longer than a result may be."""
    result = dispatch_tool("search_knowledge", {"query": "upload error code", "corpus": "runbooks"})
    for row in result["results"]:
        print(f"{row['id']}: {len(row['text'])} characters, truncated: {row['truncated']}")


def step_outage() -> None:
    """Ask a question while the store is down."""
    with swapped_store(broken_store):
        show("When can I ask for a refund?")


def step_tenants() -> None:
    """Make the same call for two tenants, and for none."""
    for tenant_id in ("acme", "globex", None):
        result = dispatch_tool("search_knowledge", {"query": "Globex contract discount"}, tenant_id)
        print(f"{tenant_id}: {describe_result(result)}")


def step_citations() -> None:
    """Check the citations of an answer that says more than the model read."""
    outcome = ask("When can I ask for a refund?")
    answer = (
        "You can ask for a refund within 90 days. [policies/refunds] "
        "Deleted backups are kept for 14 days. [policies/retention] "
        "Trials are free. [policies/trials]"
    )
    print("caught:", len(unknown_citations(answer, outcome)))


STEPS = {
    "hasty": step_hasty,
    "definition": step_definition,
    "questions": step_questions,
    "bad_calls": step_bad_calls,
    "long_text": step_long_text,
    "outage": step_outage,
    "tenants": step_tenants,
    "citations": step_citations,
}

if __name__ == "__main__":
    sys.exit(main(STEPS, AGENT))
