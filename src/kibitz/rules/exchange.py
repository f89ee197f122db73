"""Static exchange evaluation: what a move wins once both sides have captured on its square for as long as it pays."""

import numpy as np

from kibitz.native import U64, bit, has, inline, kernel, lowest, without_lowest
from kibitz.rules.attacks import line
from kibitz.rules.moves import (
    CASTLING,
    EN_PASSANT,
    NORMAL,
    flag_of,
    is_promotion,
    move_of,
    origin_of,
    promoted_to,
    target_of,
)
from kibitz.rules.pieces import BACK_RANKS, KING, NO_SQUARE, PAWN, QUEEN, colour_of, forward, kind_of
from kibitz.rules.position import Position, attackers, king_square, occupancy, sliders_to, victim_of

VALUES = (100, 300, 300, 500, 900, 0, 0)  # by kind; a king is never captured
PROMOTION_GAIN = VALUES[QUEEN] - VALUES[PAWN]
UNBOUNDED = 30_000
_VALUES = np.array(VALUES, np.int64)  # a tuple's index would be checked, and each caller up to the root with it


@inline
def value_of(kind: int) -> int:
    return int(_VALUES[kind])


@inline
def _cheapest_capturer(position: Position, target: int, side: int, occupied: U64) -> int:
    """The square of the cheapest piece that can capture on `target` without exposing its king, or NO_SQUARE."""
    candidates = attackers(position, target, side, occupied) & occupied
    if not candidates:
        return NO_SQUARE
    king, enemy = king_square(position, side), position.colours[side ^ 1] & occupied
    for kind in range(KING):
        rest = candidates & position.kinds[kind]
        while rest:
            square = lowest(rest)
            pin = line(king, square) & enemy
            if not (pin and sliders_to(position, king, occupied ^ bit(square) | bit(target)) & pin):
                return square
            rest = without_lowest(rest)
    if has(candidates, king) and not attackers(position, target, side ^ 1, occupied ^ bit(king)) & occupied:
        return king
    return NO_SQUARE


@kernel
def _exchange(position: Position, move: int, low: int, high: int) -> int:
    """The exchange value, clamped to low..high. Either side may stop capturing, which narrows that window."""
    if flag_of(move) == CASTLING:
        return min(max(0, low), high)
    target, side = target_of(move), colour_of(position.board[origin_of(move)])
    exposed, balance = kind_of(position.board[origin_of(move)]), value_of(victim_of(position, move))
    occupied = occupancy(position) & ~bit(origin_of(move)) & ~bit(target)
    if is_promotion(move):
        exposed = promoted_to(move)
        balance += value_of(exposed) - value_of(PAWN)
    elif flag_of(move) == EN_PASSANT:
        occupied ^= bit(target - forward(side))
    promotion_gain = PROMOTION_GAIN if has(BACK_RANKS, target) else 0
    sign = 1  # the window and the balance are those of the side that captured last
    while True:
        high = min(high, balance)
        if high <= low:
            return sign * low
        if balance - value_of(exposed) - promotion_gain >= high:
            return sign * high
        side ^= 1
        square = _cheapest_capturer(position, target, side, occupied)
        if square == NO_SQUARE:
            return sign * high
        occupied ^= bit(square)
        balance, exposed = value_of(exposed) - balance, kind_of(position.board[square])
        if exposed == PAWN and promotion_gain:
            balance, exposed = balance + promotion_gain, QUEEN
        low, high, sign = -high, -low, -sign


@inline
def exchange_value(position: Position, move: int) -> int:
    """In centipawns, for a move of either side."""
    return _exchange(position, move, -UNBOUNDED, UNBOUNDED)


@inline
def exchange_at_least(position: Position, move: int, threshold: int) -> bool:
    return _exchange(position, move, threshold - 1, threshold) == threshold


@kernel
def threat_on(position: Position, target: int, side: int) -> int:
    """What `side` would win by starting to capture on `target`, or 0."""
    origin = _cheapest_capturer(position, target, side, occupancy(position) ^ bit(target))
    return 0 if origin == NO_SQUARE else _exchange(position, move_of(origin, target, NORMAL), 0, UNBOUNDED)
