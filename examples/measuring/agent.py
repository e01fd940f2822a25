"""Measure a retrieval agent on a test set: how often it is right, what it costs, and how far to trust the figures.

Run `python3 agent.py` to list the steps. No model is called: the agent answers if a passage shares enough of the
question's keywords, so every run prints the same lines.
"""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # ragkit is in the folder beside this one

from ragkit import mrr, sentences
from ragkit.lab.agent import Config, build_index, keyword_share
from ragkit.lab.documents import read_documents
from ragkit.lab.scoring import Attempt, Cause, Outcome, attempt, cause, interval, outcome, score
from ragkit.lab.sources import Case, match
from ragkit.lab.testset import read_test_set
from ragkit.steps import main

HERE = Path(__file__).parent
BASIC = Config(search="bm25", top_k=2, threshold=0.5, chunk_size=None)
LOOP = replace(BASIC, loop=True)

DOCUMENTS, _ = read_documents(HERE / "docs", encoding="utf-8")
INDEX = build_index(DOCUMENTS, BASIC)


def load(name: str) -> list[Case]:
    matched = match(read_test_set(name, (HERE / name).read_bytes(), encoding="utf-8").rows, DOCUMENTS)
    if matched.problems:
        raise ValueError("\n".join(matched.problems))
    return matched.cases


QUESTIONS = load("questions.csv")
KINDS = list(dict.fromkeys(case.kind for case in QUESTIONS))


class Result(NamedTuple):
    config: Config
    tried: Attempt
    outcome: Outcome
    cause: Cause | None


def measure(plan: Config | Callable[[str], Config], questions: Sequence[Case] = QUESTIONS) -> list[Result]:
    """Ask every question. `plan` is a configuration, or a function that picks one for each question."""
    results = []
    for case in questions:
        config = plan(case.question) if callable(plan) else plan
        if not isinstance(config, Config):
            raise TypeError(f"Expected a configuration, such as BASIC or LOOP. Got {config!r}.")
        tried = attempt(INDEX, case, config)
        twin = attempt(INDEX, case, replace(config, loop=not config.loop))  # only to tell why it failed
        results.append(Result(config, tried, outcome(tried, config.threshold), cause(tried, twin, config.threshold)))
    return results


def count(results: Sequence[Result], wanted: Outcome) -> int:
    return sum(result.outcome == wanted for result in results)


def calls(results: Sequence[Result]) -> int:
    return sum(result.tried.model_calls for result in results)


def of_kind(results: Sequence[Result], kind: str) -> list[Result]:
    return [result for result in results if result.tried.case.kind == kind]


def fix_needed(result: Result) -> str | None:
    """A failure's cause, with one case set apart: the source was read, and the threshold refused it."""
    return "threshold" if result.cause == "frame" and result.outcome == "refused" else result.cause


def report(results: Sequence[Result]) -> None:
    for kind in KINDS:
        print(f"{kind:<13} {count(of_kind(results, kind), 'right'):>2} of {len(of_kind(results, kind))}")
    print(f"right: {count(results, 'right')} of {len(results)}")
    print(f"model calls: {calls(results)}")


# For the exercise


def choose(question: str) -> Config:
    return BASIC


def first_closeness(question: str) -> float:
    """Of the best document, or 0 if there is none. This is a search, and costs no model call."""
    return max((keyword_share(question, hit.text) for hit in INDEX.search(question, 1)), default=0.0)


def closest_sentence(question: str) -> str:
    """From the best document, or empty if there is none. This is a search, and costs no model call."""
    found = [sentence for hit in INDEX.search(question, 1) for sentence in sentences(hit.text)]
    return max(found, key=lambda sentence: keyword_share(question, sentence), default="")


def lost(results: Sequence[Result]) -> list[str]:
    """The questions that these results fail, and that always looping gets right."""
    looped = measure(LOOP, [result.tried.case for result in results])
    pairs = zip(results, looped, strict=True)
    return [mine.tried.case.question for mine, loop in pairs if loop.outcome == "right" != mine.outcome]


# The steps


def step_questions() -> None:
    """Show two questions of each kind."""
    for kind in KINDS:
        cases = [case for case in QUESTIONS if case.kind == kind]
        print(f"{kind}: {len(cases)} questions")
        for case in cases[:2]:
            print(f"   {case.question}  [{' + '.join(case.sources) or 'no source'}]")


def step_by_hand() -> None:
    """Score four rankings that are small enough to check."""
    rankings = [
        ["leave", "salary", "travel"],
        ["people", "travel", "leave"],
        ["tools", "parking", "facilities"],
        ["salary", "pension", "tools"],
    ]
    sources = [{"leave"}, {"travel"}, {"parking", "facilities"}, {"sickness"}]
    print("MRR:", round(mrr(rankings, sources), 2))


def step_best_mrr() -> None:
    """Rank three searches by MRR."""
    # Where each search ranks the one source of five questions. None is a miss.
    ranks: dict[str, list[int | None]] = {
        "steady": [2, 2, 2, 2, 2],
        "patchy": [1, 1, 1, None, None],
        "deep": [1, 2, 3, 4, 5],
    }
    scores = {name: sum(1 / rank for rank in found if rank) / len(found) for name, found in ranks.items()}
    print("highest MRR:", max(scores, key=lambda name: scores[name]))
    for name, value in scores.items():
        print(f"{name}: {value:.2f}")


def step_search() -> None:
    """Score the search on each kind of answerable question."""
    results = measure(BASIC)
    print("kind          recall@2   MRR  nDCG")
    for kind in ("direct", "paraphrased", "multi-hop"):
        found = score([result.tried for result in of_kind(results, kind)], BASIC.threshold)
        print(f"{kind:<13} {found.recall:>8.2f} {found.mrr:>5.2f} {found.ndcg:>5.2f}")


def step_failures() -> None:
    """List what the basic agent gets wrong, and the fix that each needs."""
    results = measure(BASIC)
    print("outcome  closeness  fix        question")
    for result in results:
        if fix := fix_needed(result):
            print(f"{result.outcome:<8} {result.tried.confidence:>9.2f}  {fix:<10} {result.tried.case.question}")
    print(f"right: {count(results, 'right')} of {len(results)}")


def step_strictest() -> None:
    """Answer only from a passage that has every keyword."""
    results = measure(replace(BASIC, threshold=1.0))
    print("wrong answers:", count(results, "wrong"))
    print("needless refusals:", count(results, "refused"))
    changes = [(old.outcome, new.outcome) for old, new in zip(measure(BASIC), results, strict=True)]
    print("wrong turned right:", changes.count(("wrong", "right")))


def step_read_more() -> None:
    """Read ten passages in place of two."""
    results = measure(replace(BASIC, top_k=10))
    print("multi-hop right:", count(of_kind(results, "multi-hop"), "right"))


def step_cost() -> None:
    """Count the loop's model calls."""
    results = measure(LOOP)
    print(f"right: {count(results, 'right')} of {len(results)}")
    print("model calls:", calls(results))


def step_luck() -> None:
    """Compare the two agents, with what chance could explain."""
    basic, loop = measure(BASIC), measure(LOOP)
    for name, results in (("basic", basic), ("loop", loop)):
        right = count(results, "right")
        low, high = interval(right, len(results))
        print(f"{name}: {right} of {len(results)}, so probably {low:.0%} to {high:.0%}")
    pairs = [(old.outcome == "right", new.outcome == "right") for old, new in zip(basic, loop, strict=True)]
    print(f"the loop mends {pairs.count((False, True))} and breaks {pairs.count((True, False))}")


def step_overfit() -> None:
    """Try a rule on the questions that suggested it, and then on others."""

    def loop_for_who(question: str) -> Config:
        return LOOP if question.startswith("Who") else BASIC

    for name in ("questions.csv", "held-out.csv"):
        hops = of_kind(measure(loop_for_who, load(name)), "multi-hop")
        print(f"{name}: {count(hops, 'right')} of {len(hops)} multi-hop right")


STEPS = {
    "questions": step_questions,
    "by_hand": step_by_hand,
    "best_mrr": step_best_mrr,
    "search": step_search,
    "failures": step_failures,
    "strictest": step_strictest,
    "read_more": step_read_more,
    "cost": step_cost,
    "luck": step_luck,
    "overfit": step_overfit,
}


if __name__ == "__main__":
    sys.exit(main(STEPS))
