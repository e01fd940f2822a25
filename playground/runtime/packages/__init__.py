"""A lesson's packages: resolved once, for the browser and for verification, at the same versions."""

import json
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ...model.course import Course
from ...model.example import PackageSet
from ...model.problems import Mistake
from ...model.text import fingerprint
from ..cache_folder import cache_folder
from ..node import find_node
from .resolve import Target, check_requirement, download_for_pyodide, install_for_cpython

__all__ = ["PackageSet", "fetch_packages", "resolve_packages"]

VERSION = 2
RECORD = "packages.json"


def fetch_packages(course: Course) -> None:
    """Give each page's example the packages that it names. A page whose packages cannot be had gets a problem."""
    for page in course.pages:
        if page.can_run and page.meta.packages:
            page.can_run, line = False, page.line_of("packages")
            with page.collecting(line):
                packages = resolve_packages(page.meta.packages, cache_folder(course.root), course.compile_packages)
                page.example.packages, page.can_run = packages, True
                for note in packages.notes:
                    fix = "they work, but import more slowly. To try again, delete .cache/playground/packages"
                    page.report(Mistake(note, fix), line, "warning")


def resolve_packages(requirements: list[str], cache: Path, byte_compile: bool) -> PackageSet:
    """The packages, from the cache or else from pip. Raises Mistake."""
    wanted = sorted({check_requirement(requirement) for requirement in requirements})
    target, node = Target.of_front_end(), find_node() if byte_compile else None
    host = [sys.implementation.cache_tag, sysconfig.get_platform()]
    folder = cache / "packages" / fingerprint(json.dumps([VERSION, wanted, vars(target), host, bool(node)]))
    if not (folder / RECORD).is_file():
        from .bundle import pack  # only a first build waits for its imports

        print(f"Fetching {', '.join(wanted)}...", file=sys.stderr, flush=True)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            made = Path(scratch, "made")
            wheels, pins = download_for_pyodide(wanted, target, Path(scratch, "wheels"))
            install_for_cpython(wanted, pins, Path(scratch, "wheels"), made / "cpython")
            bundle, imports, notes = pack(wheels, node, target, cache)
            made.mkdir(exist_ok=True)
            (made / "bundle.zip").write_bytes(bundle)
            record = {"pins": pins, "imports": imports, "digest": fingerprint(bundle), "notes": notes}
            (made / RECORD).write_text(json.dumps(record), encoding="utf-8")
            with suppress(OSError):  # another build was quicker
                made.rename(folder)
    return PackageSet(folder, **json.loads((folder / RECORD).read_bytes()))
