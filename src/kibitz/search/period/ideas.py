"""Ideas that several programs took up, each as the parts that it binds in the period search."""

from collections.abc import Mapping
from typing import Any

from kibitz.evaluation.scores import NO_SCORE
from kibitz.native import inline, kernel
from kibitz.rules.moves import origin_of
from kibitz.rules.pieces import kind_of
from kibitz.rules.position import Position, is_noisy
from kibitz.search.period.alphabeta import gain_of, lengthen, rank, recall, refuted, remember, search, try_later_move
from kibitz.search.period.tree import Tree
from kibitz.search.table import EXACT, LOWER, UPPER, bound_of, holds, probe, score_of, store

Parts = Mapping[Any, Any]


@kernel
def _look_up(tree: Tree, ply: int, depth: int, alpha: int, beta: int) -> int:
    key = tree.positions[ply].key
    entry = probe(tree.table, key)
    if not holds(entry, key):
        return NO_SCORE
    tree.frames[ply].hint, score, bound = entry.move, score_of(entry, ply), bound_of(entry)
    settles = bound == EXACT or (score >= beta if bound == LOWER else score <= alpha)
    return score if settles and entry.depth >= depth else NO_SCORE


@kernel
def _write_down(tree: Tree, ply: int, depth: int, alpha: int, beta: int, score: int, move: int) -> None:
    key, bound = tree.positions[ply].key, LOWER if score >= beta else EXACT if score > alpha else UPPER
    store(tree.table, probe(tree.table, key), key, ply, depth, move, score, 0, bound)


@inline
def _note_killer(tree: Tree, ply: int, move: int) -> None:
    if not is_noisy(tree.positions[ply], move):
        tree.frames[ply].killer = move


@inline
def _victim_then_aggressor(position: Position, move: int) -> int:
    gain = gain_of(position, move)
    return gain - 2 * kind_of(position.board[origin_of(move)]) if gain else 0


@inline
def _scout(tree: Tree, ply: int, depth: int, alpha: int, beta: int) -> int:
    """Proving a move no better is cheaper than finding its score."""
    score = -search(tree, ply + 1, depth, -alpha - 1, -alpha)
    return -search(tree, ply + 1, depth, -beta, -alpha) if alpha < score < beta else score


@inline
def _in_check(tree: Tree, ply: int) -> int:
    return 1 if tree.positions[ply].checkers else 0


TRANSPOSITIONS: Parts = {recall: _look_up, remember: _write_down}
KILLERS: Parts = {refuted: _note_killer}
MVV_LVA: Parts = {rank: _victim_then_aggressor}
PRINCIPAL_VARIATION: Parts = {try_later_move: _scout}
FREE_EVASIONS: Parts = {lengthen: _in_check}
