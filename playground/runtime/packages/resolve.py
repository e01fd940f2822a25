"""Asks pip for wheels, so that the user's own index, proxy and certificates apply."""

import json
import platform
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import parse_wheel_filename
from packaging.version import Version

from ...model.problems import Mistake
from ..front_end import STATIC, read_manifest

# Runs pip with the browser's environment markers. With --platform alone, it judges them by this machine.
PIP_WITH_MARKERS = """
import json, runpy, sys
from pip._vendor.packaging import markers
environment = {**markers.default_environment(), **json.loads(sys.argv.pop(1))}
markers.default_environment = environment.copy
runpy.run_module("pip", run_name="__main__")
"""
NOT_FOUND = re.compile(r"No matching distribution found for ([^\s;]+)")
OFFLINE = re.compile("NewConnectionError|ConnectTimeout|ProxyError|SSLError")


@dataclass(frozen=True)
class Target:
    """The Pyodide that the site serves."""

    python: str
    abi: str

    @classmethod
    def of_front_end(cls) -> "Target":
        info = json.loads((STATIC / read_manifest()["lock"]["name"]).read_bytes())["info"]
        return cls(info["python"], info["abi_version"])

    @property
    def pip_options(self) -> list[str]:
        platforms = [f"--platform={name}_{self.abi}_wasm32" for name in ("pyemscripten", "pyodide")]
        return [f"--python-version={self.python}", "--implementation=cp", *platforms]

    @property
    def markers(self) -> dict[str, str]:
        return {
            "python_version": self.python.rpartition(".")[0],
            "python_full_version": self.python,
            "implementation_version": self.python,
            "os_name": "posix",
            "sys_platform": "emscripten",
            "platform_system": "Emscripten",
            "platform_machine": "wasm32",
        }


def check_requirement(text: str) -> str:
    """A requirement in its usual spelling. Raises Mistake for anything but a name and a version."""
    fix = 'write a name and perhaps a version, as in `packages: ["humanize==4.12.3"]`'
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        raise Mistake(f"`{text}` is not the name of a package", fix) from None
    if requirement.url or requirement.name.endswith((".whl", ".zip", ".tar.gz")):
        raise Mistake(f"`{text}` is a file or an address", f"{fix}, and tell pip where it is with PIP_FIND_LINKS")
    return str(requirement)


def download(arguments: list[str], target: Target, folder: Path) -> str | None:
    """Download wheels for the browser. Returns pip's complaint, if it fails."""
    return _pip(["download", "--dest", str(folder), *target.pip_options, *arguments], target.markers)


def download_for_pyodide(
    requirements: list[str], target: Target, folder: Path, stand_ins: Path | None = None
) -> tuple[list[Path], list[str]]:
    """The wheels, dependencies too, and a `name==version` for each. `stand_ins` is a folder of more to choose from."""
    if complaint := download([*requirements, *(["--find-links", str(stand_ins)] if stand_ins else [])], target, folder):
        fix = (
            f"check its name and version: it needs a pure-Python wheel, one for pyemscripten_{target.abi}_wasm32, "
            "or to be one of Pyodide's own builds, at that build's version"
        )
        raise _explain(complaint, requirements, "the browser can use", fix)
    wheels = sorted(folder.glob("*.whl"))
    return wheels, ["{}=={}".format(*parse_wheel_filename(wheel.name)) for wheel in wheels]


def install_for_cpython(requirements: list[str], pins: list[str], wheels: Path, folder: Path) -> None:
    """Install into `folder` the versions that the browser gets. Raises Mistake."""
    constraints = wheels / "constraints.txt"
    constraints.write_text("\n".join(pins), encoding="utf-8")
    options = ["--target", str(folder), "--find-links", str(wheels), "--no-user"]
    if complaint := _pip(["install", *options, "--constraint", str(constraints), *requirements], {}):
        here = f"this Python ({platform.python_version()}) can use, at the version that the browser gets"
        blamed = [pin for pin in pins if re.search(rf"(?i)\b{re.escape(pin.partition('==')[0])}\b", complaint)]
        needed = _python_needed(blamed, wheels)
        fix = f"pin a version that both can use, or set `prove_on: browser`. The browser gets {', '.join(pins)}"
        if needed:
            fix = f"build with Python {needed} or newer, {fix}"
        raise _explain(complaint, requirements, here, fix)


def _python_needed(pins: list[str], scratch: Path) -> str | None:
    """The oldest Python after this one, and up to the browser's, that has wheels of these versions."""
    newest = Version(Target.of_front_end().python).minor
    options = ["--no-deps", "--dest", str(scratch), *pins]
    versions = [f"3.{minor}" for minor in range(sys.version_info.minor + 1, newest + 1)] if pins else []
    return next(
        (version for version in versions if not _pip(["download", f"--python-version={version}", *options], {})), None
    )


def _pip(arguments: list[str], markers: dict[str, str]) -> str | None:
    # Only wheels: building a source package would run its code, and give nothing that Pyodide can load.
    options = ["--only-binary=:all:", "--quiet", "--no-input", "--disable-pip-version-check"]
    command = [sys.executable, "-P", "-X", "utf8", "-c", PIP_WITH_MARKERS, json.dumps(markers), *arguments, *options]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    return (result.stderr or "pip failed") if result.returncode else None


def _explain(complaint: str, requirements: list[str], user: str, fix: str) -> Mistake:
    names = ", ".join(f"`{requirement}`" for requirement in requirements)
    errors = [line[:300] for line in complaint.splitlines() if line.startswith("ERROR") and "Ignored" not in line]
    detail = "\n".join(errors or complaint.splitlines()[-5:])
    if OFFLINE.search(complaint):
        return Mistake(f"pip cannot reach its index for {names}", "connect, or check pip's settings", detail=detail)
    if missing := NOT_FOUND.search(complaint):
        return Mistake(f"the package `{missing[1]}` has no wheel that {user}", fix, detail=detail)
    return Mistake(f"pip finds no wheels for {names} that {user}", fix, detail=detail)
