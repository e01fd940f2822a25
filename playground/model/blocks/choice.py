"""`choice`: pick one or several options, each with its own explanation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypedDict

from ..problems import Mistake
from .base import Block, WithId
from .lists import Item, reject_repeats, take_items

OPTION = re.compile(r"[-*+] +\[(?P<mark>[ xX]?)\] *(?P<text>.*)")
NEAR_OPTION = re.compile(r"\s*([-*+] *)?\[.{0,3}\](?![(\[:])")
# A right option is much the longest when it beats every wrong one by both of these.
LONGER_RATIO, LONGER_CHARACTERS = 1.5, 20


class ChoiceOptions(WithId):
    shuffle: bool = True
    warnings: bool = True


@dataclass
class Option:
    text: str
    why: str
    right: bool
    line: int


class ChoiceSpec(TypedDict):
    options: list[str]
    right: list[str]
    shuffle: bool


class Choice(Block):
    """Options to pick from."""

    kind = "choice"
    parts = ("hint", "explain")
    checkpoint = True

    def read(self) -> None:
        self.options = self.read_options(ChoiceOptions)
        first = next((index for index, piece in enumerate(self.body) if NEAR_OPTION.match(piece.text)), len(self.body))
        for piece in self.body[first:]:
            if NEAR_OPTION.match(piece.text) and not OPTION.match(piece.text):
                raise Mistake("this option is malformed", "start it with `- [ ] ` or `- [x] `, unindented", piece.line)
        items = take_items(self.body, OPTION, first)
        self.choices = [_option(item) for item in items]
        reject_repeats(items, [choice.text for choice in self.choices])
        if len(self.choices) < 2:
            raise Mistake(f"{self} needs at least two options", "list them as `- [ ] wrong` and `- [x] right`")
        if not self.right:
            raise Mistake(f"{self} has no right option", "mark one with `[x]`")

    @property
    def right(self) -> list[str]:
        return [choice.text for choice in self.choices if choice.right]

    def weaknesses(self, above: list[Block]) -> Iterator[Mistake]:
        wrong = [choice for choice in self.choices if not choice.right]
        if not self.options.warnings or not wrong:
            return
        right = min((choice for choice in self.choices if choice.right), key=lambda choice: len(choice.text))
        length, rival = len(right.text), max(len(choice.text) for choice in wrong)
        if length >= max(rival * LONGER_RATIO, rival + LONGER_CHARACTERS):
            message = f"the right option of {self} is much the longest: {length} characters against {rival}"
            yield Mistake(message, "shorten it, or make the wrong ones as specific", right.line)
        for choice in wrong:
            if not choice.why:
                fix = "say why it fails, on an indented `> ` line below it"
                yield Mistake(f"this wrong option of {self} has no explanation", fix, choice.line)

    def spec(self) -> ChoiceSpec:
        return {"options": [c.text for c in self.choices], "right": self.right, "shuffle": self.options.shuffle}

    def graded(self) -> object:
        return sorted(self.right)


def _option(item: Item) -> Option:
    lines, in_fence = item.lines, False
    split = len(lines)
    for number, line in enumerate(lines):
        in_fence ^= line.startswith(("```", "~~~"))
        if number and line.startswith(">") and not in_fence:
            split = number
            break
    why = "\n".join(re.sub(r"^> ?", "", line) for line in lines[split:])
    return Option("\n".join(lines[:split]).strip(), why.strip(), item.start["mark"].lower() == "x", item.line)
