"""The pytest plugin: a course's mkdocs.yml is collected as one browser test for each block.

pytest loads this file in every project where the engine is installed, so the rest is imported only when it is used.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from ..model.problems import SetupError
from . import require_test_extra

if TYPE_CHECKING:
    from playwright.sync_api import Browser

    from .generated import OpenLesson
    from .visitor import Visitor

Visit = Callable[..., "Visitor"]
Publish = Callable[[Path], str]
FAILED = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("playground").addoption(
        "--built-site", metavar="DIR", type=Path, help="test the course's blocks on this site, instead of building one"
    )


def pytest_configure(config: pytest.Config) -> None:
    site = config.getoption("built_site")
    if site and not (site / "assets" / "playground").is_dir():
        raise pytest.UsageError(f"{site} is not a built course. Make one with `playground build --site-dir {site}`.")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.name not in ("mkdocs.yml", "mkdocs.yaml") or not parent.session.isinitpath(file_path):
        return None
    try:
        require_test_extra()
    except SetupError as error:
        raise pytest.Collector.CollectError(str(error)) from None
    from .generated import CourseTests

    return CourseTests.from_parent(parent, path=file_path)


def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> None:
    if call.when == "call":
        item.stash[FAILED] = call.excinfo is not None and not call.excinfo.errisinstance(pytest.skip.Exception)


@pytest.fixture(scope="session")
def playground_browser() -> Iterator["Browser"]:
    from playwright.sync_api import sync_playwright

    from .chromium import launch

    with sync_playwright() as playwright:
        try:
            browser = launch(playwright)
        except SetupError as error:
            pytest.fail(str(error), pytrace=False)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def publish(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Publish]:
    """Builds the course in a folder, once for all of xdist's workers, and returns the address that it is served at."""
    from .building import build_once
    from .server import serving

    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ and own.name.startswith("popen-") else own
    addresses: dict[Path, str] = {}

    def address(root: Path) -> str:
        if root not in addresses:
            site, errors = build_once(root, shared)
            if errors:
                pytest.fail(errors, pytrace=False)
            addresses[root] = servers.enter_context(serving(site))
        return addresses[root]

    with ExitStack() as servers:
        yield address


@pytest.fixture
def visit(playground_browser: "Browser", request: pytest.FixtureRequest) -> Iterator[Visit]:
    """Opens a fresh browser profile on a site. The test fails on a console error or an outside request."""
    from .evidence import evidence_path, take_screenshot
    from .visitor import Visitor

    visitors: list[Visitor] = []

    def start(site: str, **context_options: Any) -> Visitor:
        visitors.append(Visitor(playground_browser.new_context(**context_options), site))
        return visitors[-1]

    yield start
    faults = [fault for visitor in visitors for fault in visitor.faults]
    if visitors and (faults or request.node.stash.get(FAILED, False)):
        take_screenshot(visitors[-1].page, evidence_path(request.config.rootpath, request.node.name, ".png"))
    for visitor in visitors:
        visitor.context.close()
    assert not faults, "\n".join(faults)


@pytest.fixture(scope="session")
def playground_lesson(
    playground_browser: "Browser", publish: Publish, pytestconfig: pytest.Config
) -> Iterator["OpenLesson"]:
    from .generated import OpenLesson
    from .server import serving

    with ExitStack() as stack:
        site = pytestconfig.getoption("built_site")
        address = site and stack.enter_context(serving(site.resolve()))
        lesson = OpenLesson(playground_browser, lambda root: address or publish(root))
        stack.callback(lesson.close)
        yield lesson
