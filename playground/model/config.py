"""Finds and opens a course's mkdocs.yml."""

from pathlib import Path

from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException

from .problems import Mistake, SetupError
from .text import read_text


def config_file(folder: Path) -> Path:
    """The mkdocs.yml of this folder. Raises SetupError, which says where to go."""
    for name in ("mkdocs.yml", "mkdocs.yaml"):
        if (folder / name).is_file():
            return folder / name
    if course := next((parent for parent in folder.parents if (parent / "mkdocs.yml").is_file()), None):
        raise SetupError(f"There is no mkdocs.yml in {folder}. Run this in the course's own folder, {course}.")
    raise SetupError(f"There is no mkdocs.yml in {folder}. Go to a course's folder, or make one: `playground new DIR`.")


def open_config(folder: Path, **overrides: object) -> MkDocsConfig:
    """The settings of the course in a folder, with any overrides that are not None. Raises SetupError."""
    path = config_file(folder)
    try:
        read_text(path)  # the YAML reader would name neither the line nor the fix
        config = load_config(str(path), **overrides)  # type: ignore[arg-type]
    except Mistake as mistake:
        raise SetupError(f"{path.name}:{mistake.line}: {mistake.message}: {mistake.fix}.") from None
    except MkDocsException as error:
        raise SetupError(f"mkdocs.yml cannot be used: {error.message}") from None
    if "playground" not in config.plugins:
        raise SetupError("mkdocs.yml does not use the engine. Add `- playground` under `plugins:`.")
    return config
