"""A run that takes something from the learner or from a service need not print the verified output."""

import pytest
from playwright.sync_api import expect

from tests.support import block, part, verified_course

CALL = """import host
try:
    print(await host.call("dice"))
except host.HostError:
    print("no dice")"""
LESSON = (
    "# One\n\n"
    + block("run", "greet", "print('Hello,', input('Name? '))", ["stdin: [Ada]"])
    + block("run", "dice", CALL, ["services: [dice]"])
    + block("run", "platform", "import sys\nprint(sys.platform == 'emscripten')", ["services: [dice]"])
    + block(
        "exercise",
        "three",
        "import host\nif LIMIT > 3:\n    await host.call('dice')",
        ["edit: LIMIT", "services: [dice]"],
        part("check | Three", code="assert LIMIT == 3") + part("solution", code="LIMIT = 3"),
    )
)


@pytest.fixture(scope="module")
def site(tmp_path_factory, publish):
    files = {"lessons/one.md": LESSON, "examples/one/agent.py": "LIMIT = 2\n"}
    return publish(verified_course(tmp_path_factory.mktemp("outside"), files))


def test_only_a_difference_with_no_cause_is_for_the_author(visit, site):
    visitor = visit(site)
    visitor.open("one/").evaluate("Playground.registerService('dice', () => 4)")
    greet = visitor.block("greet")
    for name, sentence in [("Bob", "for the author's own input"), ("Ada", "matches the verified output")]:
        greet.button("Run").click()
        greet.textbox("Name?").fill(name)
        greet.button("Send").click()
        expect(greet.status).to_contain_text(sentence)
    for name, sentence in [("dice", "used a service"), ("platform", "tell the course's author")]:
        visitor.block(name).run()
        expect(visitor.block(name).status).to_contain_text(sentence)


def test_a_service_that_cannot_be_had_is_one_sentence_and_no_miss(visit, site):
    visitor = visit(site)
    visitor.open("one/").evaluate(
        "Playground.registerService('dice', () => { throw new Playground.ServiceUnavailable('No dice today.') })"
    )
    three = visitor.block("three")
    three.write("LIMIT = 4", "LIMIT")
    three.button("Check").click()
    assert three.finish() == ""
    expect(three.status.locator("p")).to_have_text("No dice today.")
    three.expect_result(None)
    assert visitor.block("dice").run() == "no dice\n"
    expect(visitor.block("dice").status).to_contain_text("matches")
