"""Adding games and analyses, and saving the notes on them."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import chess

from kibitz.formats.names import UNKNOWN, name_key
from kibitz.formats.openings import opening_along
from kibitz.formats.pgn.dates import moment_of
from kibitz.formats.pgn.game import Game
from kibitz.formats.time_control import pool_of, time_control_of
from kibitz.library import games
from kibitz.library.database import Library
from kibitz.library.errors import ConflictError, MainLineError
from kibitz.library.filters import COLOURS, Kind
from kibitz.library.identity import digest_of, stored_copy
from kibitz.library.merging import merged
from kibitz.library.packing import pack
from kibitz.library.people import id_for
from kibitz.library.replaying import pack_line, pack_start, usual_start
from kibitz.library.words import index_text
from kibitz.rules.conversion import position_of

_AT_ONCE = 1000


@dataclass
class Imported:
    added: int = 0
    known: int = 0
    annotated: int = 0
    """Of the known games, those that gained notes."""
    deleted: int = 0
    """Passed over, because the user had deleted them."""
    variants: int = 0
    """Passed over on a site, because their rules are not those of chess."""
    unread: int = 0
    """Files, or a site's months, that could not be read."""


@dataclass(frozen=True)
class Entry:
    """All that is stored of a game. It is worked out before the library is locked."""

    columns: dict[str, Any]
    pgn: str
    packed: bytes
    start: bytes
    moves: bytes
    words: str

    def with_text(self, pgn: str, columns: dict[str, Any]) -> "Entry":
        return replace(self, pgn=pgn, packed=pack(pgn), columns=self.columns | columns)


def _title(tags: dict[str, str]) -> str:
    event, chapter = tags.get("Event", "").strip(), tags.get("ChapterName", "").strip()
    event = "" if event == UNKNOWN else event
    return event if chapter in event else f"{event}: {chapter}".removeprefix(": ")


def entry_of(game: Game, kind: Kind = "game") -> Entry:
    tags, pgn, moves = game.tags, game.text, game.codes.astype("<u2").tobytes()
    board = game.start() if "FEN" in tags else None
    if board is not None and board.epd() == chess.Board().epd():
        board = None
    start = b"" if board is None else pack_start(board)
    opening = opening_along(usual_start() if board is None else position_of(board), game.codes)
    white, black, moment = tags.get("White", UNKNOWN), tags.get("Black", UNKNOWN), moment_of(tags)
    control = time_control_of(tags)
    columns: dict[str, Any] = {
        "kind": kind,
        "digest": digest_of(start, moves, white, black),
        "day": moment_of({"Date": tags.get("Date", "")}) or moment[:10],
        "round": tags.get("Round", "").strip("?- "),
        "title": _title(tags),
        "moment": moment,
        "white": white,
        "black": black,
        "white_person": None,
        "black_person": None,
        "white_rating": game.rating(chess.WHITE),
        "black_rating": game.rating(chess.BLACK),
        "pool": pool_of(tags),
        "result": game.result,
        "plies": len(game.codes),
        "opening": opening.name if opening else "",
        "eco": opening.eco if opening else "",
        "time_control": tags.get("TimeControl", ""),
        "speed": control.speed if control else "",
        "fen": None if board is None else board.fen(),
    }
    words = index_text(white, black, columns["title"], moment[:4], columns["opening"]) + f" {columns['eco'].lower()}"
    return Entry(columns, pgn, pack(pgn), start, moves, words)


def _with_people(database: sqlite3.Connection, entry: Entry) -> dict[str, Any]:
    is_game = entry.columns["kind"] == "game"
    return entry.columns | {f"{side}_person": id_for(database, entry.columns[side]) for side in COLOURS if is_game}


def _write_parts(database: sqlite3.Connection, number: int, entry: Entry) -> None:
    is_analysis = entry.columns["kind"] == "analysis"
    line = pack_line(number, entry.start, entry.moves, entry.columns["result"], is_analysis=is_analysis)
    database.execute("INSERT OR REPLACE INTO texts VALUES (?, ?)", [number, entry.packed])
    database.execute("INSERT OR REPLACE INTO lines VALUES (?, ?)", [number, line])
    database.execute("INSERT OR REPLACE INTO words (rowid, text) VALUES (?, ?)", [number, entry.words])


def insert(database: sqlite3.Connection, entry: Entry, number: int | None = None) -> int:
    """As a new game, within the caller's transaction."""
    columns = _with_people(database, entry) | {"id": number}
    query = f"INSERT INTO games ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    number = database.execute(query, list(columns.values())).lastrowid or 0
    _write_parts(database, number, entry)
    return number


def _rewrite(database: sqlite3.Connection, number: int, entry: Entry) -> None:
    columns = _with_people(database, entry)
    query = f"UPDATE games SET revision = revision + 1, {', '.join(f'{name} = ?' for name in columns)} WHERE id = ?"
    database.execute(query, [*columns.values(), number])
    _write_parts(database, number, entry)


def _known_people(database: sqlite3.Connection, entry: Entry) -> dict[str, int | None]:
    query = "SELECT (SELECT person FROM names WHERE key = ?)"
    return {
        f"{side}_person": database.execute(query, [name_key(entry.columns[side])]).fetchone()[0] for side in COLOURS
    }


def _add(library: Library, entry: Entry, tally: Imported) -> int:
    database = library.database
    is_seen = database.execute("SELECT 1 FROM games WHERE digest = ?", [entry.columns["digest"]]).fetchone()
    if not (number := is_seen and stored_copy(database, entry.columns | _known_people(database, entry))):
        tally.added += 1
        return insert(database, entry)
    tally.known += 1
    stored = games.text(library, number)
    if stored != entry.pgn and (both := merged(games.parsed(stored), games.parsed(entry.pgn))):
        _rewrite(database, number, entry_of(games.parsed(both.pgn)))
        tally.annotated += both.has_new_notes
    return int(number)


def add(library: Library, game: Game) -> int:
    """The game's id. If it was there already, the stored game gains what this copy has."""
    entry = entry_of(game)
    with library.writing():
        return _add(library, entry, Imported())


def _add_batch(library: Library, entries: list[Entry], tally: Imported, *, revive: bool) -> None:
    deleted = "FROM deleted WHERE digest = :digest AND moment = :moment"
    with library.writing() as database:
        for entry in entries:
            if database.execute(f"SELECT 1 {deleted}", entry.columns).fetchone():
                if not revive:
                    tally.deleted += 1
                    continue
                database.execute(f"DELETE {deleted}", entry.columns)
            _add(library, entry, tally)


def add_all(library: Library, new: Iterable[Game], tally: Imported, *, revive: bool = True) -> None:
    """If `new` fails midway, the games before are kept. Without `revive`, those that were deleted stay out."""
    rest, is_full = iter(new), True
    while is_full:
        entries: list[Entry] = []
        try:
            entries.extend(map(entry_of, islice(rest, _AT_ONCE)))
        finally:
            _add_batch(library, entries, tally, revive=revive)
        is_full = len(entries) == _AT_ONCE


def add_analysis(library: Library, game: Game) -> int:
    """Always a new entry, which counts as nobody's game and may be changed at will."""
    entry = entry_of(game, "analysis")
    with library.writing() as database:
        return insert(database, entry)


def save(library: Library, number: int, game: Game, revision: int) -> int:
    """Replace the stored game by an edited one, and return its new revision.

    Raises ConflictError unless `revision` is the stored one, and MainLineError if a played game's moves would change.
    """
    with library.writing() as database:
        stored = games.row(library, number)
        if stored.revision != revision:
            raise ConflictError("this game was changed in another window: reload it")
        entry, old = entry_of(game, stored.kind), entry_of(games.game(library, number))
        if (entry.start, entry.moves) != (old.start, old.moves):
            if stored.kind == "game":
                raise MainLineError("the moves of a played game cannot be changed: keep it as an analysis instead")
            database.execute("DELETE FROM reviews WHERE game = ?", [number])
        _rewrite(database, number, entry)
    return revision + 1
