"""The first lesson, built by Zensical through the CLI, in a real browser."""

import json

from playground.testing.server import serving
from playground.testing.walkthroughs import walk_through
from tests.support import CONFIG, block, build, checked, part, playground, replace_in, verified_course

SETTINGS = CONFIG.replace("[pymdownx.superfences]", "").replace("markdown_extensions: ", "") + (
    "extra_css: [own.css]\n"
    "markdown_extensions:\n"
    "  - admonition\n"
    "  - pymdownx.superfences\n"
    "  - pymdownx.emoji: {emoji_generator: !!python/name:pymdownx.emoji.to_alt ''}\n"
)


def test_a_lesson_of_the_zensical_build_works_in_the_browser(first_lesson, visit):
    (first_lesson / "mkdocs.yml").write_text(SETTINGS)
    (first_lesson / "lessons/own.css").touch()
    (first_lesson / "lessons/index.md").write_text("# Home\n\n/// course-map\n///\n")
    site = build(first_lesson, "--zensical")
    assert "zensical" in (site / "index.html").read_text()
    listed = {file["path"] for file in json.loads((site / "playground-offline.json").read_text())["files"]}
    assert {"own.css", "playground-offline.js"} <= listed
    with serving(site) as address:
        visitor = visit(address)
        page = visitor.open()
        page.locator(".pg-map a").click()
        for cell in checked(first_lesson)[0].blocks:
            if cell.interactive:
                walk_through(cell, visitor.block(cell.id))
        assert page.request.get(page.locator(".pg-download a").evaluate("link => link.href")).ok


def test_zensical_indexes_no_answer_and_publishes_no_stale_output(tmp_path):
    secrets = part("hint", "SECRET [b](../b.md)") + part("explain", "SECRET")
    lesson = "# A\n\nFindable.\n\n" + block("predict", "p", "print('SEC' + 'RET')", rest=secrets)
    verified_course(
        tmp_path, {"lessons/unit/a.md": lesson.replace("\n", "\r\n").encode("utf-16"), "lessons/b.md": "# B"}
    )
    site = build(tmp_path, "--zensical")
    index = (site / "search.json").read_text()
    assert ("Findable" in index, "SECRET" in index) == (True, False)
    assert 'href="../../b/"' in (site / "unit/a/index.html").read_text()
    replace_in(tmp_path / "examples/a/outputs/p.txt", "SECRET", "stale")
    assert playground(tmp_path, "build", "--zensical").returncode == 1
    assert "stale" not in (site / "unit/a/index.html").read_text()
