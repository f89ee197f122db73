"""The scale of scores. A score is the mover's, and stands for an expected result of sigmoid(score / LOGIT)."""

from dataclasses import dataclass
from math import tanh

from chess.engine import Cp, Mate, Score, Wdl

LOGIT = 400
MAX_PLY = 192
MATE = 32_000
"""Less the plies to the mate."""
TABLEBASE_WIN = MATE - MAX_PLY - 1
"""Less the plies to the position that the tables know."""
DECISIVE = TABLEBASE_WIN - MAX_PLY
SHOWN_WIN = 20_000
"""A tablebase's, in centipawns, as other engines show it."""
INFINITE = MATE + 1
NO_SCORE = -INFINITE - 1
MAX_EVALUATION = 20_000
PAWN_SCORE = 105.0
"""Every learnt evaluation gives log-odds of the result, so one unit serves all. This one is about Lichess's pawn."""


def shown(value: int, pawn: float) -> Score:
    if abs(value) < DECISIVE:
        return Cp(round(100 * value / pawn))
    if abs(value) <= TABLEBASE_WIN:
        return Cp(value - (TABLEBASE_WIN - SHOWN_WIN) * (1 if value > 0 else -1))
    return Mate((MATE - value + 1) // 2 if value > 0 else -(MATE + value) // 2)


@dataclass(frozen=True)
class Scale:
    """What one evaluation's scores mean, as fitted to the results of its games."""

    pawn: float
    """The score that is shown as +1.00."""
    even_odds: float
    """The score from which half of the games are won."""
    spread: float

    def score(self, value: int) -> Score:
        return shown(value, self.pawn)

    def wdl(self, value: int) -> Wdl:
        wins, losses = (round(500 + 500 * tanh((own - self.even_odds) / self.spread / 2)) for own in (value, -value))
        return Wdl(wins, 1000 - wins - losses, losses)
