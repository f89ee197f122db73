"""Which cases the human model is trained on, and with what labels."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.formats.time_control import POOLS
from kibitz.models.human.cases import Corpus
from kibitz.training.human.books import FOLDS, make_books

HELD_OUT = 100
"""One game in this many is for validation."""
REGULAR = 200
"""Games that give an account a vector of its own."""
OVER_THE_BOARD = 0.08
"""The most that tournament games are of a pass, where there are online ones."""
# How often these are taken, beside other cases:
OPENING_SHARE, BULLET_SHARE, SCRAMBLE_SHARE = 0.15, 0.2, 0.3
REGULAR_SHARE = 0.5
"""One more move by a regular says little about people in general."""
NOVICE, EXPERIENCED_SHARE = 1400, 0.6
"""Games from under this rating are few, and its players are many."""
# How often the model must do without these:
NO_PAST, NO_CLOCKS, NO_TIME_CONTROL, NO_SECONDS, NO_BOOK = 0.04, 0.1, 0.03, 0.3, 0.05


@dataclass(frozen=True)
class Lesson:
    """Cases with their labels, which are NaN where unknown."""

    cases: NDArray[Any]
    regulars: NDArray[np.int32]
    played: NDArray[np.uint16]
    results: NDArray[Any]
    chances_lost: NDArray[Any]
    seconds: NDArray[Any]


class Syllabus:
    """The moves of an account with over `most_games` are left out altogether. Raises FormatError."""

    def __init__(self, corpus: Corpus, seed: int, most_games: int | None = None) -> None:
        if not len(corpus.games):
            raise FormatError("no game has both players' ratings")
        self.corpus, self._seed = corpus, seed
        self._is_trained = np.arange(len(corpus.games)) % HELD_OUT != HELD_OUT // 2
        accounts, games = np.unique(corpus.games["accounts"], return_counts=True)
        self.regulars, left_out = accounts[games >= REGULAR], accounts[games > (most_games or np.inf)]
        self._is_kept = ~np.isin(corpus.games["accounts"], left_out)
        if not self._is_kept[self._is_trained].any():
            raise FormatError(f"every account has over {most_games} games")

    @cached_property
    def books(self) -> list[NDArray[Any]]:
        books = make_books(self.corpus, self._is_trained[:, None] & self._is_kept)
        return [*books, books[0][:0]]

    def _shares(self, games: NDArray[Any], plies: NDArray[Any]) -> NDArray[np.float32]:
        rows = self.corpus.games
        by_side = (
            self._is_kept.astype(float)
            * np.where(rows["base"] + 40 * rows["increment"] < 180, BULLET_SHARE, 1)[:, None]
        )
        by_side[np.isin(rows["accounts"], self.regulars)] *= REGULAR_SHARE
        by_side[rows["ratings"] >= NOVICE] *= EXPERIENCED_SHARE
        shares = by_side.astype(np.float32)[games, self.corpus.sides(games, plies)]
        shares[plies < 10] *= OPENING_SHARE
        shares[self.corpus.clocks < 30] *= SCRAMBLE_SHARE
        is_fide = (rows["pool"] == POOLS.index("fide"))[games]
        online, fide = shares[~is_fide].sum(dtype=float), shares[is_fide].sum(dtype=float)
        if online and fide:
            shares[is_fide] *= min(1, online * OVER_THE_BOARD / (1 - OVER_THE_BOARD) / fide)
        return np.asarray(shares)

    def draw(self, number: int, *, validation: bool = False) -> tuple[NDArray[Any], NDArray[Any]]:
        """The games and plies of one pass, shuffled."""
        dice, (games, plies) = np.random.default_rng([self._seed, number]), self.corpus.all_cases()
        taken = (dice.random(len(games), np.float32) < self._shares(games, plies)) & (
            self._is_trained[games] != validation
        )
        order = dice.permutation(np.flatnonzero(taken))
        return games[order], plies[order]

    def lesson(self, games: NDArray[Any], plies: NDArray[Any], dice: np.random.Generator | None) -> Lesson:
        """With `dice`, some cases lose what users often cannot give."""
        corpus = self.corpus
        cases, sides = corpus.cases(games, plies), corpus.sides(games, plies)
        accounts, results = corpus.games["accounts"][games, sides], corpus.results(games, plies)
        cases["book"], seconds = accounts % FOLDS, corpus.seconds_spent(games, plies)
        if dice:
            past, clocks, control, book = dice.random((4, len(games)))
            cases["known"][past < NO_PAST], cases["number"][past < NO_PAST / 2] = 0, sides[past < NO_PAST / 2]
            cases["clock"][clocks < NO_CLOCKS], cases["book"][book < NO_BOOK] = np.nan, FOLDS + 1
            cases["seconds"][clocks < NO_SECONDS] = np.nan
            cases["base"][control < NO_TIME_CONTROL], cases["increment"][control < NO_TIME_CONTROL] = np.nan, 0
        regulars = np.where(np.isin(accounts, self.regulars), np.searchsorted(self.regulars, accounts), -1).astype(
            np.int32
        )
        return Lesson(cases, regulars, corpus.played(games, plies), results, corpus.chances_lost(games, plies), seconds)
