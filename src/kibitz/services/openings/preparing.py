"""A briefing on an opponent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from kibitz.coach.openings.briefing import Briefing, brief
from kibitz.coach.openings.habits import Habits
from kibitz.errors import FormatError, SpecError
from kibitz.formats.pgn.reading import read_games
from kibitz.library import games, people
from kibitz.library.database import Library
from kibitz.library.errors import NotFoundError
from kibitz.library.filters import Colour, Filter
from kibitz.library.people import Person
from kibitz.library.sites.fetching import account_name
from kibitz.services.games import import_files
from kibitz.services.openings.basis import habits_of, judge_of, other, owner_of, peers_of, repertoire_of
from kibitz.services.progress import Progress
from kibitz.services.sites import Site, fetch_games
from kibitz.services.workshop import Workshop

MOST_FETCHED = 500
"""Older games add little, and the sites are slow."""


@dataclass(frozen=True, kw_only=True)
class Preparation:
    person: int
    name: str
    colour: Colour
    """Theirs."""
    rating: int
    is_rated: bool
    """Otherwise the rating is only assumed."""
    latest: str | None
    """The date of their last game with this colour."""
    caution: str | None
    briefing: Briefing


def _caution(count: int, colour: Colour, rating: int) -> str:
    known = "No games" if not count else "Only 1 game" if count == 1 else f"Only {count} games"
    return f"{known} with {colour.title()}: too few to go by, so this leans on what players rated {rating} do."


@contextmanager
def _importing(shop: Workshop, name: str) -> Iterator[Library]:
    """However many games come, and even if the import fails midway, they do not make their player the user."""
    with shop.library() as library:
        owner = owner_of(library)
        try:
            yield library
        finally:
            try:
                opponent: Person | None = people.choose(library, name)
            except NotFoundError:  # the games spell the name another way
                opponent = owner_of(library)
            if opponent and (not owner or owner.id != opponent.id):
                people.mark_opponent(library, opponent.id)


def fetch_opponent(shop: Workshop, site: Site, account: str, progress: Progress, contact: str = "") -> Person:
    with _importing(shop, account := account_name(account)) as library:
        fetch_games(library, site, account, progress, most=MOST_FETCHED, contact=contact)
        return people.choose(library, account)


def import_opponent(
    shop: Workshop,
    name: str,
    sources: Sequence[Path | tuple[str, bytes]],
    progress: Progress,
    encoding: str | None = None,
) -> Person:
    with _importing(shop, name) as library:
        import_files(library, sources, progress, encoding=encoding)
        return people.choose(library, name)


def busiest_in(name: str, content: bytes) -> str:
    """Whose games a file holds. Raises FormatError."""
    tags = (game.tags for game in read_games(content, lambda _: None, name=name))
    names = Counter(each[side] for each in tags for side in ("White", "Black") if each.get(side, "").strip("? "))
    (first, most), (_, second) = [*names.most_common(2), ("", 0), ("", 0)][:2]
    if most == second:
        raise FormatError(f"no one player has the most games in {name}: type the opponent's name first")
    return first


def prepare(shop: Workshop, wanted: Filter, progress: Progress, rating: int | None = None) -> Preparation:
    """The filter's person and colour are the opponent's. Raises SpecError if it lacks either."""
    if (person := wanted.person) is None or not (colour := wanted.colour):
        raise SpecError("say who the opponent is, and which colour they have")
    with shop.library() as library:
        opponent, owner = people.get(library, person), owner_of(library)
        theirs, latest = habits_of(library, wanted), games.search(library, wanted, 1)
        owner = owner if owner and owner.id != person else None
        own = Habits(colour != "white", [])
        if owner:
            own = habits_of(library, Filter(person=owner.id, colour=other(colour)))
    with (
        peers_of(shop, opponent, rating) as their_peers,
        peers_of(shop, owner or opponent) as own_peers,
        judge_of(shop) as judge,
    ):
        repertoire = repertoire_of(shop, other(colour))
        briefing = brief(theirs, their_peers, repertoire, own.forecast(own_peers), judge, progress.show)
    return Preparation(
        person=person,
        name=opponent.name,
        colour=colour,
        rating=their_peers.setting.rating,
        is_rated=bool(rating or opponent.rating),
        latest=latest[0].moment[:10] or None if latest else None,
        caution=_caution(briefing.games, colour, their_peers.setting.rating) if briefing.has_few_games else None,
        briefing=briefing,
    )
