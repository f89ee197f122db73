"""What the engine finds behind the candidates. It takes longer than all else that the model does."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.chances import CEILING, SLOPE
from kibitz.evaluation.nnue import load_net
from kibitz.evaluation.scores import PAWN_SCORE
from kibitz.models.activations import Floats
from kibitz.models.human.batch import Batch, Candidates
from kibitz.native import F32, I32, Array, flat, inline, kernel, shifted
from kibitz.search.parameters import Parameters
from kibitz.search.team import Team

SEARCHED, DEPTHS, NODES = 8, (2, 5), 4000
"""Of each position's candidates, so many are searched, to each of these depths, within so many nodes in all."""
SEARCHED_NUMBERS = 12
_LARGEST = 3000
"""Centipawns, which a mate counts as."""


@dataclass(frozen=True)
class Findings:
    """Scores are the mover's, on the search's scale."""

    worth: NDArray[Any]
    """Of each position."""
    scores: NDArray[Any]
    """Of each candidate, or NaN."""
    numbers: Floats
    """For the network, by candidate."""


@inline
def _centipawns(score: float) -> float:
    return min(max(math.floor(100 * score / PAWN_SCORE + 0.5), -_LARGEST), _LARGEST)


@inline
def _chance(centipawns: float) -> float:
    return 100 / (1 + math.exp(-SLOPE * min(max(centipawns, -CEILING), CEILING)))


@kernel
def _describe(
    worth: Array[F32], shallow: Array[F32], deep: Array[F32], starts: Array[I32], count: int, numbers: Array[F32]
) -> None:
    """What each searched candidate loses beside the best of them, at both depths."""
    for case in range(count):
        first, end = starts[case], min(starts[case + 1], starts[case] + SEARCHED)
        seeming_best, best = -math.inf, -math.inf
        for own in range(first, end):
            seeming_best, best = max(seeming_best, _centipawns(shallow[own])), max(best, _centipawns(deep[own]))
        for own in range(first, end):
            seeming, score = _centipawns(shallow[own]), _centipawns(deep[own])
            row, chance = shifted(numbers, own * SEARCHED_NUMBERS), _chance(score)
            lost = _chance(best) - chance
            # The best move may be one that nobody thinks of, and then they all lose.
            missed = _chance(max(_centipawns(worth[case]), best)) - chance
            row[0], row[1], row[2] = 1, math.sqrt(_chance(seeming_best) - _chance(seeming)) / 3, math.sqrt(lost) / 3
            row[3], row[4] = math.log1p((seeming_best - seeming) / 40) / 2, math.log1p((best - score) / 40) / 2
            row[5], row[6] = lost / 20, math.exp(-lost)
            row[7], row[8] = math.sqrt(missed) / 3, math.tanh((missed - 10) / 4)
            row[9], row[10], row[11] = chance / 25 - 2, (chance - _chance(seeming)) / 10, score == _LARGEST


class Seeker:
    """The engine, for one thread."""

    def __init__(self) -> None:
        self.team = Team(load_net(), 1, 1, Parameters())
        self.team.table.hold(4 * NODES)  # it is cleared for every position

    def search(self, batch: Batch, chosen: Candidates) -> Findings:
        moves, sizes = batch.moves[chosen.places].tolist(), np.diff(chosen.starts)
        worth, scores = np.empty(len(sizes), np.float32), np.full((len(DEPTHS), len(moves)), np.nan, np.float32)
        for index, (start, end) in enumerate(pairwise(chosen.starts.tolist())):
            own = slice(start, min(end, start + SEARCHED))
            found = np.array(self.team.compare(batch.positions[index : index + 1], moves[own], DEPTHS, NODES))
            worth[index], scores[:, own] = found[-1, 0], found[:, 1:]
        numbers = np.zeros((len(moves), SEARCHED_NUMBERS), np.float32)
        _describe(flat(worth), flat(scores[0]), flat(scores[1]), flat(chosen.starts), len(sizes), flat(numbers))
        return Findings(worth, scores[1], numbers)
