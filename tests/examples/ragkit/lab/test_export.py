import asyncio
import csv
import io
import sys
import zipfile
from pathlib import PureWindowsPath

from hypothesis import given
from hypothesis import strategies as st

from ragkit.lab.agent import Config
from ragkit.lab.bench import Bench
from ragkit.lab.documents import is_hidden, kind_of
from ragkit.lab.export import export_agent, file_names
from ragkit.lab.report import as_csv
from ragkit.lab.sources import Case
from tests.support import command


def test_the_exported_agent_runs_and_its_test_notices_a_worse_score(tmp_path):
    documents = {"../leave?.pdf": "Annual leave is 25 days. Ask first.", "café.html": "The <b> café opens at nine."}
    cases = [Case('Annual "leave"? $NAME', ("../leave?.pdf",)), Case("Café opens?", ("café.html",)), Case("Dogs?", ())]
    packed = asyncio.run(export_agent(Bench(documents), cases, Config(loop=True)))
    zipfile.ZipFile(io.BytesIO(packed)).extractall(tmp_path)
    folder = tmp_path / "retrieval-agent"

    def ask(question):
        return command(folder, sys.executable, "-S", "agent.py", question).stdout

    assert ask("When does the café open?") == "café.html.txt: The <b> café opens at nine.\n"
    assert ask("Any dogs?") == "not found\n"
    assert command(folder, sys.executable, "-S", "-c", "import ragkit.providers").returncode == 0  # has its data file
    assert "2 passed" in command(folder, sys.executable, "-m", "pytest").stdout
    (folder / "docs/café.html.txt").write_text("Closed.")
    assert "2 failed" in command(folder, sys.executable, "-m", "pytest").stdout


@given(
    st.sets(st.lists(st.sampled_from(["a", "A", ".", "/", "\\", ":", ".txt", ".pdf", "CON", " ", "-2"])).map("".join))
)
def test_exported_names_are_distinct_readable_and_inside_the_folder(names):
    chosen = list(file_names(sorted(names)).values())
    assert len({name.casefold() for name in chosen}) == len(names)
    for name in chosen:
        path = PureWindowsPath(name)
        assert (kind_of(name), is_hidden(name), path.anchor) == ("text", False, "")
        assert not {"..", "CON"} & set(path.parts)
        assert not any(other.startswith(f"{name}/") for other in chosen)


def test_text_stays_text_in_a_spreadsheet():
    questions = ["=1+1", "+a", "-a", "@SUM(A1)", 'a;=1,"b"', "休暇"]
    trials = asyncio.run(
        Bench({"=a.txt": "sum"}).compare([Case(q, ("=a.txt",)) for q in questions], ["bm25"], Config())
    )
    saved = as_csv(trials[:1])
    assert saved.startswith("\ufeff")
    rows = list(csv.DictReader(io.StringIO(saved[1:])))
    assert [row["question"] for row in rows] == ["'=1+1", "'+a", "'-a", "'@SUM(A1)", 'a;=1,"b"', "休暇"]
    assert (rows[3]["source"], rows[3]["read"], rows[3]["outcome"]) == ("'=a.txt", "'=a.txt", "right")
