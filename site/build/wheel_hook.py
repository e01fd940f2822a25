"""Puts the bundled front end and the course into the wheel, so that using it needs no Node."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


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
        # The course goes in from a copy, because Hatch would leave ragkit's own files out once it had put them here.
        self._copy = TemporaryDirectory()
        course = Path(self._copy.name)
        shutil.copy(root / "mkdocs.yml", course)
        for folder in ("lessons", "examples"):
            shutil.copytree(root / folder, course / folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        build_data["force_include"][str(course)] = "playground/full_course"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._copy.cleanup()
