"""The build's marker, on the table that the page's marker also runs.

A case is what is typed, what is printed, and the result: `right`; `wrong`, with the positions of the declared answers
whose feedback is shown; or `hint`, with its kind and its line.
"""

import json

import pytest
from pydantic.alias_generators import to_snake

from playground.model.marking import Question, mark
from tests.support import ROOT

TABLE = json.loads((ROOT / "tests/marking-cases.json").read_text(encoding="utf-8"))


def result(given, question):
    marked = mark(given, question)
    if hint := marked.hint:
        return f"hint {hint.kind} {hint.line}" if hint.line else f"hint {hint.kind}"
    declared = [str(position) for line in marked.lines for position in line.declared]
    return " ".join(["right" if marked.right else "wrong", *declared])


@pytest.mark.parametrize("group", TABLE, ids=lambda group: group["about"])
def test_the_table(group):
    cases = group["cases"]
    options = {to_snake(name): value for name, value in group["question"].items()}
    assert [[given, answer, result(given, Question(answer, **options))] for given, answer, _ in cases] == cases
