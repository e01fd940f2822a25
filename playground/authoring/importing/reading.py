"""Opens a notebook file, or says what is wrong with it."""

import json
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

from ...model.folder import MEGABYTE
from ...model.problems import Mistake

MAX_BYTES = 100 * MEGABYTE
SAVE_AGAIN = "open it in Jupyter, and save it again"


@dataclass
class NotebookCell:
    number: int  # from 1, among all the cells
    kind: str  # code, markdown or raw
    source: str
    attachments: dict[str, dict[str, str]]  # by name, base64 or text by media type
    error: str | None  # the exception in its saved output
    printed: str  # its saved text
    has_result: bool = False  # its saved output shows that it ended well
    count: int | None = None  # its place in the order that the cells were run


def read_notebook(path: Path) -> list[NotebookCell]:
    """Raises Mistake."""
    if path.stat().st_size > MAX_BYTES:
        raise Mistake(
            f"it is larger than {MAX_BYTES // MEGABYTE} MB", "clear its outputs in Jupyter, and save it again"
        )
    try:
        data = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        has_conflict = b"\n<<<<<<< " in path.read_bytes()
        fix = "resolve the merge conflict in it" if has_conflict else f"{SAVE_AGAIN}, or get a whole copy"
        raise Mistake(f"it is damaged, or is no notebook: it is not valid JSON ({error})", fix) from None
    if not isinstance(data, dict) or not isinstance(data.get("cells", data.get("worksheets")), list):
        raise Mistake("it is JSON, but no notebook: it has no list of cells", "name an .ipynb file that Jupyter saved")
    try:
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.convert(nbformat.reader.reads(json.dumps(data)), 4)  # type: ignore[no-untyped-call]
        language = _language(notebook.metadata)
        cells = [_cell(number, cell) for number, cell in enumerate(notebook.cells, 1)]
    except (nbformat.ValidationError, ValueError, AttributeError, KeyError, TypeError) as error:
        raise Mistake(f"it is damaged: {str(error).splitlines()[0][:200]}", SAVE_AGAIN) from None
    if "python" not in language.lower():
        raise Mistake(f"its language is {language}, not Python", "only Python notebooks can become lessons")
    return cells


def _language(metadata: Any) -> str:
    """A kernel's own name may be anything, such as that of an environment, so only a few of those tell."""
    kernel = metadata.get("kernelspec", {})
    by_name = {"ir": "R", "bash": "Bash", "julia": "Julia"}.get(str(kernel.get("name")).partition("-")[0], "Python")
    return str(metadata.get("language_info", {}).get("name") or kernel.get("language") or by_name)


def _cell(number: int, cell: Any) -> NotebookCell:
    outputs = cell.get("outputs", [])
    error = next((output.ename for output in outputs if output.output_type == "error"), None)
    printed = "".join(
        output.text for output in outputs if output.output_type == "stream" and output.get("name") == "stdout"
    )
    count = cell.get("execution_count")
    source = cell.source.replace("\r\n", "\n").replace("\r", "\n")
    return NotebookCell(
        number,
        cell.cell_type,
        source,
        dict(cell.get("attachments") or {}),
        error,
        printed,
        bool(outputs) and not error,
        count if isinstance(count, int) else None,
    )
