"""A static server on loopback, as plain as `python -m http.server`."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


class QuietHandler(SimpleHTTPRequestHandler):
    """Serves files, and logs nothing."""

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Say nothing of a broken connection: a page that closes in mid-download leaves them."""


@contextmanager
def serving(folder: Path, handler: type[SimpleHTTPRequestHandler] = QuietHandler) -> Iterator[str]:
    """Serve a folder on a free port. Yields the address, which ends in a slash."""
    with _Server(("127.0.0.1", 0), partial(handler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def serve_until_interrupted(folder: Path, host: str, port: int) -> None:
    with _Server((host, port), partial(QuietHandler, directory=str(folder))) as server, suppress(KeyboardInterrupt):
        print(f"Serving on http://{host}:{server.server_port}/ until you press Ctrl+C.", flush=True)
        server.serve_forever()
