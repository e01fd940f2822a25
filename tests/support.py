"""Small courses on disk, and the real commands run on them."""

import subprocess
import sys
import time
from pathlib import Path

from playground.model.config import open_config
from playground.model.course import load_course
from playground.verify import verify

ROOT = Path(__file__).parents[1]

# A wrong answer, in the right form, to the first lesson's first prediction.
WRONG_BASIC = "".join(f"{n}. leave.txt\n" for n in range(1, 7)) + "answered: 6 of 6"

CONFIG = """\
site_name: Test course
docs_dir: lessons
site_dir: public
theme:
  name: material
  font: false
  features: [navigation.instant]
plugins: [search, playground]
markdown_extensions: [pymdownx.superfences]
"""


def write_course(folder, files):
    for name, content in {"mkdocs.yml": CONFIG, **files}.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def verified_course(folder, files):
    result = playground(write_course(folder, files), "check", "--update")
    assert result.returncode == 0, result.stdout
    return folder


def checked(folder, files=None, update=True):
    """The course as `check` sees it, without the wait for a new process. Also returns what was run."""
    course = load_course(open_config(write_course(folder, files) if files else folder))
    return course, verify(course, update)


def command(folder, *arguments, **options):
    return subprocess.run(
        arguments, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", **options
    )


def succeed(folder, *arguments, **options):
    result = command(folder, *map(str, arguments), **options)
    assert result.returncode == 0, result.stdout
    return result.stdout


def wait_until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.02)
    raise AssertionError("it never happened")


def playground(folder, *arguments, **options):
    return command(folder, sys.executable, "-m", "playground", *arguments, **options)


def build(folder, *arguments):
    result = playground(folder, "build", *arguments)
    assert result.returncode == 0, result.stdout
    return folder / "public"


def replace_in(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def block(kind, block_id, code=None, options=(), rest=""):
    lines = [f"/// {kind} | About {block_id}", f"    id: {block_id}", *(f"    {option}" for option in options), ""]
    fence = [] if code is None else ["```python", code, "```"]
    return "\n".join([*lines, *fence, rest, "///", "", ""])


def part(name, text="", code=None, options=()):
    head = ["", f"//// {name}", *(f"    {option}" for option in options)]
    return "\n".join([*head, *([] if code is None else ["```python", code, "```"]), text, "////", ""])


def predict(view, text):
    view.textbox("Your prediction").fill(text)
    view.button("Check").click()


def lesson_of(folder, *blocks, files=None, front="", config=CONFIG):
    """A checked course of one lesson, `a`."""
    lesson = (f"---\n{front}\n---\n" if front else "") + "".join(blocks)
    return checked(folder, {"mkdocs.yml": config, "lessons/a.md": lesson, **(files or {})})[0]


def with_settings(settings):
    return CONFIG.replace("playground]", f"playground: {{{settings}}}]")
