"""The browser's own Pyodide, under Node. Node is optional: it compares outputs and byte-compiles packages."""

import json
import os
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

from ..kernel.protocol import MAX_MEMORY, PACKAGES_PATH
from ..model.example import PackageSet
from ..model.problems import SetupError
from .front_end import STATIC, read_manifest
from .runner import Child, Conditions

SETTING = "PLAYGROUND_NODE"
OLDEST = 20
SCRIPT = Path(__file__).parents[1] / "child" / "pyodide.mjs"
SHARED = "/shared"  # where the script mounts a runner's folder
STOCK_NAMES = {
    "loader": "pyodide.mjs",
    "glue": "pyodide.asm.mjs",
    "wasm": "pyodide.asm.wasm",
    "lock": "pyodide-lock.json",
    "library": "python_stdlib.zip",
    "kernel": "kernel.zip",
}


def find_node() -> str | None:
    """The path of a Node that can run Pyodide, if there is one. PLAYGROUND_NODE may name it, or say `none`."""
    setting = os.environ.get(SETTING)
    if setting == "none":
        return None
    node = shutil.which(setting or "node")
    if node and _major_version(node) >= OLDEST:
        return node
    if setting:
        raise SetupError(f"{SETTING} is {setting!r}, which is not Node {OLDEST} or newer. Correct it, or unset it.")
    return None


@cache
def _major_version(node: str) -> int:
    version = re.match(rb"v(\d+)", subprocess.run([node, "--version"], capture_output=True, check=False).stdout)
    return int(version[1]) if version else 0


class PyodideRunner(Child):
    """Runs cells on the very files that the site serves. With `conditions`, it stands in for CPython's Runner."""

    def __init__(self, node: str, conditions: Conditions | None = None) -> None:
        super().__init__()
        self.environment = dict(os.environ)  # a version manager's shim needs it, and Pyodide does not pass it on
        self._node, self._conditions = node, conditions
        if conditions:
            self.environment["TZ"] = f"Etc/GMT{conditions.zone[3:]}"  # Node knows zones only by name

    def command(self) -> list[str]:
        manifest = read_manifest()
        for key, name in STOCK_NAMES.items():
            shutil.copyfile(STATIC / manifest[key]["name"], self.folder / name)
        settings: dict[str, object] = {
            "folder": str(self.folder),
            "packagesPath": PACKAGES_PATH,
            "maxMemory": MAX_MEMORY,
        }
        if self.packages:
            settings["packages"] = str(self.packages.bundle)
        if conditions := self._conditions:
            settings |= {"env": {"PYTHONHASHSEED": str(conditions.hash_seed)}, "clockShift": conditions.clock_shift}
        return [self._node, str(SCRIPT), json.dumps(settings)]

    def cannot_start(self, errors: str) -> SetupError:
        return SetupError(f"{self._node} cannot start Pyodide. Set {SETTING} to another Node, or to `none`.\n{errors}")

    def site_packages(self, packages: PackageSet) -> str:
        return PACKAGES_PATH
