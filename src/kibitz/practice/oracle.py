"""The questions that practice puts to the engine."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import chess
from chess.engine import Cp, Mate, Score

from kibitz.coach.judging import chance
from kibitz.players.protocol import Limits, Player

_DEEPEST = 30
"""Where a search would otherwise spend its nodes on a position that it has solved."""


@dataclass(frozen=True)
class Opinion:
    """A line, and its worth to the side that moves first. The line is empty where the game is over."""

    moves: tuple[chess.Move, ...]
    score: Score

    @property
    def chance(self) -> float:
        return chance(self.score)

    @property
    def mate(self) -> int | None:
        """In how many moves the mover mates."""
        moves = self.score.mate()
        return moves if moves is not None and moves > 0 else None


class Oracle:
    """Borrows an engine. One thread uses it at a time."""

    def __init__(self, engine: Player) -> None:
        self._engine = engine

    def forget(self) -> None:
        """So that an answer does not depend on what was asked before."""
        self._engine.new_game()

    def best(self, board: chess.Board, nodes: int, among: Collection[chess.Move] = ()) -> Opinion:
        if not any(board.legal_moves):
            return Opinion((), Mate(0) if board.is_check() else Cp(0))
        limits = Limits(nodes=nodes, depth=_DEEPEST, mate=2, searchmoves=tuple(among))
        line = self._engine.play(board, limits).lines[0]
        assert line.score is not None
        return Opinion(line.moves, line.score)

    def survey(self, board: chess.Board, moves: Collection[chess.Move], depth: int) -> list[Opinion]:
        """A line for each of some moves, best first."""
        self._engine.set_option("MultiPV", len(moves))
        try:
            lines = self._engine.play(board, Limits(depth=depth, searchmoves=tuple(moves))).lines
        finally:
            self._engine.set_option("MultiPV", 1)
        return [Opinion(line.moves, line.score) for line in lines if line.score is not None]

    def second(self, board: chess.Board, nodes: int, best: chess.Move) -> Opinion | None:
        """The best of the other moves, if there is any."""
        others = [move for move in board.legal_moves if move != best]
        return self.best(board, nodes, others) if others else None

    def threat(self, board: chess.Board, nodes: int) -> Opinion | None:
        """What the opponent would do if the mover passed."""
        if board.is_check():
            return None
        passed = board.copy(stack=False)
        passed.push(chess.Move.null())
        return self.best(passed.copy(stack=False), nodes)


def after(board: chess.Board, moves: Sequence[chess.Move]) -> chess.Board:
    later = board.copy()
    for move in moves:
        later.push(move)
    return later
