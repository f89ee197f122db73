"""Reviews, as data with the version of the reviewer that made it. What the data means is the coach's to say."""

import json
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from kibitz.library import games
from kibitz.library.database import Library, row_id
from kibitz.library.filters import EVERYTHING, Filter
from kibitz.library.packing import pack, unpack


@dataclass(frozen=True)
class StoredReview:
    game: int
    version: int
    data: dict[str, Any]
    made: float
    """Seconds since 1970."""


def keep(library: Library, game: int, data: dict[str, Any], version: int, accuracy: Mapping[str, float | None]) -> bool:
    """It replaces an earlier one, and leaves the cards alone. False if the game was deleted meanwhile."""
    packed = pack(json.dumps(data, separators=(",", ":")))
    query = "INSERT OR REPLACE INTO reviews SELECT id, ?, ?, ?, ?, ? FROM games WHERE id = ?"
    with library.writing() as database:
        values = version, time.time(), accuracy["white"], accuracy["black"], packed, row_id(game)
        return bool(database.execute(query, values).rowcount)


def get(library: Library, game: int) -> StoredReview | None:
    found = library.database.execute("SELECT * FROM reviews WHERE game = ?", [row_id(game)]).fetchone()
    return StoredReview(game, found["version"], json.loads(unpack(found["data"])), found["made"]) if found else None


def of(
    library: Library, wanted: Filter = EVERYTHING, limit: int | None = None
) -> Iterator[tuple[games.GameRow, StoredReview]]:
    """The reviewed games, newest first."""
    for row in games.search(library, replace(wanted, reviewed=True), limit):
        if review := get(library, row.id):
            yield row, review
