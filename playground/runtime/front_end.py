"""The built front end that ships inside the package."""

import json
from pathlib import Path
from typing import NotRequired, TypedDict

from ..model.problems import SetupError

STATIC = Path(__file__).parents[1] / "static"


class BuiltFile(TypedDict):
    name: str
    size: int
    published: NotRequired[bool]  # false for a file that only Node needs
    host: NotRequired[str]  # of the lock file: where the builds that it names are


def read_manifest() -> dict[str, BuiltFile]:
    """The files in STATIC, by the roles that site/build/engine.mjs gives them."""
    try:
        built: dict[str, BuiltFile] = json.loads((STATIC / "manifest.json").read_text(encoding="utf-8"))
    except FileNotFoundError:
        raise SetupError("The front end is not built. Run `make assets` in the engine's checkout.") from None
    return built
