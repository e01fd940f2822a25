"""One notebook as a lesson that is not yet proved."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from ...model.problems import Mistake
from ...model.reader import MAX_NOTEBOOK_BLOCKS
from ...model.scan import Scanner
from ...runtime.packages.lock import Lock
from .magics import has_statements, translate
from .needs import Needs
from .prose import Prose
from .reading import NotebookCell, read_notebook

PROMPT = re.compile(r"""\binput\(\s*(["'])(?P<prompt>[^\\\n]+?)\1\s*\)""")


@dataclass
class RunBlock:
    cell: NotebookCell
    code: str
    options: dict[str, str] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return f"cell-{self.cell.number}"

    def __str__(self) -> str:
        options = "".join(f"    {name}: {value}\n" for name, value in self.options.items())
        return f"/// run | Cell {self.cell.number}\n    id: {self.id}\n{options}\n{_fenced(self.code, 'python')}\n///"


class Draft:
    """Reading it writes nothing. Raises Mistake."""

    def __init__(self, notebook: Path, lock: Lock, lesson_for: Callable[[str], str | None]) -> None:
        self.notebook, self.name = notebook, name_of(notebook)
        self.notes: list[tuple[int, str]] = []  # each with the number of its cell
        self.pieces: list[str | RunBlock] = []
        folder = notebook.resolve().parent
        self.prose, self.needs = Prose(folder, self.name, lesson_for), Needs(folder, lock)
        for cell in read_notebook(notebook):
            if cell.source.strip():
                self.notes += [(cell.number, note) for note in dict.fromkeys(self._add(cell))]
        ran = [block.cell for block in self.blocks if block.cell.count]
        if early := next((late for first, late in pairwise(ran) if (late.count or 0) < (first.count or 0)), None):
            self.notes.append((early.number, "it was run before the cell above it. A lesson runs from top to bottom"))
        if len(self.blocks) > MAX_NOTEBOOK_BLOCKS:
            raise Mistake(f"it has more than {MAX_NOTEBOOK_BLOCKS:,} cells of code", "split it into several notebooks")
        prose = "\n".join(piece for piece in self.pieces if isinstance(piece, str)).split("\n")
        scanner = Scanner(prose, {}, (), 0)
        scanner.read()
        self.title = scanner.heading
        if not self.title:
            self.pieces.insert(0, f"# {notebook.stem}")
        self.packages = self.needs.packages

    @property
    def blocks(self) -> list[RunBlock]:
        return [piece for piece in self.pieces if isinstance(piece, RunBlock)]

    @property
    def text(self) -> str:
        front = ["notebook: true"]
        if self.title and not str(self.pieces[0]).startswith("# "):  # MkDocs takes a title only from the very top
            front.append(f"title: {json.dumps(self.title, ensure_ascii=False)}")
        if self.packages:
            front.append(f"packages: {json.dumps(self.packages)}")
        return "\n\n".join(["\n".join(["---", *front, "---"]), *filter(None, map(str, self.pieces))]) + "\n"

    def _add(self, cell: NotebookCell) -> list[str]:
        if cell.kind == "markdown":
            self.pieces.append(self.prose.convert(cell))
            return self.prose.notes
        if cell.kind != "code":
            self.pieces.append(_fenced(cell.source, "text"))
            return []
        done = translate(cell.source)
        if done.language != "python":
            self.pieces.append(_fenced(done.code, done.language))
            return done.notes
        if has_statements(cell.source) and not has_statements(done.code):
            return [*done.notes, *self.needs.add("", done.installs)]
        typed = _typed_lines(done.code, cell.printed)
        self.pieces.append(RunBlock(cell, done.code, {"stdin": json.dumps(typed, ensure_ascii=False)} if typed else {}))
        return [*done.notes, *self.needs.add(done.code, done.installs)]


def name_of(notebook: Path) -> str:
    return notebook.stem.lower()


def _typed_lines(code: str, printed: str) -> list[str]:
    """Jupyter saves what was typed, after its prompt."""
    prompts = sorted({found["prompt"].rstrip() for found in PROMPT.finditer(code)}, key=len, reverse=True)
    lines = (
        (line, next((prompt for prompt in prompts if line.startswith(prompt)), None)) for line in printed.split("\n")
    )
    return [line.removeprefix(prompt).strip() for line, prompt in lines if prompt]


def _fenced(text: str, language: str) -> str:
    mark = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{mark}{language}\n{text.replace(chr(0), '')}\n{mark}"
