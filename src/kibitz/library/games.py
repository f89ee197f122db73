"""Listing, reading, exporting and deleting the stored games."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.formats.pgn.game import Game
from kibitz.formats.pgn.reading import read_games
from kibitz.library.database import Library, row_id
from kibitz.library.errors import NotFoundError
from kibitz.library.filters import EVERYTHING, NEWEST, Colour, Filter, Kind, Selection
from kibitz.library.packing import unpack
from kibitz.library.positions import select

_LISTED = """id, moment, white, black, white_rating, black_rating, result, plies, opening, eco, time_control, speed,
    title AS event, kind, white_person, black_person, white_accuracy, black_accuracy, version AS review_version,
    revision, CASE coalesce(?, (SELECT id FROM people WHERE is_user))
        WHEN white_person THEN 'white' WHEN black_person THEN 'black' END AS colour"""


@dataclass(frozen=True, kw_only=True)
class GameRow:
    id: int
    moment: str
    """`2024-03-09 18:05:00`, or as much of its beginning as is known."""
    white: str
    black: str
    white_rating: int | None
    black_rating: int | None
    result: str
    plies: int
    opening: str
    eco: str
    time_control: str
    speed: str
    event: str
    kind: Kind
    white_person: int | None
    black_person: int | None
    white_accuracy: float | None
    black_accuracy: float | None
    reviewed: bool
    review_version: int | None
    revision: int
    colour: Colour | None
    """That of the filter's person or, with none, the user's."""
    ply: int | None = None
    """How many plies had been played when the filter's position was reached."""


@dataclass(frozen=True)
class Found:
    total: int
    games: list[GameRow]


def _rows(library: Library, person: int | None, among: str, values: list[Any]) -> list[GameRow]:
    query = f"SELECT {_LISTED} FROM games LEFT JOIN reviews ON game = id WHERE id IN ({among}) {NEWEST}"
    rows = library.database.execute(query, [person and row_id(person), *values])
    return [GameRow(**each, reviewed=each["review_version"] is not None) for each in rows]


def _page(
    library: Library, wanted: Filter, chosen: Selection, hits: NDArray[Any] | None, limit: int | None, offset: int
) -> list[GameRow]:
    among = f"SELECT id FROM games WHERE {chosen.sql} {NEWEST} LIMIT ? OFFSET ?"
    rows = _rows(library, wanted.person, among, [*chosen.values, -1 if limit is None else limit, min(offset, 2**62)])
    if wanted.person is not None and wanted.colour == "black":  # they may have had both sides
        rows = [each if each.colour == "black" else replace(each, colour="black") for each in rows]
    if hits is None:
        return rows
    listed = hits[np.isin(hits["game"], [each.id for each in rows])]
    plies = dict(zip(listed["game"].tolist(), listed["ply"].tolist(), strict=True))
    return [replace(each, ply=plies[each.id]) for each in rows]


def _total(library: Library, chosen: Selection) -> int:
    if chosen.total is not None:
        return chosen.total
    return int(library.database.execute(f"SELECT count(*) FROM games WHERE {chosen.sql}", chosen.values).fetchone()[0])


def search(library: Library, wanted: Filter = EVERYTHING, limit: int | None = 50, offset: int = 0) -> list[GameRow]:
    """Newest first."""
    return _page(library, wanted, *select(library, wanted), limit, offset)


def count(library: Library, wanted: Filter = EVERYTHING) -> int:
    return _total(library, select(library, wanted)[0])


def find(library: Library, wanted: Filter = EVERYTHING, limit: int = 50, offset: int = 0) -> Found:
    """`count` and `search` at once."""
    chosen, hits = select(library, wanted)
    return Found(_total(library, chosen), _page(library, wanted, chosen, hits, limit, offset))


def _no_game(number: int) -> NotFoundError:
    return NotFoundError(f"the library has no game {number}")


def row(library: Library, number: int) -> GameRow:
    if not (found := _rows(library, None, "?", [row_id(number)])):
        raise _no_game(number)
    return found[0]


def text(library: Library, number: int) -> str:
    """Its PGN as it was imported, or as it was last saved with notes."""
    if not (found := library.database.execute("SELECT pgn FROM texts WHERE game = ?", [row_id(number)]).fetchone()):
        raise _no_game(number)
    return unpack(found[0])


def parsed(pgn: str) -> Game:
    """One game's text. Raises FormatError."""
    return next(read_games(pgn.encode(errors="replace"))).detached()


def game(library: Library, number: int) -> Game:
    return parsed(text(library, number))


def export(library: Library, wanted: Filter = EVERYTHING) -> Iterator[str]:
    """Oldest first. A game that came without tags or a result gets them."""
    chosen, _ = select(library, wanted)
    query = f"SELECT id, result FROM games WHERE {chosen.sql} ORDER BY moment, id"
    for number, result in library.database.execute(query, chosen.values):  # no text goes through the sort
        pgn = text(library, number)
        head = "" if pgn.startswith("[") else '[Event "?"]\n\n'
        tail = "" if pgn.endswith(("*", "1-0", "0-1", "1/2")) else f"\n{result}"
        yield f"{head}{pgn}{tail}\n\n"


def delete(library: Library, number: int) -> None:
    """With its review and cards. A site does not bring it back, unless all is fetched again."""
    with library.writing() as database:
        remember = "INSERT OR IGNORE INTO deleted SELECT digest, moment FROM games WHERE id = ? AND kind = 'game'"
        database.execute(remember, [row_id(number)])
        if not database.execute("DELETE FROM games WHERE id = ?", [row_id(number)]).rowcount:
            raise _no_game(number)
