"""Imported puzzles. There may be millions, so they have a file of their own, outside the library and its backups."""

import random
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from kibitz.files import private_file, private_folder
from kibitz.formats.puzzles import Row
from kibitz.library.errors import LibraryError

FILE_NAME = "puzzles.sqlite"
VERSION = 1
BAND = 25
"""Points of rating. Rows are added at the end of each band's run in an index, so few of its pages are in use."""
INDEXED = (
    "hangingPiece",
    "fork",
    "pin",
    "skewer",
    "discoveredAttack",
    "trappedPiece",
    "capturingDefender",
    "deflection",
    "attraction",
    "overloadedPiece",
    "interference",
    "intermezzo",
    "zugzwang",
    "promotion",
    "backRankMate",
    "mate",
    "mateThreat",
    "doubleAttack",
    "sacrifice",
    "defensiveMove",
    "temptation",
)
"""The themes that can be searched for. Each has a bit of `flags`, so a change needs a new version."""
_BITS = {theme: 1 << index for index, theme in enumerate(INDEXED)}
_APPLICATION = int.from_bytes(b"Kbzp")
_CACHE_KILOBYTES = 160_000
_TABLES = (
    """CREATE TABLE puzzles (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL, digest INTEGER NOT NULL, fen TEXT NOT NULL, moves TEXT NOT NULL,
        rating INTEGER NOT NULL, themes TEXT NOT NULL, url TEXT NOT NULL, note TEXT NOT NULL,
        band INTEGER NOT NULL, flags INTEGER NOT NULL, UNIQUE (id, digest))""",
    "CREATE INDEX by_band ON puzzles (band)",
    *(f"CREATE INDEX with_{theme} ON puzzles (band) WHERE flags & {bit}" for theme, bit in _BITS.items()),
    "CREATE TABLE unfinished (file TEXT PRIMARY KEY, line INTEGER NOT NULL)",
)
_ROW = "SELECT number, id, fen, moves, rating, themes, url, note FROM puzzles"


def _columns(row: Row) -> tuple[object, ...]:
    flags = sum([_BITS.get(theme, 0) for theme in set(row.themes.split())])
    digest = zlib.crc32(f"{row.fen}{row.moves}".encode())  # two collections may both have a puzzle 1
    return row.id, digest, *row[2:], (row.rating or 0) // BAND, flags


class ImportedPuzzles:
    """The file in a data folder. It is made by the first puzzle that is added. Raises LibraryError."""

    def __init__(self, home: Path, *, create: bool = False) -> None:
        self.path = home / FILE_NAME
        if create:
            private_folder(home)
            private_file(self.path)
        self._database = sqlite3.connect(self.path if self.path.exists() else ":memory:", 60, isolation_level=None)
        try:
            self._prepare()
        except (sqlite3.Error, LibraryError) as error:
            self._database.close()
            raise LibraryError(f"{self.path} cannot be used ({error}): delete it, and import again") from None

    def _prepare(self) -> None:
        run = self._database.execute
        if not run("SELECT 1 FROM sqlite_master").fetchone():
            run("PRAGMA journal_mode = WAL")
            with self._database:
                run("BEGIN IMMEDIATE")
                for statement in () if run("SELECT 1 FROM sqlite_master").fetchone() else _TABLES:
                    run(statement)
                run(f"PRAGMA application_id = {_APPLICATION}")
                run(f"PRAGMA user_version = {VERSION}")
        if (*run("PRAGMA application_id").fetchone(), *run("PRAGMA user_version").fetchone()) != (
            _APPLICATION,
            VERSION,
        ):
            raise LibraryError("it is not this version's file of puzzles")
        run(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        run("PRAGMA synchronous = NORMAL")

    def __len__(self) -> int:
        return int(self._database.execute("SELECT coalesce(max(number), 0) FROM puzzles").fetchone()[0])

    def __iter__(self) -> Iterator[Row]:
        return map(Row._make, self._database.execute(f"{_ROW} ORDER BY number"))

    def add(self, rows: Iterable[Row], file: str = "", line: int = 0) -> int:
        """How many were new. In the same transaction it is noted that `file` has been read up to `line`."""
        with self._database as database:
            database.execute("BEGIN IMMEDIATE")
            query = "INSERT OR IGNORE INTO puzzles VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            added = database.executemany(query, map(_columns, rows)).rowcount
            if file:
                database.execute("INSERT OR REPLACE INTO unfinished VALUES (?, ?)", [file, line])
        return added

    def lines_read(self, file: str) -> int:
        """By an import that did not finish."""
        found = self._database.execute("SELECT line FROM unfinished WHERE file = ?", [file]).fetchone()
        return found[0] if found else 0

    def finish(self, file: str) -> None:
        self._database.execute("DELETE FROM unfinished WHERE file = ?", [file])

    def near(self, rating: int, theme: str | None, dice: random.Random, reach: int = 4000) -> Iterator[Row]:
        """The puzzles within about `reach` points, nearest first, each band from a random one on."""
        condition, centre = f"AND flags & {_BITS[theme]}" if theme else "", rating // BAND
        first = dice.randrange(len(self) + 1)
        for offset in sorted(range(-reach // BAND, reach // BAND + 1), key=abs):
            for comparison in (">=", "<"):
                query = f"{_ROW} WHERE band = ? AND number {comparison} ? {condition} ORDER BY number"
                yield from map(Row._make, self._database.execute(query, [centre + offset, first]))

    def has(self, theme: str) -> bool:
        query = f"SELECT 1 FROM puzzles INDEXED BY with_{theme} WHERE flags & {_BITS[theme]} AND band >= 0"
        return self._database.execute(query).fetchone() is not None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._database.close()
        if isinstance(error, sqlite3.DatabaseError):
            raise LibraryError(f"{self.path}: {error}") from error
