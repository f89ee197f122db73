"""The root of a period search. Python chooses what to search there, and kernels search it."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

import chess

from kibitz.evaluation.scores import INFINITE
from kibitz.native import as_numpy, bind, compile_now
from kibitz.rules.conversion import keys_before, position_of, set_up
from kibitz.search.period.alphabeta import search_move, select_at_root
from kibitz.search.period.ideas import Parts
from kibitz.search.period.tree import PAST, Candidates, Knowledge, Tree, plant
from kibitz.search.signal import UNLIMITED, new_signal
from kibitz.search.table import Table

MAX_DEPTH = 60


class StoppedError(Exception):
    """The search was stopped, or has used up its nodes."""


@dataclass(frozen=True)
class Found:
    """A line in 16-bit moves. Outside the window that was asked for, its score is only a bound."""

    moves: tuple[int, ...]
    score: float
    depth: int


class Root:
    def __init__(self, parts: Parts, threads: int = 1, entries: int = 1 << 17) -> None:
        self.knowledge, self._table, self._signal = Knowledge(), Table(), new_signal()
        self._table.hold(entries)
        self.trees = [Tree() for _ in range(threads)]
        for tree in self.trees:
            tree.knowledge, tree.table, tree.signal = self.knowledge, self._table, self._signal
        self._positions = [tree.positions[0] for tree in self.trees]
        self._frames = [tree.frames[0] for tree in self.trees]
        self.parts, self.position, self._helpers = parts, self._positions[0], ThreadPoolExecutor(threads, "search")
        self._search, self._select = bind(search_move, parts), bind(select_at_root, parts)
        self.board, self.moves, self.most_depth = chess.Board(), list[int](), MAX_DEPTH
        self.pause: Callable[[], object] = lambda: None
        """Called after each root move, so that a player may hold the search to a pace."""

    def compile(self) -> None:
        compile_now(self._search, self._select, plant, set_up)

    @property
    def nodes(self) -> int:
        return sum(tree.nodes for tree in self.trees)

    @property
    def balance(self) -> int:
        """The root's worth to the mover, by the tables."""
        return self._frames[0].balance * (1 if self.board.turn else -1)

    def stop(self) -> None:
        """Any thread may call this."""
        self._signal[0] = 1

    def close(self) -> None:
        self._helpers.shutdown()

    def begin(self, board: chess.Board, moves: Sequence[int], depth: int | None, nodes: int | None) -> None:
        """`knowledge` must be ready. Scores depend on it, so the hash table starts empty."""
        self.board, self.moves, self.most_depth = board, list(moves), min(depth or MAX_DEPTH, MAX_DEPTH)
        self._signal[0], keys = 0, keys_before(board, PAST)
        self._table.clear()
        for tree, position in zip(self.trees, self._positions, strict=True):
            position_of(board, position)
            as_numpy(tree.keys)[PAST - len(keys) : PAST] = keys
            plant(tree, len(keys), UNLIMITED if nodes is None else min(nodes // len(self.trees), UNLIMITED))

    def candidates(self) -> list[int]:
        """The allowed moves that the program selects, in its order; all of them if it selects none."""
        found = Candidates()
        self._select(self.trees[0], found)
        ranks = dict(zip(*(as_numpy(each)[: found.count].tolist() for each in (found.moves, found.ranks)), strict=True))
        return sorted((move for move in self.moves if move in ranks), key=lambda move: -ranks[move]) or self.moves

    def search(self, move: int, depth: int, alpha: float = -INFINITE, beta: float = INFINITE, thread: int = 0) -> Found:
        """Raises StoppedError."""
        tree, frame, depth = self.trees[thread], self._frames[thread], min(depth, self.most_depth)
        score = self._search(tree, move, depth, int(alpha), int(beta))
        if tree.stopped:
            self.stop()
            raise StoppedError
        self.pause()
        return Found(tuple(as_numpy(frame.line)[: frame.length].tolist()), score, depth)

    def in_parallel(self, work: Callable[[int], None]) -> None:
        """Call `work` once on every thread, with its number."""
        helping = [self._helpers.submit(work, thread) for thread in range(1, len(self.trees))]
        try:
            work(0)
        finally:
            for helper in helping:
                helper.exception()  # waits
        for helper in helping:
            helper.result()


Sweep = Callable[[Root, list[int], int], Iterator[Found]]
"""Searches root moves to one depth, and yields each new best."""


def sweep(root: Root, moves: list[int], depth: int) -> Iterator[Found]:
    alpha: float = -INFINITE
    for move in moves:
        if (found := root.search(move, depth, alpha)).score > alpha:
            alpha = found.score
            yield found


def split_sweep(root: Root, moves: list[int], depth: int) -> Iterator[Found]:
    """Principal variation splitting: the first move sets a bound, and the threads share out the rest."""
    leaders, waiting = [root.search(moves[0], depth)], iter(moves[1:])
    yield leaders[0]

    def work(thread: int) -> None:
        for move in waiting:
            alpha = max(each.score for each in leaders)
            is_better = root.search(move, depth, alpha, alpha + 1, thread).score > alpha
            if is_better and (found := root.search(move, depth, alpha, INFINITE, thread)).score > alpha:
                leaders.append(found)

    with suppress(StoppedError):  # a better move still counts; the next search raises it again
        root.in_parallel(work)
    if len(leaders) > 1:
        yield max(leaders, key=lambda found: found.score)


def deepen(root: Root, one_depth: Sweep) -> Iterator[Found]:
    """Iterative deepening, each time with the best move so far first."""
    moves = root.candidates()
    for depth in range(1, root.most_depth + 1):
        for found in one_depth(root, moves.copy(), depth):
            moves.insert(0, moves.pop(moves.index(found.moves[0])))
            yield found
