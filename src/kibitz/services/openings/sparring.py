"""The opponent's first moves when sparring with a repertoire."""

import random

import chess

from kibitz.services.openings.basis import peers_of, repertoire_of
from kibitz.services.workshop import Workshop

_RAREST = 0.01
"""Below this the model is least like a person."""


def book_move(shop: Workshop, board: chess.Board, rating: int, dice: random.Random | None = None) -> chess.Move | None:
    """While the user's repertoire has replies here, a move as often as peers play it, whether it is listed or not.

    `human` by itself favours its likeliest moves, to play at its rating, and so would keep to the main lines.
    """
    node = repertoire_of(shop, "black" if board.turn == chess.WHITE else "white").at(board)
    if board.chess960 or not (node and node.edges):
        return None
    with peers_of(shop, rating=rating) as peers:
        shares = {move: share for move, share in peers(board).items() if share >= _RAREST or move in node.edges}
    return (dice or random).choices(list(shares), list(shares.values()))[0]
