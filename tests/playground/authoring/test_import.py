"""Notebooks become lessons."""

import base64
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from playground.authoring.importing.magics import translate
from playground.authoring.importing.needs import Needs
from playground.authoring.importing.prose import Prose
from playground.authoring.importing.reading import NotebookCell
from playground.runtime.packages.lock import Lock
from tests.support import build, checked, playground, wait_until, with_settings, write_course


def code(source, *outputs):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": list(outputs), "execution_count": None}


def prose(source, **more):
    return {"cell_type": "markdown", "source": source, "metadata": {}, **more}


def notebook(*cells, **metadata):
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": list(cells)})


def pasted(content):
    return prose(
        "![Pasted](attachment:image.png)", attachments={"image.png": {"image/png": base64.b64encode(content).decode()}}
    )


WEEK = notebook(
    prose(
        '# Week one\nSo $ x^2 $:\n$$\\frac{a}{b}$$\n/// not a block\n<img src="fig/a b.png" alt="A dot">\n'
        "[Next](Two.ipynb#Sets-Again) [Gone](Gone.ipynb)"
    ),
    pasted(b"first"),
    pasted(b"second"),
    code("%matplotlib inline\nimport shapes\nrows = open('data/rows.csv').read().split()\nrows, shapes.SIDES"),
    code("rows[9]", {"output_type": "error", "ename": "IndexError", "evalue": "", "traceback": []}),
    code("import random\nrandom.random()"),
    code("!nvidia-smi\nname = input('Name? ')", {"output_type": "stream", "name": "stdout", "text": "Name? 007\n"}),
    code(""),
    code("%%bash\necho hi"),
    code("print('```', name, missing)"),
)
FILES = {
    "mkdocs.yml": with_settings("maths: true"),
    "lessons/index.md": "",
    "old/Week One.ipynb": WEEK,
    "old/Two.ipynb": notebook(prose("A licence."), prose(" #\xa0Sets"), code("1")).encode("utf-8-sig"),
    "old/.ipynb_checkpoints/Two-checkpoint.ipynb": "",
    "old/data/rows.csv": "a\nb\n",
    "old/fig/a b.png": b"dot",
    "old/shapes.py": "from sides import SIDES",
    "old/sides.py": "SIDES = 4",
    "old/grades.csv": "private",
}


def test_a_folder_of_notebooks_becomes_lessons_that_build(tmp_path):
    result = playground(write_course(tmp_path, FILES), "import", "old")
    assert result.returncode == 0, result.stdout
    for words in (
        "cell 1: the link to Gone.ipynb",
        "cell 6: it has `varies: true`",
        "cell 7: `!nvidia-smi` cannot run",
        "cell 9: `%%bash`",
        "cell 10: it has `raises: NameError`, though",
    ):
        assert words in result.stdout
    course, _ = checked(tmp_path, update=False)
    blocks = {block.id: block for block in course.blocks}
    assert (course.problems, blocks["cell-4"].expected, blocks["cell-7"].expected) == (
        [],
        "(['a', 'b'], 4)\n",
        "Name? 007\n",
    )
    assert (blocks["cell-5"].options.raises, blocks["cell-6"].options.varies) == ("IndexError", True)
    assert sorted(course.pages[2].example.files) == [
        "week one/data/rows.csv",
        "week one/shapes.py",
        "week one/sides.py",
    ]
    assert course.pages[1].meta.title == "Sets"
    page = build(tmp_path) / "week one"
    html = (page / "index.html").read_text()
    assert all(
        part in html
        for part in ('alt="A dot" src="a-b.png"', 'href="../two/#sets-again"', ">x^2</pg-maths>", "<pg-maths-block")
    )
    assert {image.read_bytes() for image in page.glob("*.png")} == {b"dot", b"first", b"second"}


def test_nothing_is_replaced_unasked(tmp_path):
    write_course(
        tmp_path,
        {
            "lessons/index.md": "",
            "a/One.ipynb": notebook(code("1")),
            "b/ONE.ipynb": notebook(code("2")),
            "b/Two.ipynb": notebook(code("3")),
        },
    )
    assert "has the same name" in playground(tmp_path, "import", "a", "b/ONE.ipynb", "a/One.ipynb").stdout
    lesson = tmp_path / "lessons/one.md"
    before = lesson.read_text()
    result = playground(tmp_path, "import", "b")
    assert (result.returncode, "--force" in result.stdout, lesson.read_text()) == (1, True, before)
    assert (tmp_path / "lessons/two.md").exists()
    assert playground(tmp_path, "import", "b/ONE.ipynb", "--force").returncode == 0
    assert (tmp_path / "examples/one/outputs/cell-1.txt").read_text() == "2\n"


def test_an_accident_is_not_taken_for_the_point_and_a_changed_result_is_named(tmp_path):
    def printing(source, text, count):
        return code(source, {"output_type": "stream", "name": "stdout", "text": text}) | {"execution_count": count}

    files = {
        "missing.ipynb": notebook(code("rows = open('gone.csv')"), code("rows")),
        "order.ipynb": notebook(
            printing("x = 1; print(x)", "1\n", 4), printing("print(x + 1)", "4\n", 2), code("help(len)")
        ),
    }
    write_course(tmp_path, {"lessons/index.md": "", **files})
    result = playground(tmp_path, "import", "missing.ipynb")
    assert (result.returncode, "raises:" in (tmp_path / "lessons/missing.md").read_text()) == (1, False)
    result = playground(tmp_path, "import", "order.ipynb")
    assert result.returncode == 0
    assert [line[2:22] for line in result.stdout.splitlines()[1:]] == ["cell 2: it was run b", "cell 2: it prints so"]


def test_ctrl_c_leaves_nothing_behind(tmp_path, terminal_signals):
    slow = code(f"import time; open({str(tmp_path / 'began')!r}, 'w'); time.sleep(25)")
    write_course(tmp_path, {"lessons/index.md": "", "slow.ipynb": notebook(code("1"), slow)})
    with subprocess.Popen([sys.executable, "-m", "playground", "import", "slow.ipynb"], cwd=tmp_path) as process:
        wait_until((tmp_path / "began").exists)
        process.send_signal(signal.SIGINT)
    assert list(tmp_path.glob("*/slow*")) == []


def test_a_bad_notebook_is_named_with_its_cause(tmp_path):
    bad = {
        "cut": (WEEK[:99], "not valid JSON"),
        "merged": (WEEK[:99] + "\n<<<<<<< HEAD\n", "merge conflict"),
        "list": ("[]", "no notebook"),
        "odd": (notebook({"cell_type": "code", "source": 3}), "damaged"),
        "future": ('{"nbformat": 9, "cells": []}', "damaged"),
        "r": (notebook(code("x <- 1"), kernelspec={"name": "ir", "language": "R"}), "its language is R"),
    }
    write_course(tmp_path, {"lessons/index.md": "", **{f"in/{name}.ipynb": text for name, (text, _) in bad.items()}})
    result = playground(tmp_path, "import", "in")
    lines = dict(line.removeprefix("in/").split(".ipynb ", 1) for line in result.stdout.splitlines())
    assert (result.returncode, [name for name, (_, words) in bad.items() if words not in lines[name]]) == (1, [])
    assert [path.name for path in tmp_path.glob("lessons/*")] == ["index.md"]


@pytest.mark.parametrize(
    ("source", "python", "installs"),
    [
        ("x = (7\n% 2)\n'''\n!no\n'''", None, []),
        ("%%time\n%timeit -n 3 f(1)", "f(1)", []),
        ("if x:\n    !ls\nfiles = !ls", "if x:\n    pass  # !ls\nfiles = []  # !ls", []),
        ("%%timeit\nsorted(x)", "sorted(x);", []),
        ("len?", "# len?", []),
        (
            "%pip install -q 'six>=1' \\\n  tqdm -r more.txt",
            "# %pip install -q 'six>=1'  tqdm -r more.txt",
            ["six>=1", "tqdm"],
        ),
        (
            "%%writefile a.py\nX = 1",
            'with open(\'a.py\', "w", encoding="utf-8") as file:\n    file.write("""\\\nX = 1\n""")',
            [],
        ),
        ("%run a.py", "exec(open('a.py', encoding=\"utf-8\").read())", []),
        ("print 'old'", None, []),
    ],
)
def test_magics(source, python, installs):
    done = translate(source)
    assert (done.code, done.installs) == (python or source, installs)


@pytest.mark.parametrize(
    ("source", "lesson"),
    [
        ("Two:\n- a\n  - b\n\n  more\n1) c", "Two:\n\n- a\n    - b\n\n    more\n1. c"),
        ("So\n``` python\n- ![a](b) $ x $", "So\n\n```python\n- ![a](b) $ x $\n```"),
        (
            "> So\n> - a\n\n#tag ~~b~~ https://example.org/a.\n- [x] c",
            "> So\n>\n> - a\n\n\\#tag <del>b</del> <https://example.org/a>.\n\n- ☑ c",
        ),
        (
            '<a href="https://example.org"><img src="https://example.org/b.svg" alt="B"/></a>',
            "[B](https://example.org)",
        ),
        ("`[a](b)` costs $5 or $6", None),
        ("Text\na | b\n--|--", "Text\n\na | b\n--|--"),
        ("![A](https://example.org/a.png)<script>x</script>", "[A](<https://example.org/a.png>)"),
        ("![Key](../secret.png) [it][1]\n\n[1]: gone.pdf", "*Key* it"),
    ],
)
def test_prose(tmp_path, source, lesson):
    write_course(tmp_path, {"secret.png": "", "in/a": ""})
    assert Prose(tmp_path / "in", "a", lambda path: None).convert(
        NotebookCell(1, "markdown", source, {}, None, "")
    ) == (lesson or source)


def test_packages_follow_the_imports_and_files_come_only_from_beside_the_notebook(tmp_path):
    write_course(tmp_path, {"secret.txt": "", "in/a1.csv": "", "in/b.txt": "", "in/.env": ""})
    needs = Needs(tmp_path / "in", Lock())
    source = "import os, sklearn.svm, humanize, utils, pandas\nfrom PIL import Image\ntable.plot()\n"
    source += "try:\n    import torch\nexcept ImportError: pass\n'*.csv', '.', '.env', '../secret.txt'"
    notes = list(needs.add(source, ["pillow<13"]))
    assert (needs.packages, list(needs.files)) == (
        ["humanize", "matplotlib", "pandas", "pillow<13", "scikit-learn"],
        ["a1.csv"],
    )
    assert [note.split()[0] for note in notes] == ["`utils`", "../secret.txt"]


@pytest.mark.skipif(not os.environ.get("RETRIEVAL_DATA"), reason="RETRIEVAL_DATA does not name the public data")
def test_public_notebooks_import_verify_and_run(tmp_path, with_node):
    plain = [
        path for path in Path(os.environ["RETRIEVAL_DATA"]).glob("notebooks/*.ipynb") if "Data-Science" not in path.name
    ]
    assert playground(write_course(tmp_path, {"lessons/index.md": ""}), "import", *plain).returncode == 0
    result = playground(tmp_path, "test")
    assert "145 passed" in result.stdout, result.stdout
