"""A real model over HTTP, for a terminal. It takes the fake model's place: a request in, a response out."""

import json
import math
import time
import urllib.request
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException
from typing import Any, NamedTuple

from .loop import ModelError
from .providers import Endpoint
from .tools import Json

RETRIES = 2
LONGEST_WAIT = 60
SHORTEST_SECRET = 8  # below this a key is a placeholder, such as "x", and hiding it would mangle the reply


class _Response(NamedTuple):
    status: int
    retry_after: str
    body: str


class LiveModel:
    """A real model as a function from a request to a response. A failure raises ModelError.

    It makes at most `max_calls` requests in its life, retries included. `notify` is told of each wait.
    """

    def __init__(
        self,
        endpoint: Endpoint,
        max_calls: int = 20,
        timeout: float = 120,
        notify: Callable[[str], object] = lambda _: None,
    ) -> None:
        self.endpoint, self.max_calls, self.timeout, self.notify = endpoint, max_calls, timeout, notify
        self.calls = 0
        # Build an opener that follows no redirect, so that the key is never sent on to another address.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(urllib.request.HTTPSHandler())
        if not endpoint.is_local:
            self._opener.add_handler(urllib.request.ProxyHandler())

    def __call__(self, request: Json) -> Json:
        limit = self.endpoint.provider.token_limit
        body = {limit if name == "max_completion_tokens" else name: value for name, value in request.items()}
        data = json.dumps({**body, "model": self.endpoint.model}).encode()
        response = self._post(data)
        for attempt in range(1, RETRIES + 1):
            if response.status not in (408, 409, 429) and response.status < 500:
                break
            asked = retry_after(response.retry_after)
            wait = 2**attempt if asked is None else asked
            if wait > LONGEST_WAIT or self.calls >= self.max_calls:
                break
            self.notify(f"The service answered {response.status}. Trying again in {wait} s.")
            time.sleep(wait)
            response = self._post(data)
        if response.status != 200:
            raise ModelError(self._explain(response))
        try:
            parsed: Json = json.loads(response.body)
        except ValueError:
            raise ModelError(f"{self.endpoint.url} did not answer with JSON. Check that it is the API.") from None
        return parsed

    def _post(self, data: bytes) -> _Response:
        if self.calls >= self.max_calls:
            raise ModelError(f"Stopped at the cap of {self.max_calls} model calls. Raise it with --max-calls.")
        self.calls += 1
        url, key = self.endpoint.url, self.endpoint.key
        headers = {"Content-Type": "application/json", "User-Agent": "ragkit", **self.endpoint.provider.headers}
        if key:
            headers["Authorization"] = f"Bearer {key}"  # both providers take the key this way
        try:
            with self._opener.open(urllib.request.Request(url, data, headers), timeout=self.timeout) as response:
                body = response.read().decode(errors="replace")
        except (OSError, HTTPException) as error:
            reason = getattr(error, "reason", error)
            if isinstance(reason, TimeoutError):
                cure = "Try again, or allow longer with --timeout: a local model can be slow to load."
                raise ModelError(f"No reply from {url} within {self.timeout:g} s. {cure}") from None
            raise ModelError(f"Could not reach {url} ({reason}). Check the address, and that it is running.") from None
        hidden = body.replace(key, "[key]") if len(key) >= SHORTEST_SECRET else body
        return _Response(response.status, response.headers.get("Retry-After", ""), hidden)

    def _explain(self, response: _Response) -> str:
        status, prefix = response.status, self.endpoint.provider.variables
        if status == 401:  # without the service's own words, which may quote part of the key
            return f"The key was refused (401). Set {prefix}_API_KEY to a whole, current key for this provider."
        if 300 <= status < 400:
            return (
                f"The address redirects ({status}), and the key is not sent on. Put the new one in {prefix}_BASE_URL."
            )
        if status == 429:
            wait = retry_after(response.retry_after)
            cure = f"Wait {f'{wait} s' if wait else 'a minute'} and run it again, or check the account's credit."
            problem = f"The rate limit was reached (429). {cure}"
        elif status == 403:
            problem = "The key may not do this (403). Check that its account has access to the model."
        elif status == 404:
            problem = f"Nothing was found at {self.endpoint.url} (404). Check the model's name and {prefix}_BASE_URL."
        elif status >= 500:
            problem = f"The service failed or is overloaded ({status}). Try again later."
        else:
            problem = f"The request was refused ({status}). Check the model's name, and that it can use tools."
        said = _error_message(response.body)
        return f"{problem} The service said: {said}" if said else problem


def retry_after(header: str) -> int | None:
    """The seconds to wait. The header holds either a number of seconds or a date."""
    try:
        return max(0, math.ceil(float(header)))
    except (ValueError, OverflowError):
        date = parsedate_tz(header)
        return None if date is None else max(0, math.ceil(mktime_tz(date) - time.time()))


def _error_message(body: str) -> str:
    try:
        error: Any = json.loads(body)["error"]
        return str(error["message"] if isinstance(error, dict) else error)[:300]
    except (ValueError, LookupError, TypeError):
        return ""
