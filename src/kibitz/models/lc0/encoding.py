"""Lc0's input planes, and where its policy heads put each move."""

from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.models.planes import STEPS, Planes, paint_castling, paint_pieces, painted, place_moves, seen_by
from kibitz.native import F32, I32, U64, Array, bit, inline, kernel, shifted, unsigned
from kibitz.rules.moves import MAX_MOVES
from kibitz.rules.pieces import EVERYWHERE, KNIGHT, NO_SQUARE, NOWHERE, forward
from kibitz.rules.position import Position, occupancy
from kibitz.rules.recent import HISTORY, Recent

PLANES, POLICY_PLANES = 112, 80
_FIRST_ARRAY = unsigned(0xFFFF_0000_0000_FFFF)


def classical_order() -> NDArray[np.intp]:
    """For each of a classical head's 1,858 outputs, the same move's place in a convolutional head."""
    plain = [(origin, target) for origin in chess.SQUARES for target in chess.SQUARES]
    steps = [(origin, (target % 8 - origin % 8, target // 8 - origin // 8)) for origin, target in plain]
    order = [64 * STEPS.index(step) + origin for origin, step in steps if step in STEPS]
    promotions = [(file, step) for file in range(8) for step in (-1, 0, 1) if 0 <= file + step < 8]
    return np.array(
        order + [64 * (64 + 3 * (step + 1) + piece) + 48 + file for file, step in promotions for piece in (2, 0, 1)]
    )


@inline
def _paint_unknown(masks: Array[U64], oldest: Position, side: int) -> None:
    """Before a game that was set up, Lc0 shows its first position, but with a pawn back from its double step."""
    if occupancy(oldest) != _FIRST_ARRAY or oldest.side:
        paint_pieces(masks, oldest, side)
        if oldest.en_passant != NO_SQUARE:
            passed, step = oldest.en_passant, forward(oldest.side)
            masks[6 * int(oldest.side == side)] ^= seen_by(bit(passed + step) | bit(passed - step), side)


@kernel
def _paint(recents: Array[Recent], count: int, masks: Array[U64], values: Array[F32], places: Array[I32]) -> None:
    for index in range(count):
        recent, own = recents[index], shifted(masks, index * PLANES)
        position = recent.positions[0]
        for back in range(HISTORY):
            if back < recent.known:
                paint_pieces(shifted(own, 13 * back), recent.positions[back], position.side)
                own[13 * back + 12] = EVERYWHERE if recent.repeats[back] else NOWHERE
            else:
                _paint_unknown(shifted(own, 13 * back), recent.positions[recent.known - 1], position.side)
        paint_castling(shifted(own, 104), position)
        own[108], own[109], own[111] = EVERYWHERE if position.side else NOWHERE, EVERYWHERE, EVERYWHERE
        values[index * PLANES + 109] = position.halfmoves
        place_moves(shifted(places, index * MAX_MOVES), recent, KNIGHT)


def encode_positions(recents: NDArray[Any]) -> Planes:
    return painted(recents, _paint, PLANES)
