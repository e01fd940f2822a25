"""A lesson's packages, from wheels made here. pip sees no index."""

import io
import sys
import zipfile

import pytest

from playground.model.text import zipped
from playground.runtime.packages import bundle
from playground.runtime.packages.resolve import Target, download
from playground.testing.server import serving
from playground.testing.walkthroughs import walk_through
from tests.support import block, build, checked, playground, write_course

WASM = f"cp{Target.of_front_end().python[:4].replace('.', '')}-abi3-pyemscripten_{Target.of_front_end().abi}_wasm32"


def make_wheel(folder, name, version="1.0", code="", requires=(), tag="py3-none-any"):
    info = f"{name}-{version}.dist-info"
    metadata = [f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}", *(f"Requires-Dist: {r}" for r in requires)]
    files = {
        f"{name}/__init__.py": f"VERSION = {version!r}\n{code}",
        f"{name}/data.txt": "data",
        f"{info}/METADATA": "\n".join(metadata) + "\n",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        f"{info}/RECORD": "",
    }
    (folder / f"{name}-{version}-{tag}.whl").write_bytes(zipped({k: v.encode() for k, v in files.items()}))


@pytest.fixture(scope="module")
def compiler_wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compiler")
    for arguments in (["--no-deps", bundle.COMPILER], bundle.COMPILER_NEEDS):
        assert download(arguments, Target.of_front_end(), folder) is None
    return folder


@pytest.fixture
def wheels(tmp_path, monkeypatch):
    folder = tmp_path / "wheels"
    folder.mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(folder))
    needs = ["helper", "desktop; sys_platform != 'emscripten'", "webonly; sys_platform == 'emscripten'"]
    make_wheel(folder, "greeter", code="import helper", requires=needs)
    for name in ("helper", "desktop", "webonly"):
        make_wheel(folder, name)
    # This machine could use it, and the browser could not.
    make_wheel(folder, "helper", "2.0", tag=f"py{sys.version_info.major}-none-linux_x86_64")
    return folder


def lesson(packages, code="import greeter\nprint(greeter.helper.VERSION)"):
    return f"---\nminutes: 1\npackages: {packages}\n---\n" + block("run", "x", code)


def names_in(packages):
    return zipfile.ZipFile(io.BytesIO(packages.bundle.read_bytes())).namelist()


def test_packages_are_compiled_verified_and_loaded_by_their_lesson_alone(
    tmp_path, compiler_wheels, wheels, with_node, monkeypatch, visit
):
    monkeypatch.setenv("PIP_FIND_LINKS", f"{wheels} {compiler_wheels}")
    without = block("run", "y", "import greeter", ["raises: ModuleNotFoundError"])
    course, _ = checked(tmp_path, {"lessons/a.md": lesson("[greeter]"), "lessons/b.md": without})
    assert (course.problems, course.warnings, course.blocks[0].expected) == ([], [], "1.0\n")
    packages = course.pages[0].example.packages
    assert packages.pins == ["greeter==1.0", "helper==1.0", "webonly==1.0"]
    assert [name for name in names_in(packages) if "greeter/" in name] == ["greeter/__init__.pyc", "greeter/data.txt"]
    monkeypatch.delenv("PIP_FIND_LINKS")  # from here on, the cache must do
    with serving(build(tmp_path)) as address:
        visitor = visit(address)
        for cell, fetches in [(course.blocks[1], False), (course.blocks[0], True)]:
            visitor.open(cell.page.url)
            walk_through(cell, visitor.block(cell.id))
            assert any("/packages/" in url for url in visitor.requests) == fetches


def test_without_node_the_source_is_served_and_a_new_version_is_verified_again(tmp_path, wheels):
    code = "import helper\nprint(helper.VERSION)"
    course, _ = checked(tmp_path, {"lessons/a.md": lesson("helper==1.0", code), "examples/a/agent.py": ""})
    assert "helper/__init__.py" in names_in(course.pages[0].example.packages)
    [archive] = build(tmp_path).glob("assets/playground/downloads/*")
    assert zipfile.ZipFile(archive).read("a/requirements.txt") == b"helper==1.0\n"
    make_wheel(wheels, "helper", "1.1")
    course, _ = checked(tmp_path, {"lessons/a.md": lesson("helper==1.1", code)}, update=False)
    assert "+1.1" in course.problems[0].detail


@pytest.mark.parametrize(
    ("packages", "words"),
    [
        ("[helper==2.0]", "`helper==2.0` has no wheel that the browser can use"),
        ("[needy]", "`absent` has no wheel that the browser can use"),
        ("[wasmonly]", "that this Python"),
        ("['--index-url=elsewhere']", "is not the name of a package"),
        ("['helper @ file:///helper.whl']", "is a file or an address"),
    ],
)
def test_a_package_with_no_usable_wheel_fails_the_build_by_name(tmp_path, wheels, packages, words):
    make_wheel(wheels, "needy", requires=["absent"])
    make_wheel(wheels, "wasmonly", tag=WASM)
    result = playground(write_course(tmp_path, {"lessons/a.md": lesson(packages)}), "build")
    assert result.returncode == 1
    for expected in ("lessons/a.md:3: error:", words, "1 problem."):
        assert expected in result.stdout
