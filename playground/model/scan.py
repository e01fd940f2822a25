"""Finds the blocks in a Markdown file, with their line numbers and their code exactly as written.

Python-Markdown keeps no positions, expands tabs, and prints a malformed block as text, answer and all.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import chain

from .problems import Mistake, suggest

FENCE = re.compile(r"(?P<lead>[ \t>]*(?:(?:[-*+]|\d+\.) +(?:\[[ xX]\] +)?)?)(?P<mark>`{3,}(?!.*`)|~{3,})(?P<info>.*)")
MARKER = re.compile(r"(?P<indent>[ \t>]*)(?P<slashes>/{3,})\s*(?P<rest>.*?)\s*")
HEADING = re.compile(r"# +(.+?)[ #]*")
HEADER = re.compile(r"(?P<name>[\w-]*)\s*(?P<bar>\|?)\s*(?P<title>.*)")


@dataclass
class Piece:
    """One line of text, or one whole code fence."""

    line: int
    text: str
    info: str | None = None
    code: str = ""

    @property
    def is_python(self) -> bool:
        return re.match(r"\{?\s*\.?(python3?|py)\b", self.info or "", re.IGNORECASE) is not None


@dataclass
class Node:
    """A block or one of its parts, as written. `line` and `end` are the numbers of its first and last lines."""

    name: str
    title: str
    line: int
    slashes: int
    indent: str
    end: int = 0
    options: list[str] = field(default_factory=list)
    body: list[Piece] = field(default_factory=list)
    parts: list["Node"] = field(default_factory=list)

    def parts_named(self, name: str) -> list["Node"]:
        return [part for part in self.parts if part.name == name]


def markdown_of(pieces: list[Piece]) -> str:
    """The pieces as one text, without blank lines around it."""
    return "\n".join(piece.text for piece in pieces).strip("\n").rstrip()


def scan(
    lines: list[str], kinds: Mapping[str, Collection[str]], foreign: Collection[str] = (), start: int = 0
) -> tuple[list[Node], list[Mistake]]:
    """The blocks from index `start` on, and the mistakes in their syntax. The arguments are those of Scanner."""
    scanner = Scanner(lines, kinds, foreign, start)
    scanner.read()
    return scanner.blocks, scanner.mistakes


def _runs_into_a_block(lines: list[str], mark: str, kinds: Collection[str]) -> bool:
    """Whether a fence's text holds the start of a block and of that block's own fence, whose end it has taken."""
    opens_block = any(
        (marker := MARKER.fullmatch(line)) and marker["rest"].partition(" ")[0] in kinds for line in lines
    )
    return opens_block and any(re.match(rf"{mark}\w", line) for line in lines)


class Scanner:
    """`kinds` maps each block to its parts. `foreign` blocks belong to other extensions and pass as text."""

    def __init__(
        self, lines: list[str], kinds: Mapping[str, Collection[str]], foreign: Collection[str], start: int
    ) -> None:
        self.lines, self.kinds, self.foreign = lines, kinds, foreign
        self.position = start
        self.blocks: list[Node] = []
        self.mistakes: list[Mistake] = []
        self.heading = ""  # the first of the top level, outside any block, fence or comment
        self.open: list[tuple[Node, bool]] = []  # with whether the node is ours

    @property
    def owner(self) -> Node | None:
        return next((node for node, ours in reversed(self.open) if ours), None)

    def read(self) -> None:
        while self.position < len(self.lines):
            line = self.lines[self.position]
            self.position += 1
            marker = MARKER.fullmatch(line)
            if fence := FENCE.fullmatch(line):
                self.read_fence(fence)
            elif line.lstrip().startswith("<!--") and "-->" not in line:
                self.read_comment()
            elif marker is None or self.is_indented_code(marker):
                self.keep(self.position)
                if not self.heading and not self.open and (heading := HEADING.fullmatch(line)):
                    self.heading = heading[1]
            elif marker["rest"]:
                self.open_node(marker)
            else:
                self.close_node(len(marker["slashes"]))
        self.abandon(0)

    def is_indented_code(self, marker: re.Match[str]) -> bool:
        """Whether the line is indented code that only looks like a block, such as a `/// comment` of Rust."""
        if self.open or len(marker["indent"].expandtabs(4)) < 4:
            return False
        name = re.split(r"[^\w-]", marker["rest"])[0]
        following = self.lines[self.position] if self.position < len(self.lines) else ""
        is_named = get_close_matches(name, [*self.kinds, *self.foreign, *chain(*self.kinds.values())], cutoff=0.75)
        return not is_named and not re.match(r"[\s>]*id:", following)

    def keep(self, first: int, info: str | None = None, code: str = "") -> None:
        """Add the lines from `first` to here to the body of the block they are in."""
        if owner := self.owner:
            lines = [line.removeprefix(owner.indent) for line in self.lines[first - 1 : self.position]]
            owner.body.append(Piece(first, "\n".join(lines), info, code))

    def read_fence(self, fence: re.Match[str]) -> None:
        first, mark = self.position, fence["mark"]
        closing = re.compile(rf"[ \t>]{{0,{len(fence['lead']) + 3}}}{mark}{mark[0]}*\s*")
        for index in range(first, len(self.lines)):
            if closing.fullmatch(self.lines[index]):
                if self.owner and _runs_into_a_block(self.lines[first:index], mark, self.kinds):
                    break
                self.position = index + 1
                code = "\n".join(line.removeprefix(fence["lead"]) for line in self.lines[first:index])
                self.keep(first, fence["info"].strip(), code)
                return
        self.mistakes.append(Mistake("this code fence is never closed", f"end it with a line of {mark}", first))

    def read_comment(self) -> None:
        first = self.position
        ends = (index + 1 for index in range(first, len(self.lines)) if "-->" in self.lines[index])
        self.position = next(ends, first)
        self.keep(first)

    def open_node(self, marker: re.Match[str]) -> None:
        header = HEADER.fullmatch(marker["rest"])
        assert header is not None
        node = Node(header["name"], header["title"], self.position, len(marker["slashes"]), marker["indent"])
        if node.name in self.kinds:
            self.abandon(next((depth for depth, (_, ours) in enumerate(self.open) if ours), len(self.open)))
        elif self.open and self.owner is self.open[-1][0] and self.owner.name not in self.kinds:
            self.abandon_sibling(node)
        owner = self.owner
        known = self.kinds if owner is None else self.kinds.get(owner.name, ())
        if node.name in self.foreign and node.name not in known:
            self.keep(self.position)
            self.open.append((node, False))
            return
        self.open.append((node, True))
        self.read_options(node)
        if node.name not in known:
            self.reject_name(node, owner, known)
        elif ">" in node.indent:
            self.mistakes.append(Mistake("a block cannot stand in a quotation", "remove the `>` marks", node.line))
        elif node.title and not header["bar"]:
            fix = f"write `{marker['slashes']} {node.name} | {node.title}`"
            self.mistakes.append(Mistake("a title follows a `|`", fix, node.line))
        else:
            (self.blocks if owner is None else owner.parts).append(node)

    def abandon_sibling(self, node: Node) -> None:
        """Report a part that is still open when the next one opens."""
        is_nested = sum(ours for _, ours in self.open) > 1
        if is_nested and node.slashes == self.open[-1][0].slashes:
            self.abandon(len(self.open) - 1)

    def reject_name(self, node: Node, owner: Node | None, known: Collection[str]) -> None:
        if owner is not None and owner.name not in self.kinds and not any(owner in b.parts for b in self.blocks):
            return  # inside something that is reported already
        if owner is not None:
            message, fix = f"`{owner.name}` has no part `{node.name}`", suggest(node.name, known)
        elif any(node.name in parts for parts in self.kinds.values()):
            message, fix = f"`{node.name}` is a part of a block", "move it above the `///` that closes its block"
        else:
            message, fix = f"unknown block `{node.name}`", suggest(node.name, [*known, *self.foreign])
        self.mistakes.append(Mistake(message, fix, node.line))

    def read_options(self, node: Node) -> None:
        while self.position < len(self.lines):
            line = self.lines[self.position].removeprefix(node.indent)
            if not line.strip() or line[0] not in " \t" or MARKER.fullmatch(line):
                return
            node.options.append(line.expandtabs(4))
            self.position += 1

    def close_node(self, slashes: int) -> None:
        depth = next((d for d in reversed(range(len(self.open))) if self.open[d][0].slashes == slashes), None)
        if depth is None:
            fix = "open a block with as many slashes as close it, or remove this line"
            self.mistakes.append(Mistake(f"`{'/' * slashes}` closes nothing", fix, self.position))
            return
        self.abandon(depth + 1)
        node, ours = self.open.pop()
        node.end = self.position
        if not ours:
            self.keep(self.position)

    def abandon(self, depth: int) -> None:
        """Report whatever is open at this depth or deeper as never closed."""
        for node, _ in self.open[depth:]:
            fix = f"end it with a line of `{'/' * node.slashes}`"
            self.mistakes.append(Mistake(f"`{node.name}` is never closed", fix, node.line))
        del self.open[depth:]
