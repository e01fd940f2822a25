"""A lesson's example: the files that its cells run in."""

import ast
import json
import textwrap
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from ..kernel.definitions import definitions, first_line
from ..kernel.protocol import Files
from .folder import OUTPUTS, Folder
from .problems import Mistake, suggest
from .text import fingerprint, unix_lines


@dataclass(frozen=True)
class PackageSet:
    """A lesson's packages once they are fetched, for both Pythons."""

    folder: Path
    pins: list[str]  # name==version, dependencies too
    imports: list[str]  # to import ahead of a run: those of the named packages, if there is compiled code
    digest: str  # of the bundle
    notes: list[str]  # what could not be byte-compiled, and why
    missing: str = ""  # why there is no bundle, if the browser's wheels could not be fetched

    @property
    def bundle(self) -> Path:
        return self.folder / "bundle.zip"

    @property
    def for_cpython(self) -> Path:
        return self.folder / "cpython"


@dataclass
class Example:
    """A lesson's own folder, the others that it `uses`, and the program whose names its cells get."""

    folder: Folder
    uses: list[Folder]
    program: str
    packages: PackageSet | None = None  # set when they have been fetched

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def folders(self) -> list[Folder]:
        """Its own folder and those that it uses, less any that is empty."""
        return [folder for folder in dict.fromkeys((self.folder, *self.uses)) if folder.files]

    @cached_property
    def files(self) -> Files:
        return {path: content for folder in self.folders for path, content in folder.files.items()}

    @cached_property
    def has_python(self) -> bool:
        return any(path.endswith(".py") for path in self.files)

    @property
    def digest(self) -> str:
        """Changes with anything that a cell can read."""
        packages = self.packages and self.packages.digest
        return fingerprint(json.dumps([[f.digest for f in (self.folder, *self.uses)], self.program, packages]), 32)

    def path_of(self, file: str) -> Path:
        """Where a file is on disk. Its name starts from the example's own folder, or else from examples/."""
        return (self.folder.path if self.has(file) else self.folder.path.parent) / file

    def has(self, file: str) -> bool:
        """Whether the example's own folder has this file."""
        return f"{self.name}/{file}" in self.files

    def output_path(self, block_id: str) -> Path:
        return self.folder.path / OUTPUTS / f"{block_id}.txt"

    def text(self, file: str) -> str:
        """A file as a page shows it. Raises Mistake if there is none, or if it is not text."""
        content = self.files.get(f"{self.name}/{file}", self.files.get(file))
        if content is None:
            known = [path.removeprefix(f"{self.name}/") for path in self.files]
            raise Mistake(f"examples/{self.name} has no file {file}", suggest(file, known) if known else "create it")
        if not isinstance(content, str):
            raise Mistake(f"{file} is not a text file", "name a text file, or save this one as UTF-8")
        return unix_lines(content)

    def definitions(self, file: str) -> dict[str, ast.stmt]:
        """The statement that defines each name of a Python file."""
        try:
            return _definitions(self.text(file))
        except SyntaxError as error:
            message = f"this is not valid Python: {error.msg}"
            raise Mistake(message, "mend this line", error.lineno or 1, file=self.path_of(file)) from None

    def definition(self, name: str, file: str) -> str:
        """The whole statement that defines a name, with its decorators."""
        known = self.definitions(file)
        if name not in known:
            raise Mistake(f"{file} does not define `{name}`", suggest(name, known))
        return self._lines(file, first_line(known[name]), known[name].end_lineno)

    def step(self, step: str) -> str:
        """The body of a step's function, without its docstring."""
        known = self.definitions(self.program)
        steps = {name.removeprefix("step_"): name for name in known if name.startswith("step_")}
        table = getattr(known.get("STEPS"), "value", None)
        if isinstance(table, ast.Dict):
            pairs = zip(table.keys, table.values, strict=True)
            steps |= {str(k.value): v.id for k, v in pairs if isinstance(k, ast.Constant) and isinstance(v, ast.Name)}
        function = known.get(steps.get(step, step))
        if not isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
            fix = suggest(step, steps) if steps else f"define `step_{step}()` there"
            raise Mistake(f"{self.program} has no step `{step}`", fix)
        body = function.body[ast.get_docstring(function) is not None :]
        if not body or body[0].lineno == function.lineno:
            raise Mistake(f"the step `{step}` has no code to show", "put its code on lines of their own")
        first, lines = first_line(body[0]), self.text(self.program).split("\n")
        while lines[first - 2].lstrip().startswith("#"):
            first -= 1
        return self._lines(self.program, first, function.end_lineno)

    def _lines(self, file: str, first: int, last: int | None) -> str:
        return textwrap.dedent("\n".join(self.text(file).split("\n")[first - 1 : last]))


@lru_cache(maxsize=32)
def _definitions(source: str) -> dict[str, ast.stmt]:
    return definitions(ast.parse(source).body)
