"""Installs the engine as a user would: outside the checkout, into an environment with no Node."""

import os
import shutil
import sys

from tests.serving import live_server
from tests.support import ROOT, succeed


def test_a_wheel_built_from_a_git_url_carries_everything(tmp_path):
    source, wheels, environment = tmp_path / "source", tmp_path / "wheels", tmp_path / "environment"
    for name in succeed(ROOT, "git", "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "--message", "Snapshot"]):
        succeed(source, "git", *arguments)
    succeed(tmp_path, sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", wheels, f"git+{source.as_uri()}")

    succeed(tmp_path, sys.executable, "-m", "venv", environment)
    pip = environment / "bin/pip"
    succeed(tmp_path, pip, "install", *wheels.glob("*.whl"))
    without_node = os.environ | {"PATH": str(environment / "bin")}
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/kettle.txt").write_text("Descale the kettle monthly.")
    (tmp_path / "questions.csv").write_text("question,source\nWhen do I descale the kettle?,kettle.txt\n")
    evaluate = ["ragkit", "eval", "docs", "questions.csv", "--fail-under", "1"]
    assert "Questions: 1." in succeed(tmp_path, *evaluate, env=without_node)
    succeed(tmp_path, "python", "-c", "from ragkit import Index", env=without_node)
    succeed(tmp_path, "playground", "new", "copy", "--full", env=without_node)
    succeed(tmp_path / "copy", "playground", "build", env=without_node)
    for pattern in ("playground/*.wasm", "playground/licences.txt", "course/course.css"):
        assert list((tmp_path / "copy/public/assets").glob(pattern))
    with live_server(tmp_path, "playground", "demo", env=without_node) as page_with:
        page_with('data-cell="basic"', "retrieval-as-a-tool/")

    # As a new course's workflow does: install the engine that the course carries, and build with that.
    succeed(tmp_path, "playground", "new", "small", env=without_node)
    succeed(tmp_path, pip, "uninstall", "--yes", "retrieval-playground")
    succeed(tmp_path / "small", pip, "install", "--no-deps", "-r", "requirements.txt")
    succeed(tmp_path / "small", "playground", "build", env=without_node)
    succeed(tmp_path, *evaluate, env=without_node)
    assert 'data-cell="fewest"' in (tmp_path / "small/public/making-change/index.html").read_text(encoding="utf-8")
