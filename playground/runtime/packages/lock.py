"""Pyodide's own builds: its lock file, stand-ins that let pip choose among them, and their download."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from ...model.problems import Mistake, SetupError
from ...model.text import fingerprint, write_whole, zipped
from ..front_end import STATIC, read_manifest

# The last tag that pip would pick, so that a wheel of the same version on PyPI is taken first.
STAND_IN_TAG = "py30-none-any"
WAIT_SECONDS = 30
MIRROR_FIX = "connect, or set `package_mirror` in mkdocs.yml to an address or a folder that has the file"


class Unreachable(Mistake):
    """A build could not be fetched. Nothing is known to be wrong with it."""


@dataclass(frozen=True)
class Build:
    """One entry of the lock file."""

    name: str
    version: str
    file_name: str
    sha256: str
    depends: tuple[str, ...]
    imports: tuple[str, ...]

    @property
    def is_compiled(self) -> bool:
        return not self.file_name.endswith("-none-any.whl")

    @property
    def is_wheel(self) -> bool:
        """The others are zips of shared libraries, which pip knows nothing of."""
        return self.file_name.endswith(".whl")


class Lock:
    """The builds that go with the site's Pyodide, or those of a course's `package_lock`."""

    def __init__(self, path: Path | None = None) -> None:
        path = path or STATIC / read_manifest()["lock"]["name"]
        try:
            self.text = path.read_bytes()
            builds = map(_build_of, json.loads(self.text)["packages"].values())
            self.builds = {build.name: build for build in builds if not build.name.endswith("-tests")}
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise SetupError(
                f"`package_lock` is {path}, which cannot be read as a pyodide-lock.json: {error!r}"
            ) from None

    def with_dependencies(self, names: list[str]) -> list[Build]:
        found: dict[str, Build] = {}
        waiting = list(names)
        while waiting:
            if (name := waiting.pop()) not in found and name in self.builds:
                found[name] = self.builds[name]
                waiting += found[name].depends
        return [found[name] for name in sorted(found)]

    def write_stand_ins(self, folder: Path) -> None:
        """An empty wheel for each compiled build and what it needs, so that pip resolves those and PyPI's together."""
        folder.mkdir(parents=True)
        builds = self.with_dependencies([name for name, build in self.builds.items() if build.is_compiled])
        usable = {build.name: build for build in builds if build.is_wheel and _is_version(build.version)}
        for build in usable.values():
            stem = f"{build.name.replace('-', '_')}-{Version(build.version)}"
            needs = [f"Requires-Dist: {name}=={usable[name].version}\n" for name in build.depends if name in usable]
            files = {
                "METADATA": f"Metadata-Version: 2.1\nName: {build.name}\nVersion: {build.version}\n{''.join(needs)}",
                "WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {STAND_IN_TAG}\n",
            }
            content = zipped({f"{stem}.dist-info/{name}": text.encode() for name, text in files.items()})
            (folder / f"{stem}-{STAND_IN_TAG}.whl").write_bytes(content)


def fetch(build: Build, mirror: str | None, folder: Path) -> Path:
    """The build's file, kept in `folder`. `mirror` is an address in place of Pyodide's host. Raises Mistake."""
    from http.client import HTTPException  # only a first build waits for these
    from urllib.request import urlopen

    name = urlsplit(build.file_name).path.rpartition("/")[2]
    path = folder / fingerprint(build.sha256) / name
    if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == build.sha256:
        return path
    url = f"{(mirror or read_manifest()['lock']['host']).rstrip('/')}/{quote(name)}"
    try:
        with urlopen(url, timeout=WAIT_SECONDS) as response:
            content = response.read()
    except (OSError, HTTPException, ValueError) as error:
        raise Unreachable(
            f"the browser's `{build.name}` cannot be fetched from {url}: {getattr(error, 'reason', error)}", MIRROR_FIX
        ) from None
    if (found := hashlib.sha256(content).hexdigest()) != build.sha256:
        detail = f"expected sha256 {build.sha256}\nreceived sha256 {found}"
        raise Mistake(
            f"{url} is not the file that Pyodide's lock names",
            "copy it to the mirror again, from the same Pyodide",
            detail=detail,
        )
    write_whole(path, content)
    return path


def _build_of(entry: dict[str, Any]) -> Build:
    depends = tuple(map(canonicalize_name, entry.get("depends", ())))
    return Build(
        canonicalize_name(entry["name"]),
        entry["version"],
        entry["file_name"],
        entry["sha256"],
        depends,
        tuple(entry.get("imports", ())),
    )


def _is_version(text: str) -> bool:
    try:
        return bool(Version(text))
    except InvalidVersion:
        return False
