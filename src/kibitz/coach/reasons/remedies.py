"""What the better move does, and why the natural defence to a tactic fails."""

from collections.abc import Callable

import chess

from kibitz.coach.lines import (
    cheapest_capture,
    en_prise,
    men,
    moved,
    newly_attacked,
    play_out,
    spoils,
    threatened_mate,
    value_at,
)
from kibitz.coach.motifs import CAUSES, IGNORED_THREAT
from kibitz.coach.probing import GLANCE, after_move, centipawns, mate_in, score_of
from kibitz.coach.reason import Reason, Remark
from kibitz.coach.reasons.inquiry import Inquiry

_NO_DEFENCE = {"hanging", "free", "left hanging", "put en prise", "unguarded", "unblocked", "defended", "recapture"}
"""Forms in which the harm is done at once."""
_NATURAL = 0.3
"""The share of peers who must choose a defence."""


def _meets_threat(case: Inquiry) -> tuple[str, dict[str, list[str]]] | None:
    """Only if the better line really loses nothing."""
    threat, line, board = case.threat, case.better, case.board
    if not threat or (score_of(case.best).mate() or 0) < 0:
        return None
    move, feared = line.moves[0], threat.line.moves[0]
    if threat.gain is None:
        return ("stops mate", {}) if not line.is_check(0) and case.chances[0] > 10 else None
    if line.outcome < 0:
        return None
    if line.victim(0) == feared.from_square:
        return (
            ("takes attacker", {"target": men(board, feared.from_square)})
            if line.victim(0) != case.move.to_square
            else None
        )
    victim = threat.line.victim(0)
    if victim is not None and threat.gain.payoff == 0 and not line.is_noisy(0) and not board.is_castling(move):
        after, roles = line.boards[1], {"target": men(board, victim)}
        if move.from_square == victim == case.move.from_square:
            return "better square", roles
        if move.from_square == victim:
            return None if en_prise(after, move.to_square) else ("rescues", roles)
        if chess.between(feared.from_square, victim) & chess.BB_SQUARES[move.to_square]:
            return "shields", roles
        if victim in after.attacks(move.to_square) and victim not in board.attacks(move.from_square):
            return ("defends", roles) if not en_prise(after, victim) else None
    return None


def _denied(case: Inquiry) -> chess.Square | None:
    """The square of a quiet refutation, if the better move takes it away."""
    line, after = case.worse, case.better.boards[1]
    if not line.moves or line.takes(0) or case.after.is_check() or after.is_check():
        return None
    reply, square = line.moves[0], line.moves[0].to_square
    is_covered = after.is_legal(reply) and spoils(moved(after, reply), square) > spoils(line.boards[1], square)
    return square if is_covered or case.better.moves[0].to_square == square else None


def _guards(case: Inquiry) -> tuple[str, dict[str, list[str]]] | None:
    """The better move saves or defends the man that the reply takes."""
    square, move, after = case.worse.victim(0), case.better.moves[0], case.better.boards[1]
    if square is None or square == case.move.to_square or case.better.outcome < 0 or not en_prise(case.after, square):
        return None
    roles = {"target": men(case.board, square)}
    if move.from_square == square:
        return None if en_prise(after, move.to_square) or case.better.is_retaken(0) else ("rescues", roles)
    is_new = square in after.attacks(move.to_square) and square not in case.board.attacks(move.from_square)
    return ("defends", roles) if is_new and not en_prise(after, square) else None


def _purpose(case: Inquiry, was_ignored: bool) -> tuple[str, dict[str, list[str]]]:
    line, board = case.better, case.board
    move = line.moves[0]
    if (found := _meets_threat(case)) and (was_ignored or found[0] == "better square"):
        return found
    if (victim := line.victim(0)) is not None:
        if victim == case.move.to_square:
            return "right capture", {}
        is_trade = line.takes(0) == spoils(line.boards[1], move.to_square) > 1 or (
            line.is_retaken(0) and not line.balance[2]
        )
        return "trades" if is_trade else "takes", {"target": men(board, victim)}
    if found := _guards(case):
        return found
    if mate := threatened_mate(line.boards[1]):
        return "threatens mate", {"square": [chess.square_name(mate.to_square)]}
    if (square := _denied(case)) is not None:
        return "denies", {"square": [chess.square_name(square)]}
    hit = [] if line.is_check(0) or line.is_retaken(0) else newly_attacked(board, move)
    if hit and value_at(line.boards[1], hit[0]) > 1:
        return "attacks", {"target": men(line.boards[1], hit[0])}
    return "better", {}


def remedy_for(case: Inquiry, reasons: list[Reason]) -> Remark | None:
    """None where a reason already tells of the better move."""
    if any(reason.missed for reason in reasons):
        return None
    form, roles = _purpose(case, any(reason.motif == IGNORED_THREAT for reason in reasons))
    with_it, without = case.chances
    if form in ("better", "attacks") and with_it < 10:
        form, roles = "resists", {}
    elif form == "better":
        if with_it >= 80 > without:
            form = "keeps win"
        elif with_it >= 62 > without:
            form = "keeps advantage"
        elif 43 <= with_it <= 57:
            form = "keeps level"
    return Remark(form=form, fen=case.board.fen(), line=case.better.sans(1), men=roles)


def failed_defence(
    case: Inquiry, reason: Reason, natural: Callable[[chess.Board], tuple[chess.Move, float]]
) -> Remark | None:
    """`natural` gives the move that peers choose most, and their share."""
    if not (reason.won or reason.form in ("mate", "back rank", "immune")) or reason.motif in CAUSES:
        return None
    frame, start, line = (
        (case.missed, case.board, case.better) if reason.missed else (case.allowed, case.after, case.worse)
    )
    ply = reason.key - len(frame.before)
    if ply + 1 >= len(line.moves) or reason.form in _NO_DEFENCE:
        return None
    board = after_move(start, *line.moves[: ply + 1])
    # Nothing is more natural than to take a man that seems to be there for the taking.
    square = line.moves[ply].to_square
    capture = cheapest_capture(board, square) if spoils(board, square) else None
    move, share = (capture, 1.0) if capture else natural(board)
    if share < _NATURAL or move == line.moves[ply + 1]:
        return None
    after = after_move(board, move)
    answer = case.prober.reply(after, 2 * GLANCE)
    if centipawns(answer) < centipawns(case.best if reason.missed else case.reply) - 50:
        return None
    whole = play_out(start, [*line.moves[: ply + 1], move, *answer.moves])
    if 0 < mate_in(answer) <= 3:
        sans = [*frame.before, *whole.sans(ply + 1 + 2 * mate_in(answer))]
        return Remark(form="defence is mated", fen=reason.fen, line=sans, key=reason.key + 2)
    gain = whole.gain(0 if reason.missed else case.took, latest=ply + 4)
    if not gain or any(each.promotion for each in whole.moves[: gain.end]):
        return None
    if gain.payoff != ply + 2 and not (gain.payoff == ply + 4 and whole.is_check(ply + 2)):
        return None
    sans = [*frame.before, *whole.sans(gain.end)]
    return Remark(form="defence fails", fen=reason.fen, line=sans, key=reason.key + 2)
