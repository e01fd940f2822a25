import pytest
from playwright.sync_api import expect

from playground.testing.server import serving
from tests.support import CONFIG, block, build, verified_course

FILLER = "A paragraph.\n\n" * 60
LESSON = f"# One\n\n{block('run', 'a', 'print(1)')}[Down](#end) [Other](two.md)\n\n{FILLER}## End\n\n[Up](one.md)\n"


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
        (page.get_by_role("link", name="Down").click, end),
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
    page.get_by_role("link", name="Down").click()
    expect(end).to_be_in_viewport()
    expect(cell.log).to_have_text("1\n")
