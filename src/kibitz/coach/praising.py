"""Moves that deserve a word of praise."""

import chess

from kibitz.coach import motifs
from kibitz.coach.inquiry import Inquiry
from kibitz.coach.lines import Played, en_prise, last_capture, men, spoils, value_at
from kibitz.coach.probing import GLANCE, chance_of, mate_in
from kibitz.coach.reason import Reason
from kibitz.coach.reviewed import BRILLIANT, GREAT
from kibitz.coach.tactics import Frame, gain_reasons, mate_reason
from kibitz.players.protocol import Line

_MOSTLY_MISSED, _RARELY_FOUND = 0.4, 0.2
"""Shares of peers who play the move."""
_ONLY_MOVE = 10
"""Points of win chance that the next best move must lose."""
_WON_ANYWAY, _SOUND, _WORTH_FINDING = 85, 45, 30
"""Win chances: of the next best move, after a sacrifice, and after an only move."""


def _offered(case: Inquiry) -> chess.Square | None:
    """A piece that the move gives up, and that was in no danger before or could have been saved."""
    after, board = case.after, case.board
    pieces = chess.SquareSet(after.occupied_co[board.turn] & ~after.pawns & ~after.kings)
    offered = [
        each for each in pieces if after.is_attacked_by(after.turn, each) and spoils(after, each) - case.took > 1
    ]
    fresh = [each for each in offered if each == case.move.to_square or not en_prise(board, each)]
    if case.move.promotion or not fresh:
        return None
    return max(fresh, key=lambda each: value_at(after, each))


def achievement(board: chess.Board, best: Line, line: Played) -> list[Reason]:
    """The mate or the material that the engine's line forces, if any."""
    frame = Frame(board, "found")
    if mate_in(best):
        return [mate_reason(frame, line, mate_in(best))]
    gain = line.gain()
    return gain_reasons(frame, line, gain)[:1] if gain and (gain.pawns > 1 or gain.payoff <= 2) else []


def praise(case: Inquiry, played_by: float) -> tuple[str, list[Reason]] | None:
    """The quality and its reasons, for a move that is the first of `case.best`."""
    board, move, now = case.board, case.move, chance_of(case.best)
    taken = last_capture(board)
    if played_by > _MOSTLY_MISSED or now < _WORTH_FINDING or (taken and taken[0] == move.to_square):
        return None
    others = tuple(each for each in board.legal_moves if each != move)
    offered = _offered(case) if played_by <= _RARELY_FOUND and now >= _SOUND else None
    # Most moves have a rival that a glance finds. The rest get a longer look.
    for nodes in (GLANCE, 8 * GLANCE):
        rival = case.prober.line(board, nodes, others)
        margin = now - chance_of(rival)
        is_brilliant = offered is not None and chance_of(rival) < _WON_ANYWAY and margin >= _ONLY_MOVE / 2
        if not is_brilliant and margin < _ONLY_MOVE:
            return None
    frame = Frame(board, "found")
    if is_brilliant and offered is not None:
        roles = {"target": men(case.after, offered)}
        sacrifice = frame.reason(motifs.SOUND_SACRIFICE, "sacrifice", case.better, 5, men=roles)
        return BRILLIANT, [sacrifice, *achievement(board, case.best, case.better)]
    form = "only win" if now >= 75 else "only advantage" if now >= 60 else "only defence"
    return GREAT, [*achievement(board, case.best, case.better), frame.reason(motifs.ONLY_MOVE, form, case.better, 3)]
