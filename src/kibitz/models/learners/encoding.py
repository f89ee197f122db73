"""AlphaZero's 119 input planes and 73 planes of moves."""

from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.models.planes import STEPS, Planes, paint_castling, paint_pieces, painted, place_moves
from kibitz.native import F32, I32, U64, Array, kernel, shifted
from kibitz.rules.draws import FIFTY_MOVES
from kibitz.rules.moves import MAX_MOVES
from kibitz.rules.pieces import EVERYWHERE, NOWHERE, QUEEN
from kibitz.rules.recent import Recent

PLANES, PIECE_PLANES, MOVE_PLANES = 119, 12, 73
COLOUR, MOVE_COUNT, CASTLING, NO_PROGRESS = 112, 113, 114, 118
"""Before these stand 14 planes for each of the last 8 positions: its pieces, and whether it is a second or third."""
_LONG_GAME = 512

_STEPS = np.array(STEPS + [(across, 1) for across in (-1, 0, 1) for _ in range(3)])
_PROMOTIONS = [None] * 64 + [chess.ROOK, chess.BISHOP, chess.KNIGHT] * 3
TARGETS = np.clip(np.arange(64) + (_STEPS @ [1, 8])[:, None], 0, 63).ravel()
"""The square to which each place's move goes."""


def _mirrored_plane(plane: int) -> int:
    return STEPS.index((-STEPS[plane][0], STEPS[plane][1])) if plane < 64 else plane - 6 * int(_STEPS[plane][0])


MIRRORED = np.array(
    [64 * _mirrored_plane(plane) + (origin ^ 7) for plane in range(MOVE_PLANES) for origin in range(64)]
)
"""Each place, with the queenside and the kingside exchanged."""
_REVERSED = np.packbits(np.unpackbits(np.arange(256, dtype=np.uint8)), bitorder="little")


def move_at(place: int, board: chess.Board) -> chess.Move:
    """The move of a place on this board. Raises ValueError if it is not legal."""
    turned = 0 if board.turn == chess.WHITE else 56
    return board.find_move(place % 64 ^ turned, int(TARGETS[place]) ^ turned, _PROMOTIONS[place // 64])


@kernel
def paint(recent: Recent, masks: Array[U64], values: Array[F32], places: Array[I32]) -> None:
    """Onto planes that are empty, with a value of 1."""
    position = recent.positions[0]
    for back in range(recent.known):
        paint_pieces(shifted(masks, 14 * back), recent.positions[back], position.side)
        for times in range(recent.repeats[back]):
            masks[14 * back + PIECE_PLANES + times] = EVERYWHERE
    masks[COLOUR] = EVERYWHERE if position.side else NOWHERE
    masks[MOVE_COUNT], values[MOVE_COUNT] = EVERYWHERE, min(recent.ply / _LONG_GAME, 1)
    masks[NO_PROGRESS], values[NO_PROGRESS] = EVERYWHERE, min(position.halfmoves / FIFTY_MOVES, 1)
    paint_castling(shifted(masks, CASTLING), position)
    place_moves(places, recent, QUEEN)


@kernel
def _paint_each(recents: Array[Recent], count: int, masks: Array[U64], values: Array[F32], places: Array[I32]) -> None:
    for index in range(count):
        first = index * PLANES
        paint(recents[index], shifted(masks, first), shifted(values, first), shifted(places, index * MAX_MOVES))


def encode_positions(recents: NDArray[Any]) -> Planes:
    return painted(recents, _paint_each, PLANES)


def mirrored(planes: Planes, wanted: NDArray[np.bool_]) -> Planes:
    """With the wings exchanged in the `wanted` positions where nobody can castle, as the rules are then the same."""
    chosen = (wanted & ~planes.masks[:, CASTLING : CASTLING + 4].any(1))[:, None]
    masks = _REVERSED[planes.masks.view(np.uint8)].view(np.uint64)
    places = np.where(chosen & (planes.places >= 0), MIRRORED[planes.places], planes.places).astype(np.int32)
    return Planes(np.where(chosen, masks, planes.masks), planes.values, places)
