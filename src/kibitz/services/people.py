"""Who the user is, and which names are one person."""

from kibitz.errors import SpecError
from kibitz.formats.time_control import POOLS
from kibitz.library import people
from kibitz.library.database import Library
from kibitz.library.people import Person

LOWEST_RATING, HIGHEST_RATING = 100, 3500
"""What a person may really have. The human model takes the nearest that it knows."""
_POOL_NAMES = {"lichess": "lichess.org", "chesscom": "chess.com", "fics": "freechess.org"}


def _pool(text: str) -> str:
    typed = text.strip().casefold()
    if (pool := _POOL_NAMES.get(typed, typed)) not in POOLS:
        raise SpecError(f"a rating is from {', '.join(POOLS)}, not {text[:40]!r}")
    return pool


def rate(library: Library, person: int, rating: int | None = None, pool: str | None = None) -> Person:
    """A rating of 0 goes back to that of their latest game."""
    if rating and not LOWEST_RATING <= rating <= HIGHEST_RATING:
        raise SpecError(f"a rating is from {LOWEST_RATING} to {HIGHEST_RATING}, not {rating}")
    return people.update(library, person, rating=rating, pool=_pool(pool) if pool else None)


def introduce(library: Library, name: str, rating: int | None = None, pool: str | None = None) -> Person:
    """The user gives their name. The games under it, now and later, are theirs."""
    with library.writing():
        return rate(library, people.set_user(library, name).id, rating, pool)


def merge_names(library: Library, kept: str, other: str) -> Person:
    """The two become one person, who is called as the first is."""
    return people.merge(library, people.choose(library, kept).id, people.choose(library, other).id)
