"""Backticks in an author's title, label or string become code, wherever it is shown."""

from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from playground.testing.server import serving
from tests.support import CONFIG, block, build, part, verified_course

STRINGS = {"live_output": "From `print`", "matches": "Same as `out`", "dismiss": "`Esc`"}
COURSE = {
    "mkdocs.yml": CONFIG.replace("playground]", f"{{playground: {{strings: {STRINGS}}}}}]"),
    "lessons/index.md": "# Home\n\n/// course-map\n///\n\n/// progress\n///\n\n/// review\n///\n",
    "lessons/one.md": "# Using `a<b`\n\n"
    + block("run", "r", "print(n)", rest=part("control | Set `n`\n    name: n\n    value: true"))
    + block("choice", "c", rest="- [x] Yes\n- [ ] No").replace("About c", "Why `<i>` and `` ` ``?"),
    "examples/one/agent.py": "X = 1\n",
}


def expect_code(page, *texts):
    for text in texts:
        expect(page.locator("code").get_by_text(text, exact=True).first).to_be_visible()
    shown = "".join(page.locator("article, .pg-toasts").all_inner_texts())
    assert "code>" not in shown
    assert shown.count("`") == texts.count("`")


def test_no_tag_or_backtick_is_shown_raw(tmp_path, visit):
    with serving(build(verified_course(tmp_path, COURSE))) as address:
        visitor = visit(address)
        page = visitor.open("one/")
        visitor.block("r").run()
        expect(visitor.block("r").log).to_have_accessible_name("From print")
        expect_code(page, "cd one", "n", "<i>", "`", "print", "out")
        visitor.block("c").button("Skip").click()
        visitor.open()
        expect(page.get_by_role("link", name="Continue: Using a<b").locator("code")).to_be_visible()
        expect_code(page, "a<b", "<i>", "`")

        page.clock.set_fixed_time(datetime.now(UTC) + timedelta(days=2))
        page.reload()
        expect_code(page, "a<b", "<i>", "`")
        visitor.open("one/")
        for name in ("Start the lesson over", "Yes, clear this lesson"):
            page.get_by_role("button", name=name).click()
            expect_code(page, "a<b", "`")
