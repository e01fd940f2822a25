"""Keeps the module paths of version 0.1.0 importable."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

# An old path under `playground`, and where its names are now. A package's modules move with it.
MOVED = {
    "assets": ["publish.assets", "publish.description"],
    "blocks": ["model.blocks"],
    "bundles": ["publish.bundles"],
    "cache": ["verify.cache", "runtime.cache_folder"],
    "course": ["model.course"],
    "example": ["model.example"],
    "front_end": ["runtime.front_end"],
    "node": ["runtime.node"],
    "offline": ["publish.offline"],
    "options": ["model.options"],
    "packages": ["runtime.packages"],
    "page": ["model.page"],
    "problems": ["model.problems"],
    "project": ["model.config", "publish.site_folder"],
    "render": ["publish.render"],
    "report.exports": ["report.reading", "report.records"],
    "runner": ["runtime.runner"],
    "scaffold": ["authoring.scaffold"],
    "scan": ["model.scan"],
    "search": ["publish.search"],
    "steadiness": ["verify.steadiness"],
    "strings": ["model.strings"],
    "text": ["model.text"],
    "ticker": ["verify.ticker"],
    "unused": ["verify.unused"],
    "zensical": ["authoring.zensical"],
}


def install() -> None:
    # First, or Python would find an old package's modules in the new folder, and load each a second time.
    sys.meta_path.insert(0, _OldPaths())


class _OldPaths:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not _new_paths(name):
            return None
        return ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        """A module that moved whole is that very module. One that was split gets the names of its parts."""
        parts = [import_module(path) for path in _new_paths(module.__name__)]
        if len(parts) == 1:
            sys.modules[module.__name__] = parts[0]
        else:
            for part in parts:
                vars(module).update({name: value for name, value in vars(part).items() if not name.startswith("__")})


def _new_paths(name: str) -> list[str]:
    package, _, path = name.partition(".")
    if package == __package__:
        for old, places in MOVED.items():
            if path == old or path.startswith(f"{old}."):
                return [f"{package}.{new}{path.removeprefix(old)}" for new in places]
    return []
