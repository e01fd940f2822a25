"""`parsons`: pick, order and indent the lines of a solution, until the checks pass."""

import ast
import textwrap
import tokenize
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, partial
from typing import Annotated, ClassVar

from pydantic import Field

from ...kernel.definitions import defined_names
from ..options import AS_TYPED, Options
from ..outcome import Outcome
from ..problems import Mistake
from ..proof import Proof
from ..scan import Node, Piece, markdown_of
from ..text import fingerprint
from .assertions import parse
from .base import options_of, take_code
from .code_lines import CodeLine, cut_into_lines, joined
from .editors import is_definition
from .exercise import ExerciseOptions, ExerciseSpec
from .pausing import lines_like
from .puzzle import Puzzle

MAX_LINES = 40  # to arrange, with the distractors
LEVELS = 8  # that a learner may indent by, unless the solution goes deeper


class ParsonsOptions(ExerciseOptions):
    given: int = Field(0, ge=0)
    shuffle: int = Field(
        1, ge=1, strict=True, description="its lines are always shuffled: give a number from 1, for another order"
    )


class DistractorOptions(Options):
    replaces: Annotated[str | None, AS_TYPED] = None
    follows: Annotated[str | None, AS_TYPED] = None


class ParsonsSpec(ExerciseSpec):
    shuffled: list[str]
    levels: int
    firstLevel: int  # of the line after those that are given


@dataclass
class Distractor:
    text: str
    feedback: str
    line: int
    misled: list[CodeLine]  # the solution of a learner who falls for it


class Parsons(Puzzle):
    """The first `fixed` of its `lines` are in place from the start."""

    kind = "parsons"
    parts = ("hint", "check", "solution", "distractor", "explain", "right", "wrong", "equivalent")
    strings: ClassVar[Mapping[str, str]] = {
        "kind_parsons": "Arrange",
        "parsons_pool": "Lines to choose from",
        "parsons_program": "Your code",
        "parsons_help": "Press a line to use it, or drag it. Then order and indent it. You may not need every line.",
        "parsons_keys": "Arrow keys move and indent it, and Delete takes it out.",
        "parsons_none_left": "You have used every line.",
        "parsons_nothing_yet": "The lines that you choose go here.",
        "parsons_empty": "Put some lines into your code first. That did not count as a try.",
        "parsons_use": "Use: {code}",
        "parsons_line": "Line {position} of {total}, indent {level}: {code}",
        "parsons_removed": "Taken out: {code}",
        "parsons_indent": "Indent",
        "parsons_unindent": "Unindent",
        "parsons_remove": "Take out",
    }
    options: ParsonsOptions

    def read(self) -> None:
        self.options = self.read_options(ParsonsOptions)
        self.read_task(starts_from_fence=False)
        part = self.required_part("solution")
        fence = next(piece for piece in part.body if piece.info is not None)
        source = textwrap.dedent(self.changes[self.editor])
        tree = parse(Piece(fence.line, "", code=source))
        self.lines = cut_into_lines(source)
        self.fixed = max(self.options.given, self._lines_up_to_definition(source, tree))
        self.movable = self.lines[self.fixed :]
        distractors = self.node.parts_named("distractor")
        if not self.movable or len(self.movable) + len(distractors) < 2:
            raise Mistake(f"{self} has fewer than two lines to arrange", "add a `distractor`, or use `blanks`")
        self.distractors = [self._read_distractor(each) for each in distractors]
        if len(self.movable) + len(self.distractors) > MAX_LINES:
            raise Mistake(f"{self} has more than {MAX_LINES} lines to arrange", "split it, or raise `given`")
        self.starters = self.untouched = self.own_starters = self._edits(self.lines[: self.fixed])
        self.solution = self._edits(self.lines)
        self.refuse_impossible_trials()
        for piece in self.body:
            if piece.is_python and "".join(source.split()) in "".join(piece.code.split()):
                raise Mistake(f"{self} shows its solution above its lines", "keep it in `solution` alone", piece.line)

    def _edits(self, lines: list[CodeLine]) -> dict[str, str]:
        return {self.editor: joined(lines)}

    def _lines_up_to_definition(self, source: str, tree: ast.Module) -> int:
        """An edit that left its name undefined would leave the example's own in force, so that much is given."""
        if self.has_no_edit or not is_definition(self.editor, self.page.example):
            return 0
        name = self.editor.rpartition(".")[2]
        statement = next((each for each in tree.body if name in defined_names(each)), None)
        if statement is None:
            raise Mistake(f"the solution of {self} does not define `{name}`", "give the whole definition")
        before = "\n".join(source.split("\n")[: statement.lineno - 1])
        return len(cut_into_lines(before)) + 1

    def _read_distractor(self, part: Node) -> Distractor:
        options, pieces = options_of(part, DistractorOptions), list(part.body)
        fence = take_code(pieces)
        if fence is None or not fence.code.strip():
            raise Mistake("this `distractor` has no code", "put its line in a ```python fence", part.line)
        if take_code(pieces):
            raise Mistake("this `distractor` has several fences", "give each a part of its own", part.line)
        text = textwrap.dedent(fence.code).strip()
        if any(line.text == text for line in self.movable):
            raise Mistake(f"the distractor `{text}` is a line of the solution", "change it, or remove it", part.line)
        if options.replaces and options.follows:
            raise Mistake("this `distractor` has both `replaces` and `follows`", "keep one", part.line)
        if options.follows:
            place = self._place_of(options.follows, max(self.fixed - 1, 0), part)
            before, after = self.lines[: place + 1], self.lines[place + 1 :]
            level = max(line.level for line in (before[-1], *after[:1]))
        else:
            likeness = [SequenceMatcher(None, text, line.text).ratio() for line in self.movable]
            nearest = self.fixed + likeness.index(max(likeness))
            place = self._place_of(options.replaces, self.fixed, part) if options.replaces else nearest
            before, after, level = self.lines[:place], self.lines[place + 1 :], self.lines[place].level
        return Distractor(text, markdown_of(pieces) or part.title, part.line, [*before, CodeLine(level, text), *after])

    def _place_of(self, wanted: str, start: int, part: Node) -> int:
        places = lines_like(wanted, codes := [line.code for line in self.lines[start:]])
        if len({codes[place] for place in places}) != 1:
            message = f"{len(places)} of the lines that the learner arranges start with {wanted!r}"
            raise Mistake(message, "give the start of exactly one", part.line)
        return start + places[0]

    @cached_property
    def shuffled(self) -> list[CodeLine]:
        """The lines to choose from, the same in every build. The solution's first and last are not at their ends."""
        everything = [*self.movable, *(CodeLine(-1, distractor.text) for distractor in self.distractors)]

        def mixed(salt: int) -> list[CodeLine]:
            return [
                line
                for _, line in sorted(
                    (fingerprint(f"{salt} {n} {line.text}"), line) for n, line in enumerate(everything)
                )
            ]

        def is_mixed_well(order: list[CodeLine]) -> bool:
            texts = [line.text for line in order if line.level >= 0]
            return len(texts) == 1 or (texts[0] != self.movable[0].text and texts[-1] != self.movable[-1].text)

        orders = (mixed(100 * self.options.shuffle + attempt) for attempt in range(100))
        return next(filter(is_mixed_well, orders), everything[::-1])

    @property
    def shuffled_solution(self) -> list[CodeLine]:
        """The same order, rightly indented, without the distractors, which have no level."""
        return [line for line in self.shuffled if line.level >= 0]

    def why_not_allowed(self, text: str) -> str:
        try:
            lines = cut_into_lines(textwrap.dedent(text))
        except (SyntaxError, tokenize.TokenError):
            return "indent each line to a level that a line above it has"
        if lines[: self.fixed] != self.lines[: self.fixed]:
            return "start it with the lines that are given"
        extra = Counter(line.text for line in lines[self.fixed :]) - Counter(line.text for line in self.shuffled)
        return f"remove `{next(iter(extra))}`, or offer it as a `distractor`" if extra else ""

    def near_misses(self) -> Iterator[str]:
        """The solution with one line left out, or indented otherwise."""
        for place, line in list(enumerate(self.lines))[self.fixed :]:
            if _does_nothing(line.text):
                continue
            levels = [level for level in (line.level - 1, line.level + 1) if level >= 0]
            for instead in [[], *([line._replace(level=level)] for level in levels)]:
                yield joined([*self.lines[:place], *instead, *self.lines[place + 1 :]])

    def proofs(self) -> Iterator[Proof]:
        yield from super().proofs()
        given = self.lines[: self.fixed]
        as_shown = [line._replace(level=0) for line in self.shuffled]
        for order in (as_shown, self.shuffled_solution) if len(self.movable) > 1 else ():
            yield self.trying(self._edits([*given, *order]), self._judge_shuffled)
        for distractor in self.distractors:
            about = f"the distractor `{distractor.text}` of {self}", distractor.line
            yield self.trying(self._edits(distractor.misled), partial(self._judge_distractor, distractor), about)

    def _judge_shuffled(self, outcome: Outcome) -> None:
        if outcome.passed:
            fix = f"add a check that depends on their order, or try another with `shuffle: {self.options.shuffle + 1}`"
            raise Mistake(
                f"the lines of {self} pass in their shuffled order", fix, detail=joined(self.shuffled_solution)
            )

    def _judge_distractor(self, distractor: Distractor, outcome: Outcome) -> None:
        if outcome.passed:
            fix = "add a check that fails the code above, or say where the line goes, with `replaces` or `follows`"
            message = f"{self} passes with the distractor `{distractor.text}`"
            raise Mistake(message, fix, distractor.line, joined(distractor.misled))

    @property
    def script(self) -> str:
        offered = "\n".join(line.text for line in self.shuffled)
        return f"{super().script}\n\n# The lines to choose from:\n{textwrap.indent(offered, '# ')}".lstrip()

    def spec(self) -> ParsonsSpec:
        return {
            **super().spec(),
            "shuffled": [line.text for line in self.shuffled],
            "firstLevel": self.movable[0].level,
            "levels": max(LEVELS, *(line.level for line in self.lines)),
        }

    def graded(self) -> object:
        return [super().graded(), sorted(line.text for line in self.movable)]


def _does_nothing(text: str) -> bool:
    """As a docstring, or a name that a notebook's cell ends with."""
    try:
        [statement] = ast.parse(text).body
    except (SyntaxError, ValueError):
        return False
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant | ast.Name)
