"""Maximum-likelihood ratings from the results between any number of players."""

import math
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from kibitz.errors import KibitzError

MOST_PLAYERS = 2000
_ELO = 400 / math.log(10)
_PRIOR = 0.25
"""Each player has this much of a win and of a loss added, so that a perfect score has a finite rating."""


@dataclass(frozen=True)
class Standing:
    name: str
    rating: float
    error: float
    """Of a 95% interval: from the anchor, or else from the average."""
    games: int
    points: float


Table = dict[str, dict[str, list[int]]]
"""Losses, draws and wins of one player against another."""


def _empty_table() -> Table:
    return defaultdict(lambda: defaultdict(lambda: [0, 0, 0]))


class Results:
    """Ratings count every game. Their intervals count a game once, however often it is repeated."""

    def __init__(self) -> None:
        self.table, self._distinct, self.repeats = _empty_table(), _empty_table(), 0
        self._seen: set[int] = set()

    def add(self, white: str, black: str, points: float, moves: Hashable = None) -> None:
        """`moves` tells one game from another. A game without them is never taken for a repeat."""
        if white == black:
            return
        identity = hash((white, black, points, moves))
        is_repeat = moves is not None and identity in self._seen
        self._seen.add(identity)
        self.repeats += is_repeat
        for table in (self.table,) if is_repeat else (self.table, self._distinct):
            table[white][black][round(2 * points)] += 1
            table[black][white][round(2 - 2 * points)] += 1
        if len(self.table) > MOST_PLAYERS:
            raise KibitzError(f"at most {MOST_PLAYERS:,} players can be rated together")

    def find(self, name: str) -> str:
        found = [each for each in self.table if each == name] or [
            each for each in self.table if each.casefold() == name.casefold()
        ]
        if not found:
            raise KibitzError(f"nobody is called {name!r}; the players are {', '.join(list(self.table)[:20])}")
        return found[0]

    def linked(self, start: str) -> list[str]:
        """The players that games connect with `start`."""
        found, seen = [start], {start}
        for name in found:
            found += (new := [other for other in self.table[name] if other not in seen])
            seen.update(new)
        return found

    def standings(self, anchor: tuple[str, float] | None = None) -> list[Standing]:
        """Best first, for the players linked to the anchor or else to the most active one. Raises KibitzError."""
        if not self.table:
            raise KibitzError("there is no finished game to rate")
        busiest = max(self.table, key=lambda name: sum(map(sum, self.table[name].values())))
        names = self.linked(self.find(anchor[0]) if anchor else busiest)
        rating = anchor[1] if anchor else None
        standings = _fit(self.table, names, rating)
        if self.repeats:
            errors = (each.error for each in _fit(self._distinct, names, rating))
            standings = [replace(each, error=error) for each, error in zip(standings, errors, strict=True)]
        return sorted(standings, key=lambda standing: -standing.rating)


def _fit(table: Table, names: list[str], first: float | None) -> list[Standing]:
    """In the order of `names`. `first` is the rating of the first of them, or else their average is 0."""
    index, size = {name: place for place, name in enumerate(names)}, len(names)
    counts = np.zeros((3, size, size))
    for name in names:
        for other, results in table[name].items():
            counts[:, index[name], index[other]] = results
    played, met = counts.sum(0), counts.any(0)
    prior = _PRIOR * met / met.sum(1, keepdims=True)
    losses, draws, wins = counts[0] + prior + prior.T, counts[1], counts[2] + prior + prior.T
    games, strengths, step = losses + draws + wins, np.zeros(size), np.ones(size)
    while np.abs(step).max() > 1e-7:  # Newton's method
        expected = 1 / (1 + np.exp(strengths[None] - strengths[:, None]))
        weights = games * expected * (1 - expected)
        inverse = np.linalg.inv(np.diag(weights.sum(1)) - weights + 1 / size) - 1 / size
        step = inverse @ (wins + draws / 2 - games * expected).sum(1)
        strengths += step / max(1, np.abs(step).max())
    # Draws make results vary less than the model's coin tosses, so the variance is that of the real residuals.
    scatter = losses * expected**2 + draws * (0.5 - expected) ** 2 + wins * (1 - expected) ** 2
    scatter = np.maximum(scatter, np.minimum(weights, met / met.sum(1, keepdims=True) + met / met.sum(0)))
    covariance = inverse @ (np.diag(scatter.sum(1)) - scatter) @ inverse
    variances, ratings = np.diag(covariance), _ELO * (strengths - strengths.mean())
    if first is not None:
        variances, ratings = variances + covariance[0, 0] - 2 * covariance[0], ratings - ratings[0] + first
    errors, points = 1.96 * _ELO * np.sqrt(np.maximum(variances, 0)), (counts[2] + counts[1] / 2).sum(1)
    rows = zip(
        names, ratings.tolist(), errors.tolist(), played.sum(1).astype(int).tolist(), points.tolist(), strict=True
    )
    return [Standing(*row) for row in rows]
