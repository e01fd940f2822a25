"""Lists a built site's files for "Save for offline". site/engine/offline/save.ts reads the list."""

import json
import re
from pathlib import Path
from typing import TypedDict

from ..model.text import fingerprint

LIST = "playground-offline.json"
NAMED_BY_CONTENT = re.compile(r"assets/playground/.*\b[0-9a-f]{12}\.\w+")
# Cloudflare Pages, Netlify, GitHub Pages, Azure, Vercel and IIS read these as settings, and may not serve them.
HOST_SETTINGS = {
    *("_headers", "_redirects", "_routes.json", "_worker.js", "netlify.toml", "CNAME", "_config.yml"),
    *("staticwebapp.config.json", "vercel.json", "web.config"),
}
# Only a debugger asks for a source map, and only a crawler for the compressed sitemap.
NEVER_ASKED_FOR = (".map", ".xml.gz")


class ListedFile(TypedDict):
    path: str
    size: int
    hash: str


class Listing(TypedDict):
    version: int
    build: str  # changes with any file
    files: list[ListedFile]


def write_offline_list(site_dir: Path | str) -> None:
    """Add the list to a site that is otherwise finished."""
    site = Path(site_dir)
    files: list[ListedFile] = []
    for path in sorted(site.rglob("*")):
        name = path.relative_to(site).as_posix()
        if path.is_file() and _is_wanted_offline(name):
            files.append({"path": name, "size": path.stat().st_size, "hash": hash_of(site, name)})
    listing = Listing(version=1, build=fingerprint(json.dumps(files)), files=files)
    (site / LIST).write_text(json.dumps(listing), encoding="utf-8")


def hash_of(site: Path, name: str) -> str:
    """Changes when this file of a site does. The largest are named by their content, and so need not be read."""
    return fingerprint(name if NAMED_BY_CONTENT.fullmatch(name) else (site / name).read_bytes())


def _is_wanted_offline(name: str) -> bool:
    hidden_by_hosts = "/." in f"/{name}" or name.partition("/")[0] in HOST_SETTINGS
    return name != LIST and not hidden_by_hosts and not name.endswith(NEVER_ASKED_FOR)
