"""The first lesson's agent, as a module and as a program."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples" / "retrieval-as-a-tool"
STEPS = ["prompt", "basic", "basic_answers", "multi_hop_basic", "multi_hop_loop", "no_answer"]
MISS = {"ok": True, "name": None, "passage": ""}
PARENTAL = "How many days is my parental leave?"
UNPAID = "In a year, how many days can I take as unpaid leave?"

Capture = pytest.CaptureFixture[str]


def load(folder: Path) -> Any:
    # By path, because every lesson has an agent.py.
    spec = importlib.util.spec_from_file_location("retrieval_as_a_tool", folder / "agent.py")
    assert spec is not None
    assert spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def run(folder: Path, *args: str, **env: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-S", str(folder / "agent.py"), *args]
    return subprocess.run(
        command, cwd=folder.parent, env=os.environ | env, capture_output=True, encoding="utf-8", check=False
    )


@pytest.fixture
def agent() -> Any:
    return load(EXAMPLE)


@pytest.fixture
def copy(tmp_path: Path) -> Path:
    return Path(shutil.copytree(EXAMPLE, tmp_path / "example"))


def test_the_corpus_is_the_twelve_texts_in_order(agent: Any) -> None:
    assert " ".join(agent.CORPUS) == (
        "data-team.txt expenses.txt laptops.txt leave.txt office-hours.txt onboarding.txt payments-team.txt "
        "remote-work.txt security.txt service-desk.txt training.txt travel.txt"
    )


def test_a_stray_file_changes_nothing(agent: Any, copy: Path) -> None:
    (copy / "docs" / "holiday.md").write_text("Take a holiday.")
    (copy / "docs" / ".DS_Store").write_bytes(b"\xff\x00")
    assert load(copy).CORPUS == agent.CORPUS


def test_words_and_keywords(agent: Any) -> None:
    assert agent.words("The café, THE end.") == ["the", "café", "the", "end"]
    assert agent.keywords("Who's the team's owner?") == {"team", "owner"}
    assert agent.keywords("get many much per see") == set()


@pytest.mark.parametrize(
    ("n", "keywords", "name", "answer"),
    [
        (1, "annual days leave", "leave.txt", "25 days"),
        (2, "holiday take", None, "not found"),
        (3, "budget training year", "training.txt", "1500 euros"),
        (4, "days home week work", "remote-work.txt", "up to three"),
        (5, "ahead booked days flights", "travel.txt", "14 days"),
        (6, "laptop lost report", "laptops.txt", "same day at the service desk"),
        (7, "approves laptop payments replacement team", "laptops.txt", "see your team page"),
        (8, "bring dog office", "office-hours.txt", "not found"),
    ],
)
def test_the_basic_version(agent: Any, n: int, keywords: str, name: str | None, answer: str) -> None:
    question = [*agent.TEST_SET, agent.MULTI_HOP, agent.NO_ANSWER][n - 1]
    result = agent.answer_basic(question)
    assert sorted(agent.keywords(question)) == keywords.split()
    assert (result["name"], result["rounds"]) == (name, 1)
    assert answer in result["answer"]


@pytest.mark.parametrize("query", ["", "how do I?", "holiday", "flight"])
def test_a_miss_is_not_an_error(agent: Any, query: str) -> None:
    assert agent.search_docs(query) == MISS


def test_nothing_left_to_search(agent: Any, copy: Path) -> None:
    assert agent.search_docs("leave", skip=set(agent.CORPUS)) == MISS
    shutil.rmtree(copy / "docs")
    empty = load(copy)
    assert empty.search_docs("leave") == MISS
    assert empty.answer_basic("leave", min_shared=0)["answer"] == "not found"


def test_repeats_score_once_and_the_first_name_wins_a_tie(agent: Any) -> None:
    agent.CORPUS = {"b.txt": "Cat cat cat.", "a.txt": "Cat."}
    assert agent.search_docs("cat cat")["name"] == "a.txt"
    assert agent.TOOLS["search_docs"]["fn"]("cat", skip=["a.txt"])["name"] == "b.txt"


def test_the_model_decides_from_the_prompt_and_ignores_the_frame(agent: Any) -> None:
    assert "not found" in agent.FRAME
    agent.FRAME = "Red kites nest in the <passage> tag."
    prompt = agent.build_prompt("Question: why? Red kites\nnest here.", "Where do red kites nest?")
    assert agent.fake_model(prompt) == "Red kites nest here."
    assert agent.fake_model("no passage at all") == "not found"


def test_without_the_frame_the_dog_gets_core_hours(agent: Any) -> None:
    assert sum("office" in agent.words(text) for text in agent.CORPUS.values()) == 2
    assert agent.answer_basic(agent.NO_ANSWER, min_shared=1)["answer"].startswith("Core hours")


@pytest.mark.parametrize("threshold", [2, 3, 5])
@pytest.mark.parametrize("team", ["payments", "data"])
def test_the_loop_follows_a_pointer(agent: Any, capsys: Capture, team: str, threshold: int) -> None:
    agent.MIN_SHARED = threshold
    result = agent.answer_with_loop(agent.MULTI_HOP.replace("payments", team))
    assert (result["name"], result["rounds"]) == (f"{team}-team.txt", 2)
    assert result["answer"].startswith(f"The cost center owner of the {team} team is")
    assert [line.split(":")[0] for line in capsys.readouterr().out.splitlines()] == ["round 1", "round 2"]


def test_the_second_query_scores_five_against_four(agent: Any) -> None:
    query = f"{agent.MULTI_HOP} {agent.answer_basic(agent.MULTI_HOP)['answer']}"
    assert [len(agent.shared(agent.CORPUS[f"{team}-team.txt"], query)) for team in ("payments", "data")] == [5, 4]


def test_the_loop_asks_the_question_again_after_a_dead_end(agent: Any) -> None:
    agent.MIN_SHARED = 3
    agent.CORPUS = {"a.txt": "For red kites see the bird page.", "b.txt": "Bird. Page. Red.", "c.txt": "Bird page."}
    assert agent.answer_with_loop("red kites") == {"name": None, "answer": "not found", "rounds": 3}


def test_an_empty_search_ends_the_loop(agent: Any) -> None:
    assert agent.answer_with_loop(agent.TEST_SET[1]) == {"name": None, "answer": "not found", "rounds": 1}


@pytest.mark.parametrize("limit", [0, 1])
def test_the_loop_says_when_it_reaches_its_limit(agent: Any, capsys: Capture, limit: int) -> None:
    result = agent.answer_with_loop(agent.MULTI_HOP, max_rounds=limit)
    assert (result["answer"], result["rounds"]) == ("not found", limit)
    assert "stopped at the limit" in capsys.readouterr().out


@pytest.mark.parametrize(("threshold", "answered"), [(2, [1, 3, 4, 5, 6, 7, 8]), (3, [1, 3, 4, 5, 6, 8]), (4, [4, 5])])
def test_the_threshold_is_read_at_call_time(agent: Any, threshold: int, answered: list[int]) -> None:
    agent.MIN_SHARED = threshold
    answers = [agent.answer_basic(question)["answer"] for question in [*agent.TEST_SET, PARENTAL, UNPAID]]
    assert [n for n, answer in enumerate(answers, start=1) if answer != "not found"] == answered


def test_the_two_reports(agent: Any, capsys: Capture) -> None:
    agent.list_sources([agent.TEST_SET[0], agent.NO_ANSWER])
    agent.run_test_set([agent.TEST_SET[1], agent.NO_ANSWER])
    assert capsys.readouterr().out.splitlines() == [
        "1. leave.txt",
        "2. not found",
        "answered: 1 of 2",
        "1. How much holiday can I take?",
        "   nothing retrieved: not found",
        "2. Can I bring my dog to the office?",
        "   office-hours.txt: not found",
        "answered: 0 of 2",
    ]


@pytest.mark.parametrize("step", STEPS)
def test_a_step_prints_the_same_under_any_hash_seed(step: str) -> None:
    first, second = (run(EXAMPLE, step, PYTHONHASHSEED=seed) for seed in "12")
    assert (first.returncode, first.stderr) == (0, "")
    assert first.stdout == second.stdout != ""


@pytest.mark.parametrize(("args", "code"), [([], 0), (["nope"], 2), (["basic", "extra"], 2)])
def test_without_a_known_step_it_lists_the_steps(args: list[str], code: int) -> None:
    done = run(EXAMPLE, *args)
    assert done.returncode == code
    assert [line.split()[0] for line in done.stdout.splitlines()[2:]] == STEPS


@pytest.mark.parametrize(
    "env", [{"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "cp1252"}]
)
def test_documents_are_utf8_in_any_locale(copy: Path, env: dict[str, str]) -> None:
    sentence = "Annual leave → “25 days”."
    (copy / "docs" / "leave.txt").write_text(sentence, encoding="utf-8-sig")
    assert f"   leave.txt: {sentence}\n" in run(copy, "basic_answers", **env).stdout
