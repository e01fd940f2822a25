"""Reads exported progress, as site/engine/progress/transfer.ts writes it."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ..model.text import decode
from ..model.versions import NewerVersion, UnknownVersion, migrate
from .records import FORMAT, MIGRATIONS, Export

MAX_BYTES = 50_000_000  # as for an import in the browser


@dataclass
class LeftOut:
    """A file that the report does not count."""

    name: str
    reason: str


class Unusable(Exception):
    """Why a file cannot be counted."""


EXPORT = TypeAdapter(Export)


def read_class(paths: Iterable[Path], course_id: str | None = None) -> tuple[list[Export], list[LeftOut]]:
    """Each learner's newest export, newest first, and the files that do not count."""
    readable: list[tuple[str, Export]] = []
    left_out: list[LeftOut] = []
    for path in _files(paths):
        try:
            readable.append((str(path), _read(path)))
        except Unusable as reason:
            left_out.append(LeftOut(str(path), str(reason)))
    readable.sort(key=lambda pair: pair[1].exported, reverse=True)
    courses = Counter(export.course.id for _, export in readable)
    course_id = course_id or max(courses, key=courses.__getitem__, default=None)
    newest: dict[str, tuple[str, Export]] = {}
    for name, export in readable:
        if export.course.id != course_id:
            left_out.append(LeftOut(name, f"of another course, {export.course.id!r}"))
            continue
        kept_name, kept = newest.setdefault(export.learner, (name, export))
        if kept is not export:
            relation = "a duplicate of" if kept.exported == export.exported else "older than the same learner's"
            left_out.append(LeftOut(name, f"{relation} {kept_name!r}"))
    return [export for _, export in newest.values()], sorted(left_out, key=lambda file: file.name)


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():  # every file, since a mail program or a course site may have renamed an export
            found = (file for file in path.rglob("[!.]*") if file.is_file())
            yield from sorted(file for file in found if "/." not in f"/{file.relative_to(path).as_posix()}")
        else:
            yield path


def _read(path: Path) -> Export:
    data = _json(path)
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise Unusable("not an export of progress")
    try:
        return EXPORT.validate_python(migrate(data, MIGRATIONS))
    except NewerVersion as version:
        raise Unusable(f"in a newer format, version {version}: update the engine") from None
    except UnknownVersion:
        raise Unusable("in an older or unknown format: ask the learner to export again") from None
    except ValidationError as error:
        raise Unusable(f"damaged at {'.'.join(map(str, error.errors()[0]['loc']))}") from None


def _json(path: Path) -> object:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Unusable("too large to be an export")
        content = path.read_bytes()
    except OSError as error:
        raise Unusable(f"cannot be read: {error.strerror}") from None
    if content.startswith(b"PK\x03\x04"):
        raise Unusable("an archive: unzip it, and name the folder")
    try:
        return json.loads(decode(content))
    except UnicodeDecodeError:
        raise Unusable("damaged, or not an export: it is not UTF-8 text") from None
    except (ValueError, RecursionError):
        raise Unusable("damaged, or not an export: it is not complete JSON") from None
