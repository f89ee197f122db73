"""How hard a puzzle is, on Lichess's scale, from how likely players of each rating are to find each move."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.coach.lines import lead, spoils, value_at
from kibitz.formats.time_control import TimeControl
from kibitz.formats.weights import SHIPPED, load_weights
from kibitz.models.human.model import HumanModel, Setting
from kibitz.practice.oracle import after

KIND, VERSION = "puzzle rating", 1
EASIEST, HARDEST = 400, 3000
_SOLVERS = [Setting(rating=rating, time_control=TimeControl(900, 10)) for rating in (800, 1400, 2000, 2600)]
_STRONG = 2
_RATED_MOVES = 8
"""Later moves add nothing that the fit could learn from."""


def _accepted(board: chess.Board, move: chess.Move) -> list[chess.Move]:
    """Where the solution mates, any mate does."""

    def mates(each: chess.Move) -> bool:
        board.push(each)
        is_mate = board.is_checkmate()
        board.pop()
        return is_mate

    return [each for each in board.legal_moves if mates(each)] if mates(move) else [move]


def _surprise(share: float) -> float:
    return -math.log(min(share + 0.002, 1))


def _step(model: HumanModel, board: chess.Board, move: chess.Move, reply: chess.Move | None) -> list[float]:
    """What makes one move hard to find."""
    people, accepted = model.predict(board, _SOLVERS), _accepted(board, move)
    strong = people[_STRONG]
    surprises = [_surprise(sum(each.moves[one] for one in accepted)) for each in people]
    # A solver knows that there is something to find, and tries the forcing moves first.
    forcing = {each for each in strong.moves if board.is_capture(each) or board.gives_check(each)}
    rivals = [each for each in strong.moves if each not in accepted]
    forcing_share = sum(strong.moves[each] for each in rivals if each in forcing)
    is_capture, is_check = board.is_capture(move), board.gives_check(move)
    advance = chess.square_rank(move.to_square) - chess.square_rank(move.from_square)
    later = after(board, [move])
    defender = model.predict(later, [_SOLVERS[_STRONG]])[0] if any(later.legal_moves) else None
    return [
        *surprises,
        *map(math.sqrt, surprises),
        math.log1p(list(strong.moves).index(move)),
        -sum(share * math.log(share + 1e-9) for share in strong.moves.values()),
        _surprise(forcing_share),
        _surprise(strong.moves[rivals[0]] if rivals else 0),
        math.log1p(len(forcing)),
        math.log(len(strong.moves)),
        people[0].blunder,
        strong.blunder,
        math.log1p(strong.seconds),
        strong.wdl[0] - strong.wdl[2],
        defender.wdl[2] - defender.wdl[0] if defender else 1,
        math.log1p(len(defender.moves)) if defender else 0,
        math.log1p(defender.seconds) if defender else 0,
        _surprise(defender.moves[reply]) if defender and reply else 0,
        is_check,
        is_capture,
        not (is_check or is_capture),
        math.log1p(spoils(later, move.to_square)),
        math.log1p(value_at(board, move.to_square) % 99),
        board.is_check(),
        (advance if board.turn else -advance) < 0,
        chess.square_distance(move.from_square, move.to_square),
        *(board.piece_type_at(move.from_square) == kind for kind in chess.PIECE_TYPES),
    ]


def features(model: HumanModel, board: chess.Board, line: Sequence[chess.Move]) -> NDArray[np.float64]:
    """Only the opponent's last move is taken from the game, since a solver sees no more."""
    later, steps = board.copy(stack=1), list[list[float]]()
    for ply, move in enumerate(line):
        if ply % 2 == 0 and len(steps) < _RATED_MOVES:
            steps.append(_step(model, later, move, line[ply + 1] if ply + 1 < len(line) else None))
        later.push(move)
    table, solver = np.array(steps), board.turn
    whole = [
        math.log(len(steps)),
        len(steps) == 1,
        later.is_checkmate(),
        np.clip(lead(board, solver), -9, 9),
        np.clip(lead(later, solver), -9, 9) * (not later.is_checkmate()),
        board.occupied.bit_count(),
        board.occupied == board.kings | board.pawns,
    ]
    return np.concatenate([table[0], table[-1], table.max(axis=0), np.sqrt(np.abs(table.sum(axis=0))), whole])


@dataclass(frozen=True)
class Calibration:
    """A linear fit to standardised features, and a layer of fixed random cosines for what is not linear."""

    mean: NDArray[Any]
    spread: NDArray[Any]
    projection: NDArray[Any]
    phases: NDArray[Any]
    weights: NDArray[Any]

    def terms(self, rows: NDArray[Any]) -> NDArray[Any]:
        standard = (rows - self.mean) / self.spread
        return np.hstack([np.ones((len(rows), 1)), standard, np.cos(standard @ self.projection + self.phases)])

    def ratings(self, rows: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(np.clip(self.terms(rows) @ self.weights, EASIEST, HARDEST))


@cache
def load_calibration(path: Path = SHIPPED / "puzzle_rating.safetensors") -> Calibration:
    """Raises FormatError."""
    return Calibration(**load_weights(path, KIND, VERSION)[0])


def rate(model: HumanModel, board: chess.Board, line: Sequence[chess.Move], fit: Calibration | None = None) -> int:
    return round(float((fit or load_calibration()).ratings(features(model, board, line)[None])[0]))
