"""Blocks that show the learner's way through the whole course."""

from ..options import Options
from ..problems import Mistake
from .base import Block


class _Placed(Block):
    """Has no content of its own: it marks where something goes."""

    interactive = False

    def read(self) -> None:
        self.read_options(Options)
        if self.prose:
            raise Mistake(f"`{self.kind}` takes no text", "move the text above the block")


class CourseMap(_Placed):
    kind = "course-map"


class Review(_Placed):
    kind = "review"


class Progress(_Placed):
    kind = "progress"
