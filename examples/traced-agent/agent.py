"""The search agent as a program that can be printed, batched and given feedback.

Run `python3 agent.py` to list the steps. The model is a fake that counts shared words, so it needs no key and every
run prints the same lines.
"""

import json
import os
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple, get_args

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # ragkit sits beside this folder

from model import NOT_FOUND, fake_model

from ragkit import Index, keywords
from ragkit.schema import problems
from ragkit.steps import main, use_utf8
from ragkit.tracer import Primitive, batch, fmt, pullback, switch, trace, while_loop

REQUESTS: Counter[str] = Counter()  # round trips to each service, however many items each carried
LOOKED_UP: list[str] = []  # every query that the handbook was searched for


# The model

ToolName = Literal["search", "done"]


class Decision(NamedTuple):
    tool: ToolName
    args: str
    answer: str


DECISION_SCHEMA = {
    "type": "object",
    "properties": {
        "tool": {"type": "string", "enum": list(get_args(ToolName))},
        "args": {"type": "string", "description": "For search: the query."},
        "answer": {"type": "string", "description": "For done: the answer."},
    },
    "required": ["tool", "args", "answer"],
    "additionalProperties": False,
}


def read_decision(reply: str) -> Decision:
    fields = json.loads(reply)
    if wrong := problems(fields, DECISION_SCHEMA):
        raise ValueError(f"The model's reply is not a Decision: {'; '.join(wrong)}.")
    return Decision(**fields)


def decide_many(histories: list[str]) -> list[Decision]:
    REQUESTS["model"] += 1
    return [read_decision(fake_model(history)) for history in histories]


def decide_feedback(feedback: tuple[str, str, str], decision: Decision, history: str) -> str:
    """Passes the feedback on as it is. A real rule would ask a model what in the history was to blame."""
    return "\n".join(filter(None, feedback))


decide = Primitive(
    "decide",
    run=lambda history: decide_many([history])[0],
    abstract=lambda history: Decision,
    batch=decide_many,
    pullback=decide_feedback,
)


# The search

HANDBOOK = Index()
HANDBOOK.ingest(Path(__file__).resolve().parents[1] / "retrieval-as-a-tool" / "docs", encoding="utf-8")


def look_up(query: str) -> str:
    """The handbook's best page, on one line."""
    LOOKED_UP.append(query)
    hits = HANDBOOK.search(query, top_k=1)
    return " ".join(hits[0].text.split()) if hits else ""


def search_one(query: str) -> str:
    REQUESTS["search"] += 1
    return look_up(query)


async def search_async(query: str) -> str:
    import asyncio

    REQUESTS["search"] += 1
    await asyncio.sleep(0.01)  # stands for the wait on a network
    return look_up(query)


def search_many(queries: list[str]) -> list[str]:
    REQUESTS["search"] += 1
    return [look_up(query) for query in queries]


def search_feedback(feedback: str, found: str, query: str) -> str:
    return feedback if found else f'{feedback}\nNothing matched "{query}".'


search = Primitive(
    "search",
    run=search_one,
    arun=search_async,
    abstract=lambda query: str,
    batch=search_many,
    pullback=search_feedback,
)


# The agent


class State(NamedTuple):
    history: str
    result: str  # of the last round: what the search found, or the answer
    active: bool


def do_search(history: str, decision: Decision) -> State:
    found = search(decision.args)
    history = fmt("{}\nSearch: {}\nFound: {}", history, decision.args, found)
    return State(history, found, active=True)


def do_done(history: str, decision: Decision) -> State:
    return State(history, decision.answer, active=False)


def one_round(state: State) -> State:
    decision = decide(state.history)
    branches = {"search": do_search, "done": do_done}
    return switch(decision.tool, branches, state.history, decision)


def run_loop(question: str) -> State:
    start = State(fmt("Question: {}", question), "", active=True)
    return while_loop(lambda state: state.active, one_round, start, max_iters=4)


GAVE_UP = "no answer: out of rounds"


def agent(question: str) -> str:
    final = run_loop(question)
    return switch(final.active, {True: lambda: GAVE_UP, False: lambda: final.result})


LEAVE = "How many days is my annual leave?"
LAPTOP = "Who in the payments team approves my replacement laptop?"
DOG = "Can I bring my dog to the office?"
HOLIDAY = "How much holiday can I take?"


# The exercise. This one runs as Python, and cannot be traced until you mend it.

is_vague = Primitive(
    "is_vague",
    run=lambda question: len(set(keywords(question))) < 2,
    abstract=lambda question: bool,
)


def front_desk(question: str) -> str:
    if is_vague(question):
        return f"Please say more than: {question}"
    return agent(question)


# The steps


def step_plain() -> None:
    """Run the agent as ordinary Python."""
    print(agent(LAPTOP))
    print("model requests:", REQUESTS["model"])
    print("search requests:", REQUESTS["search"])


def step_ir() -> None:
    """Print the agent as an IR."""
    print(trace(agent)("any text"))


def step_bound() -> None:
    """Print the state of a loop that reached its bound."""
    final = run_loop(DOG)
    print(final.history)
    print()
    print("result:", final.result)
    print("active:", final.active)


def step_one_by_one() -> None:
    """Count the requests of three questions, asked in turn."""
    ir = trace(agent)("any text")
    for question in [LEAVE, LAPTOP, DOG]:
        REQUESTS.clear()
        print(question)
        print("   ", ir.call(question))
        print(f"    requests: {REQUESTS['model']} to the model, {REQUESTS['search']} to the search")


def step_batch() -> None:
    """Ask the three questions as one batch."""
    ir = trace(agent)("any text")
    for answer in batch(ir).call([LEAVE, LAPTOP, DOG]):
        print(answer)
    print("requests in all:", REQUESTS["model"] + REQUESTS["search"])


def step_pullback() -> None:
    """Carry feedback on an answer back to the question."""
    ir = trace(agent)("any text")
    answer, note = pullback(ir).call(HOLIDAY, "The handbook does cover this.")
    print("question:", HOLIDAY)
    print("answer:", answer)
    print("feedback on the question:")
    print(note)


STEPS: dict[str, Callable[[], None]] = {
    "plain": step_plain,
    "ir": step_ir,
    "bound": step_bound,
    "one_by_one": step_one_by_one,
    "batch": step_batch,
    "pullback": step_pullback,
}

WIKIPEDIA_USAGE = 'To search Wikipedia: WIKIPEDIA_CONTACT=<your email> python3 agent.py wikipedia "<question>"'


def ask_wikipedia(question: str) -> int:
    """The same IR, with another rule for running its search."""
    from ragkit.wikipedia import ENGLISH_WIKIPEDIA, WikipediaError, search_wikipedia

    api, contact = os.environ.get("WIKIPEDIA_API", ENGLISH_WIKIPEDIA), os.environ.get("WIKIPEDIA_CONTACT", "")
    if not question.strip() or not contact:
        print(f"Wikipedia needs a question, and a way to reach whoever asks it.\n{WIKIPEDIA_USAGE}", file=sys.stderr)
        return 2

    def look_up_articles(query: str) -> str:
        articles = search_wikipedia(query, api=api, contact=contact)
        print(f"search {query!r}:", ", ".join(article.title for article in articles) or NOT_FOUND)
        return " ".join(article.intro for article in articles)

    use_utf8()
    search.run = look_up_articles
    try:
        print(trace(agent)("any text").call(question))
    except WikipediaError as error:
        print(error, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    if sys.argv[1:2] == ["wikipedia"]:
        sys.exit(ask_wikipedia(" ".join(sys.argv[2:])))
    sys.exit(main(STEPS, WIKIPEDIA_USAGE))
