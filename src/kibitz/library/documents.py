"""Small things that are kept beside the games, as JSON under a key: a draft, a setting, how far an import has come."""

import json
from dataclasses import dataclass
from typing import Any

from kibitz.library.database import Library
from kibitz.library.errors import ConflictError


@dataclass(frozen=True)
class Document:
    value: Any
    revision: int


def load(library: Library, key: str) -> Document | None:
    found = library.database.execute("SELECT value, revision FROM documents WHERE key = ?", [key]).fetchone()
    return Document(json.loads(found["value"]), found["revision"]) if found else None


def save(library: Library, key: str, value: Any, revision: int | None = None) -> int:
    """Returns the new revision. Given the one that was read, or 0 for none, raises ConflictError if that is stale."""
    with library.writing() as database:
        stored = database.execute("SELECT revision FROM documents WHERE key = ?", [key]).fetchone()
        current: int = stored["revision"] if stored else 0
        if revision is not None and revision != current:
            raise ConflictError("this was changed in another window")
        database.execute("INSERT OR REPLACE INTO documents VALUES (?, ?, ?)", [key, json.dumps(value), current + 1])
    return current + 1


def remove_under(library: Library, key: str) -> None:
    """`key` itself, and all that begin with it and a slash."""
    with library.writing() as database:
        database.execute("DELETE FROM documents WHERE instr(key || '/', ? || '/') = 1", [key])


def remove(library: Library, key: str) -> None:
    with library.writing() as database:
        database.execute("DELETE FROM documents WHERE key = ?", [key])
