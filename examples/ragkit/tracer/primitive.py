"""A primitive is a step that the tracer does not look inside, such as a search or a model call."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from .ir import Back, Env, Op, Request, Steps, type_of
from .tracing import is_tracing, lower, record, refuse_escaped
from .values import TraceError, from_annotation, require, widen

Rows = list[tuple[Any, ...]]


class Primitive(Op):
    """A function that is traced as one step. The tracer cannot see inside it, so each use of it has a rule.

    run(*args)                       the result
    abstract(*types)                 the type of the result, from the types of the arguments
    arun(*args)                      the result, awaited; without it, `acall` uses the other rules
    batch(*lists)                    a list of results, from a list for each argument; without it, `run` is looped
    pullback(feedback, result, *args)  feedback for the argument, or a tuple of it if there are several
    """

    def __init__(
        self,
        name: str,
        run: Callable[..., Any] | None = None,
        *,
        abstract: Callable[..., Any],
        arun: Callable[..., Awaitable[Any]] | None = None,
        batch: Callable[..., Sequence[Any]] | None = None,
        pullback: Callable[..., Any] | None = None,
    ) -> None:
        if run is None and arun is None:
            raise TraceError(f"The primitive {name} has no way to run. Give it `run`, `arun` or both.")
        self.name, self.run, self.abstract = name, run, abstract
        self.arun, self.batch, self.pullback = arun, batch, pullback

    def __call__(self, *args: Any) -> Any:
        if is_tracing():
            args = lower(args)
            return record(self, args, self._result_type(args))
        refuse_escaped(args)
        return self.execute([args], batched=False)[0]

    def forward(self, args: tuple[Any, ...], env: Env) -> Steps[tuple[Any, Back]]:
        [result] = yield [Request(self, args)]

        def back(feedback: Any, notes: Env) -> Steps[tuple[Any, ...]]:
            if not args:
                return ()
            if isinstance(self.pullback, Primitive):  # ask the driver, so that the rule is awaited and batched too
                [heard] = yield [Request(self.pullback, (feedback, result, *args))]
            else:
                heard = self.pull(feedback, result, args)
            return (heard,) if len(args) == 1 else heard

        return result, back

    def execute(self, rows: Rows, batched: bool) -> list[Any]:
        """Make a call for each row of arguments."""
        if batched and self.batch and rows[0]:
            results = self.batch(*map(list, zip(*rows, strict=True)))
            if not isinstance(results, list | tuple) or len(results) != len(rows):
                raise TraceError(
                    f"The batch rule of {self.name} must return a list with a result for each of its {len(rows)} "
                    f"inputs, in their order. It returned {results!r:.200}."
                )
            return self._checked(rows, results)
        if self.run is None:
            raise TraceError(f"{self.name} has only an async rule. Trace the function, and use `await ir.acall(...)`.")
        return self._checked(rows, [self.run(*row) for row in rows])

    async def execute_async(self, rows: Rows, batched: bool) -> list[Any]:
        if self.arun is None:
            return self.execute(rows, batched)
        import asyncio  # slow to import, and most runs never get here

        # Let every call end before raising, so that none is left running with nobody waiting for it.
        results = await asyncio.gather(*(self.arun(*row) for row in rows), return_exceptions=True)
        for result in results:
            if isinstance(result, BaseException):
                raise result
        return self._checked(rows, results)

    def pull(self, feedback: Any, result: Any, args: tuple[Any, ...]) -> Any:
        """Apply the pullback rule, or raise TraceError if there is none."""
        if self.pullback is None:
            raise TraceError(f"Feedback reached {self.name}, which has no rule for it. Give the primitive `pullback`.")
        return self.pullback(feedback, result, *args)

    def _result_type(self, args: tuple[Any, ...]) -> Any:
        return from_annotation(self.abstract(*widen(type_of(args))))

    def _checked(self, rows: Rows, results: Sequence[Any]) -> list[Any]:
        for row, result in zip(rows, results, strict=True):
            if hasattr(type(result), "cr_code"):
                result.close()
                raise TraceError(f"A rule of {self.name} is an `async def`. Give it to the primitive as `arun`.")
            require(result, self._result_type(row), f"By its abstract rule, the result of {self.name}")
        return list(results)
