"""Refuses output that a learner would not see again: it changes between runs, or between the two Pythons."""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

from ..model.outcome import Outcome
from ..model.problems import Mistake
from ..model.text import diff
from ..runtime.node import PyodideRunner
from ..runtime.pythons import USUAL, Prover, browser_version, own_version
from ..runtime.runner import Child, Conditions, Job

Repeat = Callable[[Child], Outcome]  # runs one cell again, on the Python that it is given

DAY = 86_400
# Between them they change every field of a date and a time.
TWINS = [
    Conditions(hash_seed=1, clock_shift=400 * DAY + 26_000, zone="XXX-5", as_browser=True),
    Conditions(hash_seed=2, clock_shift=-200 * DAY - 47_000, zone="XXX+8"),
]
SET_SEEDS = range(3, 9)  # so many, because a set of two strings keeps its order under half of all seeds
CHANCE_REPEATS = 30  # so many, because a tossed coin falls the same way half of the time
SETS = re.compile(r"\bset\(|\bfrozenset\(|\.keys\(\) *[-&|^]|(?<![\w}])\{[^{}:]*(,| for )[^{}:]*\}")
ADDRESS = re.compile(r"^[-+].*0x[0-9a-f]{5,}", re.MULTILINE | re.IGNORECASE)


@dataclass
class Cause:
    reason: str
    fix: str


BETWEEN_RUNS = "differs between runs"
BETWEEN_PYTHONS = "differs between the two Pythons"
VARIES = ("varies", "true")
BROWSER_ALONE = "or set `prove_on: browser` in mkdocs.yml"
SET_ORDER = Cause(f"{BETWEEN_RUNS}: it depends on the order of a set, or on hash()", "use `sorted(...)` on the set")
CLOCK = Cause(f"{BETWEEN_RUNS}: it depends on the time, the date or the time zone", "use a fixed date and zone")
CHANCE = Cause(f"{BETWEEN_RUNS}: it depends on random numbers", "seed them first, as in `random.seed(1)`")
ADDRESSES = Cause(f"{BETWEEN_RUNS}: it shows an object's address", "give the class a `__repr__`, or print a field")
PROCESS = Cause(f"{BETWEEN_RUNS}: it shows a timing, an id() or a temporary path", "print something that stays")
MACHINE = Cause(
    f"{BETWEEN_PYTHONS}: Pyodide and CPython disagree",
    "the browser's Python is 32-bit, and has no threads or network: print what both share, " + BROWSER_ALONE,
)
ERROR_NUMBERS = Cause(
    f"{BETWEEN_PYTHONS}: the browser numbers the system's errors otherwise",
    f"print the error's `strerror` and `filename`, {BROWSER_ALONE}",
)
NUMPY = Cause(
    MACHINE.reason,
    "in the browser, numpy's default integer has 32 bits, and a float's last digits may differ: pass `dtype=np.int64`, "
    f"round what you print, {BROWSER_ALONE}",
)
OUTSIDE = Cause(
    MACHINE.reason,
    "the browser has no file, process or connection outside the example: move any file that it reads into it",
)


class Steadiness:
    """Keeps the other Pythons that cells are repeated on. `node` is for comparing CPython with the browser's."""

    def __init__(self, node: str | None, prover: Prover | None = None) -> None:
        self._node, self._prover = node, prover or Prover()
        self.has_two_pythons = node is not None
        self._children: dict[Conditions | str, Child] = {}
        self._stack = ExitStack()

    def close(self) -> None:
        self._stack.close()

    def compare_runs(self, first: Outcome, repeat: Repeat, code: str, in_notebook: bool = False) -> None:
        """Raise Mistake if other seeds and clocks change the outcome. A set in `code` calls for more seeds.

        So does chance in a notebook, where each Python goes down the lesson once, and so cannot repeat a cell.
        """
        is_by_chance = "chance" in first.used
        variations = list(TWINS)
        if SETS.search(code) or SETS.search(first.output) or (is_by_chance and in_notebook):
            variations += [Conditions(hash_seed=seed) for seed in SET_SEEDS]
        if is_by_chance and not in_notebook:
            variations += [TWINS[0]] * CHANCE_REPEATS
        for variation in variations:
            if detail := _difference(first, repeat(self._under(variation)), "one run", "another"):
                cause = self._find_cause(first, repeat, variation, detail)
                if cause is MACHINE:
                    detail = _difference(first, repeat(self._under(variation)), "CPython", "posing as Pyodide")
                raise Mistake(cause.reason, cause.fix, detail=detail, option=VARIES)

    def compare_pythons(self, first: Outcome, repeat: Repeat, pins: Sequence[str] = ()) -> None:
        """Raise Mistake if Pyodide gives another outcome."""
        if self._node is None:
            return
        if "pyodide" not in self._children:
            self._children["pyodide"] = self._stack.enter_context(PyodideRunner(self._node))
        try:
            other = repeat(self._children["pyodide"])
        except Mistake as mistake:
            raise Mistake(f"{BETWEEN_PYTHONS}: Pyodide {mistake.message}", mistake.fix, 0, mistake.detail) from None
        if other.failure and "stack switching" in other.failure["message"]:
            return  # asyncio.run() needs more than this Node has; the browser tests decide
        if detail := _difference(first, other, "CPython", "Pyodide"):
            cause = _why_the_pythons_differ(first, other, detail, pins)
            raise Mistake(cause.reason, cause.fix, detail=detail, option=VARIES)

    def _under(self, conditions: Conditions) -> Child:
        if conditions not in self._children:
            self._children[conditions] = self._stack.enter_context(self._prover.start(conditions))
        return self._children[conditions]

    def _find_cause(self, first: Outcome, repeat: Repeat, variation: Conditions, detail: str) -> Cause:
        def changes_with(*names: str) -> bool:
            conditions = replace(USUAL, **{name: getattr(variation, name) for name in names})
            return _summary(repeat(self._under(conditions))) != _summary(first)

        if ADDRESS.search(detail):
            return ADDRESSES
        if "chance" in first.used:
            return CHANCE
        if changes_with():
            return CLOCK if "clock" in first.used else PROCESS
        if changes_with("clock_shift", "zone"):
            return CLOCK
        return SET_ORDER if changes_with("hash_seed") else MACHINE if variation.as_browser else PROCESS


def _why_the_pythons_differ(first: Outcome, other: Outcome, detail: str, pins: Sequence[str]) -> Cause:
    if other.failure and not first.failure and "browser" in other.failure["advice"]:
        return Cause(MACHINE.reason, other.failure["advice"].removesuffix("."))
    if re.search(r"^[-+].*\[Errno \d", detail, re.MULTILINE):
        return ERROR_NUMBERS
    if any(pin.startswith("numpy==") for pin in pins):
        return NUMPY
    if "outside" in first.used:
        return OUTSIDE
    if browser_version() == own_version():
        return MACHINE
    return Cause(
        f"{MACHINE.reason}. The browser has Python {browser_version()}, and this is {own_version()}",
        f"versions word some errors differently: print your own words, build with Python {browser_version()}, "
        f"{BROWSER_ALONE}. The browser's Python is also 32-bit, and has no threads or network",
    )


def nearby_code(job: Job) -> str:
    """The Python nearest to a run's output: its cell, its edits, and what the cell names of the program."""
    example, code = job.example, job.request.get("code", "")
    defined = example.definitions(example.program) if example.has(example.program) else {}
    named = [example.definition(name, example.program) for name in sorted(defined.keys() & re.findall(r"\w+", code))]
    return "\n".join([code, *job.request.get("edits", {}).values(), *named])


def _summary(outcome: Outcome) -> str:
    failed = [f"[fails the check {verdict['label']!r}]\n" for verdict in outcome.verdicts if not verdict["passed"]]
    ending = f"[raises {outcome.failure['type']}]\n" if outcome.failure else ""
    return "".join([outcome.output, ending, *failed])


def _difference(first: Outcome, other: Outcome, first_name: str, other_name: str) -> str:
    detail = diff(_summary(first), _summary(other), first_name, other_name)
    return detail + other.failure["traceback"] if detail and other.failure and not first.failure else detail
