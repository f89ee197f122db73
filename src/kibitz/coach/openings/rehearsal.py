"""Choosing the next line of a repertoire to practise."""

from collections.abc import Sequence

import chess

from kibitz.coach.openings.gaps import Flow
from kibitz.coach.openings.places import after
from kibitz.library.positions import key_of

MOST_ASKED = 5
"""Positions that need practice, in one line. More new moves than that are not remembered at one go."""


def line_through(flow: Flow, needy: Sequence[int]) -> chess.Board:
    """The likeliest way to the first of these positions, and on through the next. It ends with an own move."""
    nodes, rank = flow.repertoire.nodes, {key: place for place, key in enumerate(needy)}
    board = flow.board(needy[0])
    for _ in range(MOST_ASKED):
        del rank[key := key_of(board)]
        own = nodes[key].lines[0]
        end = after(board, own.move)
        if not (replies := [edge for edge in own.to.lines if edge.to.key in rank]):
            break
        board = after(end, min(replies, key=lambda edge: rank[edge.to.key]).move)
    return end
