"""The searches with which the coach questions a position."""

import chess
from chess.engine import Cp, Mate, Score

from kibitz.coach.judging import chance
from kibitz.coach.lines import Played, play_out
from kibitz.errors import KibitzError
from kibitz.players.control import Control
from kibitz.players.protocol import Limits, Line
from kibitz.players.registry import make_player
from kibitz.rules.copying import copy_of

GLANCE = 6_000
"""Nodes for a side question, such as what a popular move is worth."""
_TRUSTED_PLIES, _FOLLOWED_PLIES = 5, 14


class ReviewStopped(KibitzError):  # noqa: N818 (nothing went wrong)
    """Its Control was stopped."""


def score_of(line: Line) -> Score:
    assert line.score is not None
    return line.score


def chance_of(line: Line) -> float:
    return chance(score_of(line))


def centipawns(line: Line) -> int:
    return score_of(line).score(mate_score=10_000)


def mate_in(line: Line) -> int:
    """Moves in which the line's first mover mates, or 0."""
    return max(score_of(line).mate() or 0, 0)


def after_move(board: chess.Board, *moves: chess.Move) -> chess.Board:
    """With the moves before, which decide repetitions."""
    after = copy_of(board)
    for move in moves:
        after.push(move)
    return after


def is_drawn(board: chess.Board) -> bool:
    """By rule, or for the asking."""
    return board.is_stalemate() or board.is_insufficient_material() or board.is_fifty_moves() or board.is_repetition(3)


class Prober:
    """Keeps an engine. One thread uses it at a time."""

    def __init__(self) -> None:
        self._engine = make_player("engine,hash=32")
        self._known: dict[tuple[object, ...], Line] = {}
        self.control: Control | None = None

    def close(self) -> None:
        self._engine.close()

    def forget(self) -> None:
        self._engine.new_game()
        self._known.clear()

    def line(self, board: chess.Board, nodes: float, among: tuple[chess.Move, ...] = ()) -> Line:
        """The best line, which is empty where there is no move. Raises ReviewStopped."""
        if not any(board.legal_moves):
            return Line(moves=(), score=Mate(0) if board.is_check() else Cp(0))
        # The same is often asked twice. Moves before could make a repetition, so they are part of the question.
        past = tuple(board.move_stack[max(len(board.move_stack) - board.halfmove_clock, 0) :])
        question = board.fen(), max(int(nodes), 1), among, past
        if question in self._known:
            return self._known[question]
        decision = self._engine.play(board, Limits(nodes=question[1], searchmoves=among), control=self.control)
        if self.control and self.control.stopped:
            raise ReviewStopped("the review was stopped")
        self._known[question] = decision.lines[0]
        return decision.lines[0]

    def reply(self, after: chess.Board, nodes: float) -> Line:
        """As `line`, but a move that draws the game has no reply."""
        return Line(moves=(), score=Cp(0)) if is_drawn(after) else self.line(after, nodes)

    def followed(self, board: chess.Board, line: Line) -> Played:
        """The far end of a line was hardly searched, and may be cut off anywhere, so it is searched afresh."""
        moves, is_mate = list(line.moves), score_of(line).is_mate()
        # A longer search has a longer line, of which more can be trusted.
        latest = _FOLLOWED_PLIES - _TRUSTED_PLIES
        trusted = _TRUSTED_PLIES if is_mate else min(max(len(moves) - _TRUSTED_PLIES, _TRUSTED_PLIES), latest)
        while moves and trusted <= latest + 1:
            kept = moves if is_mate else moves[:trusted]
            more = self.reply(after_move(board, *kept), 2 * GLANCE).moves
            moves, trusted = [*kept, *more], trusted + _TRUSTED_PLIES
            if not more:
                break
        return play_out(board, moves if is_mate else moves[:_FOLLOWED_PLIES])
