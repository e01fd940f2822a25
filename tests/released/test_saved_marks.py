"""A learner who had every checkpoint of a lesson right in version 0.1.0 still has those that remain.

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
LESSONS = json.loads(EXPORT.read_text(encoding="utf-8"))["lessons"]
WORKED = {lesson["id"]: {block["id"] for block in lesson["blocks"]} for lesson in LESSONS if lesson["blocks"]}
CORRECTED = {"budget"}  # its released solution was the very leak that the lesson warns of


@pytest.fixture(scope="module")
def blocks():
    return load_course(open_config(ROOT)).blocks


@pytest.mark.parametrize("lesson", WORKED)
def test_every_checkpoint_is_still_right(learner, blocks, lesson):
    checkpoints = [block for block in blocks if block.page.id == lesson and block.checkpoint]
    checkpoints = [block for block in checkpoints if block.id in WORKED[lesson]]
    assert len(checkpoints) >= 4
    page = learner.open("progress/")
    page.locator("input[type=file]").set_input_files(EXPORT)
    expect(page.get_by_role("alert")).to_contain_text("added to yours")

    learner.open(checkpoints[0].page.url)
    for block in checkpoints:
        view = learner.block(block.id)
        # An exercise that has changed shows no mark until the saved code has been checked again.
        expect(view.root).to_have_attribute("data-result", re.compile(".+"))
        expected = "incorrect" if block.id in CORRECTED else "correct"
        assert view.root.get_attribute("data-result") == expected, f"{block}: {view.status.inner_text()}"
