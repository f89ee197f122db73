"""Estimating a rating from moves alone: the rating at which the model finds them likeliest."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kibitz.formats.ratings import STRONGEST, WEAKEST
from kibitz.formats.time_control import POOLS
from kibitz.models.human.model import HumanModel
from kibitz.models.human.person import Person

MOST_GAMES = 100
_TRIED = np.linspace(WEAKEST, STRONGEST, 6)
_PRIOR_MEAN, _PRIOR_SPREAD = 1600, 450
_OVERCOUNT = 1.5
"""The moves of a game are not independent, so they say this much less than their number."""
_STYLE_SPREAD = 190
"""How far a person's moves suggest another rating than their results, however many games there are.

Fitted so that the interval from ten of the training games holds nearly 95% of their players' ratings."""


@dataclass(frozen=True)
class RatingEstimate:
    rating: int
    low: int
    high: int
    """A 95% interval."""
    games: int


def estimate_rating(
    model: HumanModel, person: Person, pool: str, progress: Callable[[float], None] = lambda _: None
) -> RatingEstimate:
    """On the scale of `pool`. The ratings in the games' tags are not used."""
    corpus, likelihoods = person.corpus, []
    cases, played = corpus.cases(person.games, person.plies), corpus.played(person.games, person.plies)
    cases["pool"] = POOLS.index(pool)
    for rating in _TRIED:
        cases["rating"] = cases["opponent"] = rating
        total, done = 0.0, 0
        for output in model.run_cases(cases, corpus):
            total += float(output.logits[output.batch.places(played[done : done + len(output.outlook)])].sum())
            done += len(output.outlook)
        likelihoods.append(total)
        progress(len(likelihoods) / len(_TRIED))
    ratings = np.linspace(WEAKEST, STRONGEST, 201)
    curve = np.polynomial.Polynomial.fit(_TRIED, likelihoods, 3)(ratings)
    logarithm = curve / _OVERCOUNT - ((ratings - _PRIOR_MEAN) / _PRIOR_SPREAD) ** 2 / 2
    belief = np.exp(logarithm - logarithm.max())
    mean = float(np.average(ratings, weights=belief))
    reach = 1.96 * math.sqrt(np.average((ratings - mean) ** 2, weights=belief) + _STYLE_SPREAD**2)
    return RatingEstimate(round(mean), round(mean - reach), round(mean + reach), len(corpus.games))
