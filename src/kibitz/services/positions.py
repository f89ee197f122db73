"""Boards from what a user sends. The browser knows the rules, but every move is checked again here."""

from collections.abc import Iterable

import chess

from kibitz.errors import PositionError
from kibitz.formats.fen import parse_fen

MOST_PLIES = 2000


def legal(board: chess.Board, uci: str, *, may_pass: bool = False) -> chess.Move:
    """A king castles to its square or onto its rook. With `may_pass`, a null move is legal out of check."""
    try:
        move = board.parse_uci(uci)
        if not move and (board.is_check() or not may_pass):
            raise ValueError
    except ValueError:
        raise PositionError(f"{uci[:10]} is not a legal move here") from None
    return move


def board_after(fen: str, moves: Iterable[str] = (), *, chess960: bool = False) -> chess.Board:
    """With the moves, in UCI, on its stack. Games that are pasted may hold null moves. Raises KibitzError."""
    board = parse_fen(fen, chess960=chess960)
    for uci in moves:
        board.push(legal(board, uci, may_pass=True))
    return board
