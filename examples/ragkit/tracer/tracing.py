"""Tracing calls a function with placeholders, which write down what is done to them."""

import operator
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NoReturn

from .feedback import merge, spread
from .interpreter import at_once
from .ir import Back, Block, Env, Equation, Op, Steps, Var, split_arguments, type_of
from .values import TraceError, describe, leaves, map_leaves, widen

# The equations of each function being traced, from the outermost to the innermost.
_OPEN: ContextVar[tuple[list[Equation], ...]] = ContextVar("open_blocks", default=())

NO_BRANCHING = (
    "Python's `if`, `while`, `and`, `or` and `not` need a value now, and a traced value has none until the IR runs. "
    "Use switch(test, {True: one_function, False: another}) to branch, or while_loop(...) to repeat."
)
NO_TEXT = (
    'A traced value has no text until the IR runs. In place of an f-string or str(), use fmt("Search: {}", value). '
    "To look at the placeholder itself, use print(repr(value))."
)
ESCAPED = (
    "This traced value belongs to another trace, or to a branch or a loop that has ended. "
    "Pass it in as an argument, or return it from the function that made it."
)


def is_tracing() -> bool:
    return bool(_OPEN.get())


def trace_block(function: Callable[..., Any], types: tuple[Any, ...], nested: bool = True) -> Block:
    """Trace a function. A nested one may use the traced values of the functions around it."""
    inputs = map_leaves(Var, types)
    equations: list[Equation] = []
    token = _OPEN.set((*(_OPEN.get() if nested else ()), equations))
    try:
        result = function(*map_leaves(Tracer, inputs))
        if hasattr(type(result), "__await__"):
            result.close()
            raise TraceError("Trace a plain `def`, not an `async def`. To run the IR async, use `await ir.acall(...)`.")
        output = lower(result)
    finally:
        _OPEN.reset(token)
    return Block(_parameter_names(function, len(types)), inputs, equations, output)


def _parameter_names(function: Any, size: int) -> tuple[str, ...]:
    code = getattr(function, "__code__", None)
    names = code.co_varnames[hasattr(function, "__self__") : code.co_argcount] if code else ()
    return tuple(names[n] if n < len(names) else f"arg{n + 1}" for n in range(size))


def record(op: Op, args: tuple[Any, ...], result_type: Any) -> Any:
    """Add an equation to the function being traced, and return a placeholder for its result."""
    output = map_leaves(Var, result_type)
    _OPEN.get()[-1].append(Equation(output, op, args))
    return map_leaves(Tracer, output)


def lower(tree: Any) -> Any:
    """Turn placeholders into the IR's variables. Whatever else is there becomes a constant."""
    return map_leaves(_lower_leaf, tree)


def _lower_leaf(leaf: Any) -> Any:
    if isinstance(leaf, Tracer):
        if not any(leaf._home is equations for equations in _OPEN.get()):
            raise TraceError(ESCAPED)
        return leaf._var
    # Lists and dictionaries are built afresh on every run, as they are in Python.
    if type(leaf) is list:
        return record(_LIST, lower(tuple(leaf)), list)._var
    if type(leaf) is dict:
        return record(_DICT, lower(tuple(leaf.items())), dict)._var
    if isinstance(leaf, str) and "<traced " in leaf:
        raise TraceError(NO_TEXT)
    if any(isinstance(getattr(leaf, name, None), Tracer) for name in _attributes(leaf)):
        raise TraceError(f"The tracer cannot follow a value into a {type(leaf).__name__}. Make it a NamedTuple.")
    return leaf


def _attributes(value: Any) -> list[str]:
    return [*getattr(value, "__dict__", ()), *getattr(type(value), "__dataclass_fields__", ())]


class Builtin(Op):
    """An operation on text or numbers. It is cheap, so it runs in place, and it passes feedback on unchanged."""

    def __init__(self, name: str, function: Callable[..., Any], keywords: tuple[str, ...] = ()) -> None:
        self.name, self.function, self.keywords = name, function, keywords

    def compute(self, args: tuple[Any, ...]) -> Any:
        by_position, by_name = split_arguments(args, self.keywords)
        return self.function(*by_position, **by_name)

    def forward(self, args: tuple[Any, ...], env: Env) -> Steps[tuple[Any, Back]]:
        def back(feedback: Any, notes: Env) -> Steps[tuple[Any, ...]]:
            parts = spread(feedback, len(args)) if self is _LIST else [_as_text(feedback)] * len(args)
            return at_once(tuple(parts))

        return at_once((self.compute(args), back))


def _as_text(feedback: Any) -> Any:
    if isinstance(feedback, str):
        return feedback
    text = ""
    for part in feedback:
        text = merge(text, _as_text(part))
    return text


_LIST = Builtin("list", lambda *items: list(items))
_DICT = Builtin("dict", lambda *pairs: dict(pairs))
_SLICE = Builtin("slice", lambda text, start, stop, step: text[start:stop:step])
_INDEX = Builtin("index", operator.getitem)


def fmt(template: str | None = None, /, *args: Any, **named: Any) -> str:
    """`template.format(*args, **named)`, for values that may be traced."""
    if template is None:  # a field may be called "template" too, so that name is the template's only as a last resort
        if "template" not in named:
            raise TraceError('fmt takes a template first, as in fmt("Search: {}", value).')
        return fmt(named.pop("template"), *args, **named)
    if not is_tracing():
        return template.format(*args, **named)
    text: str = record(Builtin("fmt", str.format, tuple(named)), lower((template, *args, *named.values())), str)
    return text


# The type of `a + b` is found by trying it on a sample of each type.
SAMPLES = {str: "a", int: 1, float: 1.0, bool: True, list: [], type(None): None}
TEXT_METHODS = ("count", "endswith", "find", "join", "lower", "replace", "split", "startswith", "strip", "upper")


def _apply(name: str, function: Callable[..., Any], /, *operands: Any, **named: Any) -> Any:
    op = Builtin(name, function, tuple(named))
    args = lower((*operands, *named.values()))
    types = widen(type_of(args))
    if function in (operator.eq, operator.ne):
        return record(op, args, bool)
    try:
        result_type = type(op.compute(map_leaves(SAMPLES.__getitem__, types)))
    except (KeyError, TypeError):
        raise TraceError(f"`{name}` cannot be traced on {describe(types)}. Do it inside a Primitive.") from None
    return record(op, args, result_type)


def _operator(function: Callable[[Any, Any], Any], reflected: bool = False) -> Any:
    name = function.__name__.rstrip("_")
    return lambda self, other: _apply(name, function, *((other, self) if reflected else (self, other)))


def _refusal(message: str) -> Any:
    def refuse(*args: Any) -> NoReturn:
        raise TraceError(message)

    return refuse


class Tracer:
    """A placeholder. It has a type and no value."""

    __slots__ = ("_home", "_var")

    def __init__(self, variable: Var) -> None:
        self._var = variable
        self._home = _OPEN.get()[-1]

    def __repr__(self) -> str:
        return f"<traced {describe(self._var.kind)}>"

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in TEXT_METHODS or widen(self._var.kind) is not str:
            raise TraceError(f"`.{name}` cannot be traced on {describe(self._var.kind)}. Do it inside a Primitive.")
        return lambda *args, **named: _apply(name, getattr(str, name), self, *args, **named)

    def __getitem__(self, key: Any) -> Any:
        if widen(self._var.kind) is not str:
            raise TraceError(f"`[...]` cannot be traced on {describe(self._var.kind)}. Do it inside a Primitive.")
        if isinstance(key, slice):
            return record(_SLICE, lower((self, key.start, key.stop, key.step)), str)
        return record(_INDEX, lower((self, key)), str)

    def __neg__(self) -> Any:
        return _apply("neg", operator.neg, self)

    __add__, __radd__ = _operator(operator.add), _operator(operator.add, reflected=True)
    __sub__, __rsub__ = _operator(operator.sub), _operator(operator.sub, reflected=True)
    __mul__, __rmul__ = _operator(operator.mul), _operator(operator.mul, reflected=True)
    __truediv__, __rtruediv__ = _operator(operator.truediv), _operator(operator.truediv, reflected=True)
    __floordiv__, __rfloordiv__ = _operator(operator.floordiv), _operator(operator.floordiv, reflected=True)
    __mod__, __rmod__ = _operator(operator.mod), _operator(operator.mod, reflected=True)
    __and__, __rand__ = _operator(operator.and_), _operator(operator.and_, reflected=True)
    __or__, __ror__ = _operator(operator.or_), _operator(operator.or_, reflected=True)
    __eq__, __ne__ = _operator(operator.eq), _operator(operator.ne)
    __lt__, __le__ = _operator(operator.lt), _operator(operator.le)
    __gt__, __ge__ = _operator(operator.gt), _operator(operator.ge)

    # Python insists on a real value from each of these. Any that we made up would be frozen into the IR.
    __bool__ = _refusal(NO_BRANCHING)
    __str__ = __format__ = _refusal(NO_TEXT)
    __hash__ = _refusal("A traced value cannot be looked up in a dictionary or a set. To choose by it, use switch.")
    __contains__ = _refusal("`in` needs a value now. Use text.count(word) > 0, and branch on that with switch.")
    __iter__ = _refusal("A `for` loop needs its items now. Use while_loop or batch, or loop inside a Primitive.")
    __len__ = __int__ = __float__ = __index__ = _refusal(
        "len(), int(), float() and range() need a value now. Use them inside a Primitive, or repeat with while_loop."
    )


def refuse_escaped(args: tuple[Any, ...]) -> None:
    """Raise TraceError if a placeholder is used after its trace has ended."""
    if any(isinstance(leaf, Tracer) for leaf in leaves(args)):
        raise TraceError(ESCAPED)
