"""An example's files in the two forms that the site offers: for the worker, and as a download."""

import json
from collections import Counter
from collections.abc import Iterable
from functools import cache

from ..kernel.binary import as_bytes
from ..model.blocks import Block
from ..model.example import Example, PackageSet
from ..model.folder import Folder
from ..model.page import Page
from ..model.text import fingerprint, zipped
from .cell_files import cell_files

ASSETS = "assets/playground"


def bundle(folder: Folder) -> bytes:
    """The folder's files as the page fetches them."""
    return json.dumps(folder.files, separators=(",", ":")).encode()


def bundle_path(folder: Folder) -> str:
    return f"{ASSETS}/examples/{folder.digest[:12]}.json"


def packages_path(packages: PackageSet) -> str:
    return f"{ASSETS}/packages/{packages.digest}.zip"


def download_path(example: Example) -> str:
    # Two lessons may share an example and use different folders or packages beside it.
    names = [folder.name for folder in (example.folder, *example.uses)]
    if example.packages:
        names.append(fingerprint(" ".join(example.packages.pins), 6))
    return f"{ASSETS}/downloads/{'+'.join(names)}.zip"


def download(example: Example) -> bytes:
    """A zip that runs from a terminal: the example, what it uses and its requirements, with nothing of a lesson."""
    return _archives({download_path(example): (example, {})})[download_path(example)]


def downloads(pages: Iterable[Page[Block]]) -> dict[str, bytes]:
    """By path in the site, the `download` of each lesson's example, with the lesson's cells and their outputs."""
    wanted: dict[str, tuple[Example, dict[str, bytes]]] = {}
    for page in pages:
        _, files = wanted.setdefault(download_path(page.example), (page.example, {}))
        files |= cell_files(page)
    return _archives(wanted)


def _archives(wanted: dict[str, tuple[Example, dict[str, bytes]]]) -> dict[str, bytes]:
    """Each example zipped, with some more files. What several share is compressed once."""
    users = Counter(folder for example, _ in wanted.values() for folder in example.folders)

    @cache
    def archive(*folders: Folder) -> bytes:
        """Each zip is a copy of a shorter one with a folder added, so the shared ones have to come first."""
        return zipped(_contents(folders[-1]), after=archive(*folders[:-1])) if folders else b""

    def shared_first(folder: Folder) -> tuple[bool, int, str]:
        return users[folder] == 1, -folder.size, folder.name

    return {
        path: zipped(files | _requirements(example), after=archive(*sorted(example.folders, key=shared_first)))
        for path, (example, files) in wanted.items()
    }


def _contents(folder: Folder) -> dict[str, bytes]:
    return {path: as_bytes(content) for path, content in folder.files.items()}


def _requirements(example: Example) -> dict[str, bytes]:
    if not example.packages or example.has("requirements.txt"):
        return {}
    return {f"{example.name}/requirements.txt": "".join(f"{pin}\n" for pin in example.packages.pins).encode()}
