"""Mistakes in a group of moves, beside what the human model expects of the player's rating in the same positions."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import fmean

from kibitz.coach.reports.played import Played, Turn, is_mistake
from kibitz.coach.reviewed import MoveReview

LEAST_GAMES, LEAST_EXPECTED, CLEAR = 5, 5, 2.5
"""A verdict needs this many games and expected mistakes, and a gap of this many standard errors."""
TOO_FEW, AS_EXPECTED, WORSE, BETTER = "too few to tell", "as expected", "worse than peers", "better than peers"


@dataclass(frozen=True)
class Group:
    """Mistakes include blunders. `points` are whole games' worth of win chance lost by them."""

    name: str
    games: int
    moves: int
    mistakes: int
    expected: float
    points: float
    verdict: str


def points_of(mistakes: Iterable[MoveReview]) -> float:
    return round(sum(move.lost for move in mistakes) / 100, 2)


def group_of(name: str, games: Iterable[list[MoveReview]]) -> Group:
    """Mistakes come in runs, so chance is judged from whole games too."""
    games = [game for game in games if game]
    moves = [move for game in games for move in game]
    mistakes, expected = [move for move in moves if is_mistake(move)], sum(move.risk for move in moves)
    gaps = [sum(is_mistake(move) - move.risk for move in game) for game in games]
    verdict = TOO_FEW
    if len(games) >= LEAST_GAMES and expected >= LEAST_EXPECTED:
        mean = fmean(gaps)
        variance = max(sum((gap - mean) ** 2 for gap in gaps) * len(gaps) / (len(gaps) - 1), expected)
        verdict = AS_EXPECTED if abs(sum(gaps)) < CLEAR * math.sqrt(variance) else WORSE if sum(gaps) > 0 else BETTER
    return Group(name, len(games), len(moves), len(mistakes), round(expected, 1), points_of(mistakes), verdict)


def split(
    games: list[Played], name_of: Callable[[Turn], str | None], order: Iterable[str] | None = None
) -> list[Group]:
    """A group for each name that some move has: in the given order, or else those of most games first."""
    moves: defaultdict[str, defaultdict[int, list[MoveReview]]] = defaultdict(lambda: defaultdict(list))
    for played in games:
        for turn in played.turns:
            if name := name_of(turn):
                moves[name][played.number].append(turn.move)
    names = sorted(moves, key=lambda name: -len(moves[name])) if order is None else order
    return [group_of(name, moves[name].values()) for name in names if name in moves]
