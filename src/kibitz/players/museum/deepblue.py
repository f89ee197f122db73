"""Deep Blue: nothing is pruned, forced lines run deep, and every leaf is looked at closely."""

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation import terms
from kibitz.evaluation.classical import packed, weigh_terms
from kibitz.evaluation.scores import DECISIVE
from kibitz.native import as_array, kernel
from kibitz.players.museum.program import Program
from kibitz.players.museum.squares import fill, textbook
from kibitz.rules.moves import NO_MOVE
from kibitz.search.period.alphabeta import evaluate, favour, search
from kibitz.search.period.ideas import FREE_EVASIONS, KILLERS, MVV_LVA, PRINCIPAL_VARIATION, TRANSPOSITIONS
from kibitz.search.period.root import deepen, split_sweep
from kibitz.search.period.tree import Candidates, Knowledge, Tree, balance, step
from kibitz.search.table import LOWER, bound_of, holds, probe, score_of

SINGULAR_DEPTH, SINGULAR_MARGIN, FAST_MARGIN = 3, 60, 300


@kernel
def _singular(tree: Tree, ply: int, depth: int, candidates: Candidates) -> int:
    """The best move so far, if a shallower search finds every other a margin worse."""
    key, best = tree.positions[ply].key, tree.frames[ply].hint
    entry = probe(tree.table, key)
    if depth < SINGULAR_DEPTH or ply > 2 * tree.iteration or not holds(entry, key) or not bound_of(entry) & LOWER:
        return NO_MOVE
    bar = score_of(entry, ply) - SINGULAR_MARGIN
    if best == NO_MOVE or abs(bar) >= DECISIVE - SINGULAR_MARGIN:
        return NO_MOVE
    for index in range(candidates.count):
        if candidates.moves[index] != best:
            step(tree, ply, candidates.moves[index])
            if -search(tree, ply + 1, depth - 3, -bar, 1 - bar) >= bar:
                return NO_MOVE
    return best


@kernel
def _fast_then_slow(tree: Tree, ply: int, alpha: int, beta: int) -> int:
    fast = balance(tree, ply)
    if fast - FAST_MARGIN >= beta or fast + FAST_MARGIN <= alpha:
        return fast - FAST_MARGIN if fast >= beta else fast + FAST_MARGIN
    return fast + min(max(weigh_terms(tree.knowledge.terms, tree.positions[ply]), -FAST_MARGIN), FAST_MARGIN)


def _weights() -> NDArray[np.int32]:
    """Set by hand, for the middlegame and the ending, so that tuning `classical` leaves this program alone."""
    weights, ranks = np.zeros((terms.TERMS, 2)), np.arange(8)

    def put(first: int, counts: object, middlegame: float, ending: float) -> None:
        rows = np.outer(np.array(counts), (middlegame, ending))
        weights[first : first + len(rows)] = rows

    put(terms.BISHOP_PAIR, [1], 25, 45)
    put(terms.OUTPOST, [2, 1], 9, 6)
    put(terms.BAD_BISHOP, [-1], 2, 4)
    put(terms.ROOK_FILE, [1, 2], 12, 5)
    put(
        terms.MOBILITY,
        [size * (np.sqrt(np.arange(28)) - usual) for size, usual in ((3, 2), (4, 2.4), (3, 2.4), (2, 3.4))],
        4,
        5,
    )
    put(terms.DOUBLED, [-1], 8, 18)
    put(terms.ISOLATED, [-1], 10, 10)
    put(terms.SUPPORTED, ranks, 3, 2)
    put(terms.PHALANX, ranks, 2, 1)
    put(terms.PASSED, ranks**2, 0.7, 1.2)
    put(terms.PASSED_FREE, ranks**2, 0.3, 1.2)
    put(terms.PASSED_ESCORT, np.maximum(ranks - 2, 0), 0, -3)
    put(terms.PASSED_PURSUER, np.maximum(ranks - 2, 0), 0, 5)
    put(terms.SHELTER, [-3, 1, 0.5, -1, -1.5, -2, -2, 0] * 2, 7, 0)
    put(terms.KING_ATTACKS, [1, 1, 1.5, 1.5], 5, 0)
    put(terms.SAFE_CHECKS, [3, 1, 3, 1.5], 12, 3)
    put(terms.KING_ATTACKERS + 5, [0, 0, 1, 3, 5], 20, 0)
    put(terms.THREAT, [[0, 4, 4, 5, 5, 0], [0, 1, 2, 3, 3, 0], [0, 2, 1, 3, 3, 0], [0, 1, 1, 0, 3, 0]], 9, 7)
    put(terms.HANGING, [1], 8, 10)
    put(terms.TEMPO, [1], 14, 10)
    return packed(weights.round().astype(np.int16))


_WEIGHTS = _weights()


def _study(board: chess.Board, knowledge: Knowledge) -> None:
    fill(knowledge, board, textbook)
    knowledge.terms = as_array(_WEIGHTS)


PROGRAM = Program(
    {
        favour: _singular,
        evaluate: _fast_then_slow,
        **TRANSPOSITIONS,
        **KILLERS,
        **MVV_LVA,
        **PRINCIPAL_VARIATION,
        **FREE_EVASIONS,
    },
    _study,
    lambda root: deepen(root, split_sweep),
    entries=1 << 19,
)
