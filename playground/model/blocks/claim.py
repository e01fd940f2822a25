"""`claim`: hidden Python that must hold, for a number stated in prose."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated

from pydantic import Field

from ...kernel.protocol import CELL
from ..options import AS_TYPED, Texts
from ..outcome import Outcome
from ..page import Page
from ..problems import Mistake
from ..proof import Proof, Steady
from .assertions import take_assertions
from .base import Block, MaybeId
from .cell import blame_program


class ClaimOptions(MaybeId):
    says: Annotated[Texts, AS_TYPED] = Field(default_factory=list)


class Claim(Block):
    """Assertions that the build runs and the page does not show."""

    kind = "claim"
    interactive = False

    def read(self) -> None:
        self.options = self.read_options(ClaimOptions)
        self.fence = take_assertions(self.body, "claim", self.line)

    def proofs(self) -> Iterator[Proof]:
        yield Proof({"code": self.fence.code}, self._judge, steady=Steady.IF_IN_DOUBT)

    def _judge(self, outcome: Outcome) -> None:
        if failure := outcome.failure:
            blame_program(self.page, failure)
            line = self.fence.line + failure["lines"].get(CELL, 0)
            fix = "mend the example, or the prose and its claim"
            raise Mistake("this claim does not hold", fix, line, failure["traceback"])

    def validate(self) -> None:
        for words in self.options.says:
            if " ".join(words.split()) not in _text_outside_claims(self.page):
                raise Mistake(f"the lesson no longer says {words!r}", "make the prose, `says` and the code agree")


@lru_cache(maxsize=1)
def _text_outside_claims(page: Page[Block]) -> str:
    claims = [block.node for block in page.blocks if isinstance(block, Claim)]
    hidden = {number for node in claims for number in range(node.line, node.end + 1)}
    return " ".join(" ".join(line for number, line in enumerate(page.lines, 1) if number not in hidden).split())
