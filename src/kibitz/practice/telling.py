"""What is said after a wrong move and at the end, in the review's words."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import chess

from kibitz.coach.reason import Arrow, Reason
from kibitz.coach.reasons.tactics import solution_reasons
from kibitz.coach.reviewed import MoveReview
from kibitz.coach.wording import Part, plain
from kibitz.models.human.model import HumanModel
from kibitz.practice import mining
from kibitz.practice.exercise import Exercise
from kibitz.practice.oracle import Oracle

_SHOWN_PLIES, _NODES = 3, 60_000


@dataclass(frozen=True)
class Saying:
    """A sentence whose moves can be played through, and a picture to go with it."""

    fen: str
    parts: list[Part]
    line: list[str] = field(default_factory=list)
    """SAN, to play from `fen` before drawing."""
    squares: list[str] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)

    @property
    def text(self) -> str:
        return plain(self.parts)


def sans(board: chess.Board, moves: Sequence[chess.Move]) -> list[str]:
    later = board.copy(stack=False)
    return [later.san_and_push(move) for move in moves]


def clickable(board: chess.Board, moves: Sequence[chess.Move], first: int = 0) -> list[Part]:
    """The moves from `first` on."""
    line = sans(board, moves)
    parts = [part for index in range(first, len(line)) for part in (Part(" "), Part(line[index], line[: index + 1]))]
    return parts[1:]


def said(board: chess.Board, text: str) -> Saying:
    return Saying(board.fen(), [Part(text)])


def _of(reason: Reason) -> Saying:
    return Saying(reason.fen, reason.parts(you=True), reason.line[: reason.shown], reason.squares, reason.arrows)


def why_bad(move: MoveReview) -> Saying | None:
    """Only what the move allows: what it misses would give the solution away."""
    return next((_of(reason) for reason in move.reasons if reason.kind == "allowed"), None)


def why_not(exercise: Exercise, board: chess.Board, move: chess.Move, review: MoveReview | None) -> Saying:
    san = board.san(move)
    if exercise.goal == "recall":
        return said(board, f"{san} is not in your repertoire.")
    if review and (reason := why_bad(review)):
        return reason
    if exercise.goal == "mate":
        return said(board, f"{san} does not force mate.")
    if review and review.refutation:
        line = [san, review.refutation[0]]
        return Saying(board.fen(), [Part(f"{san} is met by "), Part(line[1], line), Part(". There is a better move.")])
    return said(board, f"There is a better move than {san}.")


def about_solution(exercise: Exercise) -> list[Saying]:
    return [_of(reason) for reason in solution_reasons(exercise.board, exercise.line)[:2]]


def about_mistake(mistake: MoveReview) -> list[Saying]:
    opening = [Part("In the game you played "), Part(mistake.label, [mistake.san]), Part(". ")]
    return [Saying(mistake.fen, opening + mistake.told(you=True).summary)]


def about_threat(oracle: Oracle, board: chess.Board, threat: Reason | None) -> list[Saying]:
    """Where the review has no name for the threat, its line is shown."""
    if threat:
        return [Saying(threat.fen, threat.parts(you=True), [], threat.squares, threat.arrows)]
    if not (danger := oracle.threat(board, _NODES)) or not danger.moves:
        return []
    line = chess.Move.null(), *danger.moves[:_SHOWN_PLIES]
    return [Saying(board.fen(), [Part("The threat was "), *clickable(board, line, 1), Part(".")])]


def about_temptation(oracle: Oracle, model: HumanModel, board: chess.Board) -> list[Saying]:
    if not (tempting := mining.tempting_move(model, board)):
        return []
    line = oracle.best(board, _NODES, [tempting]).moves[: 1 + _SHOWN_PLIES]
    parts = [*clickable(board, line[:1]), Part(" is tempting, but fails to "), *clickable(board, line, 1), Part(".")]
    return [Saying(board.fen(), parts)]
