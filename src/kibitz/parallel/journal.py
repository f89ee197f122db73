"""The results of a run so far, in a file that survives a kill at any moment."""

import hashlib
import json
import sqlite3
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from kibitz.errors import KibitzError

VERSION = 2
"""Version 1 has no checksums, and may not know its files."""
_APPLICATION = int.from_bytes(b"Kbzj")
_FILES = "files"


class JournalError(KibitzError):
    """A file cannot serve as this run's journal."""


class OtherRunError(JournalError):
    """A file holds something other than this run, or is damaged."""


def contents_of(files: Iterable[Path]) -> list[list[str]]:
    """Each file's name and digest."""
    found = []
    for path in dict.fromkeys(files):
        with path.open("rb") as file:
            found.append([path.name, hashlib.file_digest(file, "sha256").hexdigest()])
    return found


class Journal:
    """Results by task number, each either bytes or what JSON can hold. One process uses it at a time.

    `settings` and the content of `files` are all that the results depend on. A journal that was begun with others is
    refused and left as it is or, with `force`, begun anew; None is for a command without that flag. With no
    `settings`, those of an existing one are taken. Raises JournalError.
    """

    settings: dict[str, Any]
    version: int

    def __init__(
        self,
        path: Path,
        settings: Mapping[str, object] | None,
        files: Iterable[Path] = (),
        *,
        force: bool | None = None,
    ) -> None:
        self.path, self._files = path, list(files)
        if settings is None and not path.is_file():
            raise JournalError(f"{path}: no such file")
        wanted = None if settings is None else json.loads(json.dumps({**settings, _FILES: contents_of(self._files)}))
        path.parent.mkdir(parents=True, exist_ok=True)
        advice = "" if force is None else ". Choose another name, or begin anew with --force"
        try:
            self._open(wanted)
            if force:  # damage must show now, while the run can still begin anew
                deque(self.items(), 0)
        except OtherRunError as error:
            if not force:
                raise OtherRunError(f"{error}{advice}") from None
            self.close()
            path.write_bytes(b"")
            Path(f"{path.resolve()}-wal").unlink(missing_ok=True)
            self._open(wanted)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, ValueError, TypeError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_BUSY:
                raise JournalError(f"{self.path} is in use by another run") from None
            if code in (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                raise JournalError(f"{self.path} cannot be opened: {error}") from None
            if code == sqlite3.SQLITE_NOTADB:
                raise OtherRunError(f"{self.path} exists already, and is not a Kibitz journal") from None
            raise OtherRunError(f"{self.path} is damaged: {error}") from None

    def _open(self, settings: dict[str, Any] | None) -> None:
        written = max(
            (each.stat().st_mtime for each in (self.path, Path(f"{self.path}-wal")) if each.exists()), default=0
        )
        with self._reading():
            self._file = sqlite3.connect(self.path, timeout=0, isolation_level=None)
            try:
                self.settings = self._claim(settings)
                if settings is not None:
                    self._compare(settings, written)
                self._file.execute("PRAGMA journal_mode = WAL")
                self._file.execute("PRAGMA synchronous = NORMAL")
            except BaseException:
                self.close()
                raise

    def _claim(self, settings: dict[str, Any] | None) -> dict[str, Any]:
        """Returns the settings with which the journal was begun."""
        run = self._file.execute
        run("PRAGMA locking_mode = EXCLUSIVE")
        run("BEGIN EXCLUSIVE")
        if settings is not None and not run("SELECT 1 FROM sqlite_master").fetchone():
            run(f"PRAGMA application_id = {_APPLICATION}")
            run(f"PRAGMA user_version = {VERSION}")
            run("CREATE TABLE results (number INTEGER PRIMARY KEY, result BLOB, checksum INTEGER)")
            run("CREATE TABLE run (settings TEXT)")
            run("INSERT INTO run VALUES (?)", [json.dumps(settings)])
        run("COMMIT")
        if run("PRAGMA application_id").fetchone()[0] != _APPLICATION:
            raise OtherRunError(f"{self.path} exists already, and is not a Kibitz journal")
        self.version = run("PRAGMA user_version").fetchone()[0]
        if self.version > VERSION:
            raise OtherRunError(f"{self.path} has format version {self.version}, and needs a newer Kibitz")
        return dict(json.loads(run("SELECT settings FROM run").fetchone()[0]))

    def _compare(self, settings: dict[str, Any], written: float) -> None:
        earlier, stranger = self.settings, f"{self.path} belongs to another run"
        for key in sorted((earlier.keys() | settings.keys()) - {_FILES}):
            if earlier.get(key) != settings.get(key):
                raise OtherRunError(f"{stranger}, whose {key} was {earlier.get(key)}, not {settings.get(key)}")
        if _FILES in earlier:
            both = earlier[_FILES], settings[_FILES]
            changed = [
                name for name, digest in (*both[0], *both[1]) if any([name, digest] not in each for each in both)
            ]
        else:  # Only dates can tell. Those of Kibitz's own files are the day on which it was installed.
            own = Path(__file__).parents[1]
            changed = [each.name for each in self._files if each.stat().st_mtime > written and own not in each.parents]
        if changed:
            raise OtherRunError(f"{stranger}: {changed[0]} has changed since")
        if _FILES not in earlier:
            self.settings = settings
            self._file.execute("UPDATE run SET settings = ?", [json.dumps(settings)])

    def add(self, number: int, result: Any) -> None:
        """Keep a result, unless this task has one already."""
        stored = result if isinstance(result, bytes) else json.dumps(result, separators=(",", ":"))
        row = [number, stored, _checksum(number, stored)] if self.version > 1 else [number, stored]
        try:
            self._file.execute(f"INSERT OR IGNORE INTO results VALUES ({', '.join('?' * len(row))})", row)
        except sqlite3.Error as error:
            raise JournalError(f"{self.path} cannot be written: {error}") from None

    def __contains__(self, number: int) -> bool:
        with self._reading():
            return self._file.execute("SELECT 1 FROM results WHERE number = ?", [number]).fetchone() is not None

    def __getitem__(self, number: int) -> Any:
        with self._reading():
            row = self._file.execute("SELECT * FROM results WHERE number = ?", [number]).fetchone()
            if row is None:
                raise KeyError(number)
            return _decoded(*row)

    def __len__(self) -> int:
        with self._reading():
            return int(self._file.execute("SELECT count(*) FROM results").fetchone()[0])

    def items(self) -> Iterator[tuple[int, Any]]:
        """In order of number, read as they are needed."""
        with self._reading():
            for row in self._file.execute("SELECT * FROM results ORDER BY number"):
                yield row[0], _decoded(*row)

    def close(self) -> None:
        self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _checksum(number: int, stored: bytes | str) -> int:
    return zlib.crc32(stored.encode() if isinstance(stored, str) else stored, number & 0xFFFF_FFFF)


def _decoded(number: int, stored: bytes | str, checksum: int | None = None) -> Any:
    if checksum not in (None, _checksum(number, stored)):
        raise ValueError(f"result {number} does not match its checksum")
    return stored if isinstance(stored, bytes) else json.loads(stored)
