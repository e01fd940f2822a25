"""One assistant for two companies, with a session around each conversation.

Run `python3 agent.py` to list the steps. The model is a fake that counts shared words, so it needs no key and every
run prints the same lines.
"""

import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # ragkit sits beside this folder

from ragkit import AgentSession, Index, SearchResult, as_claude_tool_suite, keywords
from ragkit.fake_model import Call, Chat, FakeModel, Move, Searcher
from ragkit.loop import Outcome, converse, run
from ragkit.session import estimate_tokens
from ragkit.steps import main
from ragkit.tools import Json

# The documents

DOCS = Path(__file__).parent / "docs"
TENANTS = ["acme", "globex"]

INDEX = Index(chunk_size=24, overlap=0)
INDEX.ingest(DOCS / "shared", encoding="utf-8")
for tenant in TENANTS:
    INDEX.ingest(DOCS / tenant, tenant_id=tenant, encoding="utf-8")


# The model

COMPARISON = re.compile(r"compare (.+?) (?:with|and|to) (.+)", re.IGNORECASE)
BROKEN_OFF = re.compile(r"(?<![.!?]) \[(\S+#\d+)\]")  # a chunk cited after half a sentence


class Reader(Searcher):
    """Searches for each side of a comparison, and fetches the document behind a sentence that breaks off."""

    def __call__(self, chat: Chat) -> Move:
        move = super().__call__(chat)
        broken = [] if move.calls else BROKEN_OFF.findall(move.text)
        if not broken:
            return move
        last = chat.exchanges[-1]
        if last.call.name == "search_documents":
            return Move("That passage breaks off.", [Call("check_context_budget", {})])
        if last.result.get("tokens_left") and last.result.get("calls_left"):
            return Move(calls=[Call("get_document_context", {"chunk_id": id}) for id in dict.fromkeys(broken)])
        return Move(BROKEN_OFF.sub(r"... (I could not read the rest.) [\1]", move.text))

    def parts(self, question: str) -> list[str]:
        sides = COMPARISON.search(question)
        return [side for side in sides.groups() if keywords(side)] if sides else super().parts(question)

    def quote(self, part: str, found: Sequence[Json]) -> str | None:
        return super().quote(part, found[::-1])  # latest first, so that a whole document wins a tie with its chunk

    def search(self, query: str, chat: Chat) -> Call:
        return Call("search_documents", {"query": query, "top_k": 2})


def ask(question: str, session: AgentSession, patience: int | None = 2) -> Outcome:
    """The usual agent loop, with the session as its toolbox. With no `patience`, the model never gives up."""
    model = FakeModel(decide=Reader(patience, min_shared=3))
    outcome = run(converse(question, session, max_steps=10), model)
    for call, result in outcome.exchanges:
        print(f"{call.name}({', '.join(map(repr, call.arguments.values()))})")
        print(f"    {summary(result)}")
    print("answer:", outcome.answer or outcome.why)
    return outcome


def summary(result: Json) -> str:
    if not result["ok"]:
        return f"{result['error']}: {result['detail']}"
    if "tokens_left" in result:
        return f"tokens left: {result['tokens_left']}, calls left: {result['calls_left']}"
    sent = result.get("results", [result] if "text" in result else [])
    parts = [f"{passage['id']} ({estimate_tokens(passage['text'])} tokens)" for passage in sent] or ["no text"]
    return ", ".join(parts) + (" (a repeat)" if result.get("repeated") else "")


QUESTION = "Compare paid maternity leave with paid paternity leave."


# A store that knows nothing of tenants: one pool, with the owner as a label on each document

POOL = Index()
for tenant in TENANTS:
    POOL.ingest(DOCS / tenant, metadata={"owner": tenant}, encoding="utf-8")


def search_then_filter(query: str, tenant_id: str, top_k: int) -> list[SearchResult]:
    best = POOL.search(query, top_k)
    return [hit for hit in best if hit.metadata["owner"] == tenant_id]


def filter_then_search(query: str, tenant_id: str, top_k: int) -> list[SearchResult]:
    return POOL.search(query, top_k, where={"owner": tenant_id})


# The exercise. Both functions have a bug on purpose: do not copy them.

CACHE: dict[object, list[SearchResult]] = {}


def cached_search(query: str, tenant_id: str | None, top_k: int = 2) -> list[SearchResult]:
    key = query
    if key not in CACHE:
        CACHE[key] = INDEX.search(query, top_k, tenant_id)
    return CACHE[key]


def within_budget(texts: list[str], budget: int) -> list[str]:
    sent, used = [], 0
    for text in texts:
        if used < budget:
            sent.append(text)
            used += estimate_tokens(text)
    return sent


# The steps


def step_tools() -> None:
    """List the tools that the model is offered."""
    for tool in as_claude_tool_suite(INDEX):
        print(f"{tool['name']}({', '.join(tool['input_schema']['properties'])})")
        print("   ", tool["description"])


def step_no_session() -> None:
    """Search for each policy, with no memory between the searches."""
    for query in ["maternity leave", "paternity leave", "adoption leave"]:
        print(query)
        for hit in INDEX.search(query, top_k=2, tenant_id="acme"):
            print(f"    {hit.id} ({estimate_tokens(hit.text)} tokens)")


def step_once() -> None:
    """Make the same searches in one session."""
    session = AgentSession(INDEX, tenant_id="acme")
    session.call("search_documents", {"query": "maternity leave", "top_k": 2})
    session.call("search_documents", {"query": "paternity leave", "top_k": 2})
    result = session.call("search_documents", {"query": "adoption leave", "top_k": 2})
    print("passages sent:", len(result["results"]))
    print("already seen:", result["already_seen"])


def step_repeats() -> None:
    """See which queries count as repeats."""
    session = AgentSession(INDEX, tenant_id="acme")
    session.call("search_documents", {"query": "leave before the birth"})
    later = ["time off before the birth", "leave after the birth", "paid leave before the birth"]
    for n, query in enumerate(later, start=1):
        print(f"{n}.", session.call("search_documents", {"query": query})["repeated"])


def step_compare() -> None:
    """Let the model compare the two policies."""
    ask(QUESTION, AgentSession(INDEX, tenant_id="acme", token_budget=200))


def step_limit() -> None:
    """Ask what no document covers, of a model that never gives up."""
    session = AgentSession(INDEX, tenant_id="acme", max_iterations=4)
    ask("Is there a dog policy?", session, patience=None)


def step_pool() -> None:
    """Rank the documents of both tenants together."""
    for rank, hit in enumerate(POOL.search("parental leave", top_k=10), start=1):
        print(rank, hit.metadata["owner"], hit.source)


def step_filter_after() -> None:
    """Filter by tenant after the cut."""
    for top_k in [2, 4]:
        print(len(search_then_filter("parental leave", "acme", top_k)))


def step_filter_before() -> None:
    """Filter by tenant before the cut."""
    for hit in filter_then_search("parental leave", "acme", top_k=2):
        print(hit.metadata["owner"], hit.source)


def step_other_tenant() -> None:
    """Reach for another tenant's document."""
    session = AgentSession(INDEX, tenant_id="acme")
    for chunk_id in ["acme:bonus.txt#1", "globex:bonus.txt#1", "globex:no-such-file.txt#1"]:
        print(summary(session.call("get_document_context", {"chunk_id": chunk_id})))


STEPS: dict[str, Callable[[], None]] = {
    "no_session": step_no_session,
    "tools": step_tools,
    "once": step_once,
    "repeats": step_repeats,
    "compare": step_compare,
    "limit": step_limit,
    "pool": step_pool,
    "filter_after": step_filter_after,
    "filter_before": step_filter_before,
    "other_tenant": step_other_tenant,
}

if __name__ == "__main__":
    sys.exit(main(STEPS))
