"""The second lesson's example, on input that the lesson does not give it."""

import math
import runpy
import shutil
import sys
from itertools import combinations

import pytest

from playground.model.config import open_config
from playground.model.course import load_course
from playground.runtime.runner import Runner
from ragkit.embeddings import Embeddings
from tests.support import ROOT, command

NAME = "words-or-meaning"
EXAMPLE = ROOT / "examples" / NAME
BOTH = ["search", "retrieve"]


@pytest.fixture(scope="module")
def blocks():
    return {block.id: block for block in load_course(open_config(ROOT)).blocks if block.page.id == NAME}


@pytest.fixture(scope="module")
def run(blocks):
    """Runs code as a cell of the lesson, in another process: every example has modules of the same names."""
    example = blocks["retry"].page.example
    with Runner() as runner:

        def cell(code="", **request):
            outcome = runner.run({"files": example.files, "example": NAME, "code": code, **request})
            assert (outcome.failure, outcome.view_failure) == (None, None)
            return outcome

        yield cell


def trace(run, question, tools, setup=""):
    code = f"{setup}\nfor m in run_agent({question!r}, {tools})[1:]: 'result' in m or print(m.get('tool') or m['text'])"
    return run(code).output.splitlines()


@pytest.mark.parametrize(
    ("question", "tools", "turns"),
    [
        ("Where are they based?", ["search"], ["search", "search", "Brindlewick has its headquarters in Ghent."]),
        ("Where are they based?", BOTH, ["retrieve", "Brindlewick has its headquarters in Ghent."]),
        ("Who is Ines?", BOTH, ["search", "Ines Varga founded Brindlewick in 2016."]),
        ("Which fits in a Fiat?", BOTH, ["search", "retrieve", "The Wren folding bicycle costs 1400 euros."]),
        ("Is there a dress code?", BOTH, ["retrieve", "search", "search", "not found"]),
        ("", BOTH, ["retrieve", "search", "not found"]),
        ("Who is Ines?", [], ["not found"]),
    ],
)
def test_the_fake_handles_a_learners_own_question(run, question, tools, turns):
    assert trace(run, question, tools) == turns


def test_the_fake_reads_the_note_and_the_descriptions(run):
    silent = "TOOLS['search']['fn'] = lambda query: {'chunks': [], 'note': ''}"
    assert trace(run, "Who started the company?", ["search"], silent) == ["search", "not found"]
    swapped = "TOOLS['search']['description'], TOOLS['retrieve']['description'] = 'By meaning', 'Exact words'"
    assert trace(run, "What does E41 mean?", BOTH, swapped)[0] == "retrieve"


def test_reaching_the_limit_is_not_an_answer(run):
    output = run("show(run_agent('Who started the company?', ['search'], max_calls=1))").output
    assert "stopped at the limit" in output
    assert "answer:" not in output


def test_the_store_embeds_each_text_once(run):
    code = """
seen = []
store = VectorStore({"a": "price", "b": "bike"}, lambda text: seen.append(text) or embed_concepts(text))
print(store.nearest("pay"), store.nearest("nothing"), seen)"""
    assert run(code).output == "[('a', 1.0)] [] ['price', 'bike', 'pay', 'nothing']\n"


def test_the_shipped_vectors_are_those_listed(run):
    listed = run("print(ascii(sorted(set(texts_to_embed()))))").output
    assert listed == f"{Embeddings.load(EXAMPLE / 'vectors.json').texts!a}\n"


@pytest.mark.parametrize("view", ["explain", "concepts", "pairs", "space", "rankings", "best_scores", "decisions"])
def test_pictures_survive_a_cell_that_does_something_else(run, view):
    odd = "search(''); retrieve(''); embed_concepts('')\ntry: find_page('not shipped')\nexcept Exception: pass"
    assert run("pass", view=view).pictures
    assert run(odd, view=view).pictures


def test_the_map_puts_each_question_beside_its_best_page(run, blocks):
    outcome = run(**blocks["space"].request())
    places = {point["label"]: (point["x"], point["y"]) for point in outcome.pictures[0]["points"]}
    asked = [places.pop(f"Q{n}") for n in (1, 2, 3)]
    nearest = [min(places, key=lambda page: math.dist(places[page], question)) for question in asked]
    assert nearest == ["office-hours", "expenses", "laptops"]


def test_a_flat_layout_is_recovered():
    corners = [(0, 0), (0.6, 0), (0, 0.8), (0.6, 0.8), (0.3, 0.3), (0.3, 0.3)]
    drawn = runpy.run_path(str(EXAMPLE / "space.py"))["flatten"]([[math.dist(a, b) for b in corners] for a in corners])
    for i, j in combinations(range(len(corners)), 2):
        assert math.dist(drawn[i], drawn[j]) == pytest.approx(math.dist(corners[i], corners[j]), abs=0.03)


def test_in_a_terminal_an_edited_page_needs_the_model_and_says_so(tmp_path):
    for folder in (NAME, "ragkit"):
        shutil.copytree(ROOT / "examples" / folder, tmp_path / folder)
    agent = str(tmp_path / NAME / "agent.py")
    bare = [sys.executable, "-S", agent]
    assert command(tmp_path, *bare, "space").stdout == (EXAMPLE / "outputs/space.txt").read_text()
    assert "unanswerable" in command(tmp_path, *bare).stdout
    assert command(tmp_path, *bare, "nonsense").returncode == 2

    (tmp_path / NAME / "docs/pets.txt").write_text("Dogs are welcome at work on Fridays.")
    refused = command(tmp_path, *bare, "unanswerable")
    assert refused.returncode == 1
    assert "pip install" in refused.stdout
    assert "Traceback" not in refused.stdout
    assert "pets.txt" in command(tmp_path, sys.executable, agent, "unanswerable").stdout.split("dog to the office")[1]
