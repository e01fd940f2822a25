"""Where a course keeps fetched packages and earlier results."""

from contextlib import suppress
from pathlib import Path


def cache_folder(root: Path) -> Path:
    """The cache of the course in `root`, made if that is possible."""
    folder = root / ".cache" / "playground"
    if not folder.is_dir():
        with suppress(OSError):  # a read-only course can still be checked
            folder.mkdir(parents=True, exist_ok=True)
            (folder / ".gitignore").write_text("*\n", encoding="utf-8")
    return folder
