"""Builds a course once, however many processes test it."""

import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from ..model.text import fingerprint


def build_once(root: Path, shared: Path) -> tuple[Path, str]:
    """Build the course in `root` under the folder `shared`. Returns the site, and what the build said if it failed."""
    site = shared / f"site-{fingerprint(str(root.resolve()))}"
    log = site.with_suffix(".errors")
    with FileLock(site.with_suffix(".lock")):
        if not log.exists():
            command = [sys.executable, "-X", "utf8", "-m", "playground", "build", "--site-dir", str(site)]
            result = subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", check=False)
            errors = f"The course does not build.\n{result.stdout}{result.stderr}" if result.returncode else ""
            log.write_text(errors, encoding="utf-8")
        return site, log.read_text(encoding="utf-8")
