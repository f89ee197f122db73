"""Wins let slip into a draw, draws that would have saved the game, and zugzwang."""

import chess

from kibitz.coach import motifs
from kibitz.coach.lines import Played, men
from kibitz.coach.probing import GLANCE, after_move, centipawns, is_drawn
from kibitz.coach.reason import Reason
from kibitz.coach.reasons.inquiry import Inquiry
from kibitz.coach.reasons.tactics import Frame
from kibitz.rules.phases import ENDGAME, phase_of

_LEVEL = 15
"""Centipawns from a dead draw."""
_ZUGZWANG = 200
"""Centipawns that having to move must cost."""
_PERPETUAL_CHECKS = 4


def _rule(board: chess.Board) -> tuple[str, str]:
    if board.is_stalemate():
        return motifs.STALEMATE, "stalemate"
    if board.is_insufficient_material():
        return motifs.TRADE, "bare kings"
    return (motifs.FIFTY_MOVES, "fifty moves") if board.is_fifty_moves() else (motifs.REPETITION, "repetition")


def _draw_in(frame: Frame, board: chess.Board, line: Played) -> list[Reason]:
    """A draw that the line's first mover forces."""
    checks = next((ply for ply in range(0, len(line.moves), 2) if not line.is_check(ply)), len(line.moves) + 1) // 2
    ends = range(frame.kind == "missed", len(line.moves) + 1)  # people play on where a draw could be claimed
    ended = next((end for end in ends if is_drawn(after_move(board, *line.moves[:end]))), None)
    if ended is not None and ended <= 9:
        motif, form = _rule(after_move(board, *line.moves[:ended]))
        if ended == 0:
            return [frame.reason(motif, f"{form} at once", line, 0, key=-1)]
        if form == "bare kings" and ended > 3:
            return []
        if motif != motifs.REPETITION or checks < 2:
            return [frame.reason(motif, form, line, ended)]
    places = [each.epd() for each in line.boards[: 2 * checks + 1]]
    if checks >= 2 and (len(set(places)) < len(places) or checks > _PERPETUAL_CHECKS or ended is not None):
        king = men(board, *board.pieces(chess.KING, not line.winner))
        return [frame.reason(motifs.PERPETUAL, "perpetual", line, min(2 * checks - 1, 5), men={"target": king})]
    return []


def draw_reasons(case: Inquiry) -> list[Reason]:
    if abs(centipawns(case.reply)) <= _LEVEL:
        return _draw_in(case.allowed, case.after, case.worse)
    return _draw_in(case.missed, case.board, case.better) if abs(centipawns(case.best)) <= _LEVEL else []


def _zugzwang_in(case: Inquiry, frame: Frame, board: chess.Board, line: Played) -> list[Reason]:
    for ply in range(0, min(len(line.moves) - 1, 5), 2):
        stuck = after_move(board, *line.moves[: ply + 1])
        if stuck.is_check() or line.is_noisy(ply):
            continue
        moving = centipawns(case.prober.line(stuck, 2 * GLANCE))
        passing = -centipawns(case.prober.line(after_move(stuck, chess.Move.null()), 2 * GLANCE))
        if moving < -_ZUGZWANG and passing - moving >= _ZUGZWANG and passing > -_ZUGZWANG:
            return [frame.reason(motifs.ZUGZWANG, "zugzwang", line, ply + 3, ply)]
    return []


def zugzwang_reasons(case: Inquiry) -> list[Reason]:
    """A position soon comes in which a pass would hold, and every move loses."""
    if phase_of(case.board) != ENDGAME or (case.board.occupied & ~case.board.pawns).bit_count() > 5:
        return []
    if centipawns(case.reply) > _ZUGZWANG:
        return _zugzwang_in(case, case.allowed, case.after, case.worse)
    return _zugzwang_in(case, case.missed, case.board, case.better) if centipawns(case.best) > _ZUGZWANG else []
