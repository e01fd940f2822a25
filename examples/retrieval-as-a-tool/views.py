"""Pictures of a run of agent.py.

A learner may edit anything, and a call that raised has no result, so nothing here assumes that a call was made or that
it finished.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import zip_longest
from types import ModuleType

from playground.kernel.pictures import Picture, Tone, bars, line, mark, note, section, strike, table, text
from playground.kernel.recorder import Call, Run

RECORD = ["list_sources", "show", "answer_basic", "answer_with_loop", "search_docs", "fake_model", "covers"]

VERSIONS = {"answer_basic": "Basic", "answer_with_loop": "Loop"}
WORD = re.compile(r"(\w+)")

# The slider's starting value and range, as the lesson sets them.
START = 2
THRESHOLDS = range(1, 6)

# Words that a right answer holds, or None where the handbook has no answer. The agent never sees this.
ANSWER_KEY = {
    "How many days is my annual leave?": "days of annual leave",
    "How much holiday can I take?": "days of annual leave",
    "How much is in my budget for training this year?": "training budget for",
    "Can I work at home, and for how many days a week?": "work at home",
    "How many days ahead must flights be booked?": "booked at least",
    "Where do I report a lost laptop?": "laptop is lost",
    "Who in the payments team approves my replacement laptop?": "owner of the payments team is",
    "Can I bring my dog to the office?": None,
    "How many days is my parental leave?": None,
    "In a year, how many days can I take as unpaid leave?": None,
}
VERDICTS: dict[str, Tone] = {"right answer": "good", "wrong answer": "bad", "refusal": "muted"}


def explain(run: Run) -> list[Picture]:
    """Trace every question, and every search or model call that the cell made by itself."""
    return _trace(run, list(_outermost(run.calls)))


def explain_listing(run: Run) -> list[Picture]:
    """Trace only what `list_sources` printed, for a cell that asks the same questions again to count them."""
    return _trace(run, list(_outermost(run.find("list_sources") or run.calls)))


def thresholds(run: Run) -> list[Picture]:
    """Show which questions the threshold flipped, and what every other threshold would do."""
    agent = run.example
    asked = _finished(run.find("answer_basic"))
    if not asked:
        return [note("Ask some questions with run_test_set or answer_basic to compare thresholds.", "muted")]

    rows: list[list[str]] = []
    tones: list[Tone] = []
    flipped: list[str] = []
    for n, call in enumerate(asked, start=1):
        question, answer = _question(call), call.result["answer"]
        before = _verdict(agent, question, agent.answer_basic(question, START)["answer"])
        now = _verdict(agent, question, answer)
        rows.append([f"{n}. {question}", before, now if now == before else f"flipped: {now}"])
        if now == before:
            tones.append("plain")
        else:
            flipped.append(str(n))
            tones.append("good" if now == "right answer" or before == "wrong answer" else "bad")

    questions = [_question(call) for call in asked]
    sweep = {t: [_verdict(agent, q, agent.answer_basic(q, t)["answer"]) for q in questions] for t in THRESHOLDS}
    series = {f"{verdict}s": [(t, sweep[t].count(verdict)) for t in THRESHOLDS] for verdict in VERDICTS}
    summary = f"Questions that flipped: {', '.join(flipped)}." if flipped else "No question has flipped."
    pictures = [
        note(f"MIN_SHARED is {agent.MIN_SHARED} and started at {START}. {summary}", "accent" if flipped else "plain"),
        line("Outcomes by threshold", series, "MIN_SHARED", "Questions", marker=agent.MIN_SHARED),
        table("Each question", ["Question", f"At the start ({START})", f"Now ({agent.MIN_SHARED})"], rows, tones),
    ]
    if any(question not in ANSWER_KEY for question in questions):
        pictures.append(note("The plot leaves out answers to your own questions: only you can judge them.", "muted"))
    return pictures


def side_by_side(run: Run) -> list[Picture]:
    """Compare the versions that the cell ran, above the trace of each."""
    asked = _finished(run.find(*VERSIONS))
    if not asked:
        return explain(run)
    rows = [
        ["Answer", *(str(call.result["answer"]) for call in asked)],
        ["Documents read", *(", ".join(_documents(call)) or "none" for call in asked)],
        ["Cost", *(_cost([call]) for call in asked)],
    ]
    comparison = table("Side by side", ["Version", *(VERSIONS[call.name] for call in asked)], rows)
    return [comparison, *(_answer(run.example, call, f"{VERSIONS[call.name]}: ") for call in asked)]


def _outermost(calls: Sequence[Call]) -> Iterator[Call]:
    for call in calls:
        yield from call.children if call.name == "list_sources" else [call]


def _trace(run: Run, calls: Sequence[Call]) -> list[Picture]:
    agent = run.example
    asked = _finished([call for call in calls if call.name in VERSIONS])
    unclaimed = set(range(len(run.output.splitlines())))
    pictures: list[Picture] = []
    count = 0
    for call, following in zip_longest(calls, calls[1:]):
        if call.result is None:
            continue
        shown = following if following is not None and following.name == "show" else None
        lines = [*call.lines, *(shown.lines if shown else [call.next_line])]
        if call in asked:
            count += 1
            label = f"{shown.args.get('n', count) if shown else count}. "
            # A lone question also explains whatever else was printed, such as the number of rounds.
            alone = len(asked) == 1
            pictures.append(_answer(agent, call, label, sorted(unclaimed) if alone else lines, unfold=alone))
        elif call.name == "search_docs":
            title = f"Search: {_question(call)}"
            pictures.append(section(title, _search(agent, call), lines=lines, open=len(calls) == 1))
        elif call.name == "fake_model":
            pictures.append(section("Model call", _reading(agent, call, call), lines=lines, open=len(calls) == 1))
        unclaimed -= set(lines)
    if len(asked) > 1:
        pictures.append(section("The count", _tally(agent, asked), lines=sorted(unclaimed)))
    return pictures or [note("This run finished no search and no model call, so there is nothing to trace.", "muted")]


def _tally(agent: ModuleType, asked: Sequence[Call]) -> list[Picture]:
    rows: list[list[str]] = []
    tones: list[Tone] = []
    for call in asked:
        refused = call.result["answer"] == agent.NOT_FOUND
        rows.append([_question(call), str(call.result["name"] or "nothing"), "refused" if refused else "answered"])
        tones.append("muted" if refused else "plain")
    answered = tones.count("plain")
    return [
        table("Outcomes", ["Question", "Retrieved", "Outcome"], rows, tones),
        note(f"{answered} of {len(asked)} got an answer, right or wrong. Cost: {_cost(asked)}."),
    ]


def _answer(agent: ModuleType, call: Call, label: str, lines: Sequence[int] = (), unfold: bool = False) -> Picture:
    rounds: list[list[Call]] = []
    for child in call.children:
        if child.name == "search_docs" or not rounds:
            rounds.append([])
        rounds[-1].append(child)

    looping = call.name == "answer_with_loop"
    pictures: list[Picture] = []
    for n, steps in enumerate(rounds, start=1):
        drawn = _round(agent, steps, looping)
        if looping:
            pictures.append(section(f"Round {n}", drawn, lines=list(call.lines)[n - 1 : n], open=True))
        else:
            pictures += drawn
    if looping and call.result["answer"] == agent.NOT_FOUND and call.result["name"]:
        pictures.append(note("The loop reached its limit with no answer, so it refuses.", "bad"))
    pictures.append(note(f"Cost: {_plural(len(rounds), 'round', 'rounds')}, with {_cost([call])}."))
    return section(f"{label}{_question(call)}", pictures, lines=lines, open=unfold)


def _round(agent: ModuleType, steps: Sequence[Call], looping: bool) -> list[Picture]:
    calls = {step.name: step for step in steps if step.result is not None}
    pictures = _search(agent, calls["search_docs"]) if "search_docs" in calls else []
    model = calls.get("fake_model")
    if model is None:
        return [*pictures, note("Decision: there is nothing to read, so stop.", "accent")]

    # In the loop the threshold is applied outside the model, and not at all to a pointer.
    pictures += _reading(agent, model, calls.get("covers") if looping else model)
    if not looping:
        verb = "refuse with" if model.result == agent.NOT_FOUND else "answer"
        decision = f"{verb} “{model.result}”"
    elif "covers" not in calls:
        decision = "the sentence points to another page, so its keywords join the question's in the next query."
    elif calls["covers"].result:
        decision = f"the sentence is no pointer and reaches the threshold, so answer “{model.result}”"
    else:
        decision = "the sentence falls short of the threshold, so ask the question again and skip this document."
    return [*pictures, note(f"Decision: {decision}", "accent")]


def _search(agent: ModuleType, call: Call) -> list[Picture]:
    query = _question(call)
    wanted = set(agent.keywords(query))
    spans = [strike(part) if WORD.fullmatch(part) and not agent.keywords(part) else part for part in _split(query)]
    pictures = [text("The query, with stop words struck out", spans or ["(empty)"])]
    if not agent.CORPUS:
        return [*pictures, note("There are no documents to search.", "bad")]
    if not isinstance(call.result, dict):
        return pictures

    winner, skipped = call.result.get("name"), sorted(call.args.get("skip") or ())
    matched = {name: wanted & set(agent.keywords(body)) for name, body in agent.CORPUS.items() if name not in skipped}
    scores = call.locals.get("scores")
    if not isinstance(scores, dict):
        scores = {name: len(found) for name, found in matched.items()}
    ranking = sorted(scores, key=lambda name: (name != winner, -scores[name], name))
    items: list[tuple[str, float, Tone]] = [
        (name, scores[name], "accent" if name == winner else "plain") for name in ranking
    ]
    items += [(f"{name} (skipped)", 0, "muted") for name in skipped]
    pictures.append(bars("Query keywords in each document", items, maximum=max(1, len(wanted), *scores.values())))

    if winner is None:
        where = "No unread document" if skipped else "No document"
        reason = f"{where} has {_quoted(wanted, 'or')}" if wanted else "The query has no keywords"
        return [*pictures, note(f"{reason}, so nothing is retrieved.", "bad")]
    if len(ranking) > 1:
        pictures.append(note(_margin(ranking[0], ranking[1], scores, matched)))
    passage = [mark(part) if part.lower() in wanted else part for part in _split(str(call.result.get("passage", "")))]
    return [*pictures, text(f"{winner}, with the matches highlighted", passage)]


def _margin(winner: str, rival: str, scores: dict[str, float], matched: dict[str, set[str]]) -> str:
    if not scores[rival]:
        return f"{winner} scores {scores[winner]}, and no other document scores at all."
    if scores[winner] == scores[rival]:
        return f"{winner} and {rival} tie at {scores[winner]}. The first name wins a tie."
    margin = f"{winner} beats {rival}, {scores[winner]} against {scores[rival]}."
    ours, theirs = matched.get(winner, set()), matched.get(rival, set())
    # If the rival has matches of its own, no particular word decided it.
    return f"{margin} {_quoted(ours - theirs, 'and')} made the difference." if ours > theirs else margin


def _reading(agent: ModuleType, model: Call, judge: Call | None) -> list[Picture]:
    """Draw the prompt and the chosen sentence, against the threshold that `judge` applied."""
    pictures = [section("The prompt sent", [text("Prompt", [str(model.args.get("prompt", ""))])])]
    sentence, query = model.locals.get("sentence"), model.locals.get("question")
    if not sentence or not query:
        return pictures
    found = set(agent.keywords(sentence)) & set(agent.keywords(query))
    spans = [mark(part) if part.lower() in found else part for part in _split(sentence)]
    pictures.append(text("The closest sentence", spans))
    if judge is not None:
        check = next(iter(judge.find("covers")), judge)
        needed = check.locals.get("needed", agent.MIN_SHARED)
        tone: Tone = "good" if len(found) >= needed else "bad"
        pictures.append(
            bars(
                "Keywords that the sentence shares with the query",
                [("shared", len(found), tone)],
                threshold=("needed", needed),
                maximum=max(1, needed, len(agent.keywords(query))),
            )
        )
    return pictures


def _verdict(agent: ModuleType, question: str, answer: str) -> str:
    if answer == agent.NOT_FOUND:
        return "refusal"
    if question not in ANSWER_KEY:
        return "answer"
    expected = ANSWER_KEY[question]
    return "right answer" if expected and expected in answer else "wrong answer"


def _finished(calls: Sequence[Call]) -> list[Call]:
    return [call for call in calls if isinstance(call.result, dict) and {"name", "answer"} <= call.result.keys()]


def _question(call: Call) -> str:
    # By position, in case the learner has renamed the parameter.
    return str(next(iter(call.args.values()), ""))


def _documents(call: Call) -> list[str]:
    hits = [search.result for search in call.find("search_docs")]
    return [hit["name"] for hit in hits if isinstance(hit, dict) and hit.get("name")]


def _cost(calls: Sequence[Call]) -> str:
    searches = sum(len(call.find("search_docs")) for call in calls)
    model_calls = sum(len(call.find("fake_model")) for call in calls)
    return f"{_plural(searches, 'search', 'searches')} and {_plural(model_calls, 'model call', 'model calls')}"


def _split(string: str) -> list[str]:
    return [part for part in WORD.split(string) if part]


def _plural(count: int, one: str, many: str) -> str:
    return f"{count} {one if count == 1 else many}"


def _quoted(terms: Collection[str], conjunction: str) -> str:
    *most, last = (f"“{term}”" for term in sorted(terms))
    return f"{', '.join(most)} {conjunction} {last}" if most else last
