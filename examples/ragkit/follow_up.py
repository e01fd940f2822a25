"""A second hop without a model: let each passage that was found say what to search for next."""

import re
from collections.abc import Callable, Sequence

from .documents import Chunk, SearchResult
from .index import Index, Mode, Where, as_test
from .text import keywords, words

CANDIDATES = 10  # how far down a follow-up's results to look for a document that was mentioned by name


def follow_up_query(question: str, passage: str, tokenizer: Callable[[str], Sequence[str]] = keywords) -> str:
    """A query for the next hop: the question's words that the passage lacks, and then the names in the passage."""
    covered = set(tokenizer(passage))
    missing = dict.fromkeys(word for word in words(question) if not covered.issuperset(tokenizer(word)))
    names = dict.fromkeys(word.lower() for word in re.findall(r"\w+", passage) if word[0].isupper() and tokenizer(word))
    # A passage can hold dozens of names. The open words go in twice, so that the names do not drown them.
    return " ".join([*missing, *missing, *names])


def mentions(text: str, source: str) -> bool:
    """Whether a text names a document: "ask the payments team" names `teams/payments-team.txt`."""
    # Drop the folder, the suffix, and the bracket of a title such as "Mercury (planet)": a mention has none of them.
    title = words(re.sub(r"^.*/|\.\w+$|\(.*\)$", "", source).replace("_", " "))
    return bool(title) and f" {' '.join(title)} " in f" {' '.join(words(text.replace('_', ' ')))} "


def follow_up_search(
    index: Index,
    question: str,
    top_k: int = 4,
    tenant_id: str | None = None,
    *,
    mode: Mode | None = None,
    where: Where | None = None,
) -> list[SearchResult]:
    """Fill half of `top_k` from one search, and the rest with one follow-up search from each of those results.

    Each result keeps the score from the search that found it, so the list is in reading order, not by score.
    """
    direct = index.search(question, top_k, tenant_id, mode=mode, where=where)
    leads = direct[: (top_k + 1) // 2]
    found = {result.id: result for result in leads}
    allowed = as_test({} if where is None else where)

    def unread(chunk: Chunk) -> bool:
        return chunk.id not in found and allowed(chunk)

    for lead in leads[: top_k // 2]:
        query = follow_up_query(question, lead.text, index.tokenizer)
        results = index.search(query, CANDIDATES, tenant_id, mode=mode, where=unread)
        # Prefer another document that is mentioned by name to one that only shares words, as a reader follows a link.
        named = [r for r in results if r.source != lead.source and mentions(f"{question} {lead.text}", r.source)]
        found.update((result.id, result) for result in (named or results)[:1])

    # Fill any places that the follow-ups left empty from the rest of the first search.
    spare = [result for result in direct if result.id not in found]
    return [*found.values(), *spare][:top_k]
