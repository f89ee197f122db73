"""Where files are kept, and writing one so that a crash leaves either the old one or the new one."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def cache_home() -> Path:
    """For what can be made again."""
    return Path(os.environ.get("KIBITZ_CACHE") or platformdirs.user_cache_path("kibitz", appauthor=False))


def data_home() -> Path:
    """For the user's own games and profiles."""
    return Path(os.environ.get("KIBITZ_HOME") or platformdirs.user_data_path("kibitz", appauthor=False))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to. It replaces `path` once the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".draft-{secrets.token_hex(4)}-{path.name}")
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, pieces: Iterable[str]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces)
