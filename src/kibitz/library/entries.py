"""The rows that a game becomes."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import chess

from kibitz.formats.names import UNKNOWN
from kibitz.formats.openings import opening_along
from kibitz.formats.pgn.dates import day_of, moment_of
from kibitz.formats.pgn.game import Game
from kibitz.formats.time_control import pool_of, time_control_of
from kibitz.library.database import Library
from kibitz.library.filters import COLOURS, Kind
from kibitz.library.identity import digest_of
from kibitz.library.packing import pack
from kibitz.library.people import id_for
from kibitz.library.replaying import pack_line, pack_start, usual_start
from kibitz.library.words import index_text
from kibitz.rules.conversion import position_of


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
        "day": day_of(tags.get("Date", "")) or moment[:10],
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


@dataclass(frozen=True)
class Writer:
    database: sqlite3.Connection
    words: dict[int, str] = field(default_factory=dict)
    """They are indexed last, together: FTS5 writes out a segment whenever another table's trigger runs."""

    def _columns(self, entry: Entry) -> dict[str, Any]:
        sides = COLOURS if entry.columns["kind"] == "game" else ()
        return entry.columns | {f"{side}_person": id_for(self.database, entry.columns[side]) for side in sides}

    def _write_parts(self, number: int, entry: Entry) -> None:
        is_analysis = entry.columns["kind"] == "analysis"
        line = pack_line(number, entry.start, entry.moves, entry.columns["result"], is_analysis=is_analysis)
        self.database.execute("INSERT OR REPLACE INTO texts VALUES (?, ?)", [number, entry.packed])
        self.database.execute("INSERT OR REPLACE INTO lines VALUES (?, ?)", [number, line])
        self.words[number] = entry.words

    def insert(self, entry: Entry, number: int | None = None) -> int:
        columns = self._columns(entry) | {"id": number}
        query = f"INSERT INTO games ({', '.join(columns)}) VALUES (?{', ?' * (len(columns) - 1)})"
        number = self.database.execute(query, list(columns.values())).lastrowid or 0
        self._write_parts(number, entry)
        return number

    def rewrite(self, number: int, entry: Entry) -> None:
        columns = self._columns(entry)
        query = f"UPDATE games SET revision = revision + 1, {' = ?, '.join(columns)} = ? WHERE id = ?"
        self.database.execute(query, [*columns.values(), number])
        self._write_parts(number, entry)


@contextmanager
def writing_games(library: Library) -> Iterator[Writer]:
    """One transaction."""
    with library.writing() as database:
        yield (writer := Writer(database))
        database.executemany("INSERT OR REPLACE INTO words (rowid, text) VALUES (?, ?)", writer.words.items())
