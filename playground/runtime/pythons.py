"""Which Python a course is proved on."""

import json
import platform
from dataclasses import asdict, dataclass
from functools import cache

from ..model.course import Course
from ..model.problems import SetupError
from .front_end import STATIC, read_manifest
from .node import OLDEST, PyodideRunner, find_node
from .runner import Child, Conditions, Runner

USUAL = Conditions()


@cache
def browser_version() -> str:
    """Of the browser's Python, such as "3.14"."""
    version = json.loads((STATIC / read_manifest()["lock"]["name"]).read_bytes())["info"]["python"]
    return ".".join(version.split(".")[:2])


def own_version() -> str:
    return ".".join(platform.python_version_tuple()[:2])


@dataclass(frozen=True)
class Prover:
    """The Python whose outputs are stored: CPython or, if there is a `node`, the browser's."""

    node: str | None = None

    @classmethod
    def of(cls, course: Course) -> "Prover":
        """Raises SetupError if the course asks for the browser's Python, and that cannot be started."""
        if course.prove_on == "both":
            return cls()
        if node := find_node():
            return cls(node)
        raise SetupError(f"mkdocs.yml has `prove_on: browser`, which needs Node {OLDEST} or newer. Install it.")

    @property
    def name(self) -> str:
        """Results are cached under it."""
        return read_manifest()["wasm"]["name"] if self.node else "CPython"

    def start(self, conditions: Conditions = USUAL) -> Child:
        return PyodideRunner(self.node, conditions) if self.node else Runner(**asdict(conditions))
