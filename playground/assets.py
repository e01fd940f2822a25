"""Everything that the engine adds to a built site. It needs no MkDocs plugin to be called."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .bundles import ASSETS, bundle, bundle_path, download, download_path, packages_path
from .course import Course
from .front_end import STATIC, read_manifest
from .page import Page
from .text import fingerprint

# A service worker controls only the pages at or below its own folder.
AT_ROOT = {"serviceWorker": "playground-offline.js"}


@dataclass
class Assets:
    files: dict[str, bytes | Path]  # by path in the site
    scripts: list[str]
    styles: list[str]


def collect_assets(course: Course) -> Assets:
    built = {key: entry for key, entry in read_manifest().items() if entry.get("published", True)}
    files: dict[str, bytes | Path] = {
        AT_ROOT.get(key, f"{ASSETS}/{entry['name']}"): STATIC / entry["name"] for key, entry in built.items()
    }
    pages = [page for page in _sound(course.pages) if page.blocks or page.meta.example or page.meta.uses]
    folders = {f.name: f for page in pages for f in (page.example.folder, *page.example.uses) if f.files}
    files |= {bundle_path(folder): bundle(folder) for folder in folders.values()}
    for page in pages:
        if packages := page.example.packages:
            files[packages_path(packages)] = packages.bundle
        if page.example.folder.files and any(block.has_output for block in page.blocks):
            files[download_path(page.example)] = download(page.example)
    description = {
        "id": course.id,
        "title": course.title,
        "lessons": [describe_lesson(lesson) for lesson in _sound(course.lessons)],
        "pages": [page.url for page in course.pages],
        "pythonPages": [page.url for page in course.pages if any(block.has_output for block in page.blocks)],
        "reviewUrl": next((block.page.url for block in course.blocks if block.kind == "review"), None),
        "folders": {name: bundle_path(folder) for name, folder in folders.items()},
        "packages": {
            page.id: {"bundle": packages_path(packages), "imports": packages.imports}
            for page in pages
            if (packages := page.example.packages)
        },
        "strings": course.strings,
        "files": built,
    }
    script = f"window.PLAYGROUND_COURSE = {json.dumps(description)};\n".encode()
    script_path = f"{ASSETS}/course.{fingerprint(script)}.js"
    files[script_path] = script
    return Assets(files, [script_path, f"{ASSETS}/{built['engine']['name']}"], [f"{ASSETS}/{built['style']['name']}"])


def describe_lesson(lesson: Page) -> dict[str, Any]:
    checkpoints = [{"id": b.id, "title": b.title, "kind": b.kind} for b in lesson.blocks if b.checkpoint]
    return {"id": lesson.id, "title": lesson.title, "url": lesson.url, "checkpoints": checkpoints}


def _sound(pages: list[Page]) -> list[Page]:
    return [page for page in pages if not page.problems]
