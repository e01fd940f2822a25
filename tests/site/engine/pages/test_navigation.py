import pytest
from playwright.sync_api import expect

from playground.testing.server import serving
from tests.support import CONFIG, block, build, verified_course

FILLER = "A paragraph.\n\n" * 60
LESSON = (
    f"# One\n\n{block('run', 'a', 'print(1)')}[Down](#end) [Other](two.md)\n\n"
    f"{FILLER}## End\n\nEpilogue. [Up](one.md)\n"
)


@pytest.fixture(params=["no site_url", "site_url"])
def visitor(request, tmp_path, visit):
    """The theme takes a click itself only when the site is at its `site_url`."""
    with serving(tmp_path / "public") as address:
        config = CONFIG + (f"site_url: {address}\n" if request.param == "site_url" else "")
        build(verified_course(tmp_path, {"mkdocs.yml": config, "lessons/one.md": LESSON, "lessons/two.md": "# Two\n"}))
        yield visit(address)


def test_a_link_within_the_page_only_scrolls(visitor):
    page, cell = visitor.open("one/"), visitor.block("a")
    end = page.get_by_role("heading", name="End")
    cell.run()
    for move, shown in [
        (page.get_by_role("link", name="Down", exact=True).click, end),
        (page.go_back, cell.root),
        (page.go_forward, end),
        (page.get_by_role("link", name="Up", exact=True).click, cell.root),
    ]:
        move()
        expect(shown).to_be_in_viewport()
    assert [url for url in visitor.requests if "/one/" in url] == [f"{visitor.site}one/"]
    expect(cell.log).to_have_text("1\n")

    page.get_by_role("link", name="Other").click()
    expect(page.get_by_role("heading", name="Two")).to_be_visible()
    page.go_back()
    cell.run()
    page.get_by_role("link", name="Down", exact=True).click()
    expect(end).to_be_in_viewport()
    expect(cell.log).to_have_text("1\n")


def test_a_search_result_on_the_same_page_is_scrolled_to_on_a_phone(visitor):
    page = visitor.page
    page.set_viewport_size({"width": 390, "height": 800})
    visitor.open("one/")
    visitor.block("a").run()
    page.locator(".md-header label[for=__search]").first.click()
    expect(page.locator("body[data-md-scrolllock]")).to_be_attached()
    page.get_by_role("textbox", name="Search").press_sequentially("Epilogue")
    page.locator(".md-search-result__link[href$='#end']").click()
    expect(page.locator("#end")).to_be_in_viewport()
    expect(visitor.block("a").log).to_have_text("1\n")
