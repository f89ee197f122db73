"""Where the profiles of people's play are kept: as files beside the library, which a player spec can name."""

import hashlib
from pathlib import Path

from kibitz.formats.names import name_key
from kibitz.library.database import PROFILES, Library
from kibitz.library.people import Person


def _path(library: Library, name: str) -> Path:
    return library.home / PROFILES / f"{hashlib.sha256(name_key(name).encode()).hexdigest()[:16]}.profile"


def find(library: Library, person: Person) -> Path | None:
    """The latest that was made under any of their names."""
    made = [path for name in person.names if (path := _path(library, name)).is_file()]
    return max(made, key=lambda path: path.stat().st_mtime, default=None)


def path_for(library: Library, person: Person) -> Path:
    """Where a new one goes."""
    (library.home / PROFILES).mkdir(mode=0o700, exist_ok=True)
    return find(library, person) or _path(library, person.name)


def paths(library: Library) -> list[Path]:
    """Also those that the user has put there."""
    return sorted(path for path in (library.home / PROFILES).glob("[!.]*") if path.is_file())
