"""The fake model behind each format's path, on loopback, with mishaps on request."""

import json
import os
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from ragkit.fake_model import BadRequest, FakeModel
from ragkit.wire import ANTHROPIC, OPENAI, RESPONSES

KEY = "test-key-7c1f09e2b4"
WIRES = {"/v1/messages": ANTHROPIC, "/v1/chat/completions": OPENAI, "/v1/responses": RESPONSES}
HANG = "hang"


class Seen(NamedTuple):
    path: str
    headers: dict
    body: dict
    at: float


class Canned(NamedTuple):
    status: int
    body: object = ""
    headers: tuple = ()


def refusal(status, message="No.", **headers):
    body = {"type": "error", "error": {"type": "invalid_request_error", "message": message}}
    return Canned(status, body, tuple((name.replace("_", "-"), value) for name, value in headers.items()))


class ModelServer(ThreadingHTTPServer):
    """`script` holds what to do with the next requests: a `Canned` response, or `HANG`. After that the fake answers."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key, self.decide, self.cors = KEY, None, True
        self.script, self.seen = [], []
        self.closing = threading.Event()

    def base_url(self, provider):
        return self.url if provider == "anthropic" else f"{self.url}/v1"

    def environment(self, provider, **changes):
        """Nothing of the user's own, and always an address, so that no client can fall back on a real one."""
        prefix = "ANTHROPIC" if provider == "anthropic" else "OPENAI"
        kept = {name: value for name, value in os.environ.items() if name in ("PATH", "SYSTEMROOT")}
        ours = {"BASE_URL": self.base_url(provider), "API_KEY": KEY, "MODEL": "some-model"}
        return kept | {f"{prefix}_{name}": value for name, value in ours.items()} | changes

    def handle_error(self, request, client_address):
        """A client that gives up breaks its connection, and some tests make it."""


class Handler(BaseHTTPRequestHandler):
    def do_OPTIONS(self):
        allowed = self.headers.get("Access-Control-Request-Headers", "")
        self.respond(Canned(204, headers=(("Access-Control-Allow-Headers", allowed),)))

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        headers = {name.lower(): value for name, value in self.headers.items()}
        server.seen.append(Seen(self.path, headers, body, time.monotonic()))
        planned = server.script.pop(0) if server.script else self.answer(headers, body)
        if planned == HANG:
            server.closing.wait()
        else:
            self.respond(planned)

    def answer(self, headers, body):
        if self.path not in WIRES:
            return refusal(404, "No such path.")
        if self.server.key and headers.get("authorization") != f"Bearer {self.server.key}":
            return refusal(401, f"Wrong key: {headers.get('authorization')}")
        try:
            return Canned(200, FakeModel(WIRES[self.path], self.server.decide, thinking=True)(body))
        except BadRequest as error:
            return refusal(400, str(error))

    def respond(self, canned):
        data = (canned.body if isinstance(canned.body, str) else json.dumps(canned.body)).encode()
        cors = [("Access-Control-Allow-Origin", "*"), ("Access-Control-Expose-Headers", "Retry-After")]
        self.send_response(canned.status)
        for name, value in [*canned.headers, *(cors if self.server.cors else ())]:
            self.send_header(name, value)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@contextmanager
def model_server():
    with ModelServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
