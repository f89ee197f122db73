"""Games that are being played. Each has a row of its own, so that neither a new game nor a second app replaces one."""

import json
import sqlite3
import time
from dataclasses import dataclass
from typing import Any

from kibitz.library.database import Library, row_id
from kibitz.library.errors import ConflictError, NotFoundError


@dataclass(frozen=True)
class SavedGame:
    id: int
    record: dict[str, Any]
    revision: int
    updated: float
    """Seconds since 1970."""


def _saved(row: sqlite3.Row) -> SavedGame:
    return SavedGame(row["id"], json.loads(row["record"]), row["revision"], row["updated"])


def begin(library: Library, record: dict[str, Any]) -> SavedGame:
    with library.writing() as database:
        added = database.execute("INSERT INTO in_progress VALUES (NULL, ?, 1, ?)", [json.dumps(record), time.time()])
        return get(library, added.lastrowid or 0)


def save(library: Library, number: int, record: dict[str, Any], revision: int) -> int:
    """Returns the new revision. Raises ConflictError unless `revision` is the stored one."""
    query = "UPDATE in_progress SET record = ?, revision = revision + 1, updated = ? WHERE id = ? AND revision = ?"
    with library.writing() as database:
        if not database.execute(query, [json.dumps(record), time.time(), row_id(number), row_id(revision)]).rowcount:
            raise ConflictError("this game has gone on in another window")
    return revision + 1


def get(library: Library, number: int) -> SavedGame:
    if not (row := library.database.execute("SELECT * FROM in_progress WHERE id = ?", [row_id(number)]).fetchone()):
        raise NotFoundError(f"no game {number} is in play")
    return _saved(row)


def all_games(library: Library) -> list[SavedGame]:
    """The last begun first."""
    return [_saved(row) for row in library.database.execute("SELECT * FROM in_progress ORDER BY id DESC")]


def remove(library: Library, number: int) -> None:
    with library.writing() as database:
        database.execute("DELETE FROM in_progress WHERE id = ?", [row_id(number)])
