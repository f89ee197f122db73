"""Why a move was bad: the questions that a coach asks, in the order in which their answers matter."""

from dataclasses import replace

import chess

from kibitz.coach import motifs
from kibitz.coach.lines import Gain, Played, is_defended, men, spoils, value_at
from kibitz.coach.probing import centipawns, mate_in, score_of
from kibitz.coach.reason import Reason
from kibitz.coach.reasons.costs import falls_too, taken_at_once
from kibitz.coach.reasons.draws import draw_reasons, zugzwang_reasons
from kibitz.coach.reasons.forcing import forced_gain
from kibitz.coach.reasons.inquiry import Inquiry
from kibitz.coach.reasons.positional import positional_reasons
from kibitz.coach.reasons.tactics import PLAIN_CAPTURES, Frame, gain_reasons, mate_reason

_LONGEST_MATE = 6
"""Moves. Beyond it, material that is lost on the way is the plainer reason."""
_MOST_REASONS = 4
_FADING = 0.8


def _gain(case: Inquiry, line: Played, owed: int) -> Gain | None:
    return forced_gain(case.prober, line, owed, centipawns(case.reply if line is case.worse else case.best), case.gap)


def _ignored_threat(case: Inquiry, gain: Gain | None) -> Reason | None:
    """The refutation was already threatened: it begins with the same move, or wins the same man."""
    threat, line = case.threat, case.worse
    if not threat or not line.moves or line.moves[0].to_square == case.move.to_square:
        return None
    is_same = threat.line.moves[0] == line.moves[0] and bool(threat.gain or not gain)
    if gain and threat.gain and (victim := line.victim(gain.payoff)) is not None:
        is_same = is_same or victim == threat.line.victim(threat.gain.payoff)
    return replace(threat.reason, motif=motifs.IGNORED_THREAT, played=case.allowed.before[0]) if is_same else None


def _own_doing(case: Inquiry) -> Reason | None:
    """The man that moved was guarding or blocking what the reply goes for."""
    board, line, start = case.board, case.worse, case.move.from_square
    if not line.moves or board.is_castling(case.move) or board.is_check():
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
        if before.is_legal(reply):
            before.push(reply)
            if before.is_legal(chess.Move(start, square)) and spoils(before, square) > spoils(line.boards[1], square):
                roles = {"guard": guard, "target": men(board, square)}
                return case.allowed.reason(motifs.UNGUARDED, "abandoned guard", line, 1, men=roles)
    return None


def _cause(case: Inquiry, gain: Gain | None) -> list[Reason]:
    cause = _ignored_threat(case, gain) or (None if gain and gain.payoff > 2 else _own_doing(case))
    return [cause] if cause else []


def _gave_away(case: Inquiry, first: Reason, gain: Gain) -> Reason:
    """The man that moved is taken: it was put en prise, traded badly or sacrificed."""
    if first.form not in (*PLAIN_CAPTURES, "sequence") or case.worse.victim(0) != case.move.to_square:
        return first
    worth, square = value_at(case.after, case.move.to_square), case.move.to_square
    roles = {"by": men(case.after, case.worse.moves[0].from_square), "target": men(case.after, square)}
    if not first.won or case.worse.victim(gain.payoff) != square:
        return first
    king = case.after.king(case.after.turn)
    is_at_king = case.after.is_check() or (king is not None and chess.square_distance(king, square) <= 2)
    if is_at_king and case.took == 1 and worth in (3, 5):
        return replace(first, motif=motifs.SACRIFICE, form="unsound sacrifice", key=1, men=roles)
    if case.took and gain.end > 1:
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


def _unconfusing(first: Reason, frame: Frame, line: Played, gain: Gain) -> Reason:
    """Where a loose piece is taken and less is kept in the end, the amount alone would puzzle."""
    is_at_once = first.form in ("hanging", "cheaper") and first.key == len(frame.before) and not line.is_retaken(0)
    if not is_at_once or line.takes(0) - gain.owed <= gain.pawns:
        return first
    return replace(first, form="sequence") if 1 < gain.end <= 3 and first.won else taken_at_once(frame, line)


def _allowed(case: Inquiry, gain: Gain, since: chess.Board | None = None) -> list[Reason]:
    first, *others = gain_reasons(case.allowed, case.worse, gain, since)
    cause = _cause(case, gain)
    if since is None:
        first = _gave_away(case, first, gain)
    if first.form == "hanging" and first.key == 1 and gain.payoff == 0:
        # These say the cause in the same breath.
        form = {motifs.UNGUARDED: "unguarded", motifs.OPENED_LINE: "unblocked"}.get(cause[0].motif if cause else "")
        square = chess.parse_square(first.men["target"][0][-2:])
        was_loose = case.board.color_at(square) == case.board.turn and not is_defended(case.board, square)
        if form:
            first = replace(first, form=form, men=first.men | {"guard": cause[0].men["guard"]})
        elif was_loose:
            first = replace(first, form="left hanging")
    return [_unconfusing(first, case.allowed, case.worse, gain), *cause, *others]


def _missed(case: Inquiry, gain: Gain, since: chess.Board | None) -> list[Reason]:
    first, *others = gain_reasons(case.missed, case.better, gain, since)
    taken = case.better.taken_before
    if taken and gain.payoff == 0 and case.better.victim(0) == taken[0] and first.form in PLAIN_CAPTURES:
        first = replace(first, form="recapture")
    elif first.form == "hanging" and gain.payoff == 0:
        first = replace(first, form="free")
    return [_unconfusing(first, case.missed, case.better, gain), *others]


def _loss(case: Inquiry) -> tuple[Gain | None, chess.Board | None]:
    """What the move loses, and the position from which that is counted, if it is not the reviewed one."""
    taken, square = case.better.taken_before, case.move.to_square
    is_due = (taken and taken[0] == square) or case.better.victim(0) == square
    if case.took and is_due and case.worse.victim(0) != square:
        return _gain(case, case.worse, 0), case.after  # The capture was there anyway, so the question is what follows.
    return _gain(case, case.worse, case.took), None


def _win(case: Inquiry) -> tuple[Gain | None, chess.Board | None]:
    """As `_loss`, for the better line. Where the move takes back too, taking back is no gain."""
    taken = case.better.taken_before
    if taken and case.took and taken[0] == case.move.to_square:
        earlier = case.board.copy(stack=1)
        earlier.pop()
        gain = _gain(case, case.better, case.took)
        is_taken_back = gain and case.took == taken[1] and case.better.fate(taken[0], 0, gain.end - 1) is not None
        return gain, earlier if is_taken_back else None
    return _gain(case, case.better, 0), None


def _comes_anyway(case: Inquiry) -> bool:
    """Whether the better move is met by the same capture, on the same terms."""
    better, worse = case.better, case.worse
    is_same = better.moves[1:2] == worse.moves[:1] and better.takes(1) == worse.takes(0)
    return is_same and better.is_retaken(1) == worse.is_retaken(0) and better.takes(0) <= case.took


def _is_missed_first(case: Inquiry, lost: int, loss: Gain, missed: int, win: Gain) -> bool:
    """What comes at once is easier to see, and so counts for more. If other moves would have done, the loss leads."""
    if lost == missed and case.has_key_move and case.better.takes(win.payoff) > case.worse.takes(loss.payoff):
        return True
    return missed * _FADING**win.payoff > (1 if case.has_key_move else 2) * lost * _FADING**loss.payoff


def material_reasons(case: Inquiry) -> tuple[list[Reason], int]:
    """With the pawns that they account for. What the other line loses or wins just as well is no reason."""
    (loss, lost_since), (win, won_since) = _loss(case), _win(case)
    played, better = case.played, case.better
    kept, left = better.outcome, case.took - case.worse.outcome
    if loss and kept <= min(left, -loss.pawns + (case.took if lost_since else 0)):
        is_same = falls_too(played, loss.payoff + 1, better)
        loss = None if is_same and (loss.pawns == 1 or case.worse.moves[0] in better.moves[1:4]) else loss
    if loss and not loss.payoff and _comes_anyway(case):
        loss = None
    if win and left >= better.balance[win.end] and (case.took >= win.pawns or falls_too(better, win.payoff, played)):
        win = None
    if win and better.victim(win.payoff) == case.move.to_square and win.pawns <= case.took:
        win = None  # The move took it too.
    allowed = _allowed(case, loss, lost_since) if loss else []
    overlooked = _missed(case, win, won_since) if win else []
    lost, missed = loss.pawns if loss else 0, max(min(win.pawns, kept - left), 1) if win else 0
    if not loss or (win and _is_missed_first(case, lost, loss, missed, win)):
        return overlooked + allowed[:1], lost + missed
    return allowed + overlooked[:1], lost + missed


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
