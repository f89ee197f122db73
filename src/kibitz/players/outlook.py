"""A model's chances to win, draw and lose, as a line of play."""

import math

import chess
from chess.engine import Cp, Wdl

from kibitz.evaluation.chances import SLOPE
from kibitz.players.protocol import Line


def line_of(moves: tuple[chess.Move, ...], wdl: tuple[float, float, float], prior: float | None = None) -> Line:
    wins, losses = round(1000 * wdl[0]), round(1000 * wdl[2])
    expected = min(max(wdl[0] + wdl[1] / 2, 0.001), 0.999)
    score = Cp(round(math.log(expected / (1 - expected)) / SLOPE))  # so that a bar shows about the expected result
    shown = Wdl(wins, max(1000 - wins - losses, 0), min(losses, 1000 - wins))
    return Line(moves=moves, score=score, wdl=shown, depth=len(moves), prior=prior)
