"""`predict`: say what the code will print, or what a value is at some line, then run it."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Annotated, ClassVar

from pydantic import Field

from ...kernel.definitions import first_line
from ...kernel.protocol import CELL
from ..marking import GAP, Question, answer_showing, ending_with, fits, forgivable_answers, lines_of, mark
from ..options import AS_TYPED, Options
from ..outcome import Outcome
from ..problems import Mistake
from ..proof import Proof, Steady, Varying
from ..scan import Node
from ..text import unix_lines
from .base import Block, options_of
from .cell import Cell, CellOptions, CellSpec
from .giveaway import find_giveaway

STRICT_REVISION = "-strict"  # ends a revision in which case may count: all that a class report knows of the marking
FREE = "That did not count as a try."


class PredictOptions(CellOptions):
    line: str | None = None
    ask: Annotated[str | None, AS_TYPED] = Field(None, description='put it in quotes, as in `ask: "[a, b]"`')
    exact: bool = False
    strict: bool | None = None
    warnings: bool = True


class PredictSpec(CellSpec):
    """It has all the fields of a `Question`, for the page's marker."""

    answer: str
    label: str | None
    exact: bool
    strict: bool
    wrong: list[str]
    form: str | None
    others: list[str]
    error: str | None
    needsError: bool
    anyOrder: bool
    outputLines: list[int]
    stdin: list[str]
    ask: str | None


class Predict(Cell):
    """Code whose output the learner gives before it runs."""

    kind = "predict"
    parts = ("form", "hint", "wrong", "explain")
    checkpoint = True
    if_unsteady = "a prediction can have `varies: true` only if it asks for one steady `line`"
    strings: ClassVar[Mapping[str, str]] = {
        "unreadable_gap": f"Line {{line}} still has a gap to fill. {FREE}",
        "unreadable_lines": f"Keep to the lines that the box started with. Reset brings them back. {FREE}",
        "unreadable_form": f"Write line {{line}} in the form “{{shape}}”. {FREE}",
        "unreadable_one_line": f"The output has several lines: type each on a line of its own. {FREE}",
        "unreadable_numbering": f"Start line {{line}} with a number and “{{shape}}”, as the output does. {FREE}",
        "unreadable_numbered": f"Type the lines without numbering them. {FREE}",
        "unreadable_name": f"Type the whole of line {{line}}, in the form “{{shape}}”. {FREE}",
        "unreadable_words": f"Type only what is printed, with no unit or words of your own. {FREE}",
        "unreadable_of": f"Write the count on line {{line}} in the form “{{shape}}”. {FREE}",
    }
    options: PredictOptions

    def read(self) -> None:
        self.options = self.read_options(PredictOptions)
        self.read_code()
        if self.options.ask is not None:
            self._read_ask(self.options.ask)
        elif self.options.varies and not self.options.line:
            fix = "ask for one line that stays the same, with `line`, or make this a `run` block"
            raise Mistake(f"nobody can predict all of {self}, if it varies", fix)
        self._without_typing: list[str] = []  # known once it has run
        self.wrong: list[tuple[str, str]] = []
        for part in self.node.parts_named("wrong"):
            if not part.title:
                raise Mistake("`wrong` does not say which answer", "write `//// wrong | <the answer>`", part.line)
            self.wrong.append((part.title, self.prose_of(part)))
        form = self.single_part("form")
        self.form = _read_form(form) if form else None

    def _read_ask(self, expression: str) -> None:
        if self.options.line:
            raise Mistake(f"{self} has both `ask` and `line`", "ask either for a value or for a line of output")
        try:
            ast.parse(expression, mode="eval")
        except SyntaxError:
            raise Mistake(
                f"`ask` cannot be {expression!r}", "give a name or an expression, as in `ask: total`"
            ) from None

    @property
    def stores_output(self) -> bool:
        return True

    @property
    def varying(self) -> Varying | None:
        if self.options.ask:
            return Varying()
        return Varying(except_line=self.options.line) if self.options.varies else None

    def proofs(self) -> Iterator[Proof]:
        if not self.options.ask:
            yield from super().proofs()
            return
        # The page vouches for the value alone, so that is what is stored, and what has to be steady.
        whole = self.main_proof()
        yield replace(whole, steady=Steady.NOWHERE, is_shown=False)
        for probe in self.pause_proofs(self.options.ask):
            advice = "the value that `ask` names has to stay the same"
            yield replace(
                probe, steady=whole.steady, is_shown=True, varying=Varying(except_probed=True), if_unsteady=advice
            )

    @property
    def function_asked_about(self) -> tuple[str, int] | None:
        """If `ask` is about a line of a file, the function around it, and that line's number there."""
        if not self.options.ask or not self.pause or self.pause["file"] == CELL:
            return None
        example, file, line = self.page.example, self.pause["file"], self.pause["line"]
        for name, node in reversed(example.definitions(file).items()):  # methods come after their classes
            if first_line(node) <= line <= (node.end_lineno or 0):
                return example.definition(name, file), line - first_line(node) + 1
        return None

    @property
    def asks_for_output(self) -> bool:
        """Whether it asks for all that is printed."""
        return not self.options.line and not self.options.ask

    def judge(self, outcome: Outcome) -> None:
        super().judge(outcome)
        if self.options.stdin and self.asks_for_output:
            self._without_typing = [unix_lines(text).rstrip() for text in outcome.dialogue]

    @property
    def asked_error(self) -> str | None:
        """The exception that the learner is asked to name."""
        return self.options.raises if self.asks_for_output else None

    @property
    def asked_lines(self) -> list[int]:
        """The numbers, from 0, of the lines of output that the learner is asked for."""
        lines, label = self.expected.split("\n"), (self.options.line or "").strip()
        return [number for number, line in enumerate(lines) if line.strip() and line.lstrip().startswith(label)]

    @property
    def labelled_line(self) -> str | None:
        """The whole of the line that the option `line` picks out."""
        return self.expected.split("\n")[self.asked_lines[0]] if self.options.line else None

    @property
    def answer(self) -> str:
        """The stored output, or the part of it that `line` asks for."""
        if self.labelled_line is None:
            return self.expected.rstrip()
        return self.labelled_line.strip().removeprefix((self.options.line or "").strip()).strip()

    @property
    def question(self) -> Question:
        """What the marker is given. `exact` is stricter than `strict`, and overrules it."""
        options = self.options
        strict = self.page.strict_marking if options.strict is None else options.strict
        wrong = [answer for answer, _ in self.wrong]
        question = Question(
            self.answer,
            f"{options.ask} =" if options.ask else options.line,
            options.exact,
            strict and not options.exact,
            wrong,
            self.form,
            error=self.asked_error,
            needs_error=strict,
            any_order=bool(options.ask),
        )
        texts = [text for text in dict.fromkeys([*self._without_typing, self.answer]) if text or self.asked_error]
        if options.ask and not options.exact:
            texts += _other_spellings(self.answer, strict)
        ways = [replace(question, answer=text) for text in texts] or [question]
        if self.form:
            return next((way for way in ways if not mark(_whole(way), way).hint), ways[0])
        return replace(ways[0], others=texts[1:])

    @property
    def whole_answer(self) -> str:
        """What the learner should type."""
        return _whole(self.question)

    def validate(self) -> None:
        if self.options.line and len(self.asked_lines) != 1:
            message = f"{len(self.asked_lines)} lines of the output start with {self.options.line!r}"
            raise Mistake(message, "give `line` the start of exactly one line", detail=self.expected)
        if not self.whole_answer:
            raise Mistake(f"{self} prints nothing to predict", "print the value that the learner should find")
        printed = [line.strip() for line in self.question.answer.split("\n")]
        for part in self.node.parts_named("wrong"):
            if part.title.removeprefix(self.options.line or "").strip() in printed:
                raise Mistake(f"{part.title!r} is listed as wrong, but the code prints it", "remove it", part.line)
        if self.form:
            self._validate_form(self.form)

    def _validate_form(self, form: str) -> None:
        if hint := mark(self.whole_answer, self.question).hint:
            fix = f"make line {hint.line} of the form that of the output, with `___` for what is asked"
            if hint.kind == "lines":
                fix = "give the form one line for each line that is asked for"
            elif hint.kind == "gap":
                fix = "remove the form: the output's own `___` would read as a gap"
            line = self.required_part("form").line
            raise Mistake(f"the output of {self} does not fit its form", fix, line, self.whole_answer)
        for part in self.node.parts_named("wrong"):
            if not any(fits(part.title, shape, self.options.line) for shape in lines_of(form, exact=False)):
                fix = "write it as a whole line of the form, with the gaps filled"
                raise Mistake(f"the wrong answer {part.title!r} fits no line of the form", fix, part.line)

    def weaknesses(self, above: list[Block]) -> Iterator[Mistake]:
        # The first two are not errors, because version 0.1.0 built such blocks.
        if not self.options.warnings:
            return
        yield from super().weaknesses(above)
        if not mark(self.whole_answer, self.question).right:
            yield Mistake(f"the output of {self} would not be marked right", "print something that can be typed")
        for position, part in enumerate(self.node.parts_named("wrong")):
            if part.title[0] == part.title[-1] == "`" and "`" not in self.answer:
                fix = "remove the backticks, which a learner would have to type"
                yield Mistake(f"the feedback for {part.title!r} would never be shown", fix, part.line)
            elif answer_showing(position, self.question) is None:
                fix = "give an answer that can be typed, and that differs from the output"
                yield Mistake(f"the feedback for {part.title!r} would never be shown", fix, part.line)
        if self.answer and (line := find_giveaway(self, above)):
            fix = "move that below the prediction, or ask about another case"
            yield Mistake(f"the answer to {self} stands on the page above it, at line {line}", fix)

    def spec(self) -> PredictSpec:
        question = self.question
        return {
            **super().spec(),
            "answer": question.answer,
            "label": question.label,
            "exact": question.exact,
            "strict": question.strict,
            "wrong": question.wrong,
            "form": question.form,
            "others": question.others,
            "error": question.error,
            "needsError": question.needs_error,
            "anyOrder": question.any_order,
            "outputLines": self.asked_lines if question.answer == self.answer and not self.options.ask else [],
            "ask": self.options.ask,
            "stdin": self.options.stdin,
        }

    def graded(self) -> object:
        asked = [self.options.ask, self.options.pause_at, self.options.visit] if self.options.ask else []
        return [self.code, self.answer, self.options.exact, *self._strictness(), *asked]

    @property
    def revision(self) -> str:
        return super().revision + (STRICT_REVISION if self._strictness() else "")

    def _strictness(self) -> list[object]:
        """What makes the marks stricter than lenient. Empty for most blocks, whose revisions so stay as released."""
        question = replace(self.question, answer=self.answer)
        forgivable = sorted(forgivable_answers(question))
        ending = [question.error] if question.error and question.needs_error else []
        return [question.strict, forgivable, *ending] if question.strict or forgivable or ending else []


def _other_spellings(value: str, strict: bool) -> list[str]:
    """A tuple needs no brackets. Where a value's type does not count, nor does a text need its quotes."""
    is_tuple = value.startswith("(") and value.endswith(")") and "," in value
    is_text = re.fullmatch(r"(['\"]).*\S.*\1", value) is not None
    return [value[1:-1]] if is_tuple or (is_text and not strict) else []


def _whole(question: Question) -> str:
    return ending_with(question.answer, question.error)


def _read_form(part: Node) -> str:
    options_of(part, Options)
    pieces = [piece for piece in part.body if piece.text.strip()]
    if part.title or len(pieces) != 1 or pieces[0].info is None:
        raise Mistake("`form` takes one code fence and nothing else", "put its lines in a ```text fence", part.line)
    if not GAP.search(pieces[0].code):
        raise Mistake("this `form` has no gap", "write `___` for each thing that the learner fills in", part.line)
    return pieces[0].code.rstrip()
