"""One person's moves among many games."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import KibitzError
from kibitz.formats.names import name_key, unknown_name
from kibitz.formats.pgn.dates import moment_of
from kibitz.formats.pgn.game import Game
from kibitz.formats.ratings import USUAL_RATING
from kibitz.formats.time_control import POOLS
from kibitz.models.human.cases import Corpus, gather


@dataclass(frozen=True)
class Person:
    """Their games, oldest first, and the games and plies of their own moves."""

    name: str
    corpus: Corpus
    games: NDArray[Any]
    plies: NDArray[Any]

    def latest(self) -> tuple[int, str]:
        """Their rating and pool, by their last moves."""
        cases = self.corpus.cases(self.games[-600:], self.plies[-600:])
        return round(float(np.median(cases["rating"]))), POOLS[int(np.bincount(cases["pool"]).argmax())]


def person_in(games: Iterable[Game], name: str, most: int) -> Person:
    """From the latest `most` games of theirs. Raises KibitzError, with the names that there are."""
    own, names, spelling = list[tuple[Game, int]](), Counter[str](), name
    for game in games:
        players = [game.tags.get(side, "?") for side in ("White", "Black")]
        if not own:
            names.update(players)
        sides = [side for side, player in enumerate(players) if name_key(player) == name_key(name)]
        if sides and len(game.codes) and game.codes[0]:
            own.append((game.detached(), sides[0]))
            spelling = players[sides[0]]
    if not own:
        raise unknown_name(name, names)
    moments = [moment_of(game.tags) for game, _ in own]
    if all(moments):
        # Lichess exports the newest game first, which is all that tells two games of one day apart.
        order = range(len(own))[:: -1 if moments[0] > moments[-1] else 1]
        own = [own[index] for index in sorted(order, key=moments.__getitem__)]
    corpus = gather((game for game, _ in own[-most:]), USUAL_RATING)
    all_games, plies = corpus.all_cases()
    is_own = corpus.sides(all_games, plies) == np.array([side for _, side in own[-most:]])[all_games]
    if not is_own.any():
        raise KibitzError(f"{spelling} has made no move in these games")
    return Person(spelling, corpus, all_games[is_own], plies[is_own])
