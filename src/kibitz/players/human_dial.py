"""From what people would play to a move of the labelled strength.

Sampling the model gives a person's rate of blunders, but too little difference between ratings; its likeliest move
hardly blunders at all. So a short search tells blunders from the rest. Blunders keep their share, and strength is set
by how large they are and by how sharply the other moves are chosen. `kibitz train dial` finds the settings.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.chances import win_percent
from kibitz.evaluation.scores import DECISIVE, MATE
from kibitz.formats.time_control import TimeControl
from kibitz.models.human.cases import BLUNDER
from kibitz.models.human.searching import DEPTHS, SEARCHED
from kibitz.rules.conversion import decode, encode
from kibitz.search.team import Found, Team

SPEEDS = {"blitz": TimeControl(300), "rapid": TimeControl(600)}
"""Those that are calibrated."""
RAREST = 0.004
"""Of the likeliest move's share. Rarer moves are where a model is least like a person: they are never played."""
NODES = 16_000
FINISHING_DEPTH, FINISHING_NODES = 14, 20_000
WON, _CRUSHING = 300, 2000
"""Centipawns."""
_OPENING_PLIES = 12
"""The dial takes hold over these, so that its openings are as varied as people's."""
_DAWDLING = 8
"""The points that a move counts as losing, in a won position, if it keeps only a third or so of the lead."""
_LEAST_DRIVE = 0.05
"""The guidance against that. Weak settings have none otherwise, but beginners too are trying to mate."""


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


def between_rows(table: NDArray[Any], key: float) -> NDArray[Any]:
    """The rest of a row, read off by its first column."""
    place = float(np.interp(key, table[:, 0], np.arange(len(table))))
    below, above = table[math.floor(place), 1:], table[math.ceil(place), 1:]
    return np.asarray(below + place % 1 * (above - below))


def notch_for(dial: Mapping[str, NDArray[Any]], rating: int, control: TimeControl) -> Notch:
    """A dial has a table for each speed, in which a row is a rating, its level on the trainer's path, and a Notch."""
    quick, slow = (between_rows(dial[speed], rating)[1:] for speed in SPEEDS)
    share = np.interp(control.base + 40 * control.increment, [each.base for each in SPEEDS.values()], [0, 1])
    return Notch(*(quick + share * (slow - quick)).tolist())


@dataclass(frozen=True)
class Choice:
    moves: list[chess.Move]
    shares: list[float]
    centipawns: list[float]
    """The mover's, after each."""


def search(
    team: Team, board: chess.Board, moves: list[chess.Move], count: int, depth: int, nodes: int = NODES
) -> dict[chess.Move, int]:
    """The scores of the best `count` moves."""
    codes, lines = [encode(board, move) for move in moves], list[Found]()
    team.clear()  # or strength would depend on what was searched last, and differ from that in calibration
    with team.searching(board, codes, nodes):
        for step in (*range(1, depth, 2), depth):
            lines = lines if team.stopped else team.iterate(step, codes, lines, count)
    return {decode(line.moves[0], board.chess960): line.score for line in lines}


def modern_centipawns(team: Team, scores: NDArray[Any]) -> NDArray[Any]:
    """As Stockfish counts since 15.1, and so as blunders are counted today: from +1.00, engines win half the games."""
    return np.where(abs(scores) >= DECISIVE, scores, np.round(100 * scores / team.evaluation.scale.even_odds))


def _repeats(board: chess.Board, move: chess.Move) -> bool:
    board.push(move)
    is_repeated = board.is_repetition(2)
    board.pop()
    return is_repeated


def _dawdling(centipawns: NDArray[Any]) -> NDArray[Any]:
    """Win chances tell nothing apart in a won position, but people still go for more, and for the quickest mate."""
    urgency = np.where(centipawns >= DECISIVE, 2 + 8 / np.maximum(MATE - centipawns, 1), 1)
    leads = np.log(centipawns.clip(WON / 2, _CRUSHING) * urgency)
    return np.asarray(_DAWDLING * (leads.max() - leads))


def candidates_of(chances: Mapping[chess.Move, float], known: Mapping[chess.Move, int]) -> list[chess.Move]:
    """`known` are the moves that the model has searched. With `searchmoves`, none of them may be allowed."""
    least = RAREST * max(chances.values())
    common = [move for move, share in chances.items() if share >= least]
    return [move for move in common if move in known] or common[:SEARCHED]


def choose(
    team: Team, board: chess.Board, chances: Mapping[chess.Move, float], known: Mapping[chess.Move, int], notch: Notch
) -> Choice:
    """`chances` are the model's for the allowed moves, likeliest first, and `known` the scores of its search."""
    moves = candidates_of(chances, known)
    depth = math.floor(notch.depth + board.ply() * 0.618 % 1)  # so that strength has no steps
    if depth > DEPTHS[-1] or moves[0] not in known:
        scores = search(team, board, moves, len(moves), depth)
    else:  # the model's search knows no past
        scores = {move: 0 if board.halfmove_clock > 2 and _repeats(board, move) else known[move] for move in moves}
    centipawns = modern_centipawns(team, np.array(list(scores.values())))
    best = float(centipawns.max())
    if best >= WON and (board.halfmove_clock >= notch.patience or board.is_repetition(2)):
        return Choice([*search(team, board, list(chances), 1, FINISHING_DEPTH, FINISHING_NODES)], [1], [best])
    if chess.popcount(board.occupied) >= 30 and (begun := board.ply() / _OPENING_PLIES) < 1:
        notch = replace(notch, sharpness=notch.sharpness**begun, guidance=notch.guidance * begun)
    lost, dawdling = win_percent(best) - win_percent(centipawns), _dawdling(centipawns) * (best >= WON)
    shares = weigh(np.array([chances[move] for move in scores]), lost, notch, dawdling)
    return Choice([*scores], shares.tolist(), centipawns.tolist())


def weigh(shares: NDArray[Any], lost: NDArray[Any], notch: Notch, dawdling: NDArray[Any] | float = 0) -> NDArray[Any]:
    """How often to play each move, from how often people do and the points of win chance that it loses.

    The moves of a position lie along the last axis.
    """
    shares, is_sound = shares + 1e-12, lost < BLUNDER
    faults = notch.guidance * lost + max(notch.guidance, _LEAST_DRIVE) * dawdling
    sharpened = is_sound * shares**notch.sharpness * np.exp(-faults)
    sound = sharpened / sharpened.sum(-1, keepdims=True) * (is_sound * shares).sum(-1, keepdims=True)
    shares = np.where(is_sound, sound, notch.blunders * shares * np.exp(-notch.care * (lost - BLUNDER)))
    return np.asarray(shares / shares.sum(-1, keepdims=True))
