"""What the engine finds behind the candidates. It takes longer than all else that the model does."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.chances import win_percent
from kibitz.evaluation.nnue import load_net
from kibitz.evaluation.scores import DECISIVE, PAWN_SCORE
from kibitz.models.activations import Floats
from kibitz.models.human.batch import Batch, Candidates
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


def centipawns_of(scores: NDArray[Any], pawn: float = PAWN_SCORE) -> NDArray[Any]:
    """Mates keep their scores."""
    return np.where(abs(scores) >= DECISIVE, scores, np.round(100 * scores / pawn))


class Seeker:
    """The engine, for one thread."""

    def __init__(self) -> None:
        self.team = Team(load_net(), 1, 1, Parameters())
        self.team.table.hold(4 * NODES)  # it is cleared for every position

    def search(self, batch: Batch, chosen: Candidates) -> Findings:
        moves, sizes = batch.moves[chosen.places].tolist(), np.diff(chosen.starts)
        worth, scores = np.empty(len(sizes)), np.full((len(DEPTHS), len(moves)), np.nan)
        for index, (start, end) in enumerate(pairwise(chosen.starts.tolist())):
            own = slice(start, min(end, start + SEARCHED))
            found = np.array(self.team.compare(batch.positions[index : index + 1], moves[own], DEPTHS, NODES))
            worth[index], scores[:, own] = found[-1, 0], found[:, 1:]
        centipawns = centipawns_of(scores).clip(-_LARGEST, _LARGEST)
        best = np.repeat(np.fmax.reduceat(centipawns, chosen.starts[:-1], axis=1), sizes, 1)
        chances, best_chances = win_percent(centipawns), win_percent(best)
        lost = best_chances - chances
        # The best move may be one that nobody thinks of, and then they all lose.
        missed = np.maximum(np.repeat(win_percent(centipawns_of(worth)), sizes), best_chances[1]) - chances[1]
        columns = [
            np.ones_like(missed),
            *np.sqrt(lost) / 3,
            *np.log1p((best - centipawns) / 40) / 2,
            lost[1] / 20,
            np.exp(-lost[1]),
            np.sqrt(missed) / 3,
            np.tanh((missed - 10) / 4),
            chances[1] / 25 - 2,
            (chances[1] - chances[0]) / 10,
            centipawns[1] == _LARGEST,
        ]
        numbers = np.where(np.isnan(missed)[:, None], 0, np.array(columns).T)
        return Findings(worth, scores[-1], numbers.astype(np.float32))
