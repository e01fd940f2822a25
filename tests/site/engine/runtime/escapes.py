"""A cell that tries each way a worker has to reach TARGET, and a server that notes what arrives."""

from playground.testing.server import QuietHandler

ATTEMPTS = """\
import asyncio, js
for script in [
    "fetch('TARGET', {mode: 'no-cors'})",
    "{ const request = new XMLHttpRequest(); request.open('GET', 'TARGET'); request.send() }",
    "import('TARGETmodule.js')",
    "new WebSocket('TARGET'.replace('http', 'ws'))",
    "new EventSource('TARGET')",
    "new FontFace('f', 'url(TARGET)').load()",
    "new Worker('TARGETworker.js').onerror = (event) => event.preventDefault()",
    "new Worker(`data:text/javascript,fetch('TARGET').catch(() => {})`).onerror = (event) => event.preventDefault()",
]:
    js.eval(f"(async () => {{ await eval({script!r}) }})().catch(() => {{}})")
    print("tried")
await asyncio.sleep(1)
"""


def listening():
    heard = []

    class Handler(QuietHandler):
        def parse_request(self):
            parsed = super().parse_request()
            heard.append(self.path)
            return parsed

        def do_GET(self):
            self.send_response(204)
            self.end_headers()

    return Handler, heard
