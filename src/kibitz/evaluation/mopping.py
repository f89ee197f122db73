"""Mating a bare king. Every such position is won, so results teach a model nothing about making progress in it."""

from kibitz.native import inline, kernel, popcount, without_lowest
from kibitz.rules.exchange import value_of
from kibitz.rules.pieces import BISHOP, DARK_SQUARES, KING, KNIGHT, NOWHERE, distance
from kibitz.rules.position import Position, king_square, straight_sliders

KNOWN_WIN = 4000
_EDGE, _CORNER, _CLOSENESS = 40, 420, 40


@inline
def has_bare_king(position: Position) -> bool:
    return not without_lowest(position.colours[0]) or not without_lowest(position.colours[1])


@kernel
def mop_up(position: Position) -> int:
    """The mover's score where one king is bare, or 0 unless the other side's pieces can force mate."""
    winner = int(without_lowest(position.colours[0]) == NOWHERE)
    bishops, hunted = position.kinds[BISHOP], king_square(position, winner ^ 1)
    file, rank = hunted & 7, hunted >> 3
    if straight_sliders(position) or (bishops & DARK_SQUARES and bishops & ~DARK_SQUARES):
        score = _EDGE * (max(file, 7 - file) + max(rank, 7 - rank))
    elif bishops and position.kinds[KNIGHT]:  # they mate only in a corner of the bishop's colour
        score = _CORNER * abs(7 - rank - file if bishops & DARK_SQUARES else rank - file)
    else:
        return 0
    score += KNOWN_WIN - _CLOSENESS * distance(hunted, king_square(position, winner))
    for kind in range(KING):
        score += 3 * value_of(kind) * popcount(position.kinds[kind])
    return score if position.side == winner else -score
