"""The example's files on disk, and its code compiled once and loaded afresh for every run."""

import __future__

import ast
import builtins
import linecache
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import FileFinder, SourceFileLoader
from types import CodeType, ModuleType

from .binary import as_bytes
from .definitions import definitions
from .protocol import Binary, Files

FUTURE_FLAGS = __future__.annotations.compiler_flag


@lru_cache(maxsize=256)
def _compile(source: str, filename: str, flags: int) -> CodeType:
    code: CodeType = compile(source, filename, "exec", flags, dont_inherit=True)
    return code


class Workspace:
    """The folder that runs work in. `dirty` is set when a run has written to it."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.folder = root
        self.dirty = False
        self.sources: dict[str, str] = {}  # the learner's code that has been compiled, by file name
        self._files: Files | None = None

    def prepare(self, files: Files, example: str) -> None:
        """Make the disk hold exactly these files, and enter the example's folder."""
        os.chdir(os.path.dirname(self.root))
        if self.dirty or self._files is None or self.folder != os.path.join(self.root, example):
            _remove(self.root)
            os.makedirs(os.path.join(self.root, ".tmp"))
            self._files = {}
        for path in self._files.keys() - files.keys():
            os.unlink(os.path.join(self.root, path))
            with suppress(OSError):  # the folder holds other files
                os.removedirs(os.path.dirname(os.path.join(self.root, path)))
        for path, content in files.items():
            if content != self._files.get(path):
                self._write(path, content)
        self._files, self.dirty = files, False
        self.folder = os.path.join(self.root, example)
        os.makedirs(self.folder, exist_ok=True)
        os.chdir(self.folder)

    def activate(self) -> None:
        """Make the files importable. The guard undoes this with everything else."""
        self.sources.clear()
        sys.path[:0] = [self.folder, self.root]
        sys.path_hooks.insert(0, self._finder)
        os.environ["TMPDIR"] = os.path.join(self.root, ".tmp")

    def forget_modules(self) -> None:
        """Drop the example's modules, so that the next import loads them again."""
        for name, module in list(sys.modules.items()):
            if isinstance(module, ModuleType) and str(vars(module).get("__file__")).startswith(self.root):
                del sys.modules[name]

    def compile(self, source: str, filename: str, flags: int = 0) -> CodeType:
        """Compile the learner's code."""
        self.remember(source, filename)
        return _compile(source, filename, flags)

    def remember(self, source: str, filename: str) -> None:
        """Count `filename` among the learner's files."""
        self.sources[filename] = source
        # Tracebacks and inspect then find the text, even if the cell deletes the file.
        linecache.cache[filename] = (len(source), None, [line + "\n" for line in source.split("\n")], filename)

    def new_module(self, filename: str) -> ModuleType:
        module = ModuleType(os.path.splitext(os.path.basename(filename))[0])
        module.__file__ = os.path.join(self.folder, filename)
        vars(module)["__builtins__"] = vars(builtins)
        sys.modules[module.__name__] = module
        return module

    def load(self, module: ModuleType, filename: str, edits: dict[str, str]) -> None:
        """Run a file in a module. Each edit runs right after the definition it replaces, so later code sees it."""
        if not os.path.isfile(filename):
            return
        with open(filename, encoding="utf-8-sig") as file:
            source = file.read()
        whole = self.compile(source, filename)
        if not edits:
            exec(whole, vars(module))
            return
        flags = whole.co_flags & FUTURE_FLAGS
        body = ast.parse(source).body
        places = definitions(body)
        for statement in body:
            exec(compile(ast.Module([statement], []), filename, "exec", flags, dont_inherit=True), vars(module))
            for name, text in edits.items():
                if places.get(name, body[-1]) is statement:  # the files panel may have removed its definition
                    exec(self.compile(text, f"<{name}>", flags), vars(module))

    def _write(self, path: str, content: str | Binary) -> None:
        target = os.path.join(self.root, path)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with open(target, "wb") as file:
            file.write(as_bytes(content))

    def _finder(self, path: str) -> FileFinder:
        if not os.path.abspath(path).startswith(self.root) or not os.path.isdir(path):
            raise ImportError(path)
        return FileFinder(path, (_loader(self._compile_file), [".py"]))

    def _compile_file(self, path: str, source: str) -> CodeType:
        path = os.path.abspath(path)
        base = self.folder if path.startswith(os.path.join(self.folder, "")) else self.root
        return self.compile(source, os.path.relpath(path, base).replace(os.sep, "/"))


def _loader(compile_file: Callable[[str, str], CodeType]) -> type[SourceFileLoader]:
    class Loader(SourceFileLoader):
        def get_code(self, fullname: str) -> CodeType:
            return compile_file(self.path, self.get_source(fullname) or "")

    return Loader


def _remove(path: str) -> None:
    # Unlike shutil.rmtree, this copes with a folder that a cell has locked or replaced by a file.
    if os.path.isdir(path) and not os.path.islink(path):
        os.chmod(path, 0o700)
        for name in os.listdir(path):
            _remove(os.path.join(path, name))
        os.rmdir(path)
    elif os.path.lexists(path):
        os.unlink(path)
