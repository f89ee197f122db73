"""The engine's word on single moves, in points of win chance."""

from collections.abc import Iterable
from dataclasses import dataclass

import chess
from chess.engine import Score

from kibitz.coach.judging import chance
from kibitz.library.positions import key_of
from kibitz.players.protocol import Limits, Player

NODES = 100_000
GLANCE = 1 / 8
"""The share of those nodes for a first look, which only decides what deserves a second."""


@dataclass(frozen=True)
class Valued:
    """A line, with its worth to the side that moves first."""

    moves: tuple[chess.Move, ...]
    score: Score

    @property
    def move(self) -> chess.Move:
        return self.moves[0]

    @property
    def chance(self) -> float:
        return chance(self.score)


@dataclass(frozen=True)
class Slip:
    played: Valued
    best: Valued

    @property
    def lost(self) -> float:
        return self.best.chance - self.played.chance


def score_text(score: Score, turn: chess.Color) -> str:
    """The mover's score as players read it: White's, in pawns."""
    white = score if turn == chess.WHITE else -score
    if white.is_mate():
        return f"#{white.mate()}"
    return f"{pawns:+.1f}" if (pawns := round((white.score() or 0) / 100, 1)) else "0.0"


_REMEMBERED = 20_000
_valued: dict[tuple[int, bool, Limits], Valued] = {}


class Judge:
    def __init__(self, engine: Player, nodes: int = NODES) -> None:
        self._engine, self._nodes = engine, nodes

    def best(self, board: chess.Board, among: Iterable[chess.Move] = (), effort: float = 1) -> Valued:
        """Moves are compared from one position: a search of the next one makes the gap between them look wider."""
        limits = Limits(nodes=max(round(self._nodes * effort), 1), searchmoves=tuple(among))
        # The opponent's briefing, the user's leaks and the explorer keep coming back to the same positions.
        if (valued := _valued.get(question := (key_of(board), board.chess960, limits))) is None:
            line = self._engine.play(board.copy(stack=False), limits).lines[0]
            assert line.score is not None
            if len(_valued) >= _REMEMBERED:
                _valued.clear()
            valued = _valued[question] = Valued(line.moves, line.score)
        return valued

    def slip(self, board: chess.Board, move: chess.Move, least: float) -> Slip | None:
        """If a move loses at least so many points, at a glance and again on a closer look."""
        for effort, bar in ((GLANCE, 0.6 * least), (1, least)):
            best = self.best(board, effort=effort)
            if best.move == move or (slip := Slip(self.best(board, [move], effort), best)).lost < bar:
                return None
        return slip
