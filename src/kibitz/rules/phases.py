"""The three phases of a game."""

import chess

PHASES = OPENING, MIDDLEGAME, ENDGAME = "opening", "middlegame", "endgame"


def phase_of(board: chess.Board) -> str:
    """By the pieces left besides kings and pawns: six or fewer is an endgame. An opening lasts twelve moves at most."""
    pieces = (board.occupied & ~board.kings & ~board.pawns).bit_count()
    return ENDGAME if pieces <= 6 else OPENING if pieces > 10 and board.ply() < 24 else MIDDLEGAME
