"""Puts the bundled front end and the course into the wheel, so that using it needs no Node."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COURSE = ("mkdocs.yml", "lessons", "examples")


class FrontEnd(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # `make assets` builds the front end in place
        root = Path(self.root)
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building from source needs Node 20 or newer. Install it, or install a built wheel.")
        if not (root / "node_modules").is_dir():
            subprocess.run([npm, "ci"], cwd=root, check=True)
        subprocess.run(
            [npm, "run", "build"], cwd=root, check=True, env=os.environ | {"PLAYGROUND_PYTHON": sys.executable}
        )
        # Hatch leaves a file out of its package once it is also copied into the course, so the package is added again.
        build_data["force_include"][str(root / "examples/ragkit")] = "ragkit"
        for path in [path for name in COURSE for path in (root / name, *(root / name).rglob("*"))]:
            parts = path.relative_to(root).parts
            if path.is_file() and not any(part.startswith(".") or part == "__pycache__" for part in parts):
                build_data["force_include"][str(path)] = "/".join(["playground", "full_course", *parts])
