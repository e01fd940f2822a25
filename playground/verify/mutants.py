"""`playground check --mutants`: tries each exercise's checks on small changes to its solution."""

from dataclasses import dataclass, replace
from functools import cache, singledispatch
from time import monotonic

from ..model.blocks import Blanks, Exercise, Parsons
from ..model.blocks.trials import change_in
from ..model.course import Course
from ..model.problems import Mistake
from ..runtime.cache_folder import cache_folder
from ..runtime.pythons import Prover
from ..runtime.runner import Child, Job
from .cache import PageResults, is_repeatable
from .mutation import Mutant, as_mutants, mutate
from .ticker import Ticker

# A mutant is taken to loop once it has had this many times the solution's time, and these seconds.
SLOWER, LEAST_SECONDS = 10, 2
FIX = "add a check that it fails or, if it is still a right solution, copy these lines into an `equivalent` part"


@dataclass
class Tally:
    """What became of a course's mutants."""

    caught: int = 0
    equivalent: int = 0
    survived: int = 0
    ran: int = 0  # the others' results came from the cache

    def __str__(self) -> str:
        return f"Mutants: {self.caught} caught, {self.equivalent} marked as equivalent, {self.survived} let through."


def try_mutants(course: Course, proved: list[Exercise], reuse: bool = True) -> Tally:
    """Report, as a problem of its page, each mutant that passes every check and is not marked as equivalent."""
    tally = Tally()
    mutants = {exercise: _mutants_of(exercise) for exercise in proved}
    prover = Prover.of(course)
    with prover.start() as runner, Ticker(sum(map(len, mutants.values())), "Trying mutant") as ticker:
        for page in dict.fromkeys(exercise.page for exercise in proved):
            results = PageResults(page, cache_folder(course.root), reuse, kind="mutants", python=prover.name)
            for exercise in proved:
                if exercise.page is page:
                    survivors = _survivors(exercise, mutants[exercise], runner, results, ticker, tally)
                    _report(exercise, survivors, tally)
            results.save()
    return tally


@singledispatch
def _mutants_of(exercise: Exercise) -> list[tuple[str, Mutant]]:
    """Those that a learner could give, each with the name of its editor."""
    editors = [name for name in exercise.changes if exercise.is_python(name)]
    return [(name, mutant) for name in editors for mutant in mutate(exercise.solution[name], exercise.starters[name])]


@_mutants_of.register
def _in_gaps(blanks: Blanks) -> list[tuple[str, Mutant]]:
    mutants = mutate(blanks.solution[blanks.editor])
    return [(blanks.editor, mutant) for mutant in mutants if not blanks.why_not_allowed(mutant.source)]


@_mutants_of.register
def _rearranged(parsons: Parsons) -> list[tuple[str, Mutant]]:
    return [(parsons.editor, mutant) for mutant in as_mutants(parsons.solution[parsons.editor], parsons.near_misses())]


def _survivors(
    exercise: Exercise,
    mutants: list[tuple[str, Mutant]],
    runner: Child,
    results: PageResults,
    ticker: Ticker,
    tally: Tally,
) -> list[tuple[str, Mutant]]:
    def job(changes: dict[str, str]) -> Job:
        request = exercise.in_place(exercise.attempt(exercise.solution | changes))
        return Job(exercise.page.example, request, exercise.time_limit)

    @cache
    def time_limit() -> float:
        began = monotonic()
        job({}).run_on(runner)
        return min(exercise.time_limit, max(LEAST_SECONDS, SLOWER * (monotonic() - began)))

    def passes(trial: Job) -> bool:
        key = trial.key("passes")
        if (known := results.get(key)) is not None:
            return bool(known)
        tally.ran += 1
        limited = replace(trial, time_limit=time_limit())
        try:
            outcome = limited.run_on(runner)
        except Mistake:  # it loops, or it ends the process
            results.put(key, False)
            return False
        if is_repeatable(outcome):
            results.put(key, outcome.passed)
        return outcome.passed

    survivors = []
    for name, mutant in mutants:
        ticker.tick(f"{exercise.page.path}:{exercise.line}")
        if passes(job({name: mutant.source})):
            survivors.append((name, mutant))
        else:
            tally.caught += 1
    return survivors


def _report(exercise: Exercise, survivors: list[tuple[str, Mutant]], tally: Tally) -> None:
    marked = {equivalent.change for equivalent in exercise.equivalents}
    for name, mutant in survivors:
        if change_in(mutant.diff) in marked:
            tally.equivalent += 1
        else:
            tally.survived += 1
            message = f"the checks of {exercise} let through this change to `{name}`"
            exercise.page.report(Mistake(message, FIX, exercise.required_part("solution").line, mutant.diff))
    surviving = {change_in(mutant.diff) for _, mutant in survivors}
    for equivalent in exercise.equivalents:
        if equivalent.change not in surviving:
            fix = "remove it: the solution has changed, or a check now catches it"
            exercise.page.report(Mistake("no surviving mutant has this diff", fix, equivalent.line), severity="warning")
