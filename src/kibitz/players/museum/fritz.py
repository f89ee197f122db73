"""Fritz: all its knowledge is spent at the root, so that a node costs next to nothing."""

import chess
import numpy as np

from kibitz.evaluation.scores import DECISIVE, NO_SCORE
from kibitz.native import kernel
from kibitz.players.museum.program import Program
from kibitz.players.museum.squares import FILES, RANKS, Table, enemy_king, fill, king_may_walk, steps_to, textbook
from kibitz.rules.moves import NO_MOVE
from kibitz.rules.pieces import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK
from kibitz.search.period.alphabeta import prune, search
from kibitz.search.period.ideas import FREE_EVASIONS, KILLERS, MVV_LVA, PRINCIPAL_VARIATION, TRANSPOSITIONS
from kibitz.search.period.root import deepen, split_sweep
from kibitz.search.period.tree import Tree, balance, step

REDUCTION = 2


@kernel
def _null_move(tree: Tree, ply: int, depth: int, beta: int) -> int:
    """If even passing holds the score, some move will. That fails in zugzwang, so a side needs a piece to try it."""
    position = tree.positions[ply]
    has_piece = position.colours[position.side] & ~position.kinds[PAWN] & ~position.kinds[KING]
    if position.checkers or not has_piece or tree.frames[ply].last_move == NO_MOVE or balance(tree, ply) < beta:
        return NO_SCORE
    step(tree, ply, NO_MOVE)
    score = -search(tree, ply + 1, depth - 1 - REDUCTION, -beta, 1 - beta)
    return NO_SCORE if score < beta else beta if score >= DECISIVE else score


def prepared(board: chess.Board) -> Table:
    table, king = textbook(board), chess.msb(board.pieces_mask(chess.KING, chess.WHITE))
    pawns, theirs = (np.array(board.pieces(chess.PAWN, colour).tolist()).reshape(8, 8) for colour in chess.COLORS)
    table[ROOK] += ((pawns.sum(0) == 0) * (10 + 10 * (theirs.sum(0) == 0)))[FILES]
    ahead = np.zeros((8, 10), bool)  # their pawns further up each file
    ahead[:7, 1:9] = np.logical_or.accumulate(theirs[:0:-1])[::-1]
    is_hole = ~(ahead[:, :8] | ahead[:, 2:]).ravel()
    table[PAWN] += (is_hole & ~ahead[:, 1:9].ravel()) * 2 * RANKS**2
    table[KNIGHT] += 15 * (is_hole & (RANKS >= 3) & (RANKS <= 5))
    table[BISHOP] += 15 * (len(board.pieces(chess.BISHOP, chess.WHITE)) > 1)
    table[[KNIGHT, QUEEN]] += 14 - 2 * steps_to(enemy_king(board))
    if not king_may_walk(board) and FILES[king] not in (3, 4):
        table[PAWN] += (abs(FILES - FILES[king]) <= 1) * np.maximum(24 - 8 * RANKS, 0)
    return table


PROGRAM = Program(
    {prune: _null_move, **TRANSPOSITIONS, **KILLERS, **MVV_LVA, **PRINCIPAL_VARIATION, **FREE_EVASIONS},
    lambda board, knowledge: fill(knowledge, board, prepared),
    lambda root: deepen(root, split_sweep),
    entries=1 << 19,
)
