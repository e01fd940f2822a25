"""From an empty folder, or from a site that exists, to a course."""

import sys
import zipfile

import pytest
import yaml

from playground.model.blocks import KINDS
from playground.testing.server import serving
from playground.testing.walkthroughs import walk_through
from tests.support import block, build, checked, command, playground, replace_in, verified_course


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "my course"
    assert playground(folder.parent, "new", folder.name).returncode == 0
    return folder


def test_the_starter_has_every_kind_of_block_and_no_warning(starter):
    course, _ = checked(starter, update=False)
    assert (course.problems, course.warnings) == ([], [])
    assert playground(starter, "check", "--strict", "--mutants").returncode == 0
    assert {block.kind for block in course.blocks} == set(KINDS)


def test_the_beginners_unit_uses_what_a_first_course_needs(starter):
    unit = "".join(path.read_text() for path in starter.glob("lessons/basics/*.md"))
    wanted = ["varies: true", "proves: output", "solutions: hidden", "raises:", "setup:", "edit: MoneyBox.spend", "$$"]
    assert [words for words in wanted if words not in unit] == []


def test_the_starter_passes_its_workflows_own_commands(starter):
    workflow = yaml.safe_load((starter / ".github/workflows/pages.yml").read_text())
    commands = [step["run"] for step in workflow["jobs"]["verify"]["steps"] if step.get("run", "").startswith("playg")]
    results = [playground(starter, *line.replace("auto", "2").split()[1:]) for line in commands]
    assert [result.returncode for result in results] == [0, 0, 0], results[-1].stdout
    assert "24 passed" in results[-1].stdout
    assert "MkDocs" not in results[1].stdout
    assert workflow["jobs"]["deploy"]["needs"] == "verify"


def test_pin_replaces_the_engine_and_keeps_other_requirements(starter):
    requirements = starter / "requirements.txt"
    line = requirements.read_text()
    requirements.write_text("./engine/retrieval_playground-0.0.1-py3-none-any.whl[test]\nmkdocs-glightbox\n")
    (starter / "engine/retrieval_playground-0.0.1-py3-none-any.whl").touch()
    assert playground(starter, "pin").returncode == 0
    assert requirements.read_text() == line + "mkdocs-glightbox\n"
    [wheel] = (starter / "engine").iterdir()
    assert (wheel, True) == (starter / line.removesuffix("[test]\n"), zipfile.is_zipfile(wheel))


def test_one_plugin_line_adds_the_engine_to_a_plain_mkdocs_site(tmp_path, visit):
    assert command(tmp_path, sys.executable, "-m", "mkdocs", "new", ".").returncode == 0
    config = (tmp_path / "mkdocs.yml").read_text() + "theme: {name: mkdocs, highlightjs: false}\n"
    rust = "# Rust\n\n    /// Adds one.\n    ///\n    fn add(x: i32) {}\n"
    files = {"docs/rust.md": rust, "docs/sum.md": block("run", "x", "print(1 + 1)")}
    site = build(
        verified_course(tmp_path, files | {"mkdocs.yml": config + "plugins: [search, playground]\n"}), "-d", "public"
    )
    assert "/// Adds one." in (site / "rust/index.html").read_text()
    with serving(site) as address:
        visitor = visit(address)
        visitor.open("sum/")
        walk_through(checked(tmp_path)[0].blocks[0], visitor.block("x"))


def test_a_failed_browser_test_names_the_block_and_leaves_evidence(tmp_path):
    lesson = block("run", "width", "import struct\nprint(struct.calcsize('P'))") + block(
        "order", "o", rest="1. a\n2. b"
    )
    verified_course(tmp_path, {"lessons/unit/a.md": lesson})
    result = playground(tmp_path, "test", "-n", "2", "--basetemp", str(tmp_path / "temporary"))
    assert result.returncode == 1
    for words in (
        "lessons/unit/a.md:1: run `width`",
        "Pyodide and CPython disagree",
        "-8\n",
        "+4\n",
        "1 failed, 1 passed",
    ):
        assert words in result.stdout
    assert len(list(tmp_path.glob("temporary/**/sitemap.xml"))) == 1
    assert (tmp_path / "test-results/unit--a--width.png").read_bytes().startswith(b"\x89PNG")
    assert "trace.trace" in zipfile.ZipFile(tmp_path / "test-results/unit--a--width.trace.zip").namelist()
    listed = playground(tmp_path, "test", "--collect-only", "-q", "-k", "width").stdout
    assert ("mkdocs.yml::unit/a/width" in listed, "unit/a/o" in listed) == (True, False)
    replace_in(tmp_path / "lessons/unit/a.md", "'P'", "'b'")
    result = playground(tmp_path, "test")
    assert (result.returncode, result.stdout.count("no longer prints")) == (1, 1)
