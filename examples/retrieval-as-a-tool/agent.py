"""Answer questions from a staff handbook, with search as a tool.

Run `python3 agent.py` to list the steps. The model is a fake that counts shared words, so it needs no key and every
run prints the same lines.
"""

import io
import re
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TypedDict


class Hit(TypedDict):
    ok: bool
    name: str | None
    passage: str


class Result(TypedDict):
    name: str | None
    answer: str
    rounds: int


# The search tool

CORPUS = {
    path.name: path.read_text(encoding="utf-8-sig").strip()
    for path in sorted((Path(__file__).parent / "docs").glob("*.txt"), key=lambda path: path.name)
}

STOP_WORDS = {
    word
    for group in (
        "a an the this that these those there and or but if",
        "about after as at before by during for from in into of on to under up with within",
        "i me my we us our you your he him his she her it its they them their",
        "how what when where which who whom whose why",
        "am is are was were be been do does did has have had can could may might must shall should will would",
        "get many much per see",
        "d ll m re s t ve",  # what an apostrophe leaves behind, as in "who's"
    )
    for word in group.split()
}


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def keywords(text: str) -> set[str]:
    return set(words(text)) - STOP_WORDS


def shared(text: str, query: str) -> set[str]:
    return keywords(text) & keywords(query)


def search_docs(query: str, skip: Collection[str] | None = None) -> Hit:
    """Return the document with the most query keywords. The first name wins a tie."""
    names = sorted(CORPUS.keys() - set(skip or ()))
    scores = {name: len(shared(CORPUS[name], query)) for name in names}
    matching = [name for name in names if scores[name] > 0]
    winner = max(matching, key=lambda name: scores[name], default=None)
    passage = CORPUS[winner] if winner else ""
    # A search that finds nothing has still worked: that is a result, not an error.
    return {"ok": True, "name": winner, "passage": passage}


TOOLS = {
    "search_docs": {
        "fn": search_docs,
        "description": "Search the staff handbook by keyword. Returns the best document.",
    },
}


# The prompt and the model

NOT_FOUND = "not found"

FRAME = """\
The passage below comes from a search of the staff handbook.
Answer from it alone, and quote the sentence you rely on.
If it does not cover the question, answer: not found"""

MIN_SHARED = 2


def build_prompt(passage: str, question: str) -> str:
    return f"{FRAME}\n\n<passage>\n{passage}\n</passage>\n\nQuestion: {question}"


def sentences(passage: str) -> list[str]:
    return re.split(r"(?<=[.!?]) ", " ".join(passage.split()))


def best_sentence(passage: str, question: str) -> str:
    return max(sentences(passage), key=lambda sentence: len(shared(sentence, question)))


def covers(sentence: str, question: str, min_shared: int | None = None) -> bool:
    needed = MIN_SHARED if min_shared is None else min_shared
    return len(shared(sentence, question)) >= needed


def fake_model(prompt: str, min_shared: int | None = None) -> str:
    """Quote the passage's closest sentence, or refuse. It never reads the frame."""
    head, _, question = prompt.rpartition("\n</passage>\n\nQuestion: ")
    passage = head.partition("<passage>\n")[2]
    sentence = best_sentence(passage, question)
    return sentence if sentence and covers(sentence, question, min_shared) else NOT_FOUND


# Two ways to answer


def answer_basic(question: str, min_shared: int | None = None) -> Result:
    """One search, one model call."""
    hit = search_docs(question)
    answer = fake_model(build_prompt(hit["passage"], question), min_shared)
    return {"name": hit["name"], "answer": answer, "rounds": 1}


def is_pointer(sentence: str) -> bool:
    return {"see", "page"} <= set(words(sentence))


def answer_with_loop(question: str, max_rounds: int = 3) -> Result:
    """Search, read and decide, until there is an answer or a reason to stop."""
    query = question
    read: list[str] = []
    for n in range(1, max_rounds + 1):
        hit = search_docs(query, skip=read)
        name = hit["name"]
        if name is None:
            print(f"round {n}: nothing retrieved, so stop")
            return {"name": None, "answer": NOT_FOUND, "rounds": n}
        read.append(name)

        # Ask for the closest sentence however weak: here the loop is the judge.
        sentence = fake_model(build_prompt(hit["passage"], query), min_shared=0)
        if is_pointer(sentence):
            print(f"round {n}: {name} points to another page")
            query = " ".join(sorted(keywords(question) | keywords(sentence)))
        elif covers(sentence, query):
            print(f"round {n}: {name} covers the query")
            return {"name": name, "answer": sentence, "rounds": n}
        else:
            print(f"round {n}: {name} does not cover the query")
            query = question

    print(f"stopped at the limit: max_rounds is {max_rounds}")
    return {"name": read[-1] if read else None, "answer": NOT_FOUND, "rounds": len(read)}


# The questions

MULTI_HOP = "Who in the payments team approves my replacement laptop?"
NO_ANSWER = "Can I bring my dog to the office?"

TEST_SET = [
    "How many days is my annual leave?",
    "How much holiday can I take?",
    "How much is in my budget for training this year?",
    "Can I work at home, and for how many days a week?",
    "How many days ahead must flights be booked?",
    "Where do I report a lost laptop?",
]


def list_sources(questions: Sequence[str]) -> None:
    answered = 0
    for n, question in enumerate(questions, start=1):
        result = answer_basic(question)
        found = result["answer"] != NOT_FOUND
        print(f"{n}. {result['name'] if found else NOT_FOUND}")
        answered += found
    print(f"answered: {answered} of {len(questions)}")


def show(n: int, question: str, result: Result) -> None:
    print(f"{n}. {question}")
    print(f"   {result['name'] or 'nothing retrieved'}: {result['answer']}")


def run_test_set(questions: Sequence[str]) -> None:
    answered = 0
    for n, question in enumerate(questions, start=1):
        result = answer_basic(question)
        show(n, question, result)
        answered += result["answer"] != NOT_FOUND
    print(f"answered: {answered} of {len(questions)}")


# The steps


def step_prompt() -> None:
    """Print the prompt that one question becomes."""
    question = "How many days is my annual leave?"
    hit = search_docs(question)
    print(build_prompt(hit["passage"], question))


def step_basic() -> None:
    """List the source of each answer in the test set."""
    list_sources(TEST_SET)


def step_basic_answers() -> None:
    """Print each answer in the test set."""
    run_test_set(TEST_SET)


def step_multi_hop_basic() -> None:
    """Ask a question that spans documents, with one search."""
    show(7, MULTI_HOP, answer_basic(MULTI_HOP))


def step_multi_hop_loop() -> None:
    """Ask the same question with the loop."""
    result = answer_with_loop(MULTI_HOP)
    show(7, MULTI_HOP, result)
    print("rounds:", result["rounds"])


def step_no_answer() -> None:
    """Ask what the handbook does not say, without the frame and then with it."""
    for heading, min_shared in [("Without the frame", 1), ("With the frame", MIN_SHARED)]:
        print(heading)
        result = answer_basic(NO_ANSWER, min_shared)
        show(8, NO_ANSWER, result)


STEPS = {
    "prompt": step_prompt,
    "basic": step_basic,
    "basic_answers": step_basic_answers,
    "multi_hop_basic": step_multi_hop_basic,
    "multi_hop_loop": step_multi_hop_loop,
    "no_answer": step_no_answer,
}


def main(args: Sequence[str]) -> int:
    if len(args) == 1 and args[0] in STEPS:
        STEPS[args[0]]()
        return 0
    if args:
        print(f"Unknown step: {' '.join(args)}", file=sys.stderr)
    print("Usage: python3 agent.py <step>\n")
    for name, step in STEPS.items():
        print(f"  {name:<17}{step.__doc__}")
    return 2 if args else 0


if __name__ == "__main__":
    # A document may hold characters that the locale's own encoding cannot print.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    sys.exit(main(sys.argv[1:]))
