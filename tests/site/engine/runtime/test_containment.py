"""A cell reaches neither the network nor the page nor the site's storage. The only target is this test's own server."""

import json

from playwright.sync_api import expect

from playground.testing.server import serving
from tests.site.engine.runtime.escapes import ATTEMPTS, listening


def test_a_cell_reaches_no_server(visitor, tmp_path):
    handler, heard = listening()
    with serving(tmp_path, handler) as other:
        visitor.allow(other)
        page = visitor.open("cells/")
        output = visitor.block("a").run(ATTEMPTS.replace("TARGET", other))
        page.evaluate("url => fetch(url, {mode: 'no-cors'})", other + "from-the-page")
    assert output.count("tried") == 8
    assert heard == ["/from-the-page"]
    visitor.expect_faults("Content Security Policy")


def test_a_cell_sees_neither_the_page_nor_its_storage(visitor):
    visitor.open("cells/")
    script = """Promise.all([origin, typeof document, typeof parent, typeof localStorage, typeof cookieStore,
        ...[() => indexedDB.open('x'), () => caches.keys(), () => navigator.storage.getDirectory()].map(
            async reach => { try { await reach(); return 'reached' } catch { return 'refused' } })])"""
    output = visitor.block("a").run(f"import js; print(*await js.eval({json.dumps(script)}))")
    assert output.split() == ["null", *["undefined"] * 4, *["refused"] * 3]


def test_forged_messages_stay_text_and_reach_no_other_cell(visitor):
    visitor.open("cells/")
    cell = visitor.block("a")
    forged = [{"type": "output", "stream": "stdout", "text": "<img src=x>"}, {"type": "result"}, None]
    assert cell.run(f"import js; js.eval('{json.dumps(forged)}.forEach(m => postMessage(m))')") == "<img src=x>"
    expect(cell.root.locator("img")).to_have_count(0)
    assert visitor.block("b").run() == "b\n"


def test_a_run_gets_only_the_services_it_was_granted(visitor):
    page = visitor.open("cells/")
    page.evaluate("Playground.registerService('echo', payload => ({ got: payload }))")
    code = "print(await host.call('echo', [1, None]))"
    assert visitor.block("granted").run(code) == "{'got': [1, None]}\n"
    assert "not granted the service echo" in visitor.block("a").run(code)
