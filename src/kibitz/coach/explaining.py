"""Why a move was bad: the questions that a coach asks, in the order in which their answers matter."""

from dataclasses import replace

import chess

from kibitz.coach import motifs
from kibitz.coach.draws import draw_reasons, zugzwang_reasons
from kibitz.coach.inquiry import Inquiry
from kibitz.coach.lines import Gain, Played, is_defended, men, spoils, value_at
from kibitz.coach.positional import positional_reasons
from kibitz.coach.probing import mate_in, score_of
from kibitz.coach.reason import Reason
from kibitz.coach.tactics import gain_reasons, mate_reason
from kibitz.rules.phases import ENDGAME, phase_of

_LONGEST_MATE = 6
"""Moves. Beyond it, material that is lost on the way is the plainer reason."""
_MOST_REASONS = 4
_PLAIN_CAPTURES = "hanging", "cheaper", "outnumbered"


def _gain(line: Played, owed: int) -> Gain | None:
    """Pawns change hands too easily for a late one to be trusted, except in an ending."""
    is_ending = phase_of(line.boards[0]) == ENDGAME
    gain = line.gain(owed, quiet_moves=2 if is_ending else 1)
    return gain if gain and (gain.pawns > 1 or gain.payoff <= (6 if is_ending else 4)) else None


def _ignored_threat(case: Inquiry, gain: Gain | None) -> Reason | None:
    """The refutation was already threatened: it begins with the same move, or wins the same man."""
    threat = case.threat
    if not threat or not case.worse.moves:
        return None
    if gain is None or threat.gain is None:
        is_same = gain is None and threat.gain is None
        is_same = is_same or threat.line.moves[0] == case.worse.moves[0]
    else:
        victim, feared = case.worse.victim(gain.payoff), threat.line.victim(threat.gain.payoff)
        is_same = threat.line.moves[0] == case.worse.moves[0] or (victim is not None and victim == feared)
        is_same = is_same and case.worse.moves[0].to_square != case.move.to_square
    if not is_same:
        return None
    return replace(threat.reason, motif=motifs.IGNORED_THREAT, played=case.allowed.before[0])


def _own_doing(case: Inquiry, gain: Gain | None) -> Reason | None:
    """The man that moved was guarding or blocking what the reply goes for."""
    board, line, start = case.board, case.worse, case.move.from_square
    if not line.moves or board.is_castling(case.move):
        return None
    reply, guard = line.moves[0], men(board, start)
    square = reply.to_square
    if square == case.move.to_square:
        return None
    if chess.between(reply.from_square, square) & chess.BB_SQUARES[start]:
        roles = {"guard": guard, "by": men(board, reply.from_square), "target": men(board, square)}
        return case.allowed.reason(motifs.OPENED_LINE, "opened line", line, 1, men=roles)
    if square in board.attacks(start) and square not in case.after.attacks(case.move.to_square):
        # It was a guard only if it could have taken there with profit.
        before = board.copy(stack=False)
        before.push(chess.Move.null())
        if not board.is_check() and before.is_legal(reply):
            before.push(reply)
            if before.is_legal(chess.Move(start, square)) and spoils(before, square) > spoils(line.boards[1], square):
                roles = {"guard": guard, "target": men(board, square)}
                return case.allowed.reason(motifs.UNGUARDED, "abandoned guard", line, 1, men=roles)
    return None


def _cause(case: Inquiry, gain: Gain | None) -> list[Reason]:
    cause = _ignored_threat(case, gain) or _own_doing(case, gain)
    return [cause] if cause else []


def _gave_away(case: Inquiry, first: Reason, gain: Gain) -> Reason:
    """The man that moved is taken: it was put en prise, traded badly or sacrificed."""
    if first.form not in (*_PLAIN_CAPTURES, "sequence") or case.worse.victim(0) != case.move.to_square:
        return first
    worth, square = value_at(case.after, case.move.to_square), case.move.to_square
    roles = {"by": men(case.after, case.worse.moves[0].from_square), "target": men(case.after, square)}
    if not first.won or gain.payoff and case.worse.victim(gain.payoff) != square:
        return first
    king = case.after.king(case.after.turn)
    is_at_king = case.after.is_check() or (king is not None and chess.square_distance(king, square) <= 2)
    if is_at_king and case.took == 1 and worth in (3, 5):
        return replace(first, motif=motifs.SACRIFICE, form="unsound sacrifice", key=1, men=roles)
    if case.took and (gain.payoff or is_defended(case.after, square)):
        return replace(first, motif=motifs.MISCOUNT, form="miscount", key=1, men=roles)
    if case.took:
        return replace(
            first,
            motif=motifs.HANGING if first.form == "hanging" else motifs.MISCOUNT,
            form="defended",
            key=1,
            men=roles,
        )
    return replace(first, form="put en prise") if first.form == "hanging" and first.key == 1 else first


def _allowed(case: Inquiry, gain: Gain, since: chess.Board | None = None) -> list[Reason]:
    first, *others = gain_reasons(case.allowed, case.worse, gain, since)
    cause = _cause(case, gain)
    if since is None:
        first = _gave_away(case, first, gain)
    if first.form == "hanging" and first.key == 1 and gain.payoff == 0:
        # These say the cause in the same breath.
        form = {motifs.UNGUARDED: "unguarded", motifs.OPENED_LINE: "unblocked"}.get(cause[0].motif if cause else "")
        was_loose = not is_defended(case.board, chess.parse_square(first.men["target"][0][-2:]))
        if form:
            first = replace(first, form=form, men=first.men | {"guard": cause[0].men["guard"]})
        elif was_loose:
            first = replace(first, form="left hanging")
    return [first, *cause, *others]


def _missed(case: Inquiry, gain: Gain) -> list[Reason]:
    first, *others = gain_reasons(case.missed, case.better, gain)
    taken = case.better.taken_before
    if taken and gain.payoff == 0 and case.better.victim(0) == taken[0] and first.form in _PLAIN_CAPTURES:
        first = replace(first, form="recapture")
    return [first, *others]


def material_reasons(case: Inquiry) -> tuple[list[Reason], int]:
    """With the pawns that they account for. Material is lost or missed only as far as the other line does better."""
    kept, left = case.better.outcome, case.took - case.worse.outcome
    loss, win = _gain(case.worse, case.took), _gain(case.better, 0)
    if win:
        kept = max(kept, win.pawns)
    if loss:
        left = min(left, -loss.pawns)
    lost = min(loss.pawns, kept - left) if loss else 0
    if loss and lost <= 0 and loss.payoff == 0 and case.better.victim(1) != case.worse.victim(0):
        lost = 1  # The better line gives material too, but by choice.
    missed = min(win.pawns, win.pawns - left) if win else 0
    if case.took and case.better.victim(0) == case.move.to_square and not loss:
        # Both moves take the same man, so the question is what follows.
        if (after := _gain(case.worse, 0)) and kept > left and case.worse.victim(0) != case.move.to_square:
            return _allowed(case, after, case.after), after.pawns
    allowed = _allowed(case, loss) if loss and lost > 0 else []
    overlooked = _missed(case, win) if win and missed > 0 else []
    if allowed and lost >= missed:
        return allowed + overlooked[:1], lost + max(missed, 0)
    return overlooked + allowed[:1], max(lost, 0) + max(missed, 0)


def _mate_reasons(case: Inquiry, longest: int) -> list[Reason]:
    against, ours = mate_in(case.reply), mate_in(case.best)
    missed = [mate_reason(case.missed, case.better, ours)] if 0 < ours <= longest else []
    if 0 < against <= longest:
        return [mate_reason(case.allowed, case.worse, against), *_cause(case, None), *missed]
    return missed


def reasons_against(case: Inquiry) -> list[Reason]:
    """Most important first. None where the reason is deep."""
    draws, mates = draw_reasons(case), _mate_reasons(case, _LONGEST_MATE)
    if draws and draws[0].kind == "allowed":
        return draws + mates
    if mates:
        is_only_missed = mates[0].missed and not score_of(case.reply).is_mate()
        lost = [each for each in material_reasons(case)[0] if each.kind == "allowed"] if is_only_missed else []
        return mates + lost[:1]
    material, pawns = material_reasons(case)
    if long_mates := _mate_reasons(case, 99):
        return (material[:1] + long_mates if pawns > 2 else long_mates)[:_MOST_REASONS]
    if pawns > 1:
        return (material + draws)[:_MOST_REASONS]
    return (draws + zugzwang_reasons(case) + positional_reasons(case, material))[:_MOST_REASONS]
