"""Where a live model is and how to sign in to it, from the environment variables that the official SDKs read."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from .wire import WIRES, Wire


class Provider(NamedTuple):
    """What differs between model services: the wire format, the address and the headers."""

    wire: Wire
    variables: str  # how its environment variables begin
    base_url: str
    path: str
    token_limit: str  # its name for the limit on a reply's length
    headers: Mapping[str, str]


# The page's live panel reads the same file. The address of a provider that is not hosted is only an example.
# "compatible" has the older name of the token limit: it is the only one that Ollama documents.
_TABLE = json.loads(Path(__file__).with_name("providers.json").read_text(encoding="utf-8"))
PROVIDERS = {
    name: Provider(
        WIRES[row["wire"]],
        row["variables"],
        row["address"] if row["hosted"] else "",
        row["path"],
        row["tokenLimit"],
        row["headers"],
    )
    for name, row in _TABLE.items()
}
ANTHROPIC_VERSION = PROVIDERS["anthropic"].headers["anthropic-version"]


class SettingError(ValueError):
    """A setting is missing or wrong. The message says which, and what to put there."""


@dataclass(frozen=True)
class Endpoint:
    """One model at one address, with its key. Settings that cannot work, or are unsafe, raise SettingError."""

    provider: Provider
    base_url: str
    model: str
    key: str = field(default="", repr=False)
    workspace: str = ""  # Anthropic's id of one, for a key that can act in several

    def __post_init__(self) -> None:
        prefix = self.provider.variables
        if not _is_plain_address(self.base_url):
            example = self.provider.base_url or _TABLE["compatible"]["address"]
            raise SettingError(f"Set {prefix}_BASE_URL to an address like {example}, with no password, ? or #.")
        if not self.model:
            raise SettingError(f"No model is named. Add --model NAME, or set {prefix}_MODEL.")
        if not re.fullmatch(r"[!-~]*", self.key):
            raise SettingError(f"{prefix}_API_KEY holds a space or a character that no key has. Copy the key again.")
        if not re.fullmatch(r"[!-~]*", self.workspace):
            raise SettingError("ANTHROPIC_WORKSPACE_ID holds a space or a character that no id has. Copy it again.")
        if self.key and urlsplit(self.base_url).scheme == "http" and not self.is_local:
            raise SettingError(f"Over http, others could read the key. Use https, or unset {prefix}_API_KEY.")

    @property
    def url(self) -> str:
        return self.base_url.rstrip("/").removesuffix(self.provider.path) + self.provider.path

    @property
    def is_local(self) -> bool:
        return bool(re.fullmatch(r"localhost|::1|127(\.\d+){3}", urlsplit(self.base_url).hostname or ""))


def from_environment(environ: Mapping[str, str], name: str | None = None, model: str | None = None) -> Endpoint:
    """The endpoint that the environment variables describe, or SettingError.

    Without a provider's name, the variables must point to exactly one: a guess could spend the wrong account.
    """
    values = {variable: value.strip() for variable, value in environ.items()}
    keys = {
        "ANTHROPIC": values.get("ANTHROPIC_API_KEY") or values.get("ANTHROPIC_AUTH_TOKEN", ""),
        "OPENAI": values.get("OPENAI_API_KEY", ""),
    }
    if name is None:
        chosen = [prefix for prefix, key in keys.items() if key or values.get(f"{prefix}_BASE_URL")]
        if not chosen:
            raise SettingError("Set ANTHROPIC_API_KEY or OPENAI_API_KEY, or OPENAI_BASE_URL for a local server.")
        if len(chosen) > 1:
            raise SettingError(f"Variables are set for two providers. Name one after --live: {', '.join(PROVIDERS)}.")
        name = chosen[0].lower()
        if name == "openai" and values.get("OPENAI_BASE_URL", "").rstrip("/") not in ("", PROVIDERS[name].base_url):
            name = "compatible"

    provider = PROVIDERS[name]
    prefix = provider.variables
    base_url = values.get(f"{prefix}_BASE_URL") or provider.base_url
    if not keys[prefix] and base_url and base_url.rstrip("/") == provider.base_url:
        raise SettingError(f"Set {prefix}_API_KEY to a key from your account.")
    if base_url.rstrip("/") == provider.base_url:
        # OpenAI's current models take tools only in the Responses format, which a gateway may not speak.
        provider = PROVIDERS[_TABLE[name].get("atOwnAddress", name)]
    workspace = values.get("ANTHROPIC_WORKSPACE_ID", "") if prefix == "ANTHROPIC" else ""
    return Endpoint(provider, base_url, model or values.get(f"{prefix}_MODEL", ""), keys[prefix], workspace)


def _is_plain_address(address: str) -> bool:
    try:
        url = urlsplit(address)
        reachable = url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
    return reachable and "@" not in url.netloc and not re.search(r"[?#]|[^!-~]", address)
