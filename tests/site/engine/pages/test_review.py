from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests.support import predict


def set_time(page, time):
    page.clock.set_fixed_time(datetime.fromisoformat(time))


@pytest.mark.parametrize(
    ("missed", "same_day", "next_day"),
    [
        ("2030-01-01T21:00-05:00", "2030-01-01T23:59-05:00", "2030-01-02T07:00-05:00"),
        ("2030-03-09T23:30-05:00", "2030-03-09T23:59-05:00", "2030-03-10T07:00-04:00"),
        ("2030-11-03T00:30-04:00", "2030-11-03T23:59-05:00", "2030-11-04T00:01-05:00"),
    ],
    ids=["evening", "clocks go forward", "clocks go back"],
)
def test_a_miss_is_due_on_the_next_calendar_day_and_the_count_falls(visit, plain_site, missed, same_day, next_day):
    visitor = visit(plain_site, timezone_id="America/New_York")
    page = visitor.page
    set_time(page, missed)
    visitor.open("questions/")
    for name in ("half", "strict"):
        predict(visitor.block(name), "4")
    set_time(page, same_day)
    visitor.open("review/")
    expect(page.get_by_text("Nothing is due today")).to_be_visible()

    set_time(page, next_day)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # the tab was left open
    expect(page.get_by_text("Due today: 2.")).to_be_visible()
    predict(visitor.block("half"), "0.5")
    expect(page.get_by_text("Due today: 1.")).to_be_visible()
    predict(visitor.block("strict"), "No")
    expect(page.get_by_text("That is all for today.")).to_be_visible()
    expect(page.locator("pg-review").get_by_role("link", name="About")).to_have_count(2)
    visitor.block("half").expect_result("correct")


def test_the_files_are_offered_only_where_they_open(visitor):
    page, half = visitor.page, visitor.block("half")
    set_time(page, "2030-01-01T12:00Z")
    visitor.open("questions/")
    half.button("Skip").click()
    page.get_by_role("button", name="Files", exact=True).click()
    page.get_by_role("textbox", name="agent.py").fill("LIMIT = 9")
    page.get_by_role("button", name="Close").click()
    half.button("Open the files").click()
    expect(page.get_by_role("textbox", name="agent.py")).to_be_visible()
    set_time(page, "2030-01-03T12:00Z")
    visitor.open("review/")
    expect(half.root).to_contain_text("The example is modified")
    expect(half.button("Open the files")).to_have_count(0)
