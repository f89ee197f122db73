"""The library's tables. A released migration never changes: a new version is a new entry at the end."""

import sqlite3
from pathlib import Path

from kibitz.errors import KibitzError

APPLICATION = int.from_bytes(b"Kbzl")
MIGRATIONS = [
    """
    CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB NOT NULL UNIQUE, moment TEXT NOT NULL,
        white TEXT NOT NULL, black TEXT NOT NULL, white_key TEXT NOT NULL, black_key TEXT NOT NULL,
        white_rating INTEGER, black_rating INTEGER, result TEXT NOT NULL, plies INTEGER NOT NULL,
        opening TEXT NOT NULL, time_control TEXT NOT NULL, words TEXT NOT NULL
    );
    CREATE INDEX games_by_moment ON games (moment);
    CREATE INDEX games_by_white ON games (white_key);
    CREATE INDEX games_by_black ON games (black_key);
    CREATE TABLE texts (game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE, pgn TEXT NOT NULL);
    CREATE TABLE reviews (
        game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
        white_accuracy REAL, black_accuracy REAL, review TEXT NOT NULL
    );
    CREATE TABLE drills (
        id INTEGER PRIMARY KEY AUTOINCREMENT, game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
        ply INTEGER NOT NULL, player_key TEXT NOT NULL, avoided REAL NOT NULL, due REAL, card TEXT,
        UNIQUE (game, ply)
    );
    CREATE INDEX drills_by_player ON drills (player_key, due);
    CREATE TABLE attempts (
        drill INTEGER NOT NULL REFERENCES drills ON DELETE CASCADE,
        time REAL NOT NULL, move TEXT, solved INTEGER NOT NULL
    );
    CREATE INDEX attempts_by_drill ON attempts (drill);
    CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL)
    """,
]


class LibraryError(KibitzError):
    """The library cannot be used, or lacks what was asked for."""


def _version(database: sqlite3.Connection, path: Path) -> int:
    (application,), (version,) = (
        database.execute(f"PRAGMA {name}").fetchone() for name in ("application_id", "user_version")
    )
    if application != APPLICATION and database.execute("SELECT 1 FROM sqlite_master").fetchone():
        raise LibraryError(f"{path} is not a Kibitz library")
    if version > len(MIGRATIONS):
        raise LibraryError(f"{path} has schema version {version}, and needs a newer Kibitz")
    return int(version)


def migrate(database: sqlite3.Connection, path: Path) -> None:
    """All the way, or not at all. Raises LibraryError."""
    if _version(database, path) == len(MIGRATIONS):
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        for migration in MIGRATIONS[_version(database, path) :]:  # another process may have got there first
            for statement in migration.split(";"):
                database.execute(statement)
        database.execute(f"PRAGMA application_id = {APPLICATION}")
        database.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    database.execute("PRAGMA journal_mode = WAL")
