"""Counting the paths of legal moves, which checks a move generator."""

import chess

from kibitz.native import kernel
from kibitz.rules.conversion import decode, position_of
from kibitz.rules.making import make
from kibitz.rules.movegen import legal_moves
from kibitz.rules.moves import MoveList
from kibitz.rules.position import Position
from kibitz.rules.validation import validate


@kernel
def _paths(position: Position, depth: int) -> int:
    moves, after = MoveList().moves, Position()
    count = legal_moves(position, moves)
    if depth == 1:
        return count
    total = 0
    for index in range(count):
        make(position, moves[index], after)
        total += _paths(after, depth - 1)
    return total


@kernel
def _paths_after(position: Position, move: int, depth: int) -> int:
    after = Position()
    make(position, move, after)
    return _paths(after, depth) if depth > 0 else 1


def divide(board: chess.Board, depth: int) -> dict[chess.Move, int]:
    """How many paths of `depth` plies, at least one, start with each legal move. Raises PositionError."""
    validate(board)
    position, found = position_of(board), MoveList()
    codes = [int(found.moves[index]) for index in range(legal_moves(position, found.moves))]
    return {decode(code, board.chess960): _paths_after(position, code, depth - 1) for code in codes}
