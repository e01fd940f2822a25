import json
import os
import sys

import pytest

from ragkit.__main__ import run
from tests.lab_files import HANDBOOK, QUESTIONS, evaluate


@pytest.fixture
def project(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/休暇.md").write_text("年次休暇は25日です。", encoding="utf-16")
    (tmp_path / "docs/pay.html").write_text("<p>Salaries are paid monthly.")
    (tmp_path / "docs/scan.pdf").write_bytes(b"%PDF-")
    rows = "question,source\n休暇は何日?,休暇.md\nWhen are wages due?,pay.html\nAny dogs?,not found\n"
    (tmp_path / "tests.csv").write_text(rows, encoding="utf-8")
    return tmp_path / "docs", tmp_path / "tests.csv"


def test_json_has_the_figures_and_names_what_was_left_out(project):
    result = evaluate(*project, "--json", env=os.environ | {"LC_ALL": "C"})
    found = json.loads(result.stdout)
    assert (result.returncode, found["questions"], found["recall"]) == (0, 3, 0.5)
    assert found["failures"] == {"index": 1, "loop": 0, "frame": 0}
    assert list(found["skipped"]) == ["scan.pdf"]
    assert "Left out scan.pdf" in result.stderr


@pytest.mark.parametrize(("bar", "status"), [("0.5", 0), ("0.51", 1), ("80", 2), ("nan", 2)])
def test_fail_under_sets_the_exit_status(project, bar, status):
    assert evaluate(*project, "--fail-under", bar).returncode == status


def test_the_options_choose_the_configuration_that_is_held_to_the_bar():
    assert evaluate(HANDBOOK, QUESTIONS, "--fail-under", "0.85").returncode == 1
    assert evaluate(HANDBOOK, QUESTIONS, "--fail-under", "0.85", "--loop").returncode == 0


def test_a_squad_file_needs_no_folder(tmp_path):
    paragraph = {"context": "word " * 300 + "Ada won.", "qas": [{"question": "Who won?"}]}
    (tmp_path / "squad.json").write_text(json.dumps({"data": [{"paragraphs": [paragraph]}]}))
    found = json.loads(evaluate(tmp_path / "squad.json", "--json").stdout)
    assert (found["recall"], found["words"]) == (1, 302)


def test_a_refused_input_exits_2_with_the_cause_and_no_figures(project, tmp_path):
    docs, tests = project
    (tmp_path / "typo.csv").write_text("question,source\nWhen?,pai.html\x1b[2J\n")
    (tmp_path / "none.csv").write_text("question,source\nWhen?,\n")
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(50_000_001)
    refusals = {
        "“pai.html?[2J” matches no document. The nearest name is “pay.html”": (docs, tmp_path / "typo.csv"),
        "no recall to hold": (docs, tmp_path / "none.csv", "--fail-under", "0.1"),
        "limit of 50 MB": (tmp_path / "huge.txt", tests),
        "nowhere does not exist": (tmp_path / "nowhere", tests),
        "Cannot read": (docs, tmp_path / "nowhere.csv"),
        "Name the documents first": (tests, docs),
        "There are no documents": (tests,),
        "from 1 to 10": (docs, tests, "--top-k", "0"),
        "'base64' is not an encoding": (docs, tests, "--encoding", "base64"),
    }
    for message, arguments in refusals.items():
        result = evaluate(*arguments)
        assert (result.returncode, result.stdout) == (2, ""), message
        assert message in result.stderr


def test_with_nothing_installed_it_needs_the_encoding_and_says_what_is_missing():
    named = (HANDBOOK, QUESTIONS, "--encoding", "utf-8")
    assert evaluate(*named, bare=True).stdout == evaluate(HANDBOOK, QUESTIONS).stdout != ""
    for message, arguments in {"--encoding utf-8": named[:2], "onnxruntime": (*named, "--search", "hybrid")}.items():
        result = evaluate(*arguments, bare=True)
        assert (result.returncode, result.stdout) == (2, "")
        assert "pip install" in result.stderr
        assert message in result.stderr


def test_the_usage_names_the_way_it_was_called(monkeypatch, capsys):
    assert evaluate("--help").stdout.startswith("usage: python3 -m ragkit eval ")
    monkeypatch.setattr(sys, "argv", ["bin/ragkit", "eval", "--help"])
    with pytest.raises(SystemExit, match="0"):
        run()
    assert capsys.readouterr().out.startswith("usage: ragkit eval ")
