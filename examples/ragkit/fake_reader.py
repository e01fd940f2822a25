"""How the fake model decides: it searches for each part of a question, and quotes the sentence that covers it.

It reads nothing but the conversation, so it responds to any question and any documents. It counts shared words and
understands none of them. For other behaviour, override a method of `Searcher`, or write any function from a `Chat`
to a `Move`.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from .history import Chat
from .text import keywords, sentences
from .tools import Json
from .wire import Exchange

NOT_FOUND = "not found"

NEXT_QUESTION = re.compile(r"(?<=\?)\s+|,?\s+and\s+(?=(?:how|what|when|where|which|who|why|can|is|do)\b)", re.I)


class Call(NamedTuple):
    """A tool call that the fake model means to make. It gets its id when the reply is written."""

    name: str
    arguments: Any  # in the OpenAI format a string is sent as it is, so it can be broken JSON


class Move(NamedTuple):
    """One reply. With calls it asks for tools; without, its text is the answer."""

    text: str = ""
    calls: Sequence[Call] = ()
    stop: str | None = None  # a stop reason in the service's words, in place of the natural one


class Searcher:
    """The default `decide`: it searches for each part of the question, and then quotes what it found.

    `patience` is how many searches it spends on a part. With None it never gives up, and the loop must stop it.
    """

    def __init__(self, patience: int | None = None, min_shared: int = 2) -> None:
        self.patience, self.min_shared = patience, min_shared

    def __call__(self, chat: Chat) -> Move:
        parts = self.parts(chat.question)
        found = passages(chat.exchanges)
        answers = [self.quote(part, found) for part in parts]
        unanswered = [part for part, answer in zip(parts, answers, strict=True) if answer is None]
        calls = [call for part in unanswered if (call := self.next_search(part, chat))]
        if calls:
            return Move("" if chat.turns else "I will look that up.", calls)
        failed = [exchange for turn in chat.turns[-1:] for exchange in turn if exchange.failed]
        missing = f"I could not search ({failed[0].result.get('error', 'error')})." if failed else NOT_FOUND
        return Move(" ".join(answer or missing for answer in answers) or NOT_FOUND)

    def parts(self, question: str) -> list[str]:
        """The questions within a question. Each gets a search of its own, all in one turn."""
        return [part for part in NEXT_QUESTION.split(question) if keywords(part)]

    def quote(self, part: str, found: Sequence[Json]) -> str | None:
        """The sentence that shares most keywords with `part`, with its citation, if it shares enough."""
        wanted = set(keywords(part))
        candidates = [(sentence, passage["id"]) for passage in found for sentence in sentences(passage["text"])]
        shared = [len(wanted.intersection(keywords(sentence))) for sentence, _ in candidates]
        if not shared or max(shared) < min(self.min_shared, len(wanted)):
            return None
        sentence, cited = candidates[shared.index(max(shared))]
        return f"{sentence} [{cited}]"

    def next_search(self, part: str, chat: Chat) -> Call | None:
        """The next search for `part`, or None to give up: all its keywords first, then with each left out in turn."""
        words = list(dict.fromkeys(keywords(part)))
        queries = [" ".join(words), *(" ".join(w for w in words if w != left_out) for left_out in words[::-1])]
        queries = [query for query in queries if query]
        tried = [exchange for exchange in chat.exchanges if query_of(exchange) in (*queries, None)]
        if self.patience is not None and len(tried) >= self.patience:
            return None
        if tried and tried[-1].failed and not self.worth_retrying(tried):
            return None
        return self.search(queries[sum(not exchange.failed for exchange in tried) % len(queries)], chat)

    def worth_retrying(self, tried: Sequence[Exchange]) -> bool:
        """Whether to try a failed search again: once, if the failure may pass or the call was at fault."""
        last = tried[-1].result
        twice = len(tried) > 1 and tried[-2].failed
        return not twice and bool(last.get("retryable") or last.get("error") in ("bad_request", "unknown_tool"))

    def search(self, query: str, chat: Chat) -> Call | None:
        """A call of the first tool that takes a query."""
        names = [tool["name"] for tool in chat.tools if "query" in tool["input_schema"].get("properties", {})]
        return Call(names[0], {"query": query}) if names else None


def passages(exchanges: Sequence[Exchange]) -> list[Json]:
    """Everything with an id and a text that the tools returned, whether under "results" or as the result itself."""
    found: list[Any] = []
    for _, result in exchanges:
        listed = result.get("results")
        found += listed if isinstance(listed, list) else [result]
    return [item for item in found if isinstance(item, dict) and "id" in item and isinstance(item.get("text"), str)]


def query_of(exchange: Exchange) -> Any:
    """The `query` argument of the call, or None if it has none."""
    arguments = exchange.call.arguments
    return arguments.get("query") if isinstance(arguments, dict) else None
