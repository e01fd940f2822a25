import json
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from playground.report.reading import read_class
from playground.testing.server import serving
from playground.testing.visitor import BlockView
from tests.support import CONFIG, ROOT, build, playground, predict, replace_in

VERSION_1 = ROOT / "tests/released/progress-version-1.json"


def export(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Export progress").last.click()
    return json.loads(download.value.path().read_text(encoding="utf-8"))


def import_file(page, content):
    page.locator("input[type=file]").set_input_files({"name": "p.json", "mimeType": "text/plain", "buffer": content})


def test_a_version_1_export_opens_whole_and_can_be_reset_and_undone(visitor):
    original = json.loads(VERSION_1.read_text(encoding="utf-8"))
    page = visitor.open()
    import_file(page, VERSION_1.read_text(encoding="utf-8").encode("utf-16"))
    expect(page.get_by_text("1 of 6 checkpoints right")).to_be_visible()
    assert export(page) | {"exported": original["exported"]} == original
    page.get_by_role("button", name="Reset the course").click()
    page.get_by_role("button", name="Yes, clear everything").click()
    assert [lesson["blocks"] for lesson in export(page)["lessons"]] == [[], []]
    page.get_by_role("button", name="Undo").click()
    page.get_by_role("link", name="Continue: Questions").click()
    visitor.block("half").expect_result("correct")
    expect(visitor.block("three").textbox("LIMIT")).to_have_text("LIMIT = 30  # →")


def test_a_bad_import_names_the_reason_and_changes_nothing(visitor):
    text = VERSION_1.read_text(encoding="utf-8")
    page = visitor.open()
    for content, reason in [
        (text[:-40], "cut short"),
        ("[]", "not a progress file"),
        (text.replace('"version": 1', '"version": 2'), "newer format"),
        (text.replace('"misses": 1', '"misses": "x"'), "damaged at lessons.1.blocks.0.misses"),
        (text.replace("test-course", "other"), "another course"),
    ]:
        import_file(page, content.encode())
        expect(page.get_by_role("status")).to_contain_text(reason)
        assert page.evaluate("Object.keys(localStorage).filter(key => key.startsWith('playground'))") == []


def test_an_import_keeps_newer_work_and_a_reset_can_be_undone(visitor):
    page = visitor.open("questions/")
    three = visitor.block("three")
    three.write("LIMIT = 7", "LIMIT")
    visitor.open()
    import_file(page, VERSION_1.read_bytes())
    expect(page.get_by_role("alert")).to_contain_text("added to yours")
    visitor.open("questions/")
    start_over = [page.get_by_role("button", name=name) for name in ("Start the lesson over", "Yes, clear this lesson")]
    for buttons in ([three.button("Reset")], start_over):
        for button in buttons:
            button.click()
        expect(three.textbox("LIMIT")).to_have_text("LIMIT = 2")
        page.get_by_role("button", name="Undo").click()
        expect(three.textbox("LIMIT")).to_have_text("LIMIT = 7")


def test_starting_a_lesson_over_asks_first(visitor):
    page = visitor.open("questions/")
    predict(visitor.block("half"), "0.5")
    start_over = page.get_by_role("button", name="Start the lesson over")
    start_over.dblclick()
    expect(page.get_by_text("Clear every answer, edit and changed file in Questions?")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(start_over).to_be_focused()
    page.reload()
    visitor.block("half").expect_result("correct")


def test_progress_is_shown_by_lesson_and_an_import_says_what_it_brought(visitor):
    page = visitor.open()
    row = page.locator("pg-progress").get_by_role("row").filter(has_text="Questions")
    expect(row.get_by_role("cell")).to_have_text(["Not started", "0 of 6", "0"])
    import_file(page, VERSION_1.read_bytes())
    expect(row.get_by_role("cell")).to_have_text(["Started", "1 of 6", "2"])
    expect(page.get_by_role("status").get_by_role("listitem")).to_have_text(
        ["Cells: work on 1 block, 1 changed file, marked finished", "Questions: work on 3 blocks"]
    )
    page.get_by_role("button", name="Undo").click()
    expect(row).to_contain_text("Not started")
    expect(page.get_by_role("status")).to_be_empty()
    for sentence in ("brought", "nothing that is not already here"):
        import_file(page, VERSION_1.read_bytes())
        expect(page.get_by_role("status")).to_contain_text(sentence)


def test_whoever_follows_a_reset_is_another_learner_and_undo_brings_the_first_back(visitor, tmp_path):
    page = visitor.open("questions/")
    predict(visitor.block("half"), "0.5")
    visitor.open()
    first = export(page)
    page.get_by_role("button", name="Reset the course").click()
    page.get_by_role("button", name="Yes, clear everything").click()
    page.get_by_role("link", name="Start: Cells").click()
    visitor.block("a").write("1")
    page.go_back()
    second = export(page)
    for name, content in [("first", first), ("second", second)]:
        (tmp_path / f"{name}.json").write_text(json.dumps(content), encoding="utf-8")
    exports, left_out = read_class([tmp_path])
    assert (len(exports), left_out) == (2, [])
    page.get_by_role("button", name="Undo").click()
    assert export(page)["learner"] == first["learner"]


@pytest.mark.parametrize(("vendor", "warnings"), [("Apple Computer, Inc.", 1), ("Google Inc.", 0)])
def test_safari_is_said_to_erase_work_and_an_export_is_offered(visitor, vendor, warnings):
    visitor.context.add_init_script(f"Object.defineProperty(navigator, 'vendor', {{ value: {vendor!r} }})")
    for path, part in [("", "pg-course-map"), ("", "pg-progress"), ("questions/", "pg-lesson-end")]:
        place = visitor.open(path).locator(part)
        expect(place.get_by_role("button", name="Save for offline")).to_be_visible()
        expect(place.get_by_text("seven days")).to_have_count(warnings)
    if warnings:
        assert export(visitor.page)["format"] == "playground-progress"


def test_a_miss_comes_back_after_1_3_7_and_21_days(visitor):
    now = datetime(2030, 1, 1, tzinfo=UTC)
    page = visitor.page
    page.clock.set_fixed_time(now)
    visitor.open("questions/")
    half = visitor.block("half")
    predict(half, "4")
    for days in (1, 3, 7, 21):
        page.clock.set_fixed_time(now + timedelta(days=days - 1))
        visitor.open("review/")
        expect(page.get_by_text("Nothing is due today")).to_be_visible()
        page.clock.set_fixed_time(now := now + timedelta(days=days))
        page.reload()
        expect(half.textbox("Your prediction")).to_have_value("")
        page.get_by_text("The lesson up to this point").click()
        expect(page.get_by_text("A fact to recall.")).to_be_visible()
        predict(half, ".5")
    expect(page.get_by_text("it will not come back")).to_be_visible()
    visitor.open("questions/")
    expect(half.textbox("Your prediction")).to_have_value("4")


def test_a_shared_link_neither_runs_nor_overwrites(visit, plain_site):
    sender, receiver = visit(plain_site), visit(plain_site)
    sender.open("cells/")
    sender.block("a").write("print('shared → é')")
    sender.block("a").button("Share").click()
    link = sender.block("a").textbox("Link to this edit").input_value()
    cell = receiver.block("a")
    receiver.page.goto(link)
    expect(cell.textbox("Code")).to_have_text("print('shared → é')")
    cell.expect_state("idle")
    cell.write("mine = 1")
    receiver.page.goto(link)
    cell.button("Keep my draft").click()
    receiver.page.reload()
    expect(cell.textbox("Code")).to_have_text("mine = 1")
    receiver.page.goto(link[:-9])
    expect(receiver.page.get_by_role("alert")).to_contain_text("cut short")


def test_two_tabs_keep_each_others_work(visitor):
    first = visitor.open("questions/")
    second = visitor.context.new_page()
    second.goto(first.url)
    predict(visitor.block("half"), "0.5")
    predict(BlockView(second, "strict"), "Yes")
    visitor.block("strict").expect_result("correct")
    second.reload()
    BlockView(second, "half").expect_result("correct")


@pytest.mark.parametrize(
    "sabotage",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('no', 'SecurityError') } })",
        "Storage.prototype.setItem = () => { throw new DOMException('full', 'QuotaExceededError') }",
    ],
    ids=["blocked", "full"],
)
def test_without_storage_the_lesson_works_warns_and_exports(visitor, sabotage):
    visitor.context.add_init_script(sabotage)
    page = visitor.open("questions/")
    predict(visitor.block("half"), "0.5")
    visitor.block("half").expect_result("correct")
    expect(page.get_by_role("alert")).to_contain_text("not being saved")
    assert export(page)["lessons"][1]["blocks"][0]["result"] == "correct"
    visitor.expect_faults("uncaught: (no|full)")  # the theme does not guard its own use of storage


def test_damaged_and_newer_records_are_never_destroyed(visitor):
    page = visitor.open("questions/")
    predict(visitor.block("half"), "1")
    predict(visitor.block("strict"), "1")
    records = {"half": "{broken", "strict": '{"version": 99}'}
    page.evaluate(
        "records => Object.entries(records).forEach(([id, text]) => "
        "localStorage.setItem(Object.keys(localStorage).find(key => key.includes(id)), text))",
        records,
    )
    page.reload()
    for name, answer in [("half", "0.5"), ("strict", "Yes")]:
        predict(visitor.block(name), answer)
        visitor.block(name).expect_result("correct")
    expect(page.get_by_role("alert")).to_have_count(2)
    assert set(records.values()) <= set(page.evaluate("Object.values(localStorage)"))


def test_courses_on_one_host_do_not_mix_and_strings_can_be_reworded(plain_course, visit):
    build(plain_course, "--site-dir", "www/one")
    reworded = CONFIG.replace("playground]", "{playground: {strings: {skip: Später}}}]")
    (plain_course / "mkdocs.yml").write_text(reworded, encoding="utf-8")
    build(plain_course, "--site-dir", "www/two")
    with serving(plain_course / "www") as address:
        visitor = visit(address)
        visitor.open("one/questions/")
        predict(visitor.block("half"), "0.5")
        visitor.open("two/questions/")
        expect(visitor.block("half").button("Später")).to_be_visible()
        visitor.block("half").expect_result(None)


def test_a_republished_block_keeps_the_draft_and_redoes_the_mark(plain_course, visit):
    with serving(build(plain_course)) as address:
        visitor = visit(address)
        page = visitor.open("questions/")
        half, three = visitor.block("half"), visitor.block("three")
        predict(half, "0.5")
        three.write("LIMIT = 1 + 2", "LIMIT")
        three.button("Check").click()
        three.expect_result("correct")
        replace_in(plain_course / "examples/cells/agent.py", "LIMIT = 2", "LIMIT = 1")
        for old, new in [("LIMIT == 3", "LIMIT == 4"), ("LIMIT = 3", "LIMIT = 4")]:
            replace_in(plain_course / "lessons/questions.md", old, new)
        playground(plain_course, "check", "--update")
        build(plain_course)
        page.reload()
        for view in (half, three):
            view.expect_result("incorrect")
            expect(view.root).to_contain_text("your mark has been redone")
        expect(three.textbox("LIMIT")).to_have_text("LIMIT = 1 + 2")
        expect(three.root).to_contain_text("Your draft is kept")
        three.button("Reset").click()
        expect(three.textbox("LIMIT")).to_have_text("LIMIT = 1")
