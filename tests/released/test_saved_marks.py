"""A learner who had every checkpoint of a lesson right in version 0.1.0 still has.

The site of that version exported all-right-version-1.json, after the walk-throughs had run on it in Chromium; only its
white space is removed. Do not edit it or make it again: it stands for what learners have saved.
"""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from playground.model.config import open_config
from playground.model.course import load_course
from tests.support import ROOT

EXPORT = Path(__file__).with_name("all-right-version-1.json")
WORKED = [lesson["id"] for lesson in json.loads(EXPORT.read_text(encoding="utf-8"))["lessons"] if lesson["blocks"]]


@pytest.fixture(scope="module")
def blocks():
    return load_course(open_config(ROOT)).blocks


@pytest.mark.parametrize("lesson", WORKED)
def test_every_checkpoint_is_still_right(learner, blocks, lesson):
    checkpoints = [block for block in blocks if block.page.id == lesson and block.checkpoint]
    assert checkpoints
    page = learner.open("progress/")
    page.locator("input[type=file]").set_input_files(EXPORT)
    expect(page.get_by_role("alert")).to_contain_text("added to yours")

    learner.open(checkpoints[0].page.url)
    for block in checkpoints:
        view = learner.block(block.id)
        # An exercise that has changed shows no mark until the saved code has been checked again.
        expect(view.root).to_have_attribute("data-result", re.compile(".+"))
        assert view.root.get_attribute("data-result") == "correct", f"{block}: {view.status.inner_text()}"
