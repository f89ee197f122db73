"""Where files are kept, and the one rule for writing them.

A command calls `check_output` before it starts work, and then writes with `write_text`, `replacing` or `streaming`.
"""

import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

import platformdirs

from kibitz.errors import OutputError

LIBRARY = "library.sqlite"
_LIBRARY_FILES = [LIBRARY + ending for ending in ("", "-wal", "-shm", "-journal")]
_STDIN, _STDOUT, _STDERR = range(3)


def cache_home() -> Path:
    """For what can be made again."""
    return Path(os.environ.get("KIBITZ_CACHE") or platformdirs.user_cache_path("kibitz", appauthor=False))


def data_home() -> Path:
    """For the user's own games and profiles. Whoever opens something in it calls `private_folder` first."""
    return Path(os.environ.get("KIBITZ_HOME") or platformdirs.user_data_path("kibitz", appauthor=False))


def _close_to_others(path: Path) -> None:
    with suppress(OSError):  # on a read-only disk, reading must go on
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & 0o077 and not mode & stat.S_ISVTX:  # a sticky folder, such as /tmp, is meant for everyone
            path.chmod(mode & ~0o077)


def private_folder(folder: Path) -> Path:
    """Make the folder if need be. It, and any library and profiles in it, become the owner's alone."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    for path in (folder, *folder.glob(f"{LIBRARY}*"), *folder.glob("profiles"), *folder.glob("profiles/*")):
        _close_to_others(path)
    return folder


def private_file(path: Path) -> Path:
    """Make an empty file if there is none, for the owner alone. SQLite gives its side files the same permissions."""
    if not path.exists():
        path.touch(0o600)
    _close_to_others(path)
    return path


def _status(file: Path | int) -> os.stat_result | None:
    try:
        return os.fstat(file) if isinstance(file, int) else file.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        if isinstance(file, int):  # a closed stream
            return None
        raise


def _is_same(path: Path, other: Path | int) -> bool:
    """Under any name or link. A file that is not there yet is known by its path."""
    one, two = _status(path), _status(other)
    if one and two:
        return os.path.samestat(one, two)
    return isinstance(other, Path) and path.resolve() == other.resolve()


def _stream_at(path: Path) -> Path | int | None:
    """What to open if `path` is a pipe, a device or this program's own output, none of which can be replaced."""
    status = _status(path)
    if status is None:
        return None
    own = next((stream for stream in (_STDOUT, _STDERR) if _is_same(path, stream)), None)
    return own or (None if stat.S_ISREG(status.st_mode) else path)


def is_stream(path: Path) -> bool:
    """Whether what is written to `path` passes through it and cannot be read back."""
    return _stream_at(path) is not None


def check_output(path: Path | None, force: bool, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse, before any work, an output that would destroy something or cannot be written. Raises OutputError.

    `force` allows an existing file to be replaced: the user said --force, or the run resumes its own output.
    Even then one of the `inputs`, redirected standard input and the library are refused.
    """
    if path is None:
        return
    if path.is_dir():
        raise OutputError(f"{path} is a folder, and a file is needed")
    if any(_is_same(path, data_home() / name) for name in _LIBRARY_FILES):
        raise OutputError(f"{path} is the library, and is never written over")
    if path.exists() and not path.is_file():
        return
    if _is_same(path, _STDIN) or any(_is_same(path, each) for each in inputs if each and str(each) != "-"):
        raise OutputError(f"{path} is an input of this command, and is never written over")
    if is_stream(path):
        return
    if path.exists() and not force:
        raise OutputError(f"{path} exists already: choose another name, or replace it with --force")
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir():
        raise OutputError(f"{path} cannot be written: {folder} is not a folder")
    if not os.access(folder, os.W_OK):
        raise OutputError(f"{path} cannot be written: {folder} is read-only")


def _new_mode(path: Path) -> int:
    """Before the umask. The folders above `path` are made."""
    home = data_home().resolve()
    if is_private := path.is_relative_to(home):
        home.mkdir(0o700, parents=True, exist_ok=True)
    path.parent.mkdir(0o700 if is_private else 0o777, parents=True, exist_ok=True)
    return 0o600 if is_private else 0o666


def _pour(draft: Path, target: Path | int) -> None:
    with draft.open("rb") as source, open(target, "wb", closefd=isinstance(target, Path)) as sink:
        shutil.copyfileobj(source, sink)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty file to write to. Once the block ends without an error, its content becomes that of `path`.

    A crash leaves the old file or the new one. Permissions are kept, and links and pipes are written through.
    """
    if (stream := _stream_at(path)) is not None:
        with tempfile.TemporaryDirectory() as folder:
            yield private_file(Path(folder, path.name))
            _pour(Path(folder, path.name), stream)
        return
    ending, path = path.suffix[:16], path.resolve()  # the ending tells some writers the format
    old, draft = _status(path), path.with_name(f".draft-{secrets.token_hex(4)}{ending}")
    draft.touch(0o600 if old else _new_mode(path), exist_ok=False)
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        if old and old.st_nlink > 1:  # a new file would leave the other names with the old content
            _pour(draft, path)
            return
        if old:
            with suppress(OSError, AttributeError):  # not allowed, or Windows
                os.chown(draft, old.st_uid, old.st_gid)
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, pieces: Iterable[str]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)


@contextmanager
def streaming(path: Path) -> Iterator[TextIO]:
    """For long work whose finished parts must survive a kill: `path` is emptied, and gets each line at once."""
    target = _stream_at(path) or path.resolve()
    if isinstance(target, Path) and not target.exists():
        target.touch(_new_mode(target))
    with open(target, "w", buffering=1, encoding="utf-8", newline="", closefd=isinstance(target, Path)) as file:
        yield file
