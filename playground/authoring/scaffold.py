"""Starts a course: the small starter or the whole retrieval course, with a workflow and a copy of the engine."""

import shutil
from pathlib import Path

from ..model.problems import SetupError
from ..runtime.front_end import read_manifest
from .pin import PACKAGE, pin_engine

STARTER = Path(__file__).with_name("starter")
COURSE_FILES = ("mkdocs.yml", "lessons", "examples")
# Stored under plain names, so that neither git nor the wheel's builder acts on them here.
PROJECT_FILES = {"README.md": "README.md", "gitignore": ".gitignore", "pages.yml": ".github/workflows/pages.yml"}


def new_course(target: Path, full: bool) -> None:
    """Fill an empty folder with the starter course or, if `full`, with the one that ships with the engine."""
    if target.exists() and (not target.is_dir() or any(path.name != ".git" for path in target.iterdir())):
        raise SetupError(f"{target} is not an empty folder. Name a new one; nothing was changed.")
    read_manifest()  # before anything is written
    copy_course(full_course() if full else STARTER, target)
    for source, name in PROJECT_FILES.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(STARTER / source, target / name)
    pin_engine(target)


def full_course() -> Path:
    """The folder of the course that ships with the engine."""
    # A wheel carries the course inside the package; a checkout has it beside the package.
    for folder in (PACKAGE / "full_course", PACKAGE.parent):
        if all((folder / name).exists() for name in COURSE_FILES):
            return folder
    raise SetupError("This is a course's copy of the engine, without the retrieval course. Install the whole project.")


def copy_course(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for name in COURSE_FILES:
        if (source / name).is_dir():
            shutil.copytree(source / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copyfile(source / name, target / name)
