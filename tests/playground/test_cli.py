import os
import sys
import zipfile

import pytest

from tests.serving import live_server
from tests.support import (
    CONFIG,
    block,
    build,
    command,
    playground,
    replace_in,
    succeed,
    verified_course,
    wait_until,
    write_course,
)

COURSE = {
    "lessons/index.md": "# Home\n\n" + block("run", "x", "print(WORD)"),
    "examples/index/agent.py": "WORD = 'first'\n",
}


@pytest.mark.parametrize("arguments", [["check"], ["build"], ["serve"], ["test"], ["nonsense"], ["check", "--nope"]])
def test_wrong_use_exits_2_without_a_traceback(tmp_path, arguments):
    result = playground(tmp_path, *arguments)
    assert result.returncode == 2
    assert "Traceback" not in result.stdout


def test_new_leaves_a_used_folder_alone(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    assert playground(tmp_path, "new", ".", "--full").returncode == 2
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_plain_mkdocs_builds_strictly_and_a_failed_build_keeps_the_last_site(tmp_path):
    verified_course(tmp_path, COURSE)
    assert command(tmp_path, sys.executable, "-m", "mkdocs", "build", "--strict").returncode == 0
    replace_in(tmp_path / "examples/index/agent.py", "first", "second")
    assert playground(tmp_path, "build").returncode == 1
    assert "first" in (tmp_path / "public/index.html").read_text()


@pytest.mark.parametrize("tool", ["playground", "mkdocs"])
def test_serve_reloads_and_survives_mistakes(tmp_path, tool):
    verified_course(tmp_path, COURSE)
    lesson = tmp_path / "lessons/index.md"
    replace_in(lesson, "/// run", "/// rnu")
    with live_server(tmp_path, sys.executable, "-m", tool, "serve") as page_with:
        assert "print(WORD)" not in page_with("unknown block")
        replace_in(lesson, "/// rnu", "/// run")
        page_with('data-cell="x"')
        replace_in(tmp_path / "examples/index/agent.py", "first", "second")
        assert "\nsecond\n</pre>" in page_with("no longer prints")
        assert (tmp_path / "examples/index/outputs/x.txt").read_text() == "first\n"
        playground(tmp_path, "check", "--update")
        wait_until(lambda: "pg-problems" not in page_with("second"))


def test_outputs_are_the_same_under_the_c_locale(tmp_path):
    lesson = block("run", "x", "print(open('d.txt').read())")
    verified_course(tmp_path, {"lessons/a.md": lesson, "examples/a/d.txt": "” →"})
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert playground(tmp_path, "check", env=plain).returncode == 0
    replace_in(tmp_path / "examples/a/d.txt", "→", "←")
    result = playground(tmp_path, "check", env=plain)
    assert (result.returncode, "Traceback" in result.stdout) == (1, False)


def test_the_download_runs_from_a_terminal(first_lesson, tmp_path_factory):
    [archive] = build(first_lesson).glob("assets/playground/downloads/*.zip")
    elsewhere = tmp_path_factory.mktemp("download")
    zipfile.ZipFile(archive).extractall(elsewhere)
    folder = elsewhere / "retrieval-as-a-tool"
    assert (
        command(folder, sys.executable, "-S", "agent.py", "basic").stdout == (folder / "outputs/basic.txt").read_text()
    )


def test_serve_with_update_stores_outputs_and_says_what_changed(tmp_path):
    write_course(tmp_path, COURSE)
    stored = tmp_path / "examples/index/outputs/x.txt"
    with live_server(tmp_path, sys.executable, "-m", "playground", "serve", "--update") as page_with:
        page_with("stored the first output")
        replace_in(tmp_path / "examples/index/agent.py", "first", "second")
        page = page_with("stored the new output")
        assert ("-first" in page, "+second" in page, "needs mending" in page) == (True, True, False)
    assert stored.read_text() == "second\n"


def test_serve_leaves_out_only_the_faulty_blocks(tmp_path):
    faulty = block("predict", "y", "1 / 0") + block("run", "z", "1", ["lien: 1"])
    write_course(tmp_path, COURSE | {"lessons/index.md": f"# Home\n\n{faulty}Some prose.\n\n" + block("run", "x", "1")})
    with live_server(tmp_path, sys.executable, "-m", "playground", "serve") as page_with:
        page = page_with("Some prose.")
    assert [f'data-cell="{name}"' in page for name in "xyz"] == [True, False, False]
    assert page.count("is left out until it is mended") == 2
    assert all(words in page for words in ("ZeroDivisionError", "no option `lien`", "is missing"))


def test_a_draft_is_named(tmp_path):
    files = {"mkdocs.yml": CONFIG + "draft_docs: later.md\n", "lessons/later.md": block("run", "x", "1 / 0")}
    verified_course(tmp_path, COURSE | files)
    for name in ("check", "build"):
        assert "leaves them out: lessons/later.md" in succeed(tmp_path, sys.executable, "-m", "playground", name)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"examples/index/caf\udce9.txt": ""}, "examples/index/caf\\xe9.txt is not UTF-8"),
        ({"lessons/caf\udce9.png": ""}, "lessons/caf\\xe9.png is not UTF-8: rename it"),
        ({"mkdocs.yml": f"#\n# Café\n{CONFIG}".encode("cp1252")}, "mkdocs.yml:2: mkdocs.yml is not UTF-8 text: save"),
    ],
)
@pytest.mark.parametrize("name", ["check", "build"])
def test_a_file_in_another_encoding_is_named_with_the_fix(tmp_path, name, files, words):
    result = playground(write_course(tmp_path, COURSE | files), name)
    assert (words in result.stdout, "Traceback" in result.stdout, result.returncode > 0) == (True, False, True)
