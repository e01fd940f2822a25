"""The ranking lesson, with its pictures and its files, in a browser."""

from playwright.sync_api import expect

from tests.support import ROOT

SAVED_ON_WINDOWS = """\
from ragkit import decode_text, words
for encoding in ("cp1252", "utf-16", "utf-16-be", "utf-32"):
    print(*words(decode_text("Café™ menu".encode(encoding))))"""


def test_the_pictures_follow_the_run_and_fit_a_phone(learner):
    learner.page.set_viewport_size({"width": 375, "height": 800})
    page = learner.open("ranking/")
    knobs, stray = learner.block("knobs"), learner.block("stray-word")
    knobs.run()
    expect(knobs.root).to_contain_text("The winner, note 1")
    knobs.root.get_by_role("slider").first.press("Home")
    expect(knobs.root).to_contain_text("The winner, note 2")
    expect(knobs.root).to_contain_text("k1 = 1.5 and b = 0")

    stray.run()
    stray.button("Why?").click()
    stray.root.get_by_text("Hybrid: My computer").click()
    expect(stray.root.get_by_role("row").filter(has_text="absent").first).to_contain_text("battery.txt#1")
    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8"))
    assert page.evaluate("axe.run('[data-cell]').then((report) => report.violations)") == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_files_decode_in_the_browser_as_in_a_terminal(learner):
    learner.open("ranking/")
    assert learner.block("ingest").run(SAVED_ON_WINDOWS) == "cafe menu\n" * 4


def test_a_cell_can_ingest_without_naming_the_encoding(learner):
    learner.open("ranking/")
    assert learner.block("ingest").run("print('vpn.txt' in Index().ingest(DOCS).added)") == "True\n"
