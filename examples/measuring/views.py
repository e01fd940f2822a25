"""Pictures of a run of agent.py. A learner may edit anything, so none of them assumes that a call was made."""

from collections.abc import Sequence
from typing import Any

from playground.kernel.pictures import Picture, Tone, bars, line, note, scatter, section, table
from playground.kernel.recorder import Run
from ragkit import reciprocal_rank
from ragkit.lab.advice import FIXES
from ragkit.lab.agent import read
from ragkit.lab.pictures import threshold_plot, trace
from ragkit.lab.scoring import interval

RECORD = ["measure", "mrr"]

NOTHING = [note("This run measured nothing, so there is nothing to draw.", "muted")]

ADVICE = {
    "index": FIXES["index"],
    "loop": FIXES["loop"],
    "threshold": "The source was read, and the count of shared keywords refused it. Judge the passage by its meaning.",
    "frame": "The passage is a near miss. Have a real model read it, with a frame that lets it refuse.",
}


def explain(run: Run) -> list[Picture]:
    """Sort the failures, and trace each."""
    results = _last(run)
    if not results:
        return NOTHING
    failures = {fix: [result for result in results if run.example.fix_needed(result) == fix] for fix in ADVICE}
    pictures = [bars("Failures, by the fix that they need", [(fix, len(found)) for fix, found in failures.items()])]
    for fix, found in failures.items():
        for config, tried, *_ in found:
            verdict, *details = trace(read(run.example.INDEX, tried.case.question, config), tried, None, config)
            pictures.append(section(f"{fix}: {tried.case.question}", [verdict, note(ADVICE[fix]), *details]))
    return pictures


def reciprocals(run: Run) -> list[Picture]:
    pictures = []
    for call in run.find("mrr"):
        if call.result is not None:
            pairs = zip(call.args["rankings"], call.args["relevant"], strict=False)
            items = [(" + ".join(sorted(needed)), reciprocal_rank(ranking, needed)) for ranking, needed in pairs]
            pictures.append(bars("Reciprocal rank of each question", items, ("mean", call.result), 1))
    return pictures or NOTHING


def ranks(run: Run) -> list[Picture]:
    """Where each source stood in the ranking."""
    results = _last(run)
    pictures = []
    for kind in dict.fromkeys(result.tried.case.kind for result in results if result.tried.case.sources):
        attempts = [result.tried for result in results if result.tried.case.kind == kind]
        rows = [[tried.case.question, ", ".join(_rank(tried, s) for s in tried.case.sources)] for tried in attempts]
        tones: list[Tone] = ["plain" if tried.reached else "bad" for tried in attempts]
        pictures.append(section(kind, [table("Rank of each source", ["Question", "Rank"], rows, tones)]))
    return pictures or NOTHING


def thresholds(run: Run) -> list[Picture]:
    """The first measurement of the run: a later one is only what it is compared with."""
    results: Sequence[Any] = next((call.result for call in run.find("measure") if call.result), [])
    return [threshold_plot([result.tried for result in results], results[0].config)] if results else NOTHING


def costs(run: Run) -> list[Picture]:
    """This run against the two plain agents, and the questions on which it looped."""
    agent, results = run.example, _last(run)
    if not results:
        return NOTHING
    cases = [result.tried.case for result in results]
    basic = agent.measure(agent.BASIC, cases)
    runs = {"always basic": basic, "always loop": agent.measure(agent.LOOP, cases)}
    if results not in runs.values():
        runs["this run"] = results
    points = [(agent.calls(found), agent.count(found, "right"), "", name) for name, found in runs.items()]
    looped = [(old, new) for old, new in zip(basic, results, strict=True) if new.config.loop]
    looped.sort(key=lambda pair: pair[0].outcome == pair[1].outcome)  # changes first
    rows = [[new.tried.case.question, new.tried.model_calls, old.outcome, new.outcome] for old, new in looped]
    tones: list[Tone] = ["good" if old.outcome != new.outcome == "right" else "plain" for old, new in looped]
    pictures = [scatter("Quality against cost", points, "Model calls", "Right")]
    if rows:
        pictures.append(table("Questions given the loop", ["Question", "Calls", "Basic", "This run"], rows, tones))
    return pictures


def ranges(run: Run) -> list[Picture]:
    """How the range around the last score would narrow with more questions."""
    results = _last(run)
    if not results:
        return NOTHING
    right = run.example.count(results, "right")
    bounds = {len(results) * times: interval(right * times, len(results) * times) for times in (1, 2, 4, 8, 16, 25)}
    series = {
        name: [(size, round(100 * ends[side], 1)) for size, ends in bounds.items()]
        for side, name in enumerate(("lower end", "upper end"))
    }
    return [line(f"The range around {right / len(results):.0%}", series, "Questions", "Percent right")]


def _last(run: Run) -> Sequence[Any]:
    return next((call.result for call in reversed(run.find("measure")) if call.result), [])


def _rank(tried: Any, source: str) -> str:
    return f"{source} {tried.ranking.index(source) + 1 if source in tried.ranking else 'missed'}"
