from playwright.sync_api import expect

from tests.support import WRONG_BASIC, predict

LESSON = "retrieval-as-a-tool/"


def test_an_unreadable_answer_is_free_and_two_misses_offer_the_answer(visitor):
    visitor.open("questions/")
    half = visitor.block("half")
    predict(half, "a half")
    expect(half.status).to_contain_text("did not count")
    half.expect_result(None)
    predict(half, "2")
    expect(half.button("Show the answer")).to_have_count(0)
    predict(half, "3")
    assert "0.5" not in half.root.inner_text()
    half.button("Show the answer").click()
    expect(half.status).to_contain_text("It prints 0.5")
    expect(half.root.get_by_text("Two quarters.")).to_be_visible()
    predict(half, "Share: 0,5")
    half.expect_result("correct")
    predict(visitor.block("strict"), "yes")
    visitor.block("strict").expect_result("incorrect")


def test_choices_are_shuffled_for_each_learner_and_can_have_several_answers(visit, plain_site):
    orders = set()
    while len(orders) < 2:
        visitor = visit(plain_site)
        visitor.open("questions/")
        orders.add(tuple(visitor.block("warm").root.locator("label").all_inner_texts()))
        assert visitor.block("fixed").root.locator("label").all_inner_texts() == ["Red", "Green", "Orange", "Blue"]
        assert len(visitor.context.browser.contexts) < 8
    warm = visitor.block("warm")
    for name, result, words in [("Red", "incorrect", "there is more"), ("Orange", "correct", "Warm too.")]:
        warm.root.get_by_role("checkbox", name=name).check()
        warm.button("Check").click()
        warm.expect_result(result)
        expect(warm.status).to_contain_text(words)


def test_steps_move_by_drag_and_by_touch(visit, plain_site):
    visitor = visit(plain_site, has_touch=True)
    visitor.open("questions/")
    rows = visitor.block("steps").root.locator(".pg-steps > li")
    first, second, third = rows.locator(".pg-step-text").all_inner_texts()
    rows.first.drag_to(rows.last)
    expect(rows.locator(".pg-step-text")).to_have_text([second, third, first])
    rows.first.get_by_role("button", name="Move down").tap()
    expect(rows.locator(".pg-step-text")).to_have_text([third, second, first])


def test_controls_rerun_their_cell_and_are_remembered(visitor):
    page = visitor.open("cells/")
    bound = visitor.block("bound")
    bound.root.get_by_label("Loud").check()
    bound.root.get_by_label("Word").select_option("b")
    expect(bound.log).to_have_text("True b")
    page.reload()
    assert bound.run() == "True b\n"


def test_a_wrong_line_leads_to_its_part_of_the_trace(learner):
    learner.open(LESSON)
    basic = learner.block("basic")
    predict(basic, WRONG_BASIC)
    basic.status.get_by_role("link", name="Show me why").first.click()
    expect(basic.root.locator("details[open] summary:focus")).to_have_count(1)
    expect(basic.root.locator("details.pg-section[open]").first).to_contain_text("How much holiday")


def test_pictures_follow_the_learners_run(learner):
    page = learner.open(LESSON)
    loop = learner.block("multi-hop-loop")
    loop.button("Skip").click()
    loop.run()
    loop.button("Why?").click()
    expect(loop.root.locator(".pg-pictures")).to_contain_text("5 against 4. “payments” made the difference")
    loop.run("answer_with_loop(MULTI_HOP.replace('payments', 'data'))")
    expect(loop.root.locator(".pg-pictures")).to_contain_text("“data” made the difference")

    threshold = learner.block("threshold")
    threshold.root.get_by_role("slider", name="MIN_SHARED").fill("4")
    expect(threshold.log).to_contain_text("answered: 2 of 9")
    expect(threshold.root.get_by_role("img")).to_be_visible()

    page.get_by_role("textbox", name="Your question").fill("<b>Who</b> leads the payments team?")
    page.keyboard.press("Enter")
    expect(learner.block("ask").root.locator(".pg-pictures")).to_contain_text("<b>Who</b> leads")


def test_modified_files_change_runs_and_never_marks(visitor):
    page = visitor.open("questions/")
    half, three = visitor.block("half"), visitor.block("three")
    page.get_by_role("button", name="Files", exact=True).click()
    page.get_by_role("textbox", name="agent.py").fill(
        "THREE = 3\nLIMIT = 3\ndivide = lambda n: open('docs/new.txt').read()"
    )
    page.get_by_role("textbox", name="New file's path").fill("../new.txt")
    page.get_by_role("button", name="Add file").click()
    expect(page.get_by_text("Use a path inside the example")).to_be_visible()
    page.get_by_role("textbox", name="New file's path").fill("docs/new.txt")
    page.get_by_role("button", name="Add file").click()
    page.get_by_role("textbox", name="docs/new.txt").fill("mine")
    expect(half.root).to_contain_text("The example is modified")
    predict(half, "0.5")
    half.expect_result("correct")
    assert half.run() == "share: mine\n"
    three.write("LIMIT = THREE", "LIMIT")
    assert three.run() == "3\n"
    three.button("Check").click()
    three.expect_result("incorrect")
    page.get_by_role("button", name="Restore all files").click()
    assert half.run() == "share: 0.5\n"
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("button", name="Files: modified")).to_be_visible()
