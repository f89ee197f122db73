"""A move in 16 bits: origin, target and flag. Castling is written as the king taking its own rook."""

from typing import Annotated

from kibitz.native import U16, Array, Struct, inline
from kibitz.rules.pieces import KNIGHT

NO_MOVE = 0
NORMAL, EN_PASSANT, CASTLING = 0, 1, 2
PROMOTION = 4  # to a knight; the next three flags promote to a bishop, a rook and a queen

# No game reaches over 218 moves, but a composed position may have a king and fifteen queens.
MAX_MOVES = 416


class MoveList(Struct):
    moves: Annotated[Array[U16], MAX_MOVES]


@inline
def move_of(origin: int, target: int, flag: int) -> int:
    return origin | target << 6 | flag << 12


@inline
def origin_of(move: int) -> int:
    return move & 63


@inline
def target_of(move: int) -> int:
    return move >> 6 & 63


@inline
def flag_of(move: int) -> int:
    return move >> 12


@inline
def is_promotion(move: int) -> bool:
    return flag_of(move) >= PROMOTION


@inline
def promoted_to(move: int) -> int:
    """The kind that a promotion makes."""
    return flag_of(move) - PROMOTION + KNIGHT


@inline
def promotion_flag(kind: int) -> int:
    return PROMOTION + kind - KNIGHT


@inline
def castled_squares(move: int) -> tuple[int, int]:
    """Where castling leaves the king and the rook."""
    corner = origin_of(move) & 56
    return (corner + 6, corner + 5) if target_of(move) > origin_of(move) else (corner + 2, corner + 3)
