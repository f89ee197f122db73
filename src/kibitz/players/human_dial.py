"""From what people would play to a move of the labelled strength.

Sampling the model gives a person's rate of blunders, but too little difference between ratings; its likeliest move
hardly blunders at all. So a short search tells blunders from the rest. Blunders keep about their share, and
strength is set by how large they are and by how sharply the other moves are chosen.
"""

from collections.abc import Mapping
from dataclasses import astuple, dataclass

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.chances import win_percent
from kibitz.evaluation.scores import DECISIVE
from kibitz.models.human.cases import BLUNDER
from kibitz.rules.conversion import decode, encode
from kibitz.search.team import Found, Team

CANDIDATES, RAREST = 8, 0.004
"""Moves beyond these, or rarer, are where a model is least like a person: they are never played."""
NODES = 16_000
FINISHING_DEPTH, FINISHING_NODES = 14, 20_000
WON = 400
"""Centipawns."""


@dataclass(frozen=True)
class Notch:
    sharpness: float
    """The power to which the sound moves' probabilities are raised."""
    guidance: float
    """What a point of win chance adds to a sound move's logit."""
    blunders: float
    """The factor on the odds of the least blunder."""
    care: float
    """What each further point that a blunder loses takes from its logit."""
    depth: float
    """Of the search that tells blunders from sound moves."""
    patience: float
    """Plies without progress in a won position, after which the search takes over."""


# Calibrated by games at blitz: see benchmarks/dial.py.
NOTCHES = {
    600: Notch(0.7, 0.0, 1.3, -0.02, 5, 30),
    1200: Notch(1.1, 0.0, 1.03, -0.003, 5, 22),
    1500: Notch(1.9, 0.12, 1.12, 0.01, 5, 16),
    1700: Notch(2.0, 0.3, 1.35, 0.06, 5, 14),
    2000: Notch(2.0, 0.55, 1.8, 0.22, 5, 12),
    2600: Notch(1.5, 1.0, 0.35, 0.45, 8, 8),
}


def notch_for(rating: int) -> Notch:
    columns = np.array([astuple(notch) for notch in NOTCHES.values()]).T
    return Notch(*(float(np.interp(rating, list(NOTCHES), column)) for column in columns))


@dataclass(frozen=True)
class Choice:
    shares: dict[chess.Move, float]
    centipawns: int
    """The mover's, after the best of the moves that were searched."""


def _search(
    team: Team, board: chess.Board, moves: list[chess.Move], count: int, depth: int, nodes: int
) -> dict[chess.Move, Found]:
    codes, lines = [encode(board, move) for move in moves], list[Found]()
    with team.searching(board, codes, nodes):
        for step in (*range(1, depth, 2), depth):
            lines = lines if team.stopped else team.iterate(step, codes, lines, count)
    return {decode(line.moves[0], board.chess960): line for line in lines}


def _centipawns(team: Team, line: Found) -> int:
    return line.score if abs(line.score) >= DECISIVE else round(100 * line.score / team.evaluation.scale.pawn)


def appraise(team: Team, board: chess.Board, moves: list[chess.Move], depth: int) -> int:
    """What the position is worth, whoever plays it, on the search's scale."""
    (best,) = _search(team, board, moves, 1, depth, NODES).values()
    return best.score


def choose(team: Team, board: chess.Board, chances: Mapping[chess.Move, float], notch: Notch) -> Choice:
    """`chances` are the model's for the moves that are allowed, likeliest first."""
    likeliest = max(chances.values())
    candidates = [move for move in list(chances)[:CANDIDATES] if chances[move] >= RAREST * likeliest]
    lines = _search(team, board, candidates, len(candidates), round(notch.depth), NODES)
    scores = np.array([_centipawns(team, line) for line in lines.values()])
    best = int(scores.max())
    if best >= WON and (board.halfmove_clock >= notch.patience or board.is_repetition(2)):
        return Choice(
            dict.fromkeys(_search(team, board, list(chances), 1, FINISHING_DEPTH, FINISHING_NODES), 1.0), best
        )
    shares = weigh(np.array([chances[move] for move in lines]), win_percent(best) - win_percent(scores), notch)
    return Choice(dict(zip(lines, shares.tolist(), strict=True)), best)


def weigh(shares: NDArray[np.float64], lost: NDArray[np.float64], notch: Notch) -> NDArray[np.float64]:
    """How often to play each move, from how often people do and the points of win chance that it loses."""
    shares = shares + 1e-12
    is_sound = lost < BLUNDER
    sharpened = is_sound * shares**notch.sharpness * np.exp(-notch.guidance * lost)
    blunders = notch.blunders * shares * np.exp(-notch.care * (lost - BLUNDER))
    shares = np.where(is_sound, sharpened / sharpened.sum() * shares[is_sound].sum(), blunders)
    return np.asarray(shares / shares.sum())
