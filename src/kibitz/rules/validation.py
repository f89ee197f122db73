"""The border: compiled code trusts every position that passes here."""

import chess

from kibitz.errors import PositionError

_COUNTS = {0: "no king", 2: "two kings", 3: "three kings"}
_FAULTS = {
    chess.STATUS_TOO_MANY_WHITE_PAWNS: "White has more than eight pawns",
    chess.STATUS_TOO_MANY_BLACK_PAWNS: "Black has more than eight pawns",
    chess.STATUS_TOO_MANY_WHITE_PIECES: "White has more than sixteen pieces",
    chess.STATUS_TOO_MANY_BLACK_PIECES: "Black has more than sixteen pieces",
    chess.STATUS_PAWNS_ON_BACKRANK: "a pawn stands on the first or last rank",
    chess.STATUS_OPPOSITE_CHECK: "the side that is not to move is in check",
    chess.STATUS_TOO_MANY_CHECKERS: "the king is in check from more than two pieces",
    chess.STATUS_INVALID_EP_SQUARE: "no pawn can just have passed the en passant square",
}


def validate(board: chess.Board) -> None:
    """Raise PositionError, naming the cause, unless chess can be played from `board`.

    Castling rights without their king or rook are no fault: they are ignored, as python-chess ignores them.
    """
    if board.uci_variant != "chess":
        raise PositionError(f"unsupported variant: {board.aliases[0]}")
    for colour in chess.COLORS:
        kings = chess.popcount(board.kings & board.occupied_co[colour])
        if kings != 1:
            raise PositionError(f"{chess.COLOR_NAMES[colour].title()} has {_COUNTS.get(kings, f'{kings} kings')}")
    status = board.status()
    for flag, fault in _FAULTS.items():
        if status & flag:
            raise PositionError(fault)
