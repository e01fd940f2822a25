"""What a model service says has gone wrong. site/course/live/failures.ts reads the same for the page."""

from typing import Any, NamedTuple

from .wire import CHARACTERS_PER_TOKEN

MAX_WORDS = 300  # characters of a service's own
MAX_DEPTH = 100  # of a response's JSON
# Waiting does not mend these, although they come with the status of a rate limit.
MONEY_CODES = ("insufficient_quota", "spend_limit", "usage_limit", "credit_balance", "billing")
DEFAULT_WINDOW = 4096  # Ollama's, in tokens


class ServiceError(NamedTuple):
    words: str
    is_about_money: bool


def error_in(body: Any, has_failed: bool = False) -> ServiceError | None:
    """The error that a body holds, whatever its status was. One that `has_failed` may be nothing but a message."""
    body = body[0] if isinstance(body, list) and body else body
    if not isinstance(body, dict):
        return None
    if body.get("status") == "failed" and not body.get("error"):
        return ServiceError("it gave no reason", False)
    error = body.get("error") or (has_failed and (body.get("message") or body.get("detail")))
    if not isinstance(error, dict):
        return ServiceError(error[:MAX_WORDS], False) if isinstance(error, str) else None
    details = error.get("details")
    codes = [error.get("code"), error.get("type"), details.get("error_code") if isinstance(details, dict) else None]
    words = error.get("message") or next(filter(None, codes), "it gave no reason")
    return ServiceError(str(words)[:MAX_WORDS], any(money in str(code) for money in MONEY_CODES for code in codes))


def is_too_deep(value: Any, room: int = MAX_DEPTH) -> bool:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return any(room == 0 or is_too_deep(item, room - 1) for item in inner)


def window_warning(characters: int, response: Any) -> str | None:
    """Ollama drops what does not fit its window, and says nothing. This goes by how many tokens it says it read."""
    usage = response.get("usage") if isinstance(response, dict) else None
    read = usage.get("prompt_tokens") if isinstance(usage, dict) else None
    sent, read = characters // CHARACTERS_PER_TOKEN, read if isinstance(read, int) else 0
    if sent <= DEFAULT_WINDOW or read > max(DEFAULT_WINDOW, sent // 2):
        return None
    return (
        f"The prompt has about {sent:,} tokens, and the server may have read only a part. "
        "If it is Ollama, start it with a larger OLLAMA_CONTEXT_LENGTH."
    )
