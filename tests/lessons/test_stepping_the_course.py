from playground.model.blocks import Cell
from playground.model.config import open_config
from playground.model.course import load_course
from playground.runtime.packages import fetch_packages
from playground.runtime.runner import Job, Runner
from tests.support import ROOT


def test_every_cell_prints_the_same_when_it_is_stepped_through():
    course = load_course(open_config(ROOT))
    fetch_packages(course, False)
    with Runner() as python:
        for cell in (block for block in course.blocks if isinstance(block, Cell) and block.stores_output):
            request = cell.request() | {"view": None, "checks": [], "trace": {}}
            outcome = Job(cell.page.example, request, 120, cell.options.stdin).run_on(python)
            batches = [event for event in outcome.events if event["type"] == "steps"]
            printed = "".join(piece["text"] for batch in batches for piece in batch["printed"])
            assert (outcome.output, printed) == (cell.expected, cell.expected), cell.id
            assert batches[-1].get("limit") in (None, "steps"), cell.id
