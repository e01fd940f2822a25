"""A summary as one self-contained page, and as a table for a spreadsheet."""

import csv
import io
import re
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ..model.problems import SetupError, plural
from ..model.text import write_whole
from ..model.titles import inline
from .records import FORMAT
from .summary import WRONG_ANSWERS, CheckpointFigures, Summary

LONGEST_ANSWER = 600
FORMULA = re.compile(r"\s*[-=+@＝＋－＠]")
CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def write_reports(summary: Summary, html: Path | None, table: Path | None) -> None:
    """Write the page and the table, each if it has a path. Raises SetupError rather than write over an export."""
    if html and table and html.resolve() == table.resolve():
        raise SetupError("--html and --csv name the same file. Give each its own.")
    for path in filter(None, (html, table)):
        # `--html *.json` would otherwise write over the first export.
        if path.suffix.lower() == ".json" or (path.is_file() and FORMAT.encode() in path.read_bytes()[:100]):
            raise SetupError(f"{path} looks like an export. Name another file for the report; nothing was written.")
    if html:
        write_whole(html, CONTROL.sub("\ufffd", _page(summary)).encode())
    if table:
        write_whole(table, _table(summary).encode("utf-8-sig"))  # Excel needs the mark to read UTF-8


def _page(summary: Summary) -> str:
    loader = PackageLoader("playground.report")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.filters |= {"inline": inline, "plural": plural, "shortened": _shortened}
    return templates.get_template("class-report.html").render(summary=summary)


def _table(summary: Summary) -> str:
    header = ["lesson", "checkpoint", "title", "kind", "learners", "lesson_started", "lesson_finished", "tried"]
    header += ["first_try", "first_try_rate", "solved", "skipped", "saw_answer", "used_hints", "hints", "versions"]
    header += ["rewrite_rank"]
    header += [f"wrong_{rank}{suffix}" for rank in range(1, WRONG_ANSWERS + 1) for suffix in ("", "_learners")]
    ranks = {id(figures): rank for rank, figures in enumerate(summary.to_rewrite, 1)}
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    for figures in summary.checkpoints:
        row = _row(figures, summary.learners, ranks.get(id(figures)))
        writer.writerow([_cell(value) for value in row] + [""] * (len(header) - len(row)))
    return text.getvalue()


def _row(figures: CheckpointFigures, learners: int, rank: int | None) -> list[object]:
    lesson, checkpoint, rate = figures.lesson, figures.checkpoint, figures.first_try_rate
    return [
        *(lesson.id, checkpoint.id, checkpoint.title, checkpoint.kind, learners, lesson.started, lesson.finished),
        *(figures.tried, figures.first_try, None if rate is None else round(rate, 3), figures.solved, figures.skipped),
        *(figures.revealed, figures.hinted, figures.hints, len(figures.revisions), rank),
        *(value for pair in figures.wrong_answers for value in pair),
    ]


def _cell(value: object) -> object:
    """Put an apostrophe before whatever starts like a formula, so that a spreadsheet does not run it.

    One that splits rows at semicolons, as in much of Europe, also starts a cell after each of those.
    """
    if not isinstance(value, str):
        return value
    text = CONTROL.sub("\ufffd", _shortened(value))
    return re.sub(rf"(?:^|(?<=[;\t\n]))(?=\"?{FORMULA.pattern})", "'", text)


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_ANSWER else text[:LONGEST_ANSWER] + "…"
