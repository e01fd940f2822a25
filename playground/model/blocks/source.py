"""`source`: shows a definition or a file of the example, so that the page holds no second copy."""

from pydantic import Field

from ..options import Texts
from ..problems import Mistake
from .base import Block, MaybeId


class SourceOptions(MaybeId):
    name: Texts = Field(default_factory=list)
    file: str | None = None
    folded: bool = False


class Source(Block):
    kind = "source"
    interactive = False
    needs_example = True

    def read(self) -> None:
        self.options = options = self.read_options(SourceOptions)
        if not options.name and not options.file:
            raise Mistake("this `source` does not say what to show", "add a `name` or a `file` option")
        example = self.page.example
        self.file = options.file or example.program
        shown = [example.definition(name, self.file) for name in options.name] or [example.text(self.file).rstrip()]
        self.code = "\n\n".join(shown)
