"""The repository's workflow, and the one that a new course gets. GitHub itself runs neither here."""

import os
import shutil

import pytest
import yaml

from tests.support import ROOT, succeed

WORKFLOWS = [ROOT / ".github/workflows/pages.yml", ROOT / "playground/authoring/starter/pages.yml"]


@pytest.mark.skipif(not shutil.which("actionlint") and "REQUIRE_ALL_TOOLS" not in os.environ, reason="no actionlint")
def test_actionlint_finds_nothing():
    assert succeed(ROOT, "actionlint", *WORKFLOWS) == ""


@pytest.mark.parametrize("path", WORKFLOWS, ids=["repository", "starter"])
def test_the_site_that_is_deployed_is_the_one_that_was_tested(path):
    jobs = yaml.safe_load(path.read_text())["jobs"]
    steps = [step.get("run") or step["uses"] for step in jobs[jobs["deploy"]["needs"]]["steps"]]
    marks = ["playground build --site-dir public", "playground test --built-site=public", "upload-pages-artifact"]
    assert [mark for step in steps for mark in marks if mark in step] == marks
    assert [step["uses"].partition("@")[0] for step in jobs["deploy"]["steps"]] == ["actions/deploy-pages"]
