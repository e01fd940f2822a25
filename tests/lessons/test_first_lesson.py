import pytest
from playwright.sync_api import expect

from playground.testing.server import serving
from tests.support import CONFIG, ROOT, block, build, verified_course

LESSON = "retrieval-as-a-tool/"
PARENTAL = 'TEST_SET = TEST_SET + ["Parental leave: how many days?"]'


def check(view):
    view.button("Check").click()
    view.finish()
    return view.root.get_attribute("data-result")


def test_a_prediction_hides_its_output_and_forgives_typing(learner):
    learner.open(LESSON)
    basic = learner.block("basic")
    answer = (ROOT / "examples" / LESSON / "outputs/basic.txt").read_text()
    basic.textbox("Your prediction").fill(answer.replace("2. not found", "2. leave.txt"))
    basic.button("Check").click()
    expect(basic.status).to_contain_text("6 of 7 lines match")
    assert "2. not found" not in basic.root.inner_text()
    basic.textbox("Your prediction").fill(answer.replace("\n", "  \r\n"))
    basic.button("Check").click()
    basic.expect_result("correct")
    assert basic.run() == answer


def test_the_exercise_grades_behaviour_stage_by_stage(learner):
    learner.open(LESSON)
    parental, stricter = learner.block("parental"), learner.block("stricter")
    assert check(parental) == "incorrect"
    expect(parental.status).to_contain_text("no new question yet")
    parental.write(PARENTAL, "TEST_SET")
    assert check(parental) == "correct"
    stricter.root.scroll_into_view_if_needed()
    expect(stricter.textbox("TEST_SET")).to_have_text(PARENTAL)
    for edit, result in [("# MIN_SHARED = 3", "incorrect"), ("MIN_SHARED = 1 + 2", "correct"), ("", "incorrect")]:
        stricter.write(edit, "MIN_SHARED")
        assert check(stricter) == result


def test_a_skipped_stage_hands_on_its_solution(learner):
    learner.open(LESSON)
    learner.block("parental").button("Skip").click()
    learner.block("stricter").write("MIN_SHARED = 3", "MIN_SHARED")
    assert check(learner.block("stricter")) == "correct"


def test_an_error_names_its_line_and_no_engine_frame(learner):
    learner.open(LESSON)
    cell = learner.block("prompt")
    cell.write("1/0")
    cell.textbox("Code").press("Control+Enter")
    output = cell.finish()
    cell.expect_state("error")
    assert (output.count("File "), 'File "<cell>", line 1' in output) == (1, True)
    expect(cell.root.locator(".pg-error-line")).to_have_text("1/0")
    cell.button("Reset").click()
    cell.run()
    expect(cell.status).to_contain_text("matches the verified output")


def test_work_survives_a_reload_and_stored_output_is_not_shown_as_live(learner):
    page = learner.open(LESSON)
    cell, rounds = learner.block("prompt"), learner.block("multi-hop-loop")
    cell.run("print('mine')")
    expect(cell.status).to_contain_text("differs")
    rounds.button("Hint").click()
    rounds.textbox("Your prediction").fill("2")
    rounds.button("Check").click()
    page.get_by_role("button", name="Mark lesson finished").click()
    page.reload()
    expect(cell.textbox("Code")).to_have_text("print('mine')")
    expect(cell.log).to_have_count(0)
    expect(rounds.textbox("Your prediction")).to_have_value("2")
    expect(rounds.secret("hint").first).to_be_visible()
    rounds.expect_result("correct")
    expect(page.get_by_role("img", name="Finished")).to_be_visible()
    page.get_by_role("button", name="I know this, skip it").click()
    expect(page.get_by_role("img", name="Skipped")).to_be_visible()


def test_the_lesson_reads_without_javascript(visit, publish):
    reader = visit(publish(ROOT), java_script_enabled=False)
    page = reader.open(LESSON)
    assert "Question: How many days" in reader.block("prompt").root.inner_text()
    assert "answered: 5 of 6" not in reader.block("basic").root.inner_text()
    reader.block("basic").root.locator("noscript summary").click()
    assert "answered: 5 of 6" in reader.block("basic").root.inner_text()
    assert page.get_by_role("button", name="Run").count() == 0


@pytest.mark.parametrize(("directory_urls", "url"), [("true", "unit1/intro/"), ("false", "unit1/intro.html")])
def test_a_nested_page_works_under_a_sub_path(tmp_path, visit, directory_urls, url):
    files = {
        "mkdocs.yml": CONFIG + f"use_directory_urls: {directory_urls}\n",
        "lessons/unit1/intro.md": "# Intro\n\n" + block("run", "x", "print(WORD)"),
        "examples/intro/agent.py": "WORD = 'nested'",
    }
    build(verified_course(tmp_path, files), "--site-dir", "www/course")
    with serving(tmp_path / "www") as address:
        visitor = visit(address + "course/")
        page = visitor.open(url)
        assert visitor.block("x").run() == "nested\n"
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the example").click()
        assert download.value.path().read_bytes().startswith(b"PK")
