"""One conversation's tools, with a memory of what they have returned, limits on what they may, and a tenant."""

from collections.abc import Callable
from typing import Any

from .index import Index
from .text import words
from .tools import Json, Registry, Tool, failure, search_tool

CHARACTERS_PER_TOKEN = 4

CONTEXT = (
    "Fetch the whole document that a search result was cut from. Use it when a passage breaks off, or refers to "
    "text that you have not seen. It costs more tokens than a search, so do not use it on a passage that is enough."
)
BUDGET = (
    "Report how many tokens of document text, and how many tool calls, this conversation has left. "
    "Use it before fetching a whole document. It counts as a tool call itself."
)


def estimate_tokens(text: str) -> int:
    """One token for four characters, as in English. For other scripts, give the session your model's own counter."""
    return -(-len(text) // CHARACTERS_PER_TOKEN)


class AgentSession:
    """A toolbox for the agent loop. Make a new one for each conversation.

    `tenant_id` comes from your own record of who is signed in. Without it, only shared documents can be read.
    `max_iterations` counts calls of any tool, and `token_budget` the document text that they return.
    """

    def __init__(
        self,
        index: Index,
        tenant_id: str | None = None,
        max_iterations: int = 5,
        token_budget: int = 4000,
        count_tokens: Callable[[str], int] = estimate_tokens,
    ) -> None:
        for name, limit in (("max_iterations", max_iterations), ("token_budget", token_budget)):
            if type(limit) is not int or limit < 0:
                raise ValueError(f"{name} is a whole number, 0 or more. Got {limit!r}.")
        index.get("", tenant_id)  # checks the tenant now, so that you see the error and the model does not
        self.max_iterations, self.token_budget, self.count_tokens = max_iterations, token_budget, count_tokens
        self.iterations = 0
        self.tokens_used = 0
        self._index, self._tenant_id = index, tenant_id
        self._sent: dict[str, str] = {}  # the text that the model has, by the id of its chunk or document
        self._queries: set[frozenset[str]] = set()
        self._search = search_tool(index, tenant_id)
        chunk_id = {"type": "string", "description": "The id of a search result, exactly as it was given."}
        self._tools = Registry(
            [
                self._search._replace(function=self._search_documents),
                Tool("get_document_context", CONTEXT, _schema(chunk_id=chunk_id), self._get_document_context),
                Tool("check_context_budget", BUDGET, _schema(), self._check_context_budget),
            ]
        )

    @property
    def tenant_id(self) -> str | None:
        return self._tenant_id

    @property
    def tokens_left(self) -> int:
        return self.token_budget - self.tokens_used

    @property
    def definitions(self) -> list[Json]:
        return self._tools.definitions

    def call(self, name: str, arguments: Any) -> Json:
        """Run a tool, if any calls are left. Every call passes through here and counts, even one that fails."""
        if self.iterations >= self.max_iterations:
            return failure("iteration_limit", "No tool calls are left. Answer from what you have, or say not found.")
        self.iterations += 1
        return self._tools.call(name, arguments)

    def _search_documents(self, query: str, **options: int) -> Json:
        found = self._search.function(query, **options)
        if not found["ok"]:
            return found
        seen = [hit["id"] for hit in found["results"] if self._has_sent(hit["id"])]
        fresh = [hit for hit in found["results"] if hit["id"] not in seen]
        results = self._spend(fresh)
        if fresh and not results:
            return self._over_budget("The best new passage", fresh[0])

        # A repeat is flagged and not refused: with a larger top_k it can still find something new.
        repeated = self._is_repeat(query)
        notes = {
            "You have searched for these words before. Try others, or answer.": repeated,
            "The passages in already_seen match too, and you have their text.": seen,
            f"The token budget left no room for {len(fresh) - len(results)} more.": len(results) < len(fresh),
            "Nothing matches these words.": not found["results"],
        }
        note = " ".join(sentence for sentence, applies in notes.items() if applies)
        reply = {"ok": True, "results": results, "already_seen": seen, "repeated": repeated}
        return reply | {"note": note} if note else reply

    def _get_document_context(self, chunk_id: str) -> Json:
        # Look the id up as this tenant, since the model may send any id. Another tenant's is then simply not found.
        parent = self._index.parent(chunk_id, self._tenant_id)
        if parent is None:
            return failure("not_found", "There is no such chunk. Use the id of a search result.")
        text = parent.text.strip()
        for known in (parent.id, chunk_id):
            if self._sent.get(known) == text:
                return {"ok": True, "already_seen": [known], "note": "You have the whole of this document."}
        document = {"id": parent.id, "text": text, "source": parent.source}
        return {"ok": True, **document} if self._spend([document]) else self._over_budget("The document", document)

    def _check_context_budget(self) -> Json:
        return {"ok": True, "tokens_left": self.tokens_left, "calls_left": self.max_iterations - self.iterations}

    def _is_repeat(self, query: str) -> bool:
        """Whether an earlier query had exactly these terms, in any order."""
        terms = frozenset(self._index.tokenizer(query) or words(query))
        repeated = terms in self._queries
        self._queries.add(terms)
        return repeated

    def _has_sent(self, chunk_id: str) -> bool:
        parent = self._index.parent(chunk_id, self._tenant_id)
        return chunk_id in self._sent or (parent is not None and parent.id in self._sent)

    def _spend(self, passages: list[Json]) -> list[Json]:
        """Charge the budget for the leading passages that fit, and return those. All text is sent through here."""
        costs = [self.count_tokens(passage["text"]) for passage in passages]
        fitting = []
        for passage, cost in zip(passages, costs, strict=True):
            if cost > self.tokens_left:
                break
            self.tokens_used += cost
            self._sent[passage["id"]] = passage["text"]
            fitting.append(passage)
        return fitting

    def _over_budget(self, what: str, passage: Json) -> Json:
        needed = self.count_tokens(passage["text"])
        detail = f"{what} takes {needed} tokens, with {self.tokens_left} left. Answer from what you have."
        return failure("over_budget", detail)


def _schema(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def as_claude_tool_suite(index: Index) -> list[Json]:
    """The three tools, as `tools` for Anthropic's Messages API. `AgentSession.call` answers them."""
    return AgentSession(index).definitions
