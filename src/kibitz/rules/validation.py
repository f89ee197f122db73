"""The border: compiled code trusts every position that passes here."""

import chess

from kibitz.errors import PositionError

_COUNTS = {0: "no king", 2: "two kings", 3: "three kings"}
_FAULTS = {
    chess.Status.PAWNS_ON_BACKRANK: "a pawn stands on the first or last rank",
    chess.Status.OPPOSITE_CHECK: "the side that is not to move is in check",
    chess.Status.INVALID_EP_SQUARE: "no pawn can just have passed the en passant square",
}


def validate(board: chess.Board) -> None:
    """Raise PositionError, naming the cause, unless chess can be played from `board`.

    Castling rights without their king or rook are ignored, as python-chess ignores them. A composed position that
    no game could reach is no fault.
    """
    if board.uci_variant != "chess":
        raise PositionError(f"unsupported variant: {board.aliases[0]}")
    for colour in chess.COLORS:
        name, own = chess.COLOR_NAMES[colour].title(), board.occupied_co[colour]
        kings = (board.kings & own).bit_count()
        if kings != 1:
            raise PositionError(f"{name} has {_COUNTS.get(kings, f'{kings} kings')}")
        if (board.pawns & own).bit_count() > 8:
            raise PositionError(f"{name} has more than eight pawns")
        if own.bit_count() > 16:
            raise PositionError(f"{name} has more than sixteen pieces")
    status = board.status()
    for flag, fault in _FAULTS.items():
        if status & flag:
            raise PositionError(fault)
