"""A solver's puzzle rating, overall and by motif, worked out afresh from the record of attempts.

It is the mean of a posterior over ratings, with Elo's curve as the likelihood. Old attempts fade, so that the
rating follows a player who improves.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kibitz.formats.ratings import USUAL_RATING
from kibitz.library.cards import Attempt

REMEMBERED = 1000
"""Attempts."""
_GRID = np.arange(100, 3401, 10)
_FADING = 0.99
_FIRST_DOUBT, _MOTIF_DOUBT = 450, 150
"""Deviations: of a newcomer's rating from the one that they play at, and of a motif's from the overall one."""


@dataclass(frozen=True)
class Result:
    against: int
    """The puzzle's rating."""
    score: float
    topics: tuple[str, ...] = ()


@dataclass(frozen=True)
class Skill:
    rating: int
    deviation: int
    puzzles: int


def score_of(solved: bool, hints: int) -> float:
    """A puzzle solved with a hint counts half."""
    return solved * (0.5 if hints else 1)


def results_of(attempts: Sequence[Attempt]) -> list[Result]:
    return [
        Result(each.details["against"], score_of(each.solved, each.details.get("hints", 0)), (*each.details["topics"],))
        for each in attempts
    ]


def _estimate(results: Sequence[Result], prior: float, doubt: float) -> Skill:
    against, scores = np.array([each.against for each in results]), np.array([each.score for each in results])
    weights = _FADING ** np.arange(len(results))[::-1]
    logits = (_GRID[:, None] - against) * (np.log(10) / 400)
    belief = (scores * logits - np.logaddexp(0, logits)) @ weights - ((_GRID - prior) / doubt) ** 2 / 2
    shares = np.exp(belief - belief.max())
    mean = np.average(_GRID, weights=shares)
    return Skill(round(mean), round(np.average((_GRID - mean) ** 2, weights=shares) ** 0.5), len(results))


def overall(results: Sequence[Result], playing: int | None) -> Skill:
    """`results` are oldest first, and `playing` is the person's rating in games."""
    if not results:
        return Skill(playing or USUAL_RATING, _FIRST_DOUBT, 0)
    return _estimate(results, playing or USUAL_RATING, _FIRST_DOUBT)


def by_topic(results: Sequence[Result], topic: str, general: Skill) -> Skill:
    own = [each for each in results if topic in each.topics]
    return _estimate(own, general.rating, _MOTIF_DOUBT) if own else Skill(general.rating, _MOTIF_DOUBT, 0)
