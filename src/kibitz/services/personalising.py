"""Learning how one person plays: a profile for `human`, and the rating that their moves suggest."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from kibitz.formats.pgn.game import Game
from kibitz.formats.ratings import within_range
from kibitz.library import games as stored_games
from kibitz.library import people, profiles
from kibitz.library.database import Library
from kibitz.library.errors import NotFoundError
from kibitz.library.filters import Filter
from kibitz.models.human import fitting, rating
from kibitz.models.human.person import person_in
from kibitz.models.human.profile import Profile
from kibitz.services.progress import Progress
from kibitz.services.workshop import Workshop

Gains = dict[str, fitting.Gain]


@dataclass(frozen=True)
class Fitted:
    path: Path
    profile: Profile
    gains: Gains
    """On their latest games, of a profile from the earlier ones. Empty where there are too few."""


@dataclass(frozen=True)
class Estimated:
    name: str
    pool: str
    estimate: rating.RatingEstimate


def _fit(shop: Workshop, games: Iterable[Game], name: str, progress: Progress) -> tuple[Profile, Gains]:
    person = person_in(games, name, fitting.MOST_GAMES)
    with shop.model() as model:
        return fitting.fit_profile(model, person, progress.show)


def personalise(shop: Workshop, games: Iterable[Game], name: str, path: Path, progress: Progress) -> Fitted:
    """Fit a profile to the games that `name` played, and write it. Raises KibitzError."""
    profile, gains = _fit(shop, games, name, progress)
    profile.save(path)
    return Fitted(path, profile, gains)


def _games_of(library: Library, who: people.Person, progress: Progress) -> Iterator[Game]:
    """Oldest first, all under their main name."""
    if not (rows := stored_games.search(library, Filter(person=who.id), fitting.MOST_GAMES)):
        raise NotFoundError(f"the library has no games of {who.name} to learn from")
    for done, row in enumerate(reversed(rows)):
        progress.show(None, f"reading game {done + 1:,} of {len(rows):,}")
        with suppress(NotFoundError):  # deleted meanwhile
            game = stored_games.game(library, row.id)
            game.tags["White" if row.colour == "white" else "Black"] = who.name
            yield game


def make_profile(shop: Workshop, person: int, progress: Progress) -> Fitted:
    """From their games in the library, and with their rating there. They are an opponent from then on."""
    with shop.library() as library:
        who = people.get(library, person)
        profile, gains = _fit(shop, _games_of(library, who, progress), who.name, progress)
        path = profiles.path_for(library, who)
    if who.rating:
        profile = replace(profile, rating=within_range(who.rating), pool=who.pool or profile.pool)
    progress.check()
    profile.save(path)
    return Fitted(path, profile, gains)


def estimate_rating(
    shop: Workshop, games: Iterable[Game], name: str, progress: Progress, pool: str | None = None
) -> Estimated:
    """From their latest games, by default on the scale of their site. Raises KibitzError."""
    person = person_in(games, name, rating.MOST_GAMES)
    pool = pool or person.latest()[1]
    with shop.model() as model:
        return Estimated(person.name, pool, rating.estimate_rating(model, person, pool, progress.show))
