"""What a notebook's code needs: packages, and the files and modules that lie beside it."""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ...model.folder import LITTER, MAX_FILES, MAX_FOLDER_BYTES, MEGABYTE, OUTPUTS
from ...model.problems import Mistake
from ...runtime.packages.lock import Lock
from .magics import syntax_tree

PROVIDED = {"IPython", "host"}  # by the engine
ONLY_THERE = {"google": "Colab", "ipywidgets": "Jupyter"}
# What pandas imports by itself for these methods, and does not depend on.
FOR_PANDAS = {
    "plot": "matplotlib",
    "hist": "matplotlib",
    "boxplot": "matplotlib",
    "style": "jinja2",
    "read_excel": "openpyxl",
}
# On PyPI these are strangers' packages. In a notebook they are files of its own that were not brought along.
OWN_NAMES = re.compile(
    r"(my_?\w*|\w*_?(utils?|helpers?|tools|functions|common|config|solutions?|tests?)|lib|src|data|main)"
)


class Needs:
    """Collects from one cell after another. Nothing outside the notebook's folder is taken."""

    def __init__(self, folder: Path, lock: Lock) -> None:
        self.files: dict[str, Path] = {}  # by path in the example
        self._folder, self._lock = folder, lock
        self._modules: set[str] = set()
        self._installs: list[str] = []
        self._texts: set[str] = set()
        self._attributes: set[str] = set()
        self._size = 0

    def add(self, code: str, installs: list[str]) -> Iterator[str]:
        """Yields a note for whatever cannot be brought along."""
        self._installs += installs
        try:
            nodes = list(ast.walk(syntax_tree(code)))
        except (SyntaxError, ValueError):
            return
        optional = {
            inner for node in nodes if isinstance(node, ast.Try) for part in node.body for inner in ast.walk(part)
        }
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and node.value not in self._texts:
                self._texts.add(node.value)
                yield from self._add_path(node.value)
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") != "plt":
                self._attributes.add(node.attr)
            for module in _imported_by(node):
                yield from self._add_module(module, node in optional)

    @property
    def packages(self) -> list[str]:
        """As installed by the notebook, or else named after its imports."""
        if "pandas" in self._modules:
            self._modules |= {FOR_PANDAS[name] for name in self._attributes & FOR_PANDAS.keys()}
        by_import = {module: build.name for build in self._lock.builds.values() for module in build.imports}
        unknown = self._modules - by_import.keys()
        installed = packages_distributions() if unknown else {}
        found = {
            canonicalize_name(by_import.get(module) or installed.get(module, [module])[0]): ""
            for module in self._modules
        }
        given = {canonicalize_name(Requirement(text).name): text for text in self._installs}
        # An install line may have a module under another name, and then that name is the only guess to make.
        guessed = (
            {canonicalize_name(module) for module in unknown - installed.keys()}
            if given.keys() - found.keys()
            else set()
        )
        return sorted(text or name for name, text in (found | given).items() if text or name not in guessed)

    def _add_module(self, module: str, is_optional: bool) -> Iterator[str]:
        if (self._folder / f"{module}.py").is_file() or any((self._folder / module).glob("*.py")):
            yield from self._add_path(f"{module}.py")
            yield from self._add_path(module)
        elif module in sys.stdlib_module_names or module in PROVIDED or is_optional:
            return
        elif module in ONLY_THERE:
            yield f"`{module}` works only in {ONLY_THERE[module]}: take out the code that uses it"
        elif f"{module}.py" not in self._texts:  # or else the notebook writes it
            if OWN_NAMES.fullmatch(module):
                yield f"`{module}` looks like a module of your own, but {module}.py is not beside the notebook"
            else:
                self._modules.add(module)

    def _add_path(self, text: str) -> Iterator[str]:
        """Any text in the code that names a file, a folder or a pattern of files is taken for one."""
        if not re.search(r"\w", text) or len(text) > 255 or re.search(r"[\n\0]|://", text):
            return
        name = text.replace("\\", "/")
        with suppress(OSError, ValueError, NotImplementedError):
            is_pattern = re.search(r"\*.*\.\w+$|/\*$", name)
            for path in sorted(self._folder.glob(name)) if is_pattern else [self._folder / name]:
                if path.exists() and path.resolve().is_relative_to(self._folder) and not Path(name).is_absolute():
                    yield from self._add_tree(path)
                elif path.is_file():
                    yield f"{text} is outside the notebook's folder: copy it into the example, and mend its path"

    def _add_tree(self, path: Path) -> Iterator[str]:
        parts = path.resolve().relative_to(self._folder).parts
        name = "/".join(parts)
        if not parts or name in self.files or any(map(LITTER.fullmatch, parts)) or path.suffix == ".ipynb":
            return
        if parts[0] == OUTPUTS:
            yield f"{name} is left out: an example's {OUTPUTS}/ is for its verified outputs"
        elif path.is_dir():
            for child in sorted(path.iterdir()):
                yield from () if child.is_symlink() else self._add_tree(child)
        elif path.is_file():
            self.files[name] = path
            self._size += path.stat().st_size
            if self._size > MAX_FOLDER_BYTES or len(self.files) > MAX_FILES:
                message = f"with {name}, its files pass {MAX_FOLDER_BYTES // MEGABYTE} MB or {MAX_FILES:,} files"
                raise Mistake(message, "every learner downloads them: cut the data down")
            if path.suffix == ".py":
                yield from self.add(path.read_text(encoding="utf-8-sig", errors="replace"), [])


def _imported_by(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name.partition(".")[0] for alias in node.names]
    return (
        [node.module.partition(".")[0]] if isinstance(node, ast.ImportFrom) and node.module and not node.level else []
    )
