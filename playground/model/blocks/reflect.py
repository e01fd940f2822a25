"""`reflect`: write an answer, then compare it with a model one."""

from .base import Block, WithId


class Reflect(Block):
    """A question in the learner's own words, which they mark themselves."""

    kind = "reflect"
    parts = ("hint", "answer")
    checkpoint = True

    def read(self) -> None:
        self.read_options(WithId)
        self.answer = self.prose_of(self.required_part("answer"))
