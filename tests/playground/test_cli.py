import os
import sys
import zipfile

import pytest

from tests.serving import live_server
from tests.support import block, build, command, playground, replace_in, verified_course, wait_until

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
