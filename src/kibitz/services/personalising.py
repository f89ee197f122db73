"""Learning how one person plays: a profile for `human`, and the rating that their moves suggest."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import chess

from kibitz.arena.endings import side
from kibitz.formats.pgn.game import Game
from kibitz.library import games as stored_games
from kibitz.library import people, profiles
from kibitz.library.errors import NotFoundError
from kibitz.library.filters import Filter
from kibitz.models.human import fitting, rating
from kibitz.models.human.person import person_in
from kibitz.models.human.profile import Profile
from kibitz.services.progress import Progress
from kibitz.services.workshop import Workshop


@dataclass(frozen=True)
class Fitted:
    path: Path
    profile: Profile
    gains: dict[str, fitting.Gain]
    """On their latest games, of a profile from the earlier ones. Empty where there are too few."""


@dataclass(frozen=True)
class Estimated:
    name: str
    pool: str
    estimate: rating.RatingEstimate


def personalise(shop: Workshop, games: Iterable[Game], name: str, path: Path, progress: Progress) -> Fitted:
    """Fit a profile to the games that `name` played, and write it. Raises KibitzError."""
    person = person_in(games, name, fitting.MOST_GAMES)
    with shop.model() as model:
        profile, gains = fitting.fit_profile(model, person, progress.show)
    progress.check()
    profile.save(path)
    return Fitted(path, profile, gains)


def _as_played_by(game: Game, colour: chess.Color, who: people.Person) -> Game:
    """Under their main name and, where the game gives none, with their rating."""
    game.tags[side(colour)] = who.name
    if who.rating and not game.rating(colour):
        game.tags.update({f"{side(colour)}Elo": str(who.rating), "RatingPool": who.pool or ""})
    return game


def make_profile(shop: Workshop, person: int, progress: Progress) -> Fitted:
    """From their games in the library, under all their names. They are an opponent from then on."""
    with shop.library() as library:
        who = people.get(library, person)
        rows = stored_games.search(library, Filter(person=person), fitting.MOST_GAMES)
        if not rows:
            raise NotFoundError(f"the library has no games of {who.name} to learn from")

        def oldest_first() -> Iterator[Game]:
            for done, row in enumerate(reversed(rows)):
                progress.show(None, f"reading game {done + 1:,} of {len(rows):,}")
                with suppress(NotFoundError):  # deleted meanwhile
                    yield _as_played_by(stored_games.game(library, row.id), row.colour == "white", who)

        return personalise(shop, oldest_first(), who.name, profiles.path_for(library, who), progress)


def estimate_rating(
    shop: Workshop, games: Iterable[Game], name: str, progress: Progress, pool: str | None = None
) -> Estimated:
    """From their latest games, by default on the scale of their site. Raises KibitzError."""
    person = person_in(games, name, rating.MOST_GAMES)
    pool = pool or person.latest()[1]
    with shop.model() as model:
        return Estimated(person.name, pool, rating.estimate_rating(model, person, pool, progress.show))
