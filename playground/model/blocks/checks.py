"""An exercise's `check` parts."""

from typing import Annotated

from ...kernel.protocol import Check, Given
from ..options import AS_TYPED, Lines, Options
from ..scan import Node, Piece
from .assertions import parse, take_assertions
from .base import options_of


class CheckOptions(Options):
    stdin: Annotated[Lines | None, AS_TYPED] = None
    setup: str | None = None


def read_check(part: Node, stdin: list[str]) -> Check:
    """With options, it gets a run of its own. `stdin` is the exercise's."""
    options = options_of(part, CheckOptions)
    check = Check(label=part.title, code=take_assertions(list(part.body), "check", part.line).code)
    if options.setup:
        parse(Piece(part.line, "", code=options.setup))
    if options.stdin is not None or options.setup:
        check["given"] = Given(stdin=stdin if options.stdin is None else options.stdin, setup=options.setup or "")
    return check


def shown_run(checks: list[Check], stdin: list[str]) -> Given:
    """What the run that Check shows is given: the exercise's input, unless it has none or no check uses that run."""
    own = [check["given"] for check in checks if "given" in check]
    return own[0] if own and (not stdin or len(own) == len(checks)) else Given(stdin=stdin, setup="")
