"""The catalogue of interface strings, with a course's own wording laid over it."""

import json
import re
from pathlib import Path

from .blocks import KINDS
from .problems import SetupError, suggest

DEFAULTS: dict[str, str] = json.loads(Path(__file__).with_name("strings.json").read_text(encoding="utf-8"))
DEFAULTS |= {key: text for kind in KINDS.values() for key, text in kind.strings.items()}


def load_strings(overrides: dict[str, str]) -> dict[str, str]:
    """Every string, by its key. Raises SetupError for an override that has no place."""
    for key, text in overrides.items():
        if key not in DEFAULTS:
            raise SetupError(f"mkdocs.yml: there is no interface string `{key}`: {suggest(key, DEFAULTS)}")
        for slot in re.findall(r"\{\w+\}", text):
            if slot not in DEFAULTS[key]:
                raise SetupError(f"mkdocs.yml: the string `{key}` has no {slot}. The original is {DEFAULTS[key]!r}")
    return DEFAULTS | overrides
