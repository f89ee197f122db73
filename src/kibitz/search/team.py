"""Lazy SMP: threads search the same position, and help each other only through the hash table."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

import chess
from numpy.typing import NDArray

from kibitz.evaluation.evaluator import Evaluation, Evaluator, evaluate
from kibitz.evaluation.syzygy.probing import Shelf
from kibitz.native import Array, as_numpy, bind, compile_now
from kibitz.rules.conversion import keys_before, position_of, set_up
from kibitz.rules.moves import NO_MOVE
from kibitz.rules.position import Position
from kibitz.search.deepening import MAX_DEPTH, deepen, new_searcher, start, turn_to
from kibitz.search.endings import known_score, tablebase_score
from kibitz.search.parameters import Parameters
from kibitz.search.signal import UNLIMITED, new_signal
from kibitz.search.state import PAST, Searcher
from kibitz.search.table import Table, next_age


@dataclass(frozen=True)
class Found:
    """A line from the root, in 16-bit moves."""

    moves: tuple[int, ...]
    score: int
    depth: int
    seldepth: int


@cache
def _deepen_with(
    function: Callable[[Evaluator, Array[Position], int], int], has_tables: bool
) -> Callable[[Searcher, int, int, int], None]:
    return bind(deepen, {evaluate: function, known_score: tablebase_score} if has_tables else {evaluate: function})


def _restrict(searcher: Searcher, moves: Sequence[int]) -> None:
    root = searcher.root
    root.restricted |= len(moves) < root.count
    as_numpy(root.moves)[: len(moves)], root.count = moves, len(moves)


def _started(threads: int) -> ThreadPoolExecutor:
    """All at once, so that no search can fail halfway for want of one. Raises MemoryError."""
    pool, gate = ThreadPoolExecutor(max(threads, 1), "search"), threading.Event()
    try:
        for _ in range(threads):
            pool.submit(gate.wait)
    except RuntimeError:
        gate.set()
        pool.shutdown()
        raise MemoryError from None
    gate.set()
    return pool


class Team:
    def __init__(self, evaluation: Evaluation, threads: int, megabytes: int, parameters: Parameters) -> None:
        self.evaluation, self.parameters, self.table, self._signal = evaluation, parameters, Table(), new_signal()
        self.table.resize(megabytes)
        self._searchers = [new_searcher(evaluation, self.table, parameters, self._signal) for _ in range(threads)]
        self._roots = [searcher.positions[0] for searcher in self._searchers]
        self.consult(None)
        compile_now(start, turn_to, set_up, next_age)
        self._helpers = _started(threads - 1)

    def consult(self, shelf: Shelf | None) -> None:
        """Search with these tablebases from now on."""
        self._shelf, self._deepen = shelf or Shelf(), _deepen_with(self.evaluation.function, shelf is not None)
        for searcher in self._searchers:
            searcher.shelf = self._shelf
        compile_now(self._deepen)

    @property
    def table_hits(self) -> int:
        return sum(searcher.table_hits for searcher in self._searchers)

    @property
    def nodes(self) -> int:
        return sum(searcher.nodes for searcher in self._searchers)

    @property
    def stopped(self) -> bool:
        return bool(self._searchers[0].stopped or self._signal[0])

    def stop(self) -> None:
        """Any thread may call this."""
        self._signal[0] = 1

    def clear(self) -> None:
        self.table.clear()
        for searcher in self._searchers:
            searcher.histories.memory.view("u1").fill(0)

    def close(self) -> None:
        self._helpers.shutdown()

    @contextmanager
    def searching(
        self, board: chess.Board, moves: Sequence[int], nodes: int | None, *, probes: bool = True
    ) -> Iterator[None]:
        """Within the block the helpers search, and the caller's thread does so through `iterate`."""
        self._signal[0] = 0
        next_age(self.table)
        keys = keys_before(board, PAST)
        for searcher, root in zip(self._searchers, self._roots, strict=True):
            position_of(board, root)
            as_numpy(searcher.keys)[PAST - len(keys) : PAST] = keys
            start(searcher, len(keys), UNLIMITED if nodes is None else min(nodes // len(self._searchers), UNLIMITED))
            searcher.probed_men, searcher.table_hits = self._shelf.most_men * probes, 0
            _restrict(searcher, moves)
        helping = [self._helpers.submit(self._deepen, each, 1, MAX_DEPTH, UNLIMITED) for each in self._searchers[1:]]
        try:
            yield
        finally:
            self.stop()
            for helper in helping:
                helper.result()

    def iterate(self, depth: int, moves: Sequence[int], earlier: Sequence[Found], count: int) -> list[Found]:
        """The best `count` lines at one more depth. Where the search is stopped, those of the last depth stand in."""
        searcher, lines, rest = self._searchers[0], list[Found](), list(moves)
        root, line = searcher.root, searcher.root.line
        while len(lines) < count and rest:
            expected = next((found for found in earlier if found.moves[0] in rest), None)
            _restrict(searcher, rest)
            line.length, line.moves[0], root.depth = int(bool(expected)), expected.moves[0] if expected else 0, 0
            root.score = expected.score if expected else 0
            self._deepen(searcher, depth, depth, UNLIMITED)
            if root.depth:
                expected = Found(
                    tuple(as_numpy(line.moves)[: line.length].tolist()), root.score, depth, searcher.seldepth
                )
            if not expected:
                break
            lines.append(expected)
            rest.remove(expected.moves[0])
        return sorted(lines, key=lambda found: (-found.depth, -found.score))

    def compare(
        self, position: NDArray[Any], moves: Sequence[int], depths: Sequence[int], nodes: int
    ) -> list[list[int]]:
        """At each depth, the score of a Position and then those of some of its moves.

        It searches alone, from an empty memory and with no past, so a position always gets the same answer. Once the
        `nodes` are spent, the scores of the depth before stand in.
        """
        searcher, rows = self._searchers[0], [[0] * (1 + len(moves))]
        self.clear()
        self._signal[0], self._roots[0].memory[:], searcher.probed_men = 0, position, 0
        start(searcher, 0, UNLIMITED)
        for first, last in pairwise([0, *depths]):
            scores = []
            for move, expected in zip([NO_MOVE, *moves], rows[-1], strict=True):
                scores.append(turn_to(searcher, move, expected))
                self._deepen(searcher, max(first + 1, last - 1), last, UNLIMITED)
            rows.append([*scores[1:], searcher.root.score])
            searcher.node_limit = nodes
        return rows[1:]

    def effort(self, move: int) -> float:
        """The share of the first thread's nodes that went into a root move."""
        searcher = self._searchers[0]
        return int(searcher.root.effort[move & 4095]) / max(searcher.nodes, 1)
