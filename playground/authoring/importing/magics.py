"""Turns a cell's IPython syntax into Python, and names what has no counterpart."""

import ast
import re
import shlex
import warnings
from dataclasses import dataclass, field

from packaging.requirements import InvalidRequirement, Requirement

CELL_MAGIC = re.compile(r"\s*%%(?P<name>\w+) *(?P<arguments>.*)\n?(?P<body>(?s:.*))")
LINE = re.compile(
    r"(?P<indent>\s*)(?:(?P<target>[\w, ]+?) *= *)?(?P<command>[%!].*|\?{1,2}[\w.]+|[\w.]+\?{1,2}|pip install .*)"
)
INSTALL = re.compile(r"[%!]? *(?:(?:python3?|\{sys\.executable\}) -m )?(?:pip3?|conda|mamba) install (?P<names>.*)")
TIMED = re.compile(r"%(?:time|timeit|prun)(?: +-[nrp] ?\d+| +-[a-z]+)* +(?P<statement>.+)")
# They set up Jupyter itself, and a lesson needs nothing in their place.
NEEDLESS = re.compile(r"%(matplotlib|config|(re)?load_ext|autoreload|autosave|xmode|pprint)\b")
AROUND_PYTHON = ("time", "timeit", "capture", "prun", "python", "python3")
SHOWN_AS = {"html": "HTML", "markdown": "Markdown", "svg": "SVG"}


@dataclass
class Translation:
    code: str
    language: str = "python"  # any other cannot be run
    notes: list[str] = field(default_factory=list)
    installs: list[str] = field(default_factory=list)


def translate(source: str) -> Translation:
    whole = CELL_MAGIC.fullmatch(source)
    if whole is None:
        plain, widgets = re.subn(r"\btqdm\.(auto)?notebook\b", "tqdm.auto", source)
        done = _translate_lines(plain.strip("\n").rstrip())
        done.notes += ["its progress bar is now that of `tqdm.auto`, which needs no widget"] * bool(widgets)
        return done
    name, body = whole["name"], whole["body"]
    if name in AROUND_PYTHON:
        inner = translate(body)
        inner.notes.insert(0, f"`%%{name}` is left out, and the code below it runs once")
        if name == "timeit":  # which shows no value
            inner.code += ";" * _ends_with_value(inner.code)
        return inner
    if name in ("writefile", "file") and whole["arguments"]:
        *flags, path = whole["arguments"].split()
        text = _literal(body.removesuffix("\n") + "\n")
        return Translation(
            f'with open({path!r}, "{"a" if flags else "w"}", encoding="utf-8") as file:\n    file.write({text})'
        )
    if shown := SHOWN_AS.get(name.lower()):
        return Translation(f"from IPython.display import {shown}\n\n{shown}({_literal(body)})")
    return Translation(source.strip(), "text", [f"`%%{name}` cannot run in a browser, so the cell is only shown"])


def syntax_tree(code: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(code)


def has_statements(code: str) -> bool:
    return any(line.strip() and not line.lstrip().startswith("#") for line in code.split("\n"))


def _ends_with_value(code: str) -> bool:
    try:
        body = syntax_tree(code).body
    except (SyntaxError, ValueError):
        return False
    return bool(body) and isinstance(body[-1], ast.Expr) and not code.endswith(";")


def _translate_lines(source: str) -> Translation:
    """Only a line that Python cannot read is looked at, so a `%` in a string or a long expression stays."""
    done, lines = Translation(""), source.split("\n")
    translated: set[int] = set()
    while (number := _unreadable_line(lines)) is not None and number not in translated:
        if (found := LINE.fullmatch(lines[number].rstrip())) is None:
            break
        translated.add(number)
        command, indent = found["command"], found["indent"]
        while command.endswith("\\") and number + 1 < len(lines):
            command = f"{command[:-1]} {lines.pop(number + 1).strip()}"
        python = _python_for(command, done)
        if found["target"]:
            lines[number] = f"{indent}{found['target']} = {python or f'[]  # {command}'}"
        else:
            lines[number] = indent + (python or f"{'pass  ' * bool(indent)}# {command}")
    done.code = "\n".join(lines)
    return done


def _unreadable_line(lines: list[str]) -> int | None:
    try:
        syntax_tree("\n".join(lines))
    except SyntaxError as error:
        return min((error.lineno or 1), len(lines)) - 1
    except ValueError:
        return None
    return None


def _python_for(command: str, done: Translation) -> str | None:
    name, _, rest = command.partition(" ")
    if install := INSTALL.fullmatch(command):
        done.installs += _requirements(install["names"])
        done.notes.append(f"`{command}` is left out: a lesson lists what it installs under `packages`")
    elif timed := TIMED.fullmatch(command):
        done.notes.append(f"`{name}` is left out, and its statement runs once")
        return timed["statement"]
    elif name == "%run" and re.fullmatch(r"\S+\.py", rest.strip()):
        return f'exec(open({rest.strip()!r}, encoding="utf-8").read())'
    elif name in ("!cat", "%cat") and re.fullmatch(r"[\w./-]+", rest.strip()):
        return f'print(open({rest.strip()!r}, encoding="utf-8").read(), end="")'
    elif name == "%env" and (setting := re.fullmatch(r"(\w+)[= ](.*)", rest.strip())):
        return f"import os; os.environ[{setting[1]!r}] = {setting[2]!r}"
    elif NEEDLESS.match(command):
        done.notes.append(f"`{command}` is left out: a lesson does not need it")
    else:
        done.notes.append(f"`{command}` cannot run in a browser, and is left out")
    return None


def _requirements(arguments: str) -> list[str]:
    """The packages of an install command, less its options, files and addresses."""
    try:
        words = shlex.split(re.split(r" [#>|&;]", arguments)[0])
    except ValueError:
        return []
    found = []
    for before, word in zip(["", *words], words, strict=False):
        try:
            if before not in ("-r", "-c", "-e", "-i", "-f", "--channel") and not (named := Requirement(word)).url:
                found.append(str(named))
        except InvalidRequirement:
            continue
    return found


def _literal(text: str) -> str:
    is_plain = not re.search(r'\\|"""|"$', text)
    return f'"""\\\n{text}"""' if is_plain else repr(text)
