"""Hints that go from the idea to the piece to the move."""

from dataclasses import dataclass, field

import chess

from kibitz.coach import phrases
from kibitz.coach.lines import Played
from kibitz.coach.reason import Arrow, Reason
from kibitz.coach.wording import plain


@dataclass(frozen=True)
class Hint:
    text: str
    squares: list[str] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)


def _idea(line: Played, win: Reason | None, threat: Reason | None) -> Hint:
    board, move = line.boards[0], line.moves[0]
    if win and win.number:
        return Hint("You can give mate in one." if win.number == 1 else f"You have a mate in {win.number} moves.")
    if win:
        return Hint(phrases.IDEAS.get(win.motif, "You can win material: look at your checks, captures and threats."))
    if board.is_check():
        return Hint("You are in check. Compare all the ways out of it.")
    if threat:
        return Hint(plain(threat.parts(you=True)), threat.squares if threat.key == 1 else [])
    if line.takes(0):
        return Hint("Look at your captures.")
    if board.is_castling(move):
        return Hint("Think about your king's safety.")
    if line.is_forcing(0):
        return Hint("Look for a move that your opponent has to answer.")
    if board.piece_type_at(move.from_square) == chess.PAWN:
        return Hint("Nothing is forced here. Look for a useful pawn move.")
    return Hint("Nothing is forced here. Look for a piece that could stand better.")


def hints_for(line: Played, win: Reason | None, threat: Reason | None) -> list[Hint]:
    """For the first move of a line, with what it wins and what the opponent threatens."""
    board, move, (san,) = line.boards[0], line.moves[0], line.sans(1)
    kind, square = chess.piece_name(board.piece_type_at(move.from_square) or 0), chess.square_name(move.from_square)
    shown = Reason(motif="", kind="found", form="better", fen=board.fen(), line=[san])
    return [
        _idea(line, win, threat),
        Hint(f"Move your {kind} on {square}.", [square]),
        Hint(plain(win.parts(you=True)) if win else f"Play {san}.", [square], shown.arrows),
    ]
