"""Brings stored data up to date. site/engine/storage/format.ts does the same in the browser."""

from collections.abc import Callable, Sequence
from typing import Any

Migration = Callable[[dict[str, Any]], dict[str, Any]]


class NewerVersion(Exception):
    """The data was written by a later release."""


class UnknownVersion(Exception):
    """The data names no version that any release wrote."""


def migrate(data: dict[str, Any], migrations: Sequence[Migration]) -> dict[str, Any]:
    """The data at today's version. The first migration takes version 1 to 2, the next takes 2 to 3, and so on."""
    version, latest = data.get("version"), len(migrations) + 1
    if not isinstance(version, int) or version < 1:
        raise UnknownVersion(version)
    if version > latest:
        raise NewerVersion(version)
    for migration in migrations[version - 1 :]:
        data = migration(data)
    return data | {"version": latest}
