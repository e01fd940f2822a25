"""Wheels to the one zip that the page unpacks, byte-compiled where that is possible."""

import io
import re
import shutil
from collections.abc import Collection
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from installer import install
from installer.destinations import SchemeDictionaryDestination
from installer.exceptions import InstallerError
from installer.sources import WheelFile
from packaging.utils import parse_wheel_filename

from ...model.problems import Mistake
from ...model.text import fingerprint, write_whole, zipped
from ..node import SHARED, PyodideRunner
from .resolve import Target, download

# Bytecode is tied to one Python version, so the compiler runs in Pyodide. Its module is private: hence the pin.
COMPILER = "pyodide-build==0.39.2"
COMPILER_NEEDS = ["packaging", "platformdirs", "rich"]  # what that module imports, of the many that the package lists
COMPILE_SECONDS = 600

Contents = dict[str, bytes]


def pack(
    wheels: list[Path], named: Collection[str], node: str | None, target: Target, cache: Path
) -> tuple[bytes, list[str], list[str]]:
    """The zip, the modules to import ahead of a run, and a note for whatever stays uncompiled though Node is here.

    Among the `wheels` may be zips of shared libraries. `named` are the packages that the lesson asks for.
    """
    contents = {wheel.name: _installed(wheel) for wheel in wheels if wheel.suffix == ".whl"}
    notes = _byte_compile(contents, node, target, cache) if node else []
    files = {path: data for content in contents.values() for path, data in content.items()}
    for library in (ZipFile(io.BytesIO(path.read_bytes())) for path in wheels if path.suffix != ".whl"):
        files |= {name: library.read(name) for name in library.namelist() if not name.endswith("/")}
    # Pure Python is imported afresh in each run. With compiled code, each run has an interpreter that is made ready.
    ahead = [content for name, content in contents.items() if parse_wheel_filename(name)[0] in named]
    paths = [path for content in ahead for path in content] if any(path.endswith(".so") for path in files) else []
    modules = [path for path in paths if path.endswith((".py", ".pyc", ".so")) and not re.match(r"[^/]*\.[^/]*/", path)]
    imports = {re.split(r"[/.]", path)[0] for path in modules} - {"test", "tests", "pytest", "_pytest", "py"}
    return zipped(dict(sorted(files.items()))), sorted(filter(str.isidentifier, imports)), notes


def _installed(wheel: Path) -> Contents:
    """A wheel's files, by their paths in site-packages."""
    with TemporaryDirectory() as name:
        library, rest = Path(name, "library"), str(Path(name, "rest"))
        schemes = {"purelib": str(library), "platlib": str(library), "headers": rest, "scripts": rest, "data": rest}
        try:
            with WheelFile.open(wheel) as source:
                install(source, SchemeDictionaryDestination(schemes, "python", "posix", overwrite_existing=True), {})
        except (BadZipFile, InstallerError, KeyError, ValueError) as error:
            raise Mistake(f"{wheel.name} is damaged: {error}", "ask for another version") from None
        files = [path for path in sorted(library.rglob("*")) if path.is_file()]
        return {path.relative_to(library).as_posix(): path.read_bytes() for path in files}


def _byte_compile(contents: dict[str, Contents], node: str, target: Target, cache: Path) -> list[str]:
    tools = cache / "packages" / f"compiler-{fingerprint(COMPILER)}.zip"
    notes = []
    with PyodideRunner(node) as pyodide:
        if not tools.is_file() and not _fetch_compiler(tools, target, pyodide.folder / "compiler"):
            return [f"the packages are not byte-compiled: pip could not fetch {COMPILER}"]
        shutil.copyfile(tools, pyodide.folder / "tools.zip")
        for name, files in contents.items():
            (pyodide.folder / "source.zip").write_bytes(zipped(files))
            paths = {role: f"{SHARED}/{role}.zip" for role in ("tools", "source", "target")}
            if error := pyodide.exchange({"compile": paths}, COMPILE_SECONDS)["error"]:
                notes.append(f"{name} is not byte-compiled: {error.strip().splitlines()[-1]}")
            else:
                with ZipFile(pyodide.folder / "target.zip") as compiled:
                    contents[name] = {path: compiled.read(path) for path in compiled.namelist()}
    return notes


def _fetch_compiler(tools: Path, target: Target, folder: Path) -> bool:
    if download(["--no-deps", COMPILER], target, folder) or download(COMPILER_NEEDS, target, folder):
        return False
    files = {path: data for wheel in folder.glob("*.whl") for path, data in _installed(wheel).items()}
    write_whole(tools, zipped(files))
    return True
