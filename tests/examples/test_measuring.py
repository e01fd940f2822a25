"""The lesson's claims are held by its blocks. These tests hold what makes its exercise worth doing."""

import runpy
from dataclasses import replace
from types import SimpleNamespace

import pytest

from ragkit.lab.scoring import THRESHOLDS
from tests.support import ROOT

BUDGET = 66


@pytest.fixture(scope="module")
def agent():
    return SimpleNamespace(**runpy.run_path(str(ROOT / "examples/measuring/agent.py")))


def passes(agent, plan):
    results = agent.measure(plan, agent.load("held-out.csv"))
    return not agent.lost(results) and agent.calls(results) <= BUDGET


def test_no_single_configuration_keeps_the_gain_within_the_budget(agent):
    for base in (agent.BASIC, agent.LOOP):
        for top_k in (2, 10):
            assert not any(passes(agent, replace(base, top_k=top_k, threshold=at)) for at in THRESHOLDS[::2])


def test_the_held_out_questions_are_not_the_known_ones_reworded(agent):
    known, unseen = (
        [case for case in cases if case.kind == "multi-hop"] for cases in (agent.QUESTIONS, agent.load("held-out.csv"))
    )
    assert len({case.question.split()[0] for case in unseen}) == len(unseen)
    assert len({case.sources for case in unseen} - {case.sources for case in known}) >= len(unseen) / 2
