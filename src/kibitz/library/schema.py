"""The library's version and tables. Those in tables/ make version 2; a change to a released one needs a migration."""

import sqlite3
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from kibitz.library.errors import LibraryError

APPLICATION = int.from_bytes(b"Kbzl")
VERSION = 2


def version_of(database: sqlite3.Connection, path: Path) -> int:
    """0 for an empty file. Raises LibraryError if it is not ours, or too new."""
    query = """SELECT application_id, user_version, EXISTS (SELECT 1 FROM sqlite_master)
        FROM pragma_application_id, pragma_user_version"""
    application, version, has_tables = database.execute(query).fetchone()
    if application != APPLICATION and (has_tables or version):
        raise LibraryError(f"{path} is not a Kibitz library")
    if version > VERSION:
        raise LibraryError(f"{path} has schema version {version}, and needs a newer Kibitz")
    return int(version)


def _statements() -> Iterator[str]:
    """One at a time, because `executescript` would commit the transaction."""
    for file in sorted((files("kibitz.library") / "tables").iterdir(), key=lambda file: file.name):
        statement = ""
        for line in file.read_text(encoding="utf-8").splitlines(keepends=True) if file.name.endswith(".sql") else []:
            statement += line
            if sqlite3.complete_statement(statement):
                yield statement
                statement = ""
        yield statement


def create_tables(database: sqlite3.Connection) -> None:
    """Within the caller's transaction."""
    for statement in _statements():
        database.execute(statement)
    database.execute(f"PRAGMA application_id = {APPLICATION}")
    database.execute(f"PRAGMA user_version = {VERSION}")
