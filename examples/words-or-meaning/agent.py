"""Search by words and search by meaning, as two tools of one agent.

Run `python3 agent.py` to list the steps. The language model is a fake, so it needs no key. The handbook's vectors are
real, and are read from vectors.json.
"""

import asyncio
import math
import sys
from collections.abc import Callable, Coroutine, Iterable, Mapping, Sequence
from functools import cache, wraps
from pathlib import Path
from typing import TypedDict

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # ragkit sits beside this folder

from model import NOT_FOUND, Message, Result, fake_model
from model import names as names  # for the exercise
from questions import ANSWERABLE, HELD_OUT, HOLIDAY, NAMED, OFF_TOPIC, PARENTAL

from ragkit import keywords, words
from ragkit.embeddings import EmbeddingError, Embeddings
from ragkit.steps import main

FACTS = [
    "Ines Varga founded Brindlewick in 2016.",
    "Brindlewick has its headquarters in Ghent.",
    "The Heron cargo bicycle costs 2900 euros.",
    "The Wren folding bicycle costs 1400 euros.",
    "E41 on the display means a flat battery.",
]


# By words


def search(query: str) -> Result:
    """Return every fact that shares a keyword with the query."""
    found = [fact for fact in FACTS if set(keywords(fact)) & set(keywords(query))]
    return {"chunks": found, "note": "" if found else "No match. Try other words."}


# By meaning

CONCEPTS = {
    "origin": "founded founder started created began",
    "place": "headquarters where based located city",
    "money": "costs cost price euros pay expensive",
    "bicycle": "bicycle bike ride cycle",
    "load": "cargo carry shopping heavy luggage",
    "small": "folding small compact fits",
    "power": "battery charge electric range",
    "trouble": "flat broken fault error",
}


def embed_concepts(text: str) -> list[float]:
    """One number for each concept: how many words of the text belong to it."""
    return [sum(word in members.split() for word in words(text)) for members in CONCEPTS.values()]


def cosine_similarity(a: Sequence[float], b: Sequence[float]) -> float:
    lengths = math.hypot(*a) * math.hypot(*b)
    if lengths == 0:
        return 0.0
    return sum(x * y for x, y in zip(a, b, strict=True)) / lengths


class VectorStore:
    """Embeds each text once. A query then costs one embedding, and one cosine for each text."""

    def __init__(self, texts: Mapping[str, str], embed: Callable[[str], Sequence[float]]) -> None:
        self.embed = embed
        self.vectors = {name: embed(text) for name, text in texts.items()}

    def nearest(self, query: str, top_k: int = 2) -> list[tuple[str, float]]:
        """The top k names with their scores, best first. Only scores above 0 count."""
        vector = self.embed(query)
        scores = {name: round(cosine_similarity(vector, other), 6) for name, other in self.vectors.items()}
        ranking = sorted(scores.items(), key=lambda item: -item[1])
        return [(name, score) for name, score in ranking[:top_k] if score > 0]


FACT_STORE = VectorStore({fact: fact for fact in FACTS}, embed_concepts)


def retrieve(query: str) -> Result:
    """Return the facts whose vectors are closest to the query's."""
    found = [fact for fact, _ in FACT_STORE.nearest(query)]
    return {"chunks": found, "note": "" if found else "Nothing is close."}


# The agent


class Tool(TypedDict):
    fn: Callable[[str], Result]
    description: str


TOOLS: dict[str, Tool] = {
    "search": {"fn": search, "description": "Find facts by exact words. Best for names and codes."},
    "retrieve": {"fn": retrieve, "description": "Find facts by meaning. Best when the wording may differ."},
}


def run_agent(question: str, tools: Iterable[str], max_calls: int = 5) -> list[Message]:
    """Call the model, and the tool it asks for, until it answers. Returns the conversation."""
    descriptions = {name: TOOLS[name]["description"] for name in tools}
    messages: list[Message] = [{"role": "user", "text": question}]
    for _ in range(max_calls):
        reply = fake_model(messages, descriptions)
        messages.append(reply)
        if "tool" not in reply:
            break
        messages.append({"role": "tool", "result": TOOLS[reply["tool"]]["fn"](reply["query"])})
    return messages


def show(messages: Sequence[Message]) -> None:
    for message in messages:
        if "tool" in message:
            print(f"  {message['tool']}({message['query']!r})")
        elif "result" in message:
            print("\n".join(f"    {line}" for line in message["result"]["chunks"] or [message["result"]["note"]]))
        else:
            print("question:" if message["role"] == "user" else "answer:", message["text"])
    if messages[-1]["role"] == "tool":
        print("stopped at the limit, with no answer")
    print("model calls:", sum(message["role"] == "assistant" for message in messages))


# Real vectors, on the staff handbook

HERE = Path(__file__).parent
PAGES = {
    path.name: path.read_text(encoding="utf-8-sig").strip()
    for path in sorted((HERE / "docs").glob("*.txt"), key=lambda path: path.name)
}

embed = Embeddings.load(HERE / "vectors.json")


async def fetch_vectors(questions: Iterable[str]) -> None:
    """Run the model on any page or question that vectors.json lacks. For the lesson's own texts, it does nothing."""
    await embed.fetch([*PAGES.values(), *questions])


@cache
def handbook() -> VectorStore:
    """Built on first use, which leaves time to fetch the vector of an edited page."""
    return VectorStore(PAGES, embed)


def by_words(query: str) -> str | None:
    """The page with most of the query's keywords, or None if no page has any."""
    if not isinstance(query, str):
        raise TypeError(f'by_words takes one text, and got {query!r}. To make one from a list, use " ".join(...).')
    counts = {name: len(set(keywords(text)) & set(keywords(query))) for name, text in PAGES.items()}
    return max(counts, key=lambda name: counts[name]) if any(counts.values()) else None


def by_meaning(query: str) -> tuple[str | None, float]:
    """The nearest page, and its score."""
    nearest = handbook().nearest(query, top_k=1)
    return nearest[0] if nearest else (None, 0.0)


def find_page(question: str) -> str | None:
    """The page to give the model, or None to answer "not found"."""
    page, score = by_meaning(question)
    return page if score > 0 else None


def compare(questions: Mapping[str, str | None]) -> None:
    for question, wanted in questions.items():
        page, score = by_meaning(question)
        print(question)
        print(f"  words:         {verdict(by_words(question), wanted)}")
        print(f"  meaning: {score:.3f} {verdict(page, wanted)}")


def grade(questions: Mapping[str, str | None]) -> None:
    right = 0
    for question, wanted in questions.items():
        page = find_page(question)
        print(f"{question}\n  {verdict(page, wanted)}")
        right += page == wanted
    print(f"right: {right} of {len(questions)}")


def verdict(page: str | None, wanted: str | None) -> str:
    return f"{page or NOT_FOUND} ({'right' if page == wanted else 'wrong'})"


def texts_to_embed() -> list[str]:
    """The texts of vectors.json. After a change, run `python -m ragkit.prepare vectors words-or-meaning`."""
    return [
        *PAGES.values(),
        *(ANSWERABLE | OFF_TOPIC | NAMED | HELD_OUT),
        PARENTAL,
        f"{PAGES['leave.txt']} Leave is paid.",
        f"{PAGES['leave.txt']} Dogs are allowed in the office.",
        " ".join(PAGES.values()),
        f"{' '.join(PAGES.values())} Dogs are allowed in the office.",
        "My notebook computer was stolen.",
        "Dogs are allowed in the office.",
        "Dogs are not allowed in the office.",
        "You may bring your pet to work.",
    ]


# The steps


def step_retry() -> None:
    """Ask in other words than the facts use, with search alone."""
    show(run_agent("Who started the company?", tools=["search"]))


def step_vectors() -> None:
    """Print the hand-built vector of each fact."""
    for fact in FACTS:
        print(embed_concepts(fact), fact)


def step_cosines() -> None:
    """Compare three pairs of texts."""
    for a, b in [("price", "pay, pay, pay"), ("price", "bike"), ("E41", "E41")]:
        print(round(cosine_similarity(embed_concepts(a), embed_concepts(b)), 2))


def step_retrieve() -> None:
    """Ask two questions with retrieve alone."""
    show(run_agent("Who started the company?", tools=["retrieve"]))
    print()
    show(run_agent("Is there a dress code?", tools=["retrieve"]))


def step_both() -> None:
    """Offer both tools, and let the model pick."""
    tools = ["search", "retrieve"]
    show(run_agent("What can carry my shopping?", tools))
    print()
    show(run_agent("What does E41 mean?", tools))


async def step_space() -> None:
    """Find the nearest handbook pages with real vectors."""
    questions = [
        "What time do the doors close?",
        "Can I claim dinner when I am away?",
        "Where do I report a lost laptop?",
    ]
    await fetch_vectors(questions)
    for question in questions:
        print(question)
        for page, score in handbook().nearest(question):
            print(f"  {score:.3f} {page}")


async def step_too_long() -> None:
    """Add a sentence to a short text and to a long one, and see whether the vector moves."""
    for label, text in [("one page", PAGES["leave.txt"]), ("all the pages", " ".join(PAGES.values()))]:
        longer = text + " Dogs are allowed in the office."
        await fetch_vectors([text, longer])
        score = cosine_similarity(embed(text), embed(longer))
        print(f"{label}, {len(text.split())} words: {score:.3f}")


async def step_compare() -> None:
    """Put words against meaning, on questions that the handbook answers."""
    await fetch_vectors(ANSWERABLE)
    compare(ANSWERABLE)


async def step_unanswerable() -> None:
    """Do the same on questions that it does not answer."""
    questions = {**OFF_TOPIC, PARENTAL: None}
    await fetch_vectors(questions)
    compare(questions)


async def step_rewrite() -> None:
    """Add a sentence to a page, and see what moves."""
    page = PAGES["leave.txt"] + " Leave is paid."
    await fetch_vectors([page])
    before = handbook()
    after = VectorStore(PAGES | {"leave.txt": page}, embed)

    for question in [HOLIDAY, PARENTAL]:
        print(question)
        for label, store in [("before:", before), ("after: ", after)]:
            print(" ", label, ", ".join(f"{score:.3f} {name}" for name, score in store.nearest(question)))


Step = Callable[[], Coroutine[None, None, None] | None]

STEPS: dict[str, Step] = {
    "retry": step_retry,
    "vectors": step_vectors,
    "cosines": step_cosines,
    "retrieve": step_retrieve,
    "both": step_both,
    "space": step_space,
    "too_long": step_too_long,
    "compare": step_compare,
    "unanswerable": step_unanswerable,
    "rewrite": step_rewrite,
}


def in_terminal(step: Step) -> Callable[[], None]:
    """A cell can `await` as it stands. A program needs an event loop for that."""

    @wraps(step)
    def run() -> None:
        try:
            if pending := step():
                asyncio.run(pending)
        except EmbeddingError as error:
            sys.exit(str(error))

    return run


if __name__ == "__main__":
    sys.exit(main({name: in_terminal(step) for name, step in STEPS.items()}))
