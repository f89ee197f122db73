"""Lc0's input planes, and where its policy heads put each move. The mover always plays up the board."""

from dataclasses import dataclass
from typing import Annotated, Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.native import (
    F32,
    I32,
    U16,
    U64,
    Array,
    Struct,
    as_array,
    bit,
    inline,
    kernel,
    lowest,
    shifted,
    without_lowest,
)
from kibitz.rules.making import copy_position, make
from kibitz.rules.movegen import legal_moves
from kibitz.rules.moves import MAX_MOVES, is_promotion, origin_of, promoted_to, target_of
from kibitz.rules.pieces import BISHOP, EVERYWHERE, KNIGHT, NO_SQUARE, NOWHERE, PAWN, QUEEN, ROOK, forward, relative
from kibitz.rules.position import Position, king_square, pieces

PLANES, HISTORY, POLICY_PLANES = 112, 8, 80
_RING = 128
_LINES = (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)
_JUMPS = (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)
_STEPS = [(file * far, rank * far) for file, rank in _LINES for far in range(1, 8)] + list(_JUMPS)
_PLANE_OF_STEP = np.zeros((15, 15), np.int64)
for _plane, (_file, _rank) in enumerate(_STEPS):
    _PLANE_OF_STEP[_file + 7, _rank + 7] = _plane


def classical_order() -> NDArray[np.intp]:
    """For each of a classical head's 1,858 outputs, the same move's place in a convolutional head."""
    plain = [(origin, target) for origin in chess.SQUARES for target in chess.SQUARES]
    steps = [(origin, (target % 8 - origin % 8, target // 8 - origin // 8)) for origin, target in plain]
    order = [64 * _STEPS.index(step) + origin for origin, step in steps if step in _STEPS]
    promotions = [(file, step) for file in range(8) for step in (-1, 0, 1) if 0 <= file + step < 8]
    return np.array(
        order + [64 * (64 + 3 * (step + 1) + piece) + 48 + file for file, step in promotions for piece in (2, 0, 1)]
    )


@kernel
def policy_place(move: int, side: int) -> int:
    """64 times the plane, plus the origin. Promoting to a knight is the plain move."""
    origin, target = relative(origin_of(move), side), relative(target_of(move), side)
    across = (target & 7) - (origin & 7)
    if is_promotion(move) and promoted_to(move) != KNIGHT:
        piece = 2 * int(promoted_to(move) == QUEEN) + int(promoted_to(move) == BISHOP)
        return 64 * (64 + 3 * (across + 1) + piece) + origin
    return 64 * int(_PLANE_OF_STEP[across + 7, (target >> 3) - (origin >> 3) + 7]) + origin


class _Line(Struct):
    positions: Annotated[Array[Position], _RING]


class Question(Struct):
    """The position after `plies` moves, which begin at `first`, from one of the starting positions."""

    start: I32
    first: I32
    plies: I32
    pads: bool  # whether the starting position stands in for those before it


@inline
def _paint(planes: Array[F32], plane: int, squares: U64, side: int, value: float) -> None:
    while squares:
        planes[PLANES * relative(lowest(squares), side) + plane] = value
        squares = without_lowest(squares)


@inline
def _has_stood(line: _Line, ply: int) -> bool:
    position, found = line.positions[ply % _RING], False
    for back in range(4, min(position.halfmoves, ply, _RING - HISTORY) + 1, 2):
        found |= line.positions[(ply - back) % _RING].key == position.key
    return found


@kernel
def _paint_history(planes: Array[F32], line: _Line, question: Question, side: int) -> None:
    for back in range(HISTORY if question.pads else min(HISTORY, question.plies + 1)):
        ply = question.plies - back
        position = line.positions[max(ply, 0) % _RING]
        for plane in range(12):
            kind, colour = plane % 6, side ^ plane // 6
            squares, passed = pieces(position, kind, colour), position.en_passant
            if ply < 0 and kind == PAWN and passed != NO_SQUARE and colour != position.side:
                squares ^= bit(passed + forward(colour)) | bit(passed - forward(colour))  # before its double step
            _paint(planes, 13 * back + plane, squares, side, 1.0)
        _paint(planes, 13 * back + 12, EVERYWHERE if ply > 0 and _has_stood(line, ply) else NOWHERE, side, 1.0)


@kernel
def _encode(
    questions: Array[Question],
    count: int,
    starts: Array[Position],
    played: Array[U16],
    planes: Array[F32],
    moves: Array[U16],
    places: Array[I32],
) -> None:
    line = _Line()
    for index in range(count):
        question, own = questions[index], shifted(planes, index * 64 * PLANES)
        copy_position(starts[question.start], line.positions[0])
        for ply in range(question.plies):
            make(line.positions[ply % _RING], played[question.first + ply], line.positions[(ply + 1) % _RING])
        position = line.positions[question.plies % _RING]
        side = position.side
        _paint_history(own, line, question, side)
        for other in range(2):
            rooks, below = (
                position.castling & pieces(position, ROOK, side ^ other),
                bit(king_square(position, side ^ other)) - bit(0),
            )
            _paint(own, 104 + 2 * other, EVERYWHERE if rooks & below else NOWHERE, side, 1.0)
            _paint(own, 105 + 2 * other, EVERYWHERE if rooks & ~below else NOWHERE, side, 1.0)
        _paint(own, 108, EVERYWHERE, side, side)
        _paint(own, 109, EVERYWHERE, side, position.halfmoves)
        _paint(own, 111, EVERYWHERE, side, 1.0)
        for choice in range(legal_moves(position, shifted(moves, index * MAX_MOVES))):
            places[index * MAX_MOVES + choice] = policy_place(moves[index * MAX_MOVES + choice], side)


@dataclass(frozen=True)
class Encoded:
    planes: NDArray[np.float32]
    """[position, square, plane]"""
    moves: NDArray[np.uint16]
    places: NDArray[np.int32]
    """Of each legal move, then -1."""


def encode_positions(questions: NDArray[Any], starts: NDArray[Any], played: NDArray[np.uint16]) -> Encoded:
    count = len(questions)
    found = Encoded(
        np.zeros((count, 64, PLANES), np.float32),
        np.zeros((count, MAX_MOVES), np.uint16),
        np.full((count, MAX_MOVES), -1, np.int32),
    )
    planes, moves, places = (as_array(each.reshape(-1)) for each in vars(found).values())
    _encode(as_array(questions), count, as_array(starts), as_array(played), planes, moves, places)
    return found
