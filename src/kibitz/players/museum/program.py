"""What makes up a searching program, and one move of it."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

import chess
from chess.engine import Score

from kibitz.evaluation.scores import DECISIVE, MATE, shown
from kibitz.players.protocol import Decision, Line, Turn, unheard
from kibitz.players.timing import even_seconds
from kibitz.rules.conversion import decode, encode
from kibitz.search.clock import Stopwatch
from kibitz.search.period.ideas import Parts
from kibitz.search.period.root import Found, Root, StoppedError
from kibitz.search.period.tree import Knowledge
from kibitz.search.signal import UNLIMITED


@dataclass(frozen=True)
class Program:
    parts: Parts
    study: Callable[[chess.Board, Knowledge], None]
    """Makes its knowledge ready, at the root."""
    think: Callable[[Root], Iterator[Found]]
    """Yields each line that it prefers to the last."""
    pawn: int = 100
    entries: int = 1 << 17
    """In its hash table."""
    kernels: tuple[Callable[..., object], ...] = ()
    """Those that `think` calls itself, to be compiled before the clock runs."""

    def score(self, found: Found) -> Score:
        return shown(round(found.score), self.pawn)


def play(program: Program, root: Root, turn: Turn, overhead: float, node_rate: int | None) -> Decision:
    board, limits, control = turn.board, turn.limits, turn.control
    seconds, started = even_seconds(limits, overhead), time.monotonic()
    stopwatch, nodes = Stopwatch(seconds, root.stop), limits.nodes
    if node_rate and seconds and not control.pondering:
        nodes = min(nodes or UNLIMITED, int(node_rate * seconds))
    root.pause = lambda: node_rate and control.wait(started + root.nodes / node_rate - time.monotonic())

    def follow_signals() -> None:
        if not control.pondering:
            stopwatch.start()
        if control.stopped:
            root.stop()

    def decision(found: Found | None) -> Decision:
        if found is None:
            return Decision(move=turn.moves[0], nodes=root.nodes)
        moves = tuple(decode(code, board.chess960) for code in found.moves)
        line = Line(moves=moves, score=program.score(found), depth=found.depth)
        return Decision(move=moves[0], lines=(line,), nodes=root.nodes)

    program.study(board, root.knowledge)
    root.begin(board, [encode(board, move) for move in turn.moves], limits.depth, nodes)
    best, is_timed = None, seconds is not None or limits.mate is not None
    try:
        with control.watching(follow_signals), suppress(StoppedError):
            for best in program.think(root):
                if turn.report is not unheard:
                    turn.report(decision(best))
                is_settled = best.score >= max(DECISIVE, MATE - best.depth + 1) or len(turn.moves) == 1
                if is_timed and is_settled and not control.pondering:
                    break
    finally:
        stopwatch.cancel()
    return decision(best)
