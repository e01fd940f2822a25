"""An author's mistakes: where each is, what is wrong, and the fix."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Literal

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class Problem:
    """A mistake at its place in a file. As text, it is what `playground check` prints."""

    path: str
    line: int
    message: str
    fix: str = ""
    detail: str = ""
    text: str = ""  # the offending line
    severity: Severity = "error"
    option: tuple[str, str] | None = None

    def __str__(self) -> str:
        lines = [f"{self.path}:{self.line}: {self.severity}: {self.message}"]
        if self.text:
            lines.append(f"  {self.line} | {self.text}")
        lines += [f"    {line}" for line in self.detail.splitlines()]
        if self.fix:
            lines.append(f"  fix: {self.fix}")
        return "\n".join(lines)


class Mistake(Exception):
    """Something that the author must mend. Whoever catches it knows the page, and reports it as a Problem.

    Line 0 means the current block's line. `file` is for a mistake in the example, rather than in the lesson.
    `option` is the name and the value that would tell the block to expect what happened.
    """

    def __init__(
        self,
        message: str,
        fix: str = "",
        line: int = 0,
        detail: str = "",
        file: Path | None = None,
        option: tuple[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.message, self.fix, self.line, self.detail, self.file = message, fix, line, detail, file
        self.option = option


class SetupError(Exception):
    """The command cannot start: there is no course here, or the installation is incomplete."""


def summarise(problems: list[Problem]) -> str:
    """Each problem in full, and then a count of them."""
    errors = sum(problem.severity == "error" for problem in problems)
    counts = [(errors, "problem"), (len(problems) - errors, "warning")]
    return "\n\n".join([*map(str, problems), ", ".join(plural(*count) for count in counts if count[0]) + "."])


def annotate(problems: list[Problem], root: Path) -> None:
    """Under GitHub Actions, print the commands that show each problem beside its line."""
    if os.environ.get("GITHUB_ACTIONS") != "true":
        return
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", root)).resolve()
    for problem in problems:
        path = root / problem.path
        name = path.relative_to(workspace).as_posix() if path.is_relative_to(workspace) else problem.path
        name = _escaped(name).replace(":", "%3A").replace(",", "%2C")
        message = "\n".join(filter(None, [problem.message, problem.detail.rstrip(), problem.fix]))
        print(f"::{problem.severity} file={name},line={problem.line}::{_escaped(message)}", flush=True)


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def suggest(word: str, known: Iterable[str]) -> str:
    """The fix for an unknown name: the nearest known one, or a list of them all."""
    names = sorted(known)
    if close := get_close_matches(word.lower(), names, 1) or get_close_matches(word, names, 1):
        return f"did you mean `{close[0]}`?"
    return f"use one of: {', '.join(names)}" if names else "remove it"
