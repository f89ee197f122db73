"""Cards: positions to practise, each with its last moves, answers and source. And the attempts at them."""

import json
import sqlite3
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

import chess

from kibitz.library.database import Library, row_id
from kibitz.library.errors import NotFoundError

LAST_MOVES = 8
"""The human model looks at what led to a position."""
_LEARNT = "json_extract(schedule, '$.state') = 2"
"""In FSRS's state of review: the last attempt was right."""
_OF = "person = :person AND (:kind IS NULL OR kind = :kind)"


@dataclass(frozen=True, kw_only=True)
class NewCard:
    kind: str
    key: str
    """Among the person's cards of this kind."""
    board: chess.Board
    answers: list[str]
    source: dict[str, Any] = field(default_factory=dict)
    game: int | None = None
    ply: int | None = None
    priority: float = 0.0
    """Of the cards that were never tried, the highest comes first."""


@dataclass(frozen=True, kw_only=True)
class Card(NewCard):
    id: int
    person: int
    due: float | None
    """Seconds since 1970; None until it is first tried."""
    schedule: str | None
    dropped: bool


@dataclass(frozen=True)
class Attempt:
    id: int
    person: int
    card: int | None
    time: float
    move: str | None
    solved: bool
    details: dict[str, Any]


@dataclass(frozen=True)
class Counts:
    new: int
    due: int
    total: int
    attempts: int
    solved: int
    learnt: int


def mistake_priority(avoided: float, lost: float, is_missed_chance: bool = False) -> float:
    """A mistake teaches most where it cost much and there is one thing to find, which most peers do find.

    Where nearly all of them avoid it, almost any move will do. `lost` is in points of win chance.
    """
    return 6.75 * avoided**2 * (1 - avoided) + min(lost, 40) / 80 + 0.5 * is_missed_chance


def position_columns(board: chess.Board) -> dict[str, Any]:
    recent = board.copy(stack=LAST_MOVES)
    moves = " ".join(move.uci() for move in recent.move_stack)
    return {"fen": recent.root().fen(), "chess960": board.chess960, "moves": moves}


def _card(row: sqlite3.Row) -> Card:
    columns = dict(row)
    board = chess.Board(columns.pop("fen"), chess960=bool(columns.pop("chess960")))
    for move in columns.pop("moves").split():
        board.push(chess.Move.from_uci(move))
    columns |= {"answers": row["answers"].split(), "source": json.loads(row["source"]), "dropped": bool(row["dropped"])}
    return Card(board=board, **columns)


def put(library: Library, person: int, cards: Iterable[NewCard]) -> list[int]:
    """Their ids. One that is there already is brought up to date, and keeps its schedule and attempts."""
    changing = "fen", "chess960", "moves", "answers", "source", "game", "ply", "priority"
    names = "person", "kind", "key", *changing
    query = f"""INSERT INTO cards ({", ".join(names)}) VALUES ({", ".join(f":{name}" for name in names)})
        ON CONFLICT DO UPDATE SET {", ".join(f"{name} = :{name}" for name in changing)} RETURNING id"""
    rows = [
        vars(card)
        | position_columns(card.board)
        | {"person": person, "answers": " ".join(card.answers), "source": json.dumps(card.source)}
        for card in cards
    ]
    with library.writing() as database:
        return [database.execute(query, row).fetchall()[0][0] for row in rows]


def get(library: Library, number: int) -> Card:
    if not (row := library.database.execute("SELECT * FROM cards WHERE id = ?", [row_id(number)]).fetchone()):
        raise NotFoundError(f"the library has no card {number}")
    return _card(row)


def find(library: Library, person: int, kind: str, key: str) -> Card | None:
    query = "SELECT * FROM cards WHERE person = ? AND kind = ? AND key = ?"
    row = library.database.execute(query, [person, kind, key]).fetchone()
    return _card(row) if row else None


def of(library: Library, person: int, kind: str | None = None) -> list[Card]:
    """By priority, dropped ones too."""
    query = f"SELECT * FROM cards WHERE {_OF} ORDER BY priority DESC, id"
    return [_card(row) for row in library.database.execute(query, {"person": person, "kind": kind})]


def of_game(library: Library, game: int, kind: str) -> list[Card]:
    query = "SELECT * FROM cards WHERE game = ? AND kind = ? ORDER BY ply"
    return [_card(row) for row in library.database.execute(query, [row_id(game), kind])]


def next_cards(
    library: Library,
    person: int,
    now: float,
    kind: str | None = None,
    limit: int = 1,
    *,
    motif: str | None = None,
    besides: Collection[int] = (),
    new: bool = True,
) -> list[Card]:
    """Those that are due, and then the `new` ones. `motif` is that of one of a mistake's reasons."""
    query = f"""SELECT * FROM cards WHERE {_OF} AND NOT dropped AND ((:new AND due IS NULL) OR due <= :now)
        AND id NOT IN (SELECT value FROM json_each(:besides))
        AND (:motif IS NULL OR :motif IN (SELECT json_extract(value, '$.motif') FROM json_each(source, '$.reasons')))
        ORDER BY due IS NULL, due, priority DESC, id LIMIT :limit"""
    values = {"person": person, "kind": kind, "now": now, "limit": limit, "motif": motif, "new": new}
    return [_card(row) for row in library.database.execute(query, values | {"besides": json.dumps(list(besides))})]


def waiting_motifs(library: Library, person: int, now: float, kind: str) -> dict[str, int]:
    """How many of the cards that are due or new have each motif among their reasons, commonest first."""
    query = f"""SELECT json_extract(reason.value, '$.motif') AS motif, count(DISTINCT cards.id) AS number
        FROM cards, json_each(source, '$.reasons') AS reason
        WHERE {_OF} AND NOT dropped AND (due IS NULL OR due <= :now) GROUP BY motif ORDER BY number DESC, motif"""
    return dict(map(tuple, library.database.execute(query, {"person": person, "kind": kind, "now": now})))


def owners(library: Library, kind: str) -> list[int]:
    return [
        person for (person,) in library.database.execute("SELECT DISTINCT person FROM cards WHERE kind = ?", [kind])
    ]


def reschedule(library: Library, number: int, due: float | None, schedule: str | None) -> None:
    with library.writing() as database:
        database.execute("UPDATE cards SET due = ?, schedule = ? WHERE id = ?", [due, schedule, row_id(number)])


def drop(library: Library, number: int, dropped: bool = True) -> None:
    """It stays stored, so that a review which is redone does not bring it back."""
    with library.writing() as database:
        database.execute("UPDATE cards SET dropped = ? WHERE id = ?", [dropped, row_id(number)])


def delete(library: Library, number: int) -> None:
    with library.writing() as database:
        database.execute("DELETE FROM cards WHERE id = ?", [row_id(number)])


def counts(library: Library, person: int, now: float, kind: str | None = None) -> Counts:
    run, values = library.database.execute, {"person": person, "kind": kind, "now": now}
    cards = f"SELECT count(*) - count(due), total(due <= :now), count(*) FROM cards WHERE {_OF} AND NOT dropped"
    tries = f"""SELECT count(*), total(solved) FROM attempts
        WHERE person = :person AND (:kind IS NULL OR card IN (SELECT id FROM cards WHERE {_OF}))"""
    learnt = f"SELECT count(*) FROM cards WHERE {_OF} AND NOT dropped AND {_LEARNT}"
    return Counts(*(int(number) for query in (cards, tries, learnt) for number in run(query, values).fetchone()))


def record(
    library: Library, card: int, time: float, move: str | None, solved: bool, details: dict[str, Any] | None = None
) -> None:
    """An attempt by the card's owner."""
    query = "INSERT INTO attempts SELECT NULL, person, id, ?, ?, ?, ? FROM cards WHERE id = ?"
    with library.writing() as database:
        database.execute(query, [time, move, solved, json.dumps(details or {}), row_id(card)])


def _attempt(row: sqlite3.Row) -> Attempt:
    columns: dict[str, Any] = {"solved": bool(row["solved"]), "details": json.loads(row["details"])}
    return Attempt(**dict(row) | columns)


def attempts(library: Library, person: int, card: int | None = None) -> list[Attempt]:
    """Oldest first."""
    column, value = ("person", person) if card is None else ("card", row_id(card))
    query = f"SELECT * FROM attempts WHERE {column} = ? AND +person = ? ORDER BY time, id"
    return [_attempt(row) for row in library.database.execute(query, [value, person])]


def attempts_since(library: Library, person: int, time: float) -> list[Attempt]:
    query = "SELECT * FROM attempts WHERE person = ? AND time >= ? ORDER BY time, id"
    return [_attempt(row) for row in library.database.execute(query, [person, time])]


def rated_attempts(library: Library, person: int, most: int) -> list[Attempt]:
    """The latest of those that count for the puzzle rating, oldest first."""
    query = """SELECT * FROM attempts WHERE person = ? AND json_extract(details, '$.against') IS NOT NULL
        ORDER BY time DESC, id DESC LIMIT ?"""
    return [_attempt(row) for row in library.database.execute(query, [person, most])][::-1]


def days_of_practice(library: Library, person: int) -> set[str]:
    """By the local clock, as in `2024-03-09`."""
    query = "SELECT DISTINCT date(time, 'unixepoch', 'localtime') FROM attempts WHERE person = ?"
    return {day for (day,) in library.database.execute(query, [person])}
