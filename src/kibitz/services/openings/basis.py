"""What the opening services start from: whose games, against which people, with which repertoire."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache

import chess

from kibitz.coach.openings.gaps import Flow, follow
from kibitz.coach.openings.habits import MET_GAMES, Habits, Played
from kibitz.coach.openings.judge import Judge
from kibitz.coach.openings.peers import Peers, Shares
from kibitz.coach.openings.repertoire import Repertoire
from kibitz.errors import FormatError
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.ratings import USUAL_RATING, within_range
from kibitz.formats.time_control import POOLS, parse_time_control
from kibitz.library import games, people, positions, repertoires
from kibitz.library.database import Library
from kibitz.library.errors import NotFoundError
from kibitz.library.filters import Colour, Filter
from kibitz.library.people import Person
from kibitz.models.human.model import Setting
from kibitz.services.workshop import Workshop

MOST_GAMES = 10_000
"""The latest that make up a player's habits."""
_RECENT = 50
_WHITE_POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


def other(colour: Colour) -> Colour:
    return "black" if colour == "white" else "white"


def owner_of(library: Library) -> Person | None:
    """Whose games are meant where nobody is named."""
    with suppress(NotFoundError):
        return people.choose(library, None)
    return None


def setting_of(library: Library, person: Person | None, rating: int | None = None) -> Setting:
    """A person's peers: of their rating and site, at the time control that they have played most of late."""
    if not person:
        return Setting(rating=rating or USUAL_RATING)
    controls = Counter(row.time_control for row in games.search(library, Filter(person=person.id), _RECENT))
    setting = Setting(rating=within_range(rating or person.rating or USUAL_RATING), pool=person.pool or POOLS[0])
    for text, _ in controls.most_common(1):
        with suppress(FormatError):
            return replace(setting, time_control=parse_time_control(text))
    return setting


@contextmanager
def peers_of(shop: Workshop, person: Person | None = None, rating: int | None = None) -> Iterator[Peers]:
    """By default the user's, even if the library's games are all somebody else's."""
    with shop.library() as library:
        user = people.user(library)
        setting = setting_of(library, person or (user if user and user.rating else owner_of(library)), rating)
    with shop.model() as model:
        yield Peers(model, setting)


@contextmanager
def judge_of(shop: Workshop) -> Iterator[Judge]:
    with shop.engine() as engine:
        yield Judge(engine)


def _played(library: Library, wanted: Filter, most: int) -> Iterator[Played]:
    is_white = wanted.colour == "white"
    rows = {row.id: row for row in games.search(library, replace(wanted, kind="game"), most)}
    for line in positions.lines(library, wanted, most):
        if line.fen is None and (row := rows.get(line.id)):
            points = _WHITE_POINTS.get(line.result)
            own, opponent = (row.white_rating, row.black_rating)[:: 1 if is_white else -1]
            lead = own - opponent if own and opponent else 0
            yield Played(line.id, line.codes, points if is_white or points is None else 1 - points, lead, opponent)


def habits_of(library: Library, wanted: Filter) -> Habits:
    """For a filter with a person and a colour."""
    return Habits(wanted.colour == "white", _played(library, wanted, MOST_GAMES))


class Opponents:
    """A Forecast of what the user meets with a colour: the model's word, corrected by the user's own games."""

    def __init__(self, peers: Peers, met: Habits) -> None:
        self.rating, self._peers, self._colour, self._met = peers.setting.rating, peers, met.colour, met.forecast(peers)

    def __call__(self, board: chess.Board) -> Shares:
        return self._peers(board) if board.turn == self._colour else self._met(board)

    def through(self, repertoire: Repertoire) -> Flow:
        return follow(repertoire, self, self._peers.many)


@contextmanager
def opponents_of(shop: Workshop, colour: Colour, rating: int | None = None) -> Iterator[Opponents]:
    with peers_of(shop, rating=rating) as peers:
        with shop.library() as library:
            owner = owner_of(library)
            played = _played(library, Filter(person=owner.id, colour=colour), MET_GAMES) if owner else ()
            met = Habits(colour == "white", (game for game in played if game.is_against(peers.setting.rating)))
        yield Opponents(peers, met)


def parsed(colour: Colour, chapters: tuple[str, ...]) -> Repertoire:
    found = read_games("".join(chapters).encode()) if chapters else ()
    return Repertoire(colour == "white", (game.to_game() for game in found))


_shared = lru_cache(maxsize=4)(parsed)


def repertoire_of(shop: Workshop, colour: Colour) -> Repertoire:
    """To read only: threads share it."""
    with shop.library() as library:
        return _shared(colour, repertoires.chapters(library, colour))


def colour_of(repertoire: Repertoire) -> Colour:
    return "white" if repertoire.colour == chess.WHITE else "black"


def require_repertoire(shop: Workshop, colour: Colour) -> None:
    """Raises NotFoundError."""
    with shop.library() as library:
        if not repertoires.chapters(library, colour):
            raise NotFoundError(f"there is no repertoire for {colour.title()} yet: add a file, or build one")
