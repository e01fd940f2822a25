"""An example's files in the two forms that the site offers: for the worker, and as a download."""

import base64
import json
from collections import Counter
from collections.abc import Iterable
from functools import cache

from ..model.example import Example, PackageSet
from ..model.folder import Folder
from ..model.text import fingerprint, zipped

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
    """A zip that runs from a terminal: the example, what it uses, its outputs and its requirements."""
    return downloads([example])[download_path(example)]


def downloads(examples: Iterable[Example]) -> dict[str, bytes]:
    """The `download` of each example, by its path in the site. What several share is compressed once."""
    by_path = {download_path(example): example for example in examples}
    users = Counter(folder for example in by_path.values() for folder in example.folders)

    @cache
    def archive(*folders: Folder) -> bytes:
        """Each zip is a copy of a shorter one with a folder added, so the shared ones have to come first."""
        return zipped(_contents(folders[-1]), after=archive(*folders[:-1])) if folders else b""

    def shared_first(folder: Folder) -> tuple[bool, int, str]:
        return users[folder] == 1, -folder.size, folder.name

    return {
        path: zipped(_extras(example), after=archive(*sorted(example.folders, key=shared_first)))
        for path, example in by_path.items()
    }


def _contents(folder: Folder) -> dict[str, bytes]:
    return {
        path: content.encode() if isinstance(content, str) else base64.b64decode(content["base64"])
        for path, content in folder.files.items()
    }


def _extras(example: Example) -> dict[str, bytes]:
    outputs = sorted(example.output_path("*").parent.glob("*.txt"))
    files = {f"{example.name}/outputs/{output.name}": output.read_bytes() for output in outputs}
    if example.packages and not example.has("requirements.txt"):
        files[f"{example.name}/requirements.txt"] = "".join(f"{pin}\n" for pin in example.packages.pins).encode()
    return files
