"""A text box that is left empty gets a prompt to fill it, and no search."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(
    ("lesson", "noun"), [("retrieval-as-a-tool", "question"), ("words-or-meaning", "question"), ("ranking", "ticket")]
)
@pytest.mark.parametrize("typed", ["", "  "])
def test_an_empty_box_asks_to_be_filled(learner, lesson, noun, typed):
    learner.open(f"{lesson}/")
    cell = learner.block("ask")
    cell.textbox(f"Your {noun}").fill(typed)
    cell.textbox(f"Your {noun}").press("Enter")
    cell.expect_state("done")
    expect(cell.log).to_have_text(f"Type a {noun} in the box, then press Enter.")
