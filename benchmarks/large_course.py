"""Times a small and a large generated course: a first build, a rebuild beside plain Material, and one edit.

    python benchmarks/large_course.py [--lessons 10 100] [--repeats 3]

Times are CPU seconds of the whole command, child processes included.
"""

import argparse
import resource
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playground.model.config import open_config
from playground.model.course import load_course
from playground.runtime.node import find_node
from playground.verify import verify

CONFIG = """\
site_name: Large course
docs_dir: lessons
theme: {{name: material, font: false, features: [navigation.instant]}}
plugins: [{plugins}]
markdown_extensions: [admonition, pymdownx.superfences]
"""
PROGRAM = "BASE = {lesson}\nLIMIT = 2\n\n\ndef scaled(number):\n    return BASE + number * LIMIT\n"
PROSE = "A paragraph with *emphasis*, some `code` and a [link](lesson-0.md), as a lesson has between its blocks. " * 3
CODE = "```python\nfor number in range(3):\n    print({lesson}, {block}, scaled(number))\n```"
HINT = "//// hint\nWhat does `scaled` do with **0**?\n////"
EXERCISE = """\
```python
print({lesson}, scaled(1))
```

//// check | The limit is three
```python
assert LIMIT == 3
```
////

//// solution
```python
LIMIT = 3
```
////"""
BLOCKS = [
    *[("run", "", CODE)] * 4,
    *[("predict", "", f"{CODE}\n\n{HINT}")] * 3,
    *[("choice", "", f"- [x] It adds\n  > It does.\n- [ ] It takes away\n  > It does not.\n\n{HINT}")] * 2,
    ("exercise", "    edit: [LIMIT]\n", EXERCISE),
]


def write_course(folder: Path, lessons: int) -> None:
    files = {"mkdocs.yml": CONFIG.format(plugins="search, playground"), "plain.yml": CONFIG.format(plugins="search")}
    for lesson in range(lessons):
        blocks = [
            f"## Part {block}\n\n{PROSE}\n\n/// {kind} | Block {block}\n    id: b{block}\n{options}\n"
            f"{body.format(lesson=lesson, block=block)}\n///\n"
            for block, (kind, options, body) in enumerate(BLOCKS)
        ]
        files[f"lessons/lesson-{lesson}.md"] = "\n".join([f"# Lesson {lesson}\n", *blocks])
        files[f"examples/lesson-{lesson}/agent.py"] = PROGRAM.format(lesson=lesson)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def cpu_seconds(folder: Path, command: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", *command.split()], cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def lessons_rerun_after_an_edit(folder: Path) -> int:
    program = folder / "examples/lesson-0/agent.py"
    program.write_text(program.read_text(encoding="utf-8") + "# edited\n", encoding="utf-8")
    course = load_course(open_config(folder))
    done = verify(course)
    assert not course.problems
    return len({block.page.id for block in done.ran})


def measure(lessons: int, repeats: int) -> float:
    """Prints a row of the table, and returns the time of verifying from nothing."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        write_course(folder, lessons)
        first = cpu_seconds(folder, "playground check --update")
        commands = ("playground build", "mkdocs build -f plain.yml")
        pairs = [[cpu_seconds(folder, command) for command in commands] for _ in range(repeats)]
        ours, plain = (median(times) for times in zip(*pairs, strict=True))
        rerun = lessons_rerun_after_an_edit(folder)
    print(f"| {lessons} | {first:.1f} | {ours:.2f} | {plain:.2f} | {ours / plain:.2f} | {rerun} |", flush=True)
    return first


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lessons", type=int, nargs=2, default=[10, 100])
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    print(f"Python {sys.version.split()[0]}, {'with' if find_node() else 'without'} Pyodide under Node\n")
    print("| Lessons | First check, s | Rebuild, s | Plain Material, s | Ratio | Lessons rerun after one edit |")
    print("|---|---|---|---|---|---|")
    small, large = arguments.lessons
    quick, slow = measure(small, arguments.repeats), measure(large, arguments.repeats)
    print(f"\n{large / small:g} times the lessons take {slow / quick:.1f} times as long to check.")


if __name__ == "__main__":
    main()
