"""Opening the library: one SQLite file that only its owner can read."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Self

from kibitz.files import LIBRARY, data_home, private_file, private_folder
from kibitz.library.errors import LibraryError
from kibitz.library.schema import VERSION, create_tables, version_of

PROFILES = "profiles"
_PATIENCE = 120
"""Seconds to wait for another writer, which may be migrating a large library."""
_WRITING_CACHE = 32_000
"""In kB, at most. It holds the indices that a large import adds to."""
_CANNOT_WRITE = {sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR}


def row_id(number: int) -> int:
    """An id from outside may be too large for SQLite. No row has the one that it then becomes."""
    return number if 0 < number < 2**63 else 0


def _connect(address: str) -> sqlite3.Connection:
    database = sqlite3.connect(address, uri=True, timeout=_PATIENCE, isolation_level=None, check_same_thread=False)
    database.row_factory = sqlite3.Row
    return database


def _make_private(path: Path) -> None:
    """Also what an earlier Kibitz left open to others."""
    if path.name == LIBRARY:
        private_folder(path.parent)
    private_file(path)


class Library:
    """By default the one in the user's data folder. One thread uses it; others open their own. Raises LibraryError.

    On a read-only or full disk it can still be read.
    """

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_home() / LIBRARY
        self.home = self.path.parent
        self._unwritable = ""
        try:
            _make_private(self.path)
            try:
                self._open(self.path.absolute().as_uri())
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF not in _CANNOT_WRITE or not self.path.is_file():
                    raise
                self._open_to_read()
                self._unwritable = str(error)
        except (sqlite3.Error, OSError) as error:
            raise LibraryError(f"{self.path} cannot be opened as a library: {error}") from None

    def _open(self, address: str) -> None:
        self.database = _connect(address)
        try:
            if version_of(self.database, self.path) < VERSION:
                self._upgrade(keep_copy=True)
            with suppress(sqlite3.OperationalError):  # this does not wait for others, so a later opening may do it
                self.database.execute("PRAGMA journal_mode = WAL")
            self.database.execute("PRAGMA foreign_keys = ON")
        except BaseException:
            self.database.close()
            raise

    def _open_to_read(self) -> None:
        """Without the shared index of the log, which is a file that SQLite would have to make."""
        log, address = Path(f"{self.path}-wal"), self.path.absolute().as_uri()
        unlocked = "win32-none" if os.name == "nt" else "unix-none"
        has_log = log.is_file() and log.stat().st_size
        self.database = _connect(f"{address}?mode=ro&{f'vfs={unlocked}' if has_log else 'immutable=1'}")
        self.database.execute("PRAGMA locking_mode = EXCLUSIVE")
        self.database.execute("PRAGMA temp_store = MEMORY")
        if version_of(self.database, self.path) < VERSION:
            with closing(self.database) as old:
                self.database = _connect(":memory:")
                old.backup(self.database)
            self._upgrade(keep_copy=False)

    def _upgrade(self, *, keep_copy: bool) -> None:
        """All the way, or not at all."""
        with self.writing():
            version = version_of(self.database, self.path)  # another process may have got there first
            if version == 0:
                create_tables(self.database)
            elif version < VERSION:
                from kibitz.library.migration import migrate  # it builds on the modules that build on this one

                migrate(self, keep_copy=keep_copy)
        if 0 < version < VERSION:
            with suppress(sqlite3.OperationalError):  # it only gives the old tables' room back
                self.database.execute("VACUUM")

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, which is undone if the block fails. Inside another, it is part of that one."""
        if self._unwritable:
            raise LibraryError(f"{self.path} cannot be changed: its disk is read-only or full ({self._unwritable})")
        if self.database.in_transaction:
            yield self.database
            return
        self.database.execute(f"PRAGMA cache_size = -{_WRITING_CACHE}")
        self.database.execute("BEGIN IMMEDIATE")
        with self.database:
            yield self.database

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self.close()
        if isinstance(error, sqlite3.DatabaseError):
            raise LibraryError(f"{self.path}: {error}") from error
