"""What AlphaZero's and Lc0's encodings share: input planes, and a move as a plane and an origin.

The mover always plays up the board. Castling is the king's move to its rook, which Chess960 needs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.native import F32, I32, U64, Array, aligned_zeros, as_array, bit, flat, inline, swap_bytes
from kibitz.rules.moves import MAX_MOVES, is_promotion, origin_of, promoted_to, target_of
from kibitz.rules.pieces import BISHOP, BLACK, EVERYWHERE, NOWHERE, ROOK, relative
from kibitz.rules.position import Position, king_square, pieces
from kibitz.rules.recent import Recent, recall

_LINES = (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)
_JUMPS = (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)
STEPS = [(file * far, rank * far) for file, rank in _LINES for far in range(1, 8)] + list(_JUMPS)
"""In files and ranks, for the first 64 planes of moves. The next nine are promotions: by file, then by piece."""
_PLANE_OF_STEP = np.zeros((15, 15), np.int64)
for _plane, (_file, _rank) in enumerate(STEPS):
    _PLANE_OF_STEP[_file + 7, _rank + 7] = _plane


@dataclass(frozen=True)
class Planes:
    """For each position: every plane as the squares that hold its value, and each legal move's place, then -1."""

    masks: NDArray[np.uint64]
    values: NDArray[np.float32]
    places: NDArray[np.int32]

    def dense(self) -> NDArray[np.float32]:
        """[position, square, plane]"""
        squares = np.unpackbits(self.masks[..., None].view(np.uint8), axis=2, bitorder="little")
        return np.multiply(squares.swapaxes(1, 2), self.values[:, None], order="C")


Painter = Callable[[Array[Recent], int, Array[U64], Array[F32], Array[I32]], None]


def painted(recents: NDArray[Any], painter: Painter, count: int) -> Planes:
    """`count` planes for each of an array of Recent. They begin empty, with a value of 1."""
    shape = len(recents), count
    planes = Planes(
        np.zeros(shape, np.uint64), np.ones(shape, np.float32), np.full((shape[0], MAX_MOVES), -1, np.int32)
    )
    masks, values, places = (flat(each) for each in vars(planes).values())
    painter(as_array(recents), len(recents), masks, values, places)
    return planes


def recents_of(questions: NDArray[Any], starts: NDArray[Any], played: NDArray[np.uint16]) -> NDArray[Any]:
    recents = aligned_zeros(len(questions), Recent.dtype)
    recall(as_array(questions), len(questions), as_array(starts), as_array(played), as_array(recents))
    return recents


@inline
def seen_by(squares: U64, side: int) -> U64:
    return swap_bytes(squares) if side == BLACK else squares


@inline
def paint_pieces(masks: Array[U64], position: Position, side: int) -> None:
    """Twelve planes: the pawns, knights, bishops, rooks, queens and king of `side`, then the opponent's."""
    for plane in range(12):
        masks[plane] = seen_by(pieces(position, plane % 6, side ^ plane // 6), side)


@inline
def paint_castling(masks: Array[U64], position: Position) -> None:
    """Four planes: the mover's rights on the queenside and the kingside, then the opponent's."""
    for other in range(2):
        colour = position.side ^ other
        rooks, below = position.castling & pieces(position, ROOK, colour), bit(king_square(position, colour)) - bit(0)
        masks[2 * other] = EVERYWHERE if rooks & below else NOWHERE
        masks[2 * other + 1] = EVERYWHERE if rooks & ~below else NOWHERE


@inline
def place_moves(places: Array[I32], recent: Recent, plain: int) -> None:
    """64 times the plane, plus the origin. Promoting to `plain` is the pawn's plain step."""
    side = recent.positions[0].side
    for index in range(recent.count):
        move = recent.moves[index]
        origin, target = relative(origin_of(move), side), relative(target_of(move), side)
        across = (target & 7) - (origin & 7)
        plane = int(_PLANE_OF_STEP[across + 7, (target >> 3) - (origin >> 3) + 7])
        if is_promotion(move) and promoted_to(move) != plain:
            plane = (
                64 + 3 * (across + 1) + (0 if promoted_to(move) == ROOK else 1 if promoted_to(move) == BISHOP else 2)
            )
        places[index] = 64 * plane + origin
