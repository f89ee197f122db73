"""Making piece-square tables. A side's table has a row for each kind, and sees the board as White does."""

from collections.abc import Callable, Sequence
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.native import as_numpy
from kibitz.rules.pieces import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from kibitz.search.period.tree import Knowledge

Table = NDArray[np.float64]
FILES, RANKS = np.arange(64) % 8, np.arange(64) // 8
CENTRAL_FILES = np.minimum(FILES, 7 - FILES)
CENTRALITY = CENTRAL_FILES + np.minimum(RANKS, 7 - RANKS)
"""From 0 in a corner to 6 in the centre."""
VALUES = 100, 320, 330, 500, 950


def fill(knowledge: Knowledge, board: chess.Board, table_for: Callable[[chess.Board], Table]) -> None:
    """`table_for` gives White's table. Black's comes from the mirrored board."""
    squares = as_numpy(knowledge.squares)
    squares[0:12:2] = table_for(board).round()
    squares[1:12:2] = -table_for(board.mirror()).round()[:, np.arange(64) ^ 56]


def material(values: Sequence[float]) -> Table:
    return np.repeat(np.array([*values, 0.0])[:, None], 64, 1)


def steps_to(square: int) -> NDArray[Any]:
    """In rook's steps."""
    steps: NDArray[Any] = abs(FILES - FILES[square]) + abs(RANKS - RANKS[square])
    return steps


def force(board: chess.Board, colour: chess.Color) -> int:
    """The side's pieces in pawns, from 31 at the start."""
    own = board.occupied_co[colour]
    minors, rooks, queens = (
        (each & own).bit_count() for each in (board.knights | board.bishops, board.rooks, board.queens)
    )
    return 3 * minors + 5 * rooks + 9 * queens


def king_may_walk(board: chess.Board) -> bool:
    return force(board, chess.BLACK) <= 13


def enemy_king(board: chess.Board) -> int:
    return chess.msb(board.kings & board.occupied_co[chess.BLACK])


def textbook(board: chess.Board, values: Sequence[float] = VALUES) -> Table:
    """Pieces to the centre and pawns forward. The king hides, and in the ending comes out."""
    table, is_ending = material(values), king_may_walk(board)
    table[PAWN] += 2.5 * (RANKS - 1) ** 2 if is_ending else np.minimum(RANKS - 1, 3) * (3 * CENTRAL_FILES - 2)
    table[PAWN] += 30 * (RANKS == 6)
    table[KNIGHT] += 7 * CENTRALITY - 25 - 8 * (RANKS == 0)
    table[BISHOP] += 3 * CENTRALITY - 8 - 12 * (RANKS == 0)
    table[ROOK] += 2 * CENTRAL_FILES + 15 * (RANKS == 6)
    table[QUEEN] += CENTRALITY
    table[KING] += 8 * CENTRALITY if is_ending else 20 * np.isin(FILES, (1, 2, 6)) - 25 * RANKS
    if force(board, chess.WHITE) >= force(board, chess.BLACK) + 5 and is_ending:
        table[KING] -= 6 * CENTRALITY + 6 * steps_to(enemy_king(board))
    return table
