"""Copying a board in the middle of a game."""

import chess


def copy_of(board: chess.Board) -> chess.Board:
    """Shares the past moves with `board`. Board.copy clones each, which takes longer than a shallow search."""
    own = board.copy(stack=False)
    own.move_stack, own._stack = board.move_stack.copy(), board._stack.copy()
    return own
