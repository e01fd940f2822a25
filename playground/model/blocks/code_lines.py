"""Python cut into the lines that a learner moves in a Parsons problem, and put together again."""

import io
import textwrap
import tokenize
from typing import NamedTuple

INDENT = "    "


class CodeLine(NamedTuple):
    """A statement or the head of one, with the comments above it. It may take several lines of text."""

    level: int
    text: str

    @property
    def code(self) -> str:
        """Its first line that is no comment."""
        return next((line for line in self.text.split("\n") if not line.startswith("#")), self.text)


def cut_into_lines(source: str) -> list[CodeLine]:
    """`source` must be valid Python. Blank lines are dropped."""
    rows, found = source.split("\n"), []
    level, first, comments = 0, 0, list[str]()
    for token in tokenize.generate_tokens(io.StringIO(source + "\n").readline):
        if token.type in (tokenize.INDENT, tokenize.DEDENT):
            level += 1 if token.type == tokenize.INDENT else -1
        elif token.type == tokenize.NEWLINE:
            own = rows[first - 1 : token.start[0]]
            indentation = own[0][: len(own[0]) - len(own[0].lstrip())]
            found.append(
                CodeLine(level, "\n".join([*comments, *(row.removeprefix(indentation) for row in own)]).rstrip())
            )
            first, comments = 0, []
        elif not first and token.type == tokenize.COMMENT:
            comments.append(token.string)
        elif not first and token.type != tokenize.NL:
            first = token.start[0]
    return found


def joined(lines: list[CodeLine]) -> str:
    return "\n".join(textwrap.indent(line.text, INDENT * line.level) for line in lines)
