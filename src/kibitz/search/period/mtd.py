"""MTD(bi): a binary search for a real value, each step a null-window alpha-beta that says only above or below."""

from collections.abc import Iterator

import numpy as np

from kibitz.evaluation.scores import DECISIVE, INFINITE, MATE
from kibitz.native import U16, Array, as_array, bind, compile_now, inline, kernel
from kibitz.rules.movegen import is_legal
from kibitz.rules.moves import NO_MOVE
from kibitz.search.period.alphabeta import may_stand, rank_all, select, select_lively
from kibitz.search.period.cache import NOTHING, Cache, claim, clear, find, new_cache
from kibitz.search.period.root import Found, Root, StoppedError
from kibitz.search.period.tree import DEEPEST, Candidates, Tree, balance, is_over, step, take_best, without_moves

TOLERANCE = 0.9
"""Centipawns. Under one, so that mates of different lengths are told apart."""


@inline
def appraise(tree: Tree, ply: int) -> float:
    """The mover's value in centipawns: by the tables, unless another part is bound."""
    return float(balance(tree, ply))


@inline
def _shift_mate(value: float, plies: int) -> float:
    """The cache counts a mate's distance from its own position, and the search from the root."""
    return value + plies if value >= DECISIVE else value - plies if value <= -DECISIVE else value


@kernel
def _sound(tree: Tree, cache: Cache, ply: int, depth: int, gamma: float) -> float:
    """A lower bound on the value if that is at least `gamma`, else an upper bound."""
    if is_over(tree, ply):
        return 0.0
    best = appraise(tree, ply) if ply >= DEEPEST or (not depth and may_stand(tree, ply)) else float(-INFINITE)
    if best >= gamma or ply >= DEEPEST:
        return best
    key, candidates, best_move = tree.positions[ply].key, Candidates(), NO_MOVE
    index = find(cache, key)
    note = cache.notes[index]
    tree.frames[ply].hint = note.move
    if index != NOTHING and note.depth == depth:
        lower, upper = _shift_mate(note.lower, -ply), _shift_mate(note.upper, -ply)
        if lower >= gamma or upper < gamma:
            return lower if lower >= gamma else upper
    if depth:
        select(tree, ply, candidates)
    else:
        select_lively(tree, ply, candidates)
        rank_all(tree, ply, candidates)
    if not candidates.count:
        return float(without_moves(tree, ply)) if best == -INFINITE else best
    for place in range(candidates.count):
        move = take_best(candidates, place)
        step(tree, ply, move)
        best = max(best, -_sound(tree, cache, ply + 1, max(depth - 1, 0), _opposite(gamma)))
        if best >= gamma or tree.stopped:
            best_move = move
            break
    note = cache.notes[claim(cache, key)]
    if note.depth != depth:
        note.depth, note.lower, note.upper = depth, -2.0 * MATE, 2.0 * MATE
    if best >= gamma:
        note.lower, note.move = _shift_mate(best, ply), best_move
    else:
        note.upper = _shift_mate(best, ply)
    return best


@inline
def _opposite(gamma: float) -> float:
    """The opponent's test. Real values have no next one, so a hair stands for the window's width."""
    return 1e-7 - gamma


@kernel
def _sound_move(tree: Tree, cache: Cache, move: int, depth: int, gamma: float) -> float:
    step(tree, 0, move)
    return -_sound(tree, cache, 1, depth - 1, _opposite(gamma))


@kernel
def _trace(tree: Tree, cache: Cache, line: Array[U16], most: int) -> int:
    """Carry on the line from its first move by the cache's moves, and return its length."""
    for ply in range(1, most):
        step(tree, ply - 1, line[ply - 1])
        line[ply] = cache.notes[find(cache, tree.positions[ply].key)].move
        if not is_legal(tree.positions[ply], line[ply]):
            return ply
    return most


class Bisector:
    def __init__(self, root: Root, size: int) -> None:
        self._root, self._cache, self._sound = root, new_cache(size), bind(_sound_move, root.parts)
        compile_now(self._sound, _trace, clear)

    def _first_above(self, moves: list[int], depth: int, gamma: float) -> tuple[float, int | None]:
        tree, best = self._root.trees[0], float(-INFINITE)
        for move in moves:
            best = max(best, self._sound(tree, self._cache, move, depth, gamma))
            if tree.stopped:
                raise StoppedError
            if best >= gamma:
                return best, move
        return best, None

    def deepen(self) -> Iterator[Found]:
        """Raises StoppedError."""
        root, value = self._root, 0.0
        moves = root.moves.copy()
        clear(self._cache)
        for depth in range(1, root.most_depth + 1):
            lower, upper, gamma, stride = float(-INFINITE), float(INFINITE), value, 25.0
            while upper - lower > TOLERANCE:
                bound, move = self._first_above(moves, depth, gamma)
                if move is None:
                    upper = bound
                else:
                    lower = bound
                    moves.insert(0, moves.pop(moves.index(move)))
                # Until there are two bounds, halving would only visit the mate scores.
                gamma, stride = min(max((lower + upper) / 2, gamma - stride), gamma + stride), 4 * stride
                gamma = min(max(gamma, lower + TOLERANCE / 2), upper - TOLERANCE / 2)
            line, value = np.full(depth + 2, moves[0], np.uint16), lower
            length = _trace(root.trees[0], self._cache, as_array(line), len(line))
            yield Found(tuple(line[:length].tolist()), value, depth)
