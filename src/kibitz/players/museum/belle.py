"""Belle: cheap answers first, in its moves, its evaluation and its windows."""

from collections.abc import Iterator

from kibitz.native import inline, kernel, lowest, popcount, without_lowest
from kibitz.players.museum.features import pawn_structure
from kibitz.players.museum.program import Program
from kibitz.players.museum.squares import fill, textbook
from kibitz.rules.attacks import piece_attacks
from kibitz.rules.pieces import BISHOP, QUEEN
from kibitz.rules.position import Position, occupancy, pieces
from kibitz.search.period.alphabeta import evaluate
from kibitz.search.period.ideas import FREE_EVASIONS, KILLERS, MVV_LVA, PRINCIPAL_VARIATION, TRANSPOSITIONS
from kibitz.search.period.root import Found, Root, deepen
from kibitz.search.period.tree import Tree, balance

LAZY_MARGIN = 150


@inline
def _slow_terms(position: Position, colour: int) -> int:
    score = pawn_structure(position, colour)
    for kind in range(BISHOP, QUEEN + 1):
        rest = pieces(position, kind, colour)
        while rest:
            score += (QUEEN + 1 - kind) * popcount(piece_attacks(kind, lowest(rest), occupancy(position)))
            rest = without_lowest(rest)
    return score


@kernel
def lazy_then_full(tree: Tree, ply: int, alpha: int, beta: int) -> int:
    """The slow terms are held to the margin, so outside it they cannot matter."""
    position, lazy = tree.positions[ply], balance(tree, ply)
    if lazy - LAZY_MARGIN >= beta:
        return lazy - LAZY_MARGIN
    if lazy + LAZY_MARGIN <= alpha:
        return lazy + LAZY_MARGIN
    slow = _slow_terms(position, position.side) - _slow_terms(position, position.side ^ 1)
    return lazy + min(max(slow, -LAZY_MARGIN), LAZY_MARGIN)


def patient_sweep(root: Root, moves: list[int], depth: int) -> Iterator[Found]:
    """One move that beats the best is played without asking by how much. Only a second calls for their scores."""
    best, is_bound = root.search(moves[0], depth), False
    alpha = best.score
    yield best
    for move in moves[1:]:
        found = root.search(move, depth, alpha, alpha + 1)
        if found.score > alpha and is_bound:
            best, is_bound = root.search(best.moves[0], depth, alpha), False
            alpha = max(alpha, best.score)
            yield best
            found = root.search(move, depth, alpha, alpha + 1)
        if found.score > alpha:
            best, is_bound = found, True
            yield best


PROGRAM = Program(
    {evaluate: lazy_then_full, **TRANSPOSITIONS, **KILLERS, **MVV_LVA, **PRINCIPAL_VARIATION, **FREE_EVASIONS},
    lambda board, knowledge: fill(knowledge, board, textbook),
    lambda root: deepen(root, patient_sweep),
)
