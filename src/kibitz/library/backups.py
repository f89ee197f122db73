"""All that the user has stored, as one zip file: the library and the profiles."""

import shutil
import sqlite3
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from kibitz.files import LIBRARY, private_folder, replacing
from kibitz.library import profiles
from kibitz.library.database import PROFILES, Library
from kibitz.library.errors import LibraryError

_SQLITE = b"SQLite format 3\0"
_SLIGHT = "people", "names", "accounts", "documents"
"""Tables that a first visit to the app fills."""


@dataclass(frozen=True)
class Contents:
    games: int
    reviews: int
    cards: int
    profiles: int
    replaced: Path | None = None
    """After a restore, where that which was there before has been kept."""


def _contents(library: Library, replaced: Path | None = None) -> Contents:
    query = "SELECT (SELECT count(*) FROM games), (SELECT count(*) FROM reviews), (SELECT count(*) FROM cards)"
    games, reviews, cards = library.database.execute(query).fetchone()
    return Contents(games, reviews, cards, len(profiles.paths(library)), replaced)


def back_up(library: Library, path: Path) -> Contents:
    """The library may be in use meanwhile."""
    with TemporaryDirectory() as folder, replacing(path) as draft:
        draft.chmod(0o600)
        with closing(sqlite3.connect(copy := Path(folder, LIBRARY))) as database:
            library.database.backup(database)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.write(copy, LIBRARY)
            for profile in profiles.paths(library):
                archive.write(profile, f"{PROFILES}/{profile.name}")
    return _contents(library)


def _unzip(path: Path, folder: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        wanted = [each for each in archive.infolist() if each.filename.startswith(f"{PROFILES}/")]
        wanted.append(archive.getinfo(LIBRARY))
        if (size := sum(each.file_size for each in wanted)) > shutil.disk_usage(folder).free / 3:
            raise LibraryError(f"restoring {size >> 20:,} MB takes three times as much room, which the disk lacks")
        archive.extractall(folder, wanted)  # which writes nothing outside the folder


def _is_bare(path: Path) -> bool:
    """Whether it is a library's own file, which says nothing of profiles."""
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE


@contextmanager
def _opened(path: Path, home: Path) -> Iterator[Library]:
    """A checked copy of what a backup holds, brought up to today's version. A library's own file will do too."""
    with TemporaryDirectory(prefix=".restoring-", dir=home) as name:
        folder = Path(name)
        try:
            if _is_bare(path):
                with closing(sqlite3.connect(path)) as old, closing(sqlite3.connect(folder / LIBRARY)) as copy:
                    old.backup(copy)
            else:
                _unzip(path, folder)
            if not (folder / LIBRARY).stat().st_size:
                raise KeyError
            library = Library(folder / LIBRARY)
        except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, sqlite3.Error):
            raise LibraryError(f"{path.name} is not a backup of Kibitz, or is damaged") from None
        except LibraryError as error:
            raise LibraryError(str(error).replace(str(folder / LIBRARY), path.name)) from None
        with closing(library):
            if not _is_sound(library):
                raise LibraryError(f"{path.name} is damaged")
            yield library


def _is_sound(library: Library) -> bool:
    try:
        _contents(library)
        return bool(library.database.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except sqlite3.DatabaseError:
        return False


def _filled_tables(library: Library) -> set[str]:
    run = library.database.execute
    tables = run("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'words*'").fetchall()
    return {name for (name,) in tables if run(f'SELECT 1 FROM "{name}"').fetchone()} - {"sqlite_sequence"}


def _unused_name(home: Path, ending: str) -> Path:
    stem = f"before-restore-{time.strftime('%Y-%m-%d')}"
    return next(path for number in range(1, 10**6) if not (path := home / f"{stem}-{number}{ending}").exists())


def _make_way(home: Path, force: bool) -> Path | None:
    """Keep what is there, and say where."""
    try:
        with Library(home / LIBRARY) as library:
            tables, has_profiles = _filled_tables(library), bool(profiles.paths(library))
            is_in_use = has_profiles or not tables.issubset(_SLIGHT)
            if (force or not is_in_use) and (tables or has_profiles):
                back_up(library, kept := _unused_name(home, ".zip"))
                return kept
    except LibraryError:  # it is damaged, which is when a backup is needed most
        is_in_use = True
        if force:
            (kept := _unused_name(home, "")).mkdir(0o700)
            for name in (LIBRARY, f"{LIBRARY}-wal", f"{LIBRARY}-shm"):
                if (home / name).exists():
                    (home / name).rename(kept / name)
            if (home / PROFILES).is_dir():
                shutil.copytree(home / PROFILES, kept / PROFILES)
            return kept
    if is_in_use:
        raise LibraryError("there is a library here already: --force replaces it, and keeps a copy of it")
    return None


def restore(home: Path, path: Path, force: bool = False) -> Contents:
    """Nothing changes unless the backup is sound. Only `force` replaces a library that is in use."""
    with _opened(path, private_folder(home)) as backup:
        replaced = _make_way(home, force)
        with Library(home / LIBRARY) as library:
            backup.database.backup(library.database)  # one transaction, which a running app sees whole
            old, new = [] if _is_bare(path) else profiles.paths(library), profiles.paths(backup)
            for profile in new:
                with replacing(private_folder(home / PROFILES) / profile.name) as draft:
                    draft.chmod(0o600)
                    shutil.copyfile(profile, draft)
            for profile in old:
                if profile.name not in {each.name for each in new}:
                    profile.unlink()
            return _contents(library, replaced)
