"""The manual's examples work as printed, and it leaves nothing out."""

import re
import shlex
from types import ModuleType

import pytest
from jinja2 import ChoiceLoader, DictLoader

from playground import cli
from playground.model import blocks
from playground.model.config import open_config
from playground.model.course import load_course
from playground.model.options import Options
from playground.plugin import Settings
from playground.publish import render
from tests.support import CONFIG, ROOT, checked, playground, write_course

FENCE = re.compile(r'^(`{3,})(\w+)(?: title="(.*?)")?\n(.*?)^\1\n', re.MULTILINE | re.DOTALL)


def manual(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def fences(name):
    return [(language, title, text) for _, language, title, text in FENCE.findall(manual(name))]


def models(base):
    return [model for child in base.__subclasses__() for model in (child, *models(child))]


def test_every_example_of_a_block_verifies(tmp_path):
    lesson = "\n".join(text for language, _, text in fences("blocks.md") if language == "markdown")
    files = {title.replace("<lesson>", "a"): text for _, title, text in fences("blocks.md") if title}
    course, _ = checked(tmp_path, {"lessons/a.md": lesson, **files})
    assert (course.problems, course.warnings) == ([], [])
    assert {block.kind for block in course.blocks} == set(blocks.KINDS)


def test_every_option_part_setting_and_command_is_described():
    ours = [model for model in models(Options) if model.__module__.startswith("playground.")]
    names = {name for model in ours for name in model.model_fields}
    names |= {part for parts in blocks.PARTS.values() for part in parts}
    assert [name for name in names if not re.search(rf"`{name}\b", manual("blocks.md"))] == []
    reference = manual("commands.md")
    assert [name for name, _ in Settings._schema if f"| `{name}` |" not in reference] == []
    for name, command in cli.main.commands.items():
        [row] = [line for line in reference.splitlines() if line.startswith(f"| `playground {name}")]
        assert set(re.findall(r"`(--[\w-]+)", row)) == {p.opts[0] for p in command.params if p.opts[0][0] == "-"}


def test_the_settings_and_the_error_in_the_reference_are_real(tmp_path):
    shown = {language: text for language, _, text in fences("commands.md")}
    lesson = '# Sums\n\n/// predict\n    id: x\n    lien: "total:"\n///\n'
    config = CONFIG.replace("plugins: [search, playground]\n", shown["yaml"])
    course, _ = checked(tmp_path, {"mkdocs.yml": config, "lessons/sums.md": lesson})
    assert (course.id, course.strings["run"]) == ("algorithms-101", "Ausführen")
    assert [f"{problem}\n" for problem in course.problems] == [shown["text"]]


def test_the_example_of_packages_verifies(tmp_path):
    [(_, _, lesson)] = fences("packages.md")
    course, _ = checked(tmp_path, {"lessons/a.md": lesson})
    assert (course.problems, course.blocks[0].expected) == ([], "3.0 MB\n")


def test_the_tutorial_works_step_by_step(tmp_path):
    folder = tmp_path
    for language, title, text in fences("tutorial.md"):
        if title:
            (folder / title).parent.mkdir(exist_ok=True)
            (folder / title).write_text(text, encoding="utf-8")
        for program, *arguments in map(shlex.split, text.splitlines() if language == "sh" else ()):
            if program == "cd":
                folder /= arguments[0]
            else:
                result = playground(folder, *arguments)
                assert (program, result.returncode) == ("playground", 0), result.stdout
    assert 'data-cell="mend"' in (folder / "public/leap-years/index.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("data", "problems"), [("tea,2\n<b>,3", 0), ("tea,2\njam", 1)])
def test_the_new_kind_of_block_works(tmp_path, monkeypatch, data, problems):
    lesson, model, template = (text for _, _, text in fences("new-block.md"))
    module = ModuleType("table")
    module.__package__ = "playground.blocks"
    exec(model, vars(module))
    monkeypatch.setitem(blocks.KINDS, "table", module.Table)
    monkeypatch.setitem(blocks.PARTS, "table", ())
    loader = ChoiceLoader([DictLoader({"table.html": template}), render.TEMPLATES.loader])
    monkeypatch.setattr(render.TEMPLATES, "loader", loader)
    course = load_course(open_config(write_course(tmp_path, {"lessons/a.md": lesson, "examples/a/prices.csv": data})))
    assert len(course.problems) == problems
    if not problems:
        assert "<td>&lt;b&gt;</td><td>3</td>" in render.render_block(course.blocks[0], course)[0]
