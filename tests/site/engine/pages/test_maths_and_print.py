"""Maths, and a lesson on paper."""

from playwright.sync_api import expect

from tests.support import block, build, predict, verified_course, with_settings

MATHS = "# Sums\n\nIt costs $5 or $6, and $x^2$.\n\n$$\n\\frac{a}{b}\n$$\n\n"


def test_maths_is_drawn_from_the_site_and_loaded_only_where_it_is_used(tmp_path, visit, publish):
    lessons = {"mkdocs.yml": with_settings("maths: true"), "lessons/index.md": "# Home\n\n[On](sums.md)\n"}
    assert not list(build(verified_course(tmp_path / "plain", lessons | {"lessons/sums.md": ""})).rglob("maths.*"))
    lessons["lessons/sums.md"] = MATHS + block("choice", "c", rest="- [x] $a_1$\n- [ ] $\\nope$") + "[Back](index.md)"
    visitor = visit(publish(verified_course(tmp_path / "maths", lessons)))
    page = visitor.open()
    assert not any("maths" in url for url in visitor.requests)
    for _ in range(2):
        page.get_by_role("link", name="On", exact=True).click()
        expect(page.locator(".katex:visible math")).to_have_count(4)
        expect(page.locator(".katex-display .mfrac")).to_be_visible()
        assert "KaTeX_Math" in page.locator(".mathnormal").first.evaluate("e => getComputedStyle(e).fontFamily")
        expect(page.locator("article")).to_contain_text("It costs $5 or $6")
        page.get_by_role("link", name="Back", exact=True).click()


def test_a_printed_lesson_has_room_to_write_and_no_answers(visitor):
    page = visitor.open("questions/")
    predict(visitor.block("half"), "0.5")
    for name in ("warm", "steps", "three"):
        visitor.block(name).button("Skip").click()
    visitor.block("three").button("Show a solution").click()
    expect(page.locator(".pg-room").first).to_be_hidden()
    page.emulate_media(media="print")
    text = page.locator("article").inner_text()
    assert [
        words for words in ("0.5", "Two quarters", "Warm", "LIMIT = 3", "ight answer", "Check") if words in text
    ] == []
    assert all(words in text for words in ("share:", "LIMIT = 2", "Orange"))
    assert [room.bounding_box()["height"] > 50 for room in page.locator(".pg-room").all()] == [True] * 3
