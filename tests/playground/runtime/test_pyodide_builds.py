"""Pyodide's own builds, from a mirror on loopback that holds real compiled wheels under a lock file made here."""

import hashlib
import json
import shutil
import sys

import pytest

from playground.runtime.packages.lock import Lock
from playground.runtime.packages.resolve import Target, download
from playground.testing.server import serving
from playground.testing.walkthroughs import walk_through
from tests.support import block, build, checked, lesson_of, succeed, with_settings

BUILDS = {
    "numpy": ("2.6.0rc1", []),
    "contourpy": ("1.4.0", ["numpy"]),
    "pydantic_core": ("2.50.5", ["typing-extensions"]),
    "typing_extensions": ("4.16.0", []),
}
VALIDATE = "from pydantic_core import SchemaValidator\nprint(SchemaValidator({'type': 'int'}).validate_python('7'))"


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    """`mirror` has the browser's wheels and their lock, and `index` has CPython's."""
    folder, entries = tmp_path_factory.mktemp("builds"), {}
    pins = [f"{name}=={version}" for name, (version, _) in BUILDS.items()]
    assert download(["--no-deps", *pins], Target.of_front_end(), folder / "mirror") is None
    succeed(folder, sys.executable, "-m", "pip", "download", "--no-deps", "--dest", "index", *pins[2:])
    for name, (version, depends) in BUILDS.items():
        [wheel] = folder.glob(f"mirror/{name}-*")
        digest = hashlib.sha256(wheel.read_bytes()).hexdigest()
        entries[name] = {
            "name": name,
            "version": version,
            "file_name": wheel.name,
            "sha256": digest,
            "depends": depends,
            "imports": [name],
        }
    entries["numpy-tests"] = entries["numpy"] | {"name": "numpy-tests"}
    (folder / "lock.json").write_text(json.dumps({"packages": entries}))
    return folder


def settings(wheels, mirror, more=""):
    return with_settings(
        f"package_mirror: '{mirror}', package_lock: '{wheels / 'lock.json'}', compile_packages: false, {more}"
    )


@pytest.fixture
def no_index(wheels, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(wheels / "index"))


def test_the_sites_own_lock_gives_matplotlib_its_twelve_wheels():
    builds = Lock().with_dependencies(["matplotlib"])
    assert (len(builds), [name for name in Lock().builds if name.endswith("-tests")]) == (12, [])


def test_a_compiled_build_is_fetched_proved_on_both_pythons_and_served(tmp_path, wheels, no_index, with_node, visit):
    other = {"lessons/b.md": block("run", "y", "print(1)")}
    with serving(wheels / "mirror") as mirror:
        course = lesson_of(
            tmp_path,
            block("run", "x", VALIDATE),
            front="packages: [pydantic-core]",
            config=settings(wheels, mirror),
            files=other,
        )
    assert (course.problems, course.warnings, course.blocks[0].expected) == ([], [], "7\n")
    assert course.pages[0].example.packages.pins == ["pydantic-core==2.50.5", "typing-extensions==4.16.0"]
    with serving(build(tmp_path)) as address:  # the mirror has gone
        visitor = visit(address)
        for cell, fetches in [(course.blocks[1], False), (course.blocks[0], True)]:
            visitor.open(cell.page.url)
            walk_through(cell, visitor.block(cell.id))
            assert any("/packages/" in url for url in visitor.requests) == fetches


def test_a_file_with_another_hash_is_refused_and_not_kept(tmp_path, wheels, no_index):
    shutil.copytree(wheels / "mirror", tmp_path / "mirror")
    [wheel] = tmp_path.glob("mirror/pydantic_core*")
    whole = wheel.read_bytes()
    wheel.write_bytes(whole[:-1])
    course = lesson_of(
        tmp_path, block("run", "x", VALIDATE), front="packages: [pydantic-core]", config=settings(wheels, "mirror")
    )
    assert f"{wheel.name} is not the file that Pyodide's lock names" in course.problems[0].message
    wheel.write_bytes(whole)
    assert checked(tmp_path)[0].problems == []


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python can have every version that the browser gets")
def test_the_build_says_which_python_it_needs(tmp_path):
    [problem] = lesson_of(tmp_path, block("run", "x", "1"), front="packages: [scipy]").problems
    assert problem.fix.startswith("build with Python 3.12 or newer")


NUMPY = [
    "import numpy as np\nimport contourpy\nxs = np.arange(100000)",
    "np.set_printoptions(precision=2)\nint(xs.sum())",
    "xs[0] += 1\ncontourpy.contour_generator(z=np.eye(2) / 3).lines(xs[0] / 4)[0]",
]


def test_numpy_goes_on_from_cell_to_cell_and_is_replaced_for_a_new_start(tmp_path, wheels, no_index, with_node, visit):
    config = settings(wheels, wheels / "mirror", "prove_on: browser")
    cells = [block("run", f"c{number}", code) for number, code in enumerate(NUMPY)]
    course = lesson_of(tmp_path, *cells, front="notebook: true\npackages: [contourpy]", config=config)
    assert (course.problems, course.blocks[1].expected) == ([], "704982704\n")
    with serving(build(tmp_path)) as address:
        visitor = visit(address)
        started = []
        visitor.page.on("worker", lambda worker: started.append(worker))
        visitor.open("a/")
        for cell in course.blocks:
            walk_through(cell, visitor.block(cell.id))
        assert started == visitor.page.workers
        with visitor.page.workers[0].expect_event("close"):
            assert visitor.block("c2").run() == course.blocks[2].expected
