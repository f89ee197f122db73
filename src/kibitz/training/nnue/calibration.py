"""Fitting what scores mean to the results that followed them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.scores import PAWN_SCORE, Scale

_ROUNDS = 25


def fit_scale(scores: NDArray[Any], results: NDArray[Any]) -> Scale:
    """Logistic regression of a win on the score, by Newton's method."""
    inputs = np.stack([np.concatenate([scores, -scores]) / 400, np.ones(2 * len(scores))], 1)
    won, line = np.concatenate([results == 2, results == 0]), np.zeros(2)
    for _ in range(_ROUNDS):
        chance = 0.5 + 0.5 * np.tanh(inputs @ line / 2)
        line += np.linalg.solve((inputs.T * chance * (1 - chance)) @ inputs + np.eye(2), inputs.T @ (won - chance))
    spread = 400 / max(float(line[0]), 0.1)
    even_odds = max(-float(line[1]) * spread, 50.0)
    return Scale(PAWN_SCORE, even_odds, spread)
