"""Moves that deserve a word of praise."""

import chess

from kibitz.coach import motifs
from kibitz.coach.lines import Played, en_prise, last_capture, men, moved, play_out, spoils, value_at
from kibitz.coach.phrases import is_device
from kibitz.coach.probing import GLANCE, Prober, centipawns, chance_of, mate_in
from kibitz.coach.reason import Reason
from kibitz.coach.reasons.forcing import forced_gain
from kibitz.coach.reasons.inquiry import Inquiry
from kibitz.coach.reasons.plans import Contrast, findings
from kibitz.coach.reasons.tactics import Frame, gain_reasons, mate_reason
from kibitz.coach.reviewed import BRILLIANT, GREAT
from kibitz.players.protocol import Line

_MOSTLY_MISSED, _RARELY_FOUND = 0.4, 0.2
"""Shares of peers who play the move."""
_TELLING = 45
"""What a quiet point must be worth."""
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
    line = case.better
    if line.is_retaken(0) and line.takes(2) and not line.is_retaken(1) and line.balance[line.settled(3)] >= 0:
        return None  # As much comes back on the next move, so it is only a trade.
    return max(fresh, key=lambda each: value_at(after, each))


def achievement(prober: Prober, board: chess.Board, best: Line, line: Played) -> list[Reason]:
    """The mate or the material that the engine's line forces, if any."""
    frame = Frame(board, "found")
    if mate_in(best):
        return [mate_reason(frame, line, mate_in(best))]
    gain = forced_gain(prober, line, 0, centipawns(best), gap=10_000)
    return gain_reasons(frame, line, gain)[:1] if gain else []


def _point(case: Inquiry, rival: Line) -> list[Reason]:
    """What a move that wins nothing does, and the next best does not."""
    other = play_out(moved(case.board, rival.moves[0]), rival.moves[1:])
    seen = [
        each for each in findings(Contrast(case.better, other, case.board)) if each.ply == 0 and each.worth >= _TELLING
    ]
    told = [each for each in seen if is_device(each.form)]
    return [
        Frame(case.board, "found").reason(each.motif, each.form, case.better, max(each.end, 1), men=each.men)
        for each in sorted(told, key=lambda each: -each.worth)[:1]
    ]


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
    frame, won = Frame(board, "found"), achievement(case.prober, board, case.best, case.better)
    if is_brilliant and offered is not None:
        roles = {"target": men(case.after, offered)}
        return BRILLIANT, [frame.reason(motifs.SOUND_SACRIFICE, "sacrifice", case.better, 5, men=roles), *won]
    if won and won[0].motif == motifs.HANGING and won[0].key == 0:
        return None  # Taking a loose piece is no feat.
    form = "only win" if now >= 75 else "only advantage" if now >= 60 else "only defence"
    return GREAT, [*(won or _point(case, rival)), frame.reason(motifs.ONLY_MOVE, form, case.better, 3)]
