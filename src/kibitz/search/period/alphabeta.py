"""Plain alpha-beta, and the places where a program may `bind` ideas of its own. As they stand, none prunes."""

from kibitz.evaluation.scores import INFINITE, NO_SCORE
from kibitz.native import inline, kernel
from kibitz.rules.exchange import value_of
from kibitz.rules.movegen import add_noisy_moves, legal_moves
from kibitz.rules.moves import NO_MOVE, is_promotion, promoted_to
from kibitz.rules.position import Position, victim_of
from kibitz.search.period.tree import (
    DEEPEST,
    Candidates,
    Tree,
    balance,
    extend_line,
    is_over,
    step,
    take_best,
    without_moves,
)

HINT_RANK, KILLER_RANK = 1 << 20, 1


@inline
def gain_of(position: Position, move: int) -> int:
    return value_of(victim_of(position, move)) + (value_of(promoted_to(move)) if is_promotion(move) else 0)


@inline
def evaluate(tree: Tree, ply: int, alpha: int, beta: int) -> int:
    return balance(tree, ply)


@inline
def rank(position: Position, move: int) -> int:
    """Higher ranks are searched first. Quiet moves have 0."""
    return gain_of(position, move)


@kernel
def rank_all(tree: Tree, ply: int, candidates: Candidates) -> None:
    position, here = tree.positions[ply], tree.frames[ply]
    for index in range(candidates.count):
        move = candidates.moves[index]
        bonus = HINT_RANK if move == here.hint else KILLER_RANK if move == here.killer else 0
        candidates.ranks[index] = rank(position, move) + bonus


@inline
def select(tree: Tree, ply: int, candidates: Candidates) -> None:
    """The moves to search, with their ranks: at least one, if any is legal."""
    candidates.count = legal_moves(tree.positions[ply], candidates.moves)
    rank_all(tree, ply, candidates)


@inline
def may_stand(tree: Tree, ply: int) -> bool:
    """Whether, beyond the horizon, the mover may settle for the evaluation."""
    return not tree.positions[ply].checkers


@inline
def select_lively(tree: Tree, ply: int, candidates: Candidates) -> None:
    """The moves that are followed beyond the horizon."""
    position, moves = tree.positions[ply], candidates.moves
    candidates.count = legal_moves(position, moves) if position.checkers else add_noisy_moves(position, moves, 0)


@inline
def lengthen(tree: Tree, ply: int) -> int:
    """Plies to add to a node's depth."""
    return 0


@inline
def recall(tree: Tree, ply: int, depth: int, alpha: int, beta: int) -> int:
    """A score from an earlier visit, or NO_SCORE."""
    return NO_SCORE


@inline
def remember(tree: Tree, ply: int, depth: int, alpha: int, beta: int, score: int, move: int) -> None:
    return


@inline
def refuted(tree: Tree, ply: int, move: int) -> None:
    """Told of a move that caused a cutoff."""
    return


@inline
def prune(tree: Tree, ply: int, depth: int, beta: int) -> int:
    """A score that spares the search of a node's moves, or NO_SCORE."""
    return NO_SCORE


@inline
def favour(tree: Tree, ply: int, depth: int, candidates: Candidates) -> int:
    """A move to search one ply deeper, or NO_MOVE."""
    return NO_MOVE


@inline
def try_later_move(tree: Tree, ply: int, depth: int, alpha: int, beta: int) -> int:
    """The score of the move just made at `ply`, when another has been searched already."""
    return -search(tree, ply + 1, depth, -beta, -alpha)


@kernel
def quiesce(tree: Tree, ply: int, alpha: int, beta: int) -> int:
    best = evaluate(tree, ply, alpha, beta) if ply >= DEEPEST or may_stand(tree, ply) else -INFINITE
    if best >= beta or ply >= DEEPEST:
        return best
    candidates = Candidates()
    select_lively(tree, ply, candidates)
    rank_all(tree, ply, candidates)
    for index in range(candidates.count):
        move, alpha = take_best(candidates, index), max(alpha, best)
        step(tree, ply, move)
        score = 0 if is_over(tree, ply + 1) else -quiesce(tree, ply + 1, -beta, -alpha)
        best = max(best, score)
        if best >= beta or tree.stopped:
            break
        if score > alpha:
            extend_line(tree, ply, move)
    return without_moves(tree, ply) if best == -INFINITE else best


@kernel
def search(tree: Tree, ply: int, depth: int, alpha: int, beta: int) -> int:
    """The mover's score, or beyond the window a bound on it. It means nothing once the tree is stopped."""
    tree.frames[ply].length, tree.frames[ply].hint = 0, NO_MOVE
    if is_over(tree, ply):
        return 0
    depth += lengthen(tree, ply)
    if depth <= 0 or ply >= DEEPEST:
        return quiesce(tree, ply, alpha, beta)
    known = recall(tree, ply, depth, alpha, beta)
    if known == NO_SCORE:
        known = prune(tree, ply, depth, beta)
    if known != NO_SCORE:
        return known
    candidates = Candidates()
    select(tree, ply, candidates)
    if not candidates.count:
        return without_moves(tree, ply)
    favoured, best, best_move = favour(tree, ply, depth, candidates), -INFINITE, NO_MOVE
    for index in range(candidates.count):
        move, floor = take_best(candidates, index), max(alpha, best)
        rest = depth - int(move != favoured)
        step(tree, ply, move)
        score = try_later_move(tree, ply, rest, floor, beta) if index else -search(tree, ply + 1, rest, -beta, -floor)
        if tree.stopped:
            return 0
        best = max(best, score)
        if score > floor:
            best_move = move
            extend_line(tree, ply, move)
        if score >= beta:
            refuted(tree, ply, move)
            break
    remember(tree, ply, depth, alpha, beta, best, best_move)
    return best


@kernel
def select_at_root(tree: Tree, candidates: Candidates) -> None:
    select(tree, 0, candidates)


@kernel
def search_move(tree: Tree, move: int, depth: int, alpha: int, beta: int) -> int:
    """The score of a root move, whose line is left in the root's frame."""
    tree.iteration = depth
    step(tree, 0, move)
    score = -search(tree, 1, depth - 1, -beta, -alpha)
    extend_line(tree, 0, move)
    return score
