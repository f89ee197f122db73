"""Draws by material, by the fifty-move rule and by repetition. Stalemate is having no legal move and no checker."""

from kibitz.native import U64, Array, inline, kernel, without_lowest
from kibitz.rules.movegen import legal_moves
from kibitz.rules.moves import MoveList
from kibitz.rules.pieces import BISHOP, DARK_SQUARES, KNIGHT, PAWN
from kibitz.rules.position import Position, straight_sliders

FIFTY_MOVES = 100


@inline
def is_dead(position: Position) -> bool:
    """Whether neither side has the material to mate: one knight at most, or bishops on one colour only."""
    if position.kinds[PAWN] | straight_sliders(position):
        return False
    knights, bishops = position.kinds[KNIGHT], position.kinds[BISHOP]
    if knights:
        return not without_lowest(knights | bishops)
    return not (bishops & DARK_SQUARES and bishops & ~DARK_SQUARES)


@kernel
def has_legal_move(position: Position) -> bool:
    return legal_moves(position, MoveList().moves) > 0


@inline
def is_fifty_moves(position: Position) -> bool:
    """A mate on the last move still counts."""
    return position.halfmoves >= FIFTY_MOVES and (not position.checkers or has_legal_move(position))


@inline
def is_repetition(keys: Array[U64], now: int, reach: int, root: int) -> bool:
    """Whether `keys[now]` stands for the third time within `reach` plies, or for the second time since `root`.

    A side that can repeat once in a search can do so again. With `root` at `now`, this is the threefold rule.
    """
    seen = False
    for earlier in range(now - 4, max(now - reach, 0) - 1, -2):
        if keys[earlier] == keys[now]:
            if seen or earlier > root:
                return True
            seen = True
    return False
