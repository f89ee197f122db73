"""Playing an ending out: whether a move keeps the result, the most stubborn reply, and when the job is done."""

from collections.abc import Sequence

import chess

from kibitz.coach.lines import VALUES, lead, spoils
from kibitz.coach.wording import Part
from kibitz.evaluation.tablebases import Tablebases
from kibitz.models.human.model import HumanModel, Setting
from kibitz.practice.course import Aim
from kibitz.practice.oracle import Opinion, Oracle, after
from kibitz.practice.telling import Saying, clickable

NODES = 120_000, 700_000
"""A move is called wrong only after the second look."""
HELD_MOVES = 20
"""A draw that lasts so long counts as held."""
_MATE = 3000
_DRAWN, _DROP = 120, 0.4
"""A win is gone below so many centipawns, or where little more than this share of the best move's score is left."""
_WON = 550
_GAP = 250
"""An engine may think a dead draw far worse for one side. So a draw is gone only beside a much better move."""
_GAIN = 4
_SURVEY_DEPTH, _AS_GOOD = 12, 40
_SHOWN_PLIES = 4


def _centipawns(opinion: Opinion) -> int:
    return opinion.score.score(mate_score=_MATE)


def drawn_by(board: chess.Board) -> str | None:
    if board.is_stalemate():
        return "stalemate"
    if board.is_insufficient_material():
        return "a draw, since nobody can mate"
    if board.is_repetition(3):
        return "a draw by repetition"
    return "a draw by the fifty-move rule" if board.is_fifty_moves() else None


def _has_opposition(board: chess.Board) -> bool:
    """Whether the side that has just moved has taken it, among pawns alone."""
    one, other = chess.SquareSet(board.kings)
    return (
        board.occupied == board.kings | board.pawns
        and abs(one - other) in (2, 16)
        and chess.square_distance(one, other) == 2
    )


class Referee:
    """Syzygy's tables judge where there are any, and the engine elsewhere."""

    def __init__(self, oracle: Oracle, tables: Tablebases | None = None) -> None:
        self._oracle, self._tables = oracle, tables

    def _result(self, board: chess.Board, move: chess.Move) -> int | None:
        verdict = self._tables and self._tables.judge(board, [move])
        return verdict.result if verdict else None

    def _best(self, board: chess.Board, nodes: int) -> Opinion:
        verdict = self._tables and self._tables.judge(board, list(board.legal_moves))
        return self._oracle.best(board, nodes, verdict.moves if verdict else ())

    def best_move(self, board: chess.Board) -> chess.Move:
        return self._best(board, NODES[1]).moves[0]

    def _looks_spoilt(self, board: chess.Board, move: chess.Move, goal: Aim, nodes: int) -> bool:
        left = _centipawns(self._oracle.best(board, nodes, [move]))
        if goal == "draw":
            return left < -_MATE / 2 or (left < -_GAP and left < _centipawns(self._oracle.best(board, nodes)) - _GAP)
        return left < _DRAWN or (left < _WON and left < _DROP * _centipawns(self._oracle.best(board, nodes)))

    def spoils(self, board: chess.Board, move: chess.Move, goal: Aim) -> bool:
        later = after(board, [move])
        if later.is_checkmate() or drawn_by(later):
            return goal != "draw" and not later.is_checkmate()
        if (result := self._result(board, move)) is not None:
            return result < (0 if goal == "draw" else 1)
        # Without the moves so far, since an engine takes a single repetition for a draw.
        return all(self._looks_spoilt(board.copy(stack=False), move, goal, nodes) for nodes in NODES)

    def resist(self, board: chess.Board, model: HumanModel, is_lost: bool) -> chess.Move:
        """When lost, the longest defence. Otherwise the sound move after which a person most often goes wrong."""
        if is_lost:
            return self._best(board, NODES[0]).moves[0]
        verdict = self._tables and self._tables.judge(board, list(board.legal_moves))
        opinions = self._oracle.survey(board, verdict.moves if verdict else list(board.legal_moves), _SURVEY_DEPTH)
        floor = _centipawns(opinions[0]) - _AS_GOOD
        sound = [each.moves[0] for each in opinions if _centipawns(each) >= floor or (verdict and not verdict.result)]
        if _centipawns(opinions[0]) > _WON and not verdict:
            return self._best(board, NODES[0]).moves[0]

        def trouble(move: chess.Move) -> tuple[bool, bool, bool, float]:
            later = after(board, [move])
            if drawn_by(later) or later.is_checkmate():
                return later.is_checkmate(), later.is_checkmate(), True, 1
            keeps_men = not any(spoils(later, each.to_square) for each in later.generate_legal_captures())
            return keeps_men, True, not later.is_repetition(2), model.predict(later, [Setting()])[0].blunder

        return max(sound, key=trouble)

    def why(self, board: chess.Board, move: chess.Move, goal: Aim) -> list[Saying]:
        """For a move that spoils the result."""
        later, fen, side = after(board, [move]), board.fen(), chess.COLOR_NAMES[not board.turn].title()
        parts = clickable(board, [move])
        if rule := drawn_by(later):
            parts.append(Part(f" is {rule}."))
        else:
            line = (move, *self._best(later, NODES[0]).moves[:_SHOWN_PLIES])
            parts += [Part(" loses. " if goal == "draw" else " lets the win go. ")]
            parts += [Part(f"{side} {_deed(later, line[1:], goal)} with "), *clickable(board, line, 1), Part(".")]
        sayings = [Saying(fen, parts)]
        best = self.best_move(board)
        if best != move and not self.spoils(board, best, goal):
            kept = "holds the draw" if goal == "draw" else "keeps the win"
            how = " takes the opposition and" if _has_opposition(after(board, [best])) else ""
            return [*sayings, Saying(fen, [*clickable(board, [best]), Part(f"{how} {kept}.")])]
        return [*sayings, Saying(fen, [Part("Nothing else helps by now: an earlier move was too slow, or wrong.")])]


def _deed(board: chess.Board, line: Sequence[chess.Move], goal: Aim) -> str:
    """What the reply to a bad move does."""
    replied = after(board, line[:1])
    if board.is_capture(line[0]):
        return f"takes the {chess.piece_name(board.piece_type_at(line[0].to_square) or chess.PAWN)}"
    if line[0].promotion:
        return "promotes"
    if replied.is_checkmate():
        return "mates"
    if _has_opposition(replied):
        return "takes the opposition"
    return "wins" if goal == "draw" else "gets to a draw" if drawn_by(after(board, line)) else "holds"


def is_achieved(start: chess.Board, board: chess.Board, goal: Aim) -> str | None:
    """What to tell a learner who has done the job. Every move up to `board` has been judged sound."""
    learner = start.turn
    own, other = board.occupied_co[learner], board.occupied_co[not learner]
    if board.is_checkmate():
        return "Checkmate." if board.turn != learner else None
    if goal == "draw":
        if rule := drawn_by(board):
            return f"It is {rule}."
        if board.has_insufficient_material(not learner):
            return "Your opponent has nothing left to win with."
        return f"You have held it for {HELD_MOVES} moves." if board.ply() - start.ply() >= 2 * HELD_MOVES else None
    has_gained = lead(board, learner) > lead(start, learner) and (
        other.bit_count() == 1 or lead(board, learner) >= max(lead(start, learner), 1) + _GAIN
    )
    can_resist = other & board.queens or (other & board.rooks and lead(board, learner) < VALUES[chess.QUEEN])
    is_easy = own & (board.queens | board.rooks) and not can_resist
    return "The rest is easy." if goal == "win" and board.turn == learner and has_gained and is_easy else None
