"""The results of a run so far, in a file that survives a kill at any moment."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from kibitz.errors import KibitzError

VERSION = 1
_APPLICATION = int.from_bytes(b"Kbzj")


class JournalError(KibitzError):
    """A file holds something other than this run, or is in use."""


class Journal:
    """Results by task number, each either bytes or what JSON can hold. One process uses it at a time.

    `settings` are all that the results depend on. A journal that was begun with others is refused and left as it is;
    None takes those of an existing one. Raises JournalError.
    """

    def __init__(self, path: Path, settings: Mapping[str, object] | None) -> None:
        self.path = path
        if settings is None and not path.is_file():
            raise JournalError(f"{path}: no such file")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._file = sqlite3.connect(path, timeout=0, isolation_level=None)
        except sqlite3.Error as error:
            raise JournalError(f"{path} cannot be opened: {error}") from None
        try:
            self.settings = self._claim(None if settings is None else json.loads(json.dumps(dict(settings))))
        except sqlite3.Error as error:
            self.close()
            busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            fault = "is in use by another run" if busy else f"cannot serve as a journal: {error}"
            raise JournalError(f"{path} {fault}") from None
        except JournalError:
            self.close()
            raise

    def _claim(self, settings: dict[str, Any] | None) -> dict[str, Any]:
        run = self._file.execute
        run("PRAGMA locking_mode = EXCLUSIVE")
        run("BEGIN EXCLUSIVE")
        if settings is not None and not run("SELECT 1 FROM sqlite_master").fetchone():
            run(f"PRAGMA application_id = {_APPLICATION}")
            run(f"PRAGMA user_version = {VERSION}")
            run("CREATE TABLE results (number INTEGER PRIMARY KEY, result BLOB)")
            run("CREATE TABLE run (settings TEXT)")
            run("INSERT INTO run VALUES (?)", [json.dumps(settings)])
        run("COMMIT")
        if run("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise JournalError(f"{self.path} is not a Kibitz journal")
        if (version := run("PRAGMA user_version").fetchone()[0]) > VERSION:
            raise JournalError(f"{self.path} has format version {version}, and needs a newer Kibitz")
        earlier: dict[str, Any] = json.loads(run("SELECT settings FROM run").fetchone()[0])
        settings = earlier if settings is None else settings
        for key in sorted(earlier.keys() | settings.keys()):
            if earlier.get(key) != settings.get(key):
                raise JournalError(
                    f"{self.path} belongs to another run, whose {key} was {earlier.get(key)}, not {settings.get(key)}"
                )
        run("PRAGMA journal_mode = WAL")
        run("PRAGMA synchronous = NORMAL")
        return earlier

    def add(self, number: int, result: Any) -> None:
        """Keep a result, unless this task has one already."""
        stored = result if isinstance(result, bytes) else json.dumps(result, separators=(",", ":"))
        try:
            self._file.execute("INSERT OR IGNORE INTO results VALUES (?, ?)", [number, stored])
        except sqlite3.OperationalError as error:
            raise JournalError(f"{self.path} cannot be written: {error}") from None

    def __contains__(self, number: int) -> bool:
        return self._file.execute("SELECT 1 FROM results WHERE number = ?", [number]).fetchone() is not None

    def __getitem__(self, number: int) -> Any:
        row = self._file.execute("SELECT result FROM results WHERE number = ?", [number]).fetchone()
        if row is None:
            raise KeyError(number)
        return _decoded(row[0])

    def __len__(self) -> int:
        return int(self._file.execute("SELECT count(*) FROM results").fetchone()[0])

    def items(self) -> Iterator[tuple[int, Any]]:
        """In order of number, read as they are needed."""
        for number, stored in self._file.execute("SELECT number, result FROM results ORDER BY number"):
            yield number, _decoded(stored)

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _decoded(stored: bytes | str) -> Any:
    return stored if isinstance(stored, bytes) else json.loads(stored)
