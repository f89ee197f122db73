"""Ending a game early, once its result is plain."""

from dataclasses import dataclass

import chess
from chess.engine import Score

from kibitz.arena.endings import Ending, side
from kibitz.errors import FormatError
from kibitz.evaluation.tablebases import Tablebases


@dataclass(frozen=True)
class Adjudication:
    """Scores are in centipawns, and both players must agree on them for `moves` moves."""

    win: int | None = None
    draw: int | None = None
    moves: int = 4
    draw_from: int = 35
    """No draw by score before this move."""
    most_moves: int | None = None
    tablebases: str = ""


class Adjudicator:
    """For one game."""

    def __init__(self, rules: Adjudication, tablebases: Tablebases | None) -> None:
        self._rules, self._tablebases = rules, tablebases
        self._scores: list[int | None] = []

    def after_move(self, board: chess.Board, score: Score | None) -> Ending | None:
        """`score` is that of the side that has just moved."""
        rules = self._rules
        self._scores.append(None if score is None else (-score if board.turn else score).score(mate_score=100_000))
        recent = [score for score in self._scores[-2 * rules.moves :] if score is not None]
        if len(recent) == 2 * rules.moves:
            if rules.win is not None and (min(recent) >= rules.win or max(recent) <= -rules.win):
                return _ruling(recent[-1] > 0, "score")
            if (
                rules.draw is not None
                and board.fullmove_number >= rules.draw_from
                and max(map(abs, recent)) <= rules.draw
            ):
                return _ruling(None, "score")
        if self._tablebases and not board.halfmove_clock:
            try:
                verdict = self._tablebases.judge(board, list(board.legal_moves))
            except FormatError:  # the players will settle it
                verdict = None
            if verdict:
                return _ruling(board.turn == (verdict.result > 0) if verdict.result else None, "tablebase")
        return _ruling(None, "length") if rules.most_moves and board.fullmove_number > rules.most_moves else None


def _ruling(winner: chess.Color | None, cause: str) -> Ending:
    return Ending(
        winner,
        cause,
        f"{'Draw' if winner is None else f'{side(winner)} wins'} by adjudication: {cause}",
        "adjudication",
    )
