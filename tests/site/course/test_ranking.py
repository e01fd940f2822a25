"""The ranking lesson, worked through with the mistakes that a learner makes."""

from playwright.sync_api import expect

from tests.support import ROOT

FUSE = """\
def fuse(rankings, k=60):
    scores = {}
    for ranking in rankings:
        for n, name in enumerate(ranking):
            %s
    return scores"""

PAGES = """\
def pages_to_read(index, results, limit):
    pages = {result.source: index.parent(result.id) for result in %s}
    return %s"""

SAVED_ON_WINDOWS = """\
from ragkit import decode_text, words
for encoding in ("cp1252", "utf-16", "utf-16-be", "utf-32"):
    print(*words(decode_text("Café™ menu".encode(encoding))))"""


def test_the_exercises_name_each_mistake_and_accept_another_solution(learner):
    learner.open("ranking/")
    for block, name, code, feedback in [
        ("fuse", "fuse", FUSE % "scores[name] = scores.get(name, 0) + 1 / (k + n)", "your ranks start from 0"),
        ("fuse", "fuse", FUSE % "scores[name] = 1 / (k + n + 1)", "Does each list add"),
        ("fuse", "fuse", FUSE % "scores[name] = scores.get(name, 0) + 1 / (61 + n)", "With k=2"),
        ("fuse", "fuse", FUSE % "scores[name] = (k + n + 1) ** -1 + scores.get(name, 0)", None),
        ("pages", "pages_to_read", PAGES % ("results[:limit]", "list(pages.values())"), "before you apply the limit"),
        ("pages", "pages_to_read", PAGES % ("results", "[pages[s] for s in sorted(pages)][:limit]"), "got ['a', 'b']"),
        ("pages", "pages_to_read", PAGES % ("results", "list(pages.values())[:limit]"), None),
    ]:
        exercise = learner.block(block)
        exercise.write(code, name)
        exercise.button("Check").click()
        exercise.finish()
        exercise.expect_result("incorrect" if feedback else "correct")
        if feedback:
            expect(exercise.status).to_contain_text(feedback)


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
