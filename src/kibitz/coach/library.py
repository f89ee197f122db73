"""The user's games and their reviews, in SQLite."""

import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self

import chess

from kibitz.coach.judging import BLUNDER, MISTAKE
from kibitz.coach.review import Review
from kibitz.coach.schema import LibraryError, migrate
from kibitz.files import data_home
from kibitz.formats.openings import opening_of
from kibitz.formats.pgn.dates import moment_of
from kibitz.formats.pgn.game import Game
from kibitz.formats.pgn.reading import read_games
from kibitz.models.human.person import name_key, unknown_name

_AT_ONCE, _MOST_WORDS = 500, 12
_LISTED = """id, moment, white, black, white_rating, black_rating, result, plies, opening, time_control,
    white_accuracy, black_accuracy, reviews.game IS NOT NULL AS reviewed"""
_NEWEST = "ORDER BY moment DESC, id DESC"


@dataclass
class Imported:
    added: int = 0
    known: int = 0


def _row(game: Game) -> dict[str, Any]:
    tags, start = game.tags, game.start()
    white, black, moment = tags.get("White", "?"), tags.get("Black", "?"), moment_of(tags)
    # What stays the same when a game is exported again, with or without clocks and notes.
    identity = name_key(white), name_key(black), moment, tags.get("Round", "").strip("?-"), start.fen(), game.result
    opening = opening_of(start, game.moves)
    words = (
        white,
        black,
        moment,
        moment.replace("-", "."),
        game.result,
        tags.get("Event", ""),
        *((opening.eco, opening.name) if opening else ()),
    )
    return {
        "digest": hashlib.sha256(json.dumps(identity).encode() + game.codes.astype("<u2").tobytes()).digest()[:16],
        "moment": moment,
        "white": white,
        "black": black,
        "white_key": identity[0],
        "black_key": identity[1],
        "white_rating": game.rating(chess.WHITE),
        "black_rating": game.rating(chess.BLACK),
        "result": game.result,
        "plies": len(game.codes),
        "opening": opening.name if opening else "",
        "time_control": tags.get("TimeControl", ""),
        "words": name_key(" ".join(words)),
    }


def _matching(search: str) -> tuple[str, list[str]]:
    words = name_key(search).split()[:_MOST_WORDS]
    return " AND ".join(["1", *["instr(words, ?)"] * len(words)]), words


class Library:
    """By default the one in the user's data folder. One thread uses it; others open their own. Raises LibraryError."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path = path or data_home() / "library.sqlite"
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self.database = sqlite3.connect(path, timeout=30, check_same_thread=False)
            self.database.row_factory = sqlite3.Row
            migrate(self.database, path)
        except sqlite3.Error as error:
            raise LibraryError(f"{path} cannot be opened as a library: {error}") from None
        self.database.execute("PRAGMA foreign_keys = ON")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self.database.close()
        if isinstance(error, sqlite3.DatabaseError):
            raise LibraryError(f"{self.path}: {error}") from error

    def _insert(self, row: dict[str, Any], text: str) -> tuple[int, bool]:
        if known := self.database.execute("SELECT id FROM games WHERE digest = ?", [row["digest"]]).fetchone():
            return known[0], False
        added = self.database.execute(
            f"INSERT INTO games ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", list(row.values())
        )
        self.database.execute("INSERT INTO texts VALUES (?, ?)", [added.lastrowid, text])
        return added.lastrowid or 0, True

    def _insert_all(self, rows: list[tuple[dict[str, Any], str]]) -> list[tuple[int, bool]]:
        with self.database:
            self.database.execute("BEGIN IMMEDIATE")
            return [self._insert(row, text) for row, text in rows]

    def add(self, game: Game) -> int:
        """The game's id, whether or not it was there already."""
        return self._insert_all([(_row(game), game.text)])[0][0]

    def add_all(self, games: Iterable[Game], tally: Imported) -> None:
        """Games with no move are passed over. If `games` fails midway, those before are kept."""
        rest, is_full = (game for game in games if len(game.codes)), True
        while is_full:
            rows: list[tuple[dict[str, Any], str]] = []
            try:
                rows.extend((_row(game), game.text) for game in islice(rest, _AT_ONCE))
            finally:
                added = sum(is_new for _, is_new in self._insert_all(rows))
                tally.added, tally.known = tally.added + added, tally.known + len(rows) - added
            is_full = len(rows) == _AT_ONCE

    def count(self, search: str = "") -> int:
        condition, words = _matching(search)
        return int(self.database.execute(f"SELECT count(*) FROM games WHERE {condition}", words).fetchone()[0])

    def search(self, search: str = "", limit: int = 50, offset: int = 0) -> list[dict[str, Any]]:
        """Newest first. Every word must occur in the names, event, date, result or opening."""
        condition, words = _matching(search)
        # Sorting what a scan finds is quicker than walking the whole index for a rare word.
        page = f"SELECT id FROM games {'NOT INDEXED' if words else ''} WHERE {condition} {_NEWEST} LIMIT ? OFFSET ?"
        query = f"SELECT {_LISTED} FROM games LEFT JOIN reviews ON game = id WHERE id IN ({page}) {_NEWEST}"
        return [dict(row) for row in self.database.execute(query, [*words, limit, offset])]

    def text(self, number: int) -> str:
        if not (
            found := self.database.execute("SELECT pgn FROM texts WHERE game = ?", [min(number, 2**62)]).fetchone()
        ):
            raise LibraryError(f"the library has no game {number}")
        return str(found[0])

    def game(self, number: int) -> Game:
        return next(read_games(self.text(number).encode())).detached()

    def export(self, search: str = "") -> Iterator[str]:
        """Each game as it was imported, oldest first. One that came without tags or a result gets them."""
        condition, words = _matching(search)
        query = f"SELECT pgn, result FROM games JOIN texts ON game = id WHERE {condition} ORDER BY moment, id"
        for text, result in self.database.execute(query, words):
            head, tail = (
                "" if text.startswith("[") else '[Event "?"]\n\n',
                "" if text.endswith(("*", "1-0", "0-1", "1/2")) else f"\n{result}",
            )
            yield f"{head}{text}{tail}\n\n"

    def delete(self, number: int) -> None:
        """With its review and drills."""
        self.text(number)
        with self.database:
            self.database.execute("DELETE FROM games WHERE id = ?", [number])

    def players(self, most: int = 50) -> Counter[str]:
        """Those with most games."""
        sides = " UNION ALL ".join(
            f"SELECT {side}_key AS key, count(*) AS games, max(id) AS id FROM games GROUP BY 1"
            for side in ("white", "black")
        )
        busiest = f"""SELECT key, sum(games) AS games, max(id) AS id FROM ({sides})
            WHERE key != '?' GROUP BY 1 ORDER BY 2 DESC LIMIT ?"""
        query = f"""SELECT iif(white_key = key, white, black), busiest.games
            FROM ({busiest}) AS busiest JOIN games USING (id) ORDER BY 2 DESC"""
        return Counter(dict(map(tuple, self.database.execute(query, [most]))))

    def player(self, name: str | None) -> str:
        """A name as the games spell it; by default, the one with most games. Raises KibitzError."""
        if not name:
            if not (busiest := self.players(1)):
                raise LibraryError("the library has no player's games yet: import some")
            return next(iter(busiest))
        query = "SELECT iif(white_key = ?1, white, black) FROM games WHERE white_key = ?1 OR black_key = ?1 LIMIT 1"
        if not (found := self.database.execute(query, [name_key(name)]).fetchone()):
            raise unknown_name(name, self.players(12))
        return str(found[0])

    def games_of(self, name: str, most: int = -1) -> list[dict[str, Any]]:
        """Newest first, with the `colour` that they had."""
        query = f"""SELECT {_LISTED}, iif(white_key = ?1, 'white', 'black') AS colour
            FROM games LEFT JOIN reviews ON game = id WHERE white_key = ?1 OR black_key = ?1 {_NEWEST} LIMIT ?2"""
        return [dict(row) for row in self.database.execute(query, [name_key(name), most])]

    def review(self, number: int) -> Review | None:
        found = self.database.execute("SELECT review FROM reviews WHERE game = ?", [number]).fetchone()
        return Review.from_json(json.loads(found[0])) if found else None

    def keep_review(self, number: int, review: Review) -> None:
        """Each mistake and blunder becomes a drill. A game that was deleted meanwhile stays so."""
        with self.database:
            row = (
                review.accuracy["white"],
                review.accuracy["black"],
                json.dumps(asdict(review), separators=(",", ":")),
                number,
            )
            self.database.execute("INSERT OR IGNORE INTO reviews SELECT id, ?, ?, ? FROM games WHERE id = ?", row)
            self.database.executemany(
                "INSERT OR IGNORE INTO drills (game, ply, player_key, avoided) "
                "SELECT id, ?, iif(?, white_key, black_key), ? FROM games WHERE id = ?",
                [
                    (ply, move.colour == "white", move.avoided, number)
                    for ply, move in enumerate(review.moves)
                    if move.judgement in (MISTAKE, BLUNDER)
                ],
            )

    def note(self, key: str) -> Any:
        """Something small that is kept beside the games, such as how far an import has come."""
        found = self.database.execute("SELECT value FROM notes WHERE key = ?", [key]).fetchone()
        return json.loads(found[0]) if found else None

    def keep_note(self, key: str, value: Any) -> None:
        with self.database:
            self.database.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", [key, json.dumps(value)])
