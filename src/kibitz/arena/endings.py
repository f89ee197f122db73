"""Every way that a game ends."""

from dataclasses import dataclass
from typing import Literal

import chess

Termination = Literal["normal", "time forfeit", "adjudication", "rules infraction", "abandoned"]
"""The values of PGN's Termination tag that apply."""


@dataclass(frozen=True)
class Ending:
    winner: chess.Color | None
    """None is a draw."""
    cause: str
    """A word or two for programs, such as `checkmate`, `repetition` or `time`."""
    reason: str
    """A phrase for people, such as `White wins by checkmate`."""
    termination: Termination = "normal"

    @property
    def result(self) -> str:
        return "1/2-1/2" if self.winner is None else "1-0" if self.winner else "0-1"


AGREEMENT = Ending(None, "agreement", "Draw by agreement")


def side(colour: chess.Color) -> str:
    return "White" if colour else "Black"


def by_rules(board: chess.Board, *, claim_draws: bool = True) -> Ending | None:
    """How the game has ended on `board`, if it has.

    With `claim_draws`, the third occurrence of a position and the fiftieth quiet move end it, as they do online and
    between engines. Without, it goes on to the fifth and the seventy-fifth. Mate on the last move counts first.
    """
    if not any(board.generate_legal_moves()):
        if board.is_check():
            return Ending(not board.turn, "checkmate", f"{side(not board.turn)} wins by checkmate")
        return Ending(None, "stalemate", "Draw by stalemate")
    if board.is_insufficient_material():
        return Ending(None, "insufficient material", "Draw by insufficient material")
    times, fold, moves, rule = (3, "three", 50, "fifty") if claim_draws else (5, "five", 75, "seventy-five")
    if board.halfmove_clock >= 2 * moves:
        return Ending(None, f"{rule} moves", f"Draw by the {rule}-move rule")
    # A position needs four quiet plies to come back, which spares most moves the search.
    if board.halfmove_clock >= 4 * (times - 1) and board.is_repetition(times):
        return Ending(None, "repetition", f"Draw by {fold}fold repetition")
    return None


def by_flag(board: chess.Board, flagged: chess.Color) -> Ending:
    """`flagged` has run out of time, and loses unless the other side's material could never mate, even with help."""
    if board.has_insufficient_material(not flagged):
        reason = f"Draw: {side(flagged)} ran out of time, but {side(not flagged)} cannot mate"
        return Ending(None, "time", reason, "time forfeit")
    return Ending(not flagged, "time", f"{side(not flagged)} wins on time", "time forfeit")


def by_resignation(loser: chess.Color) -> Ending:
    return Ending(not loser, "resignation", f"{side(loser)} resigns")


def by_forfeit(loser: chess.Color, fault: str, detail: str) -> Ending:
    """A player has failed: `fault` is `crash`, `hang`, `flood` or `illegal move`."""
    termination: Termination = "rules infraction" if fault == "illegal move" else "abandoned"
    return Ending(not loser, fault, f"{side(loser)} forfeits: {detail}", termination)
