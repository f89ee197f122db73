"""Material that changes hands in one line only, though no search has shown it to be forced. No amount is claimed."""

from collections.abc import Iterator

import chess

from kibitz.coach import motifs
from kibitz.coach.lines import LATEST_PAYOFF, Gain, Played, en_prise, men, spoils
from kibitz.coach.reason import Reason
from kibitz.coach.reasons.concessions import Weighed, own_fault
from kibitz.coach.reasons.devices import Device
from kibitz.coach.reasons.forcing import always_wins
from kibitz.coach.reasons.inquiry import Inquiry
from kibitz.coach.reasons.tactics import Frame, devices_of
from kibitz.rules.phases import ENDGAME, phase_of

_SOON = 4
"""Plies. A pawn that falls later, after quiet moves, is seldom the point."""
_SLACK = 6
"""Plies by which the other line may lose the same man later."""
_ON_THE_BOARD = motifs.FORK, motifs.PIN, motifs.SKEWER, motifs.DISCOVERY, motifs.DOUBLE_ATTACK, motifs.TRAP
"""These devices are there whatever the defender does next."""
_BY_FORCE = motifs.OVERLOAD, motifs.DEFENDER, motifs.DEFLECTION, motifs.PROMOTION, motifs.INTERFERENCE


def falls_too(line: Played, payoff: int, other: Played, latest: int = LATEST_PAYOFF) -> bool:
    """Whether the man that a line wins is lost in the other too, not just traded. Both start from one position."""
    square = line.victim(payoff)
    if square is None:
        return any(move.promotion for move in other.moves[payoff % 2 : latest + 2 : 2])
    men_at_first = chess.SquareSet(line.boards[0].occupied)
    start = next((each for each in men_at_first if line.follow(each, 0, payoff) == square), None)
    ply = None if start is None else other.fate(start, 0, latest)
    if ply is None:
        return False
    comes_back = other.takes(ply + 1) * other.is_retaken(ply) + other.takes(ply - 1) * other.is_retaken(ply - 1)
    return comes_back < other.takes(ply) or line.is_retaken(payoff)


def taken_at_once(frame: Frame, line: Played) -> Reason:
    square = line.victim(0)
    assert square is not None
    is_recapture = frame.kind == "missed" and line.taken_before and line.taken_before[0] == square
    motif = motifs.HANGING_PAWN if line.takes(0) == 1 else motifs.EXCHANGE if line.is_retaken(0) else motifs.HANGING
    return frame.reason(
        motif, "retakes" if is_recapture else "grabs", line, 1, men={"target": men(line.boards[0], square)}
    )


def _is_profitable(line: Played, owed: int) -> bool:
    """Whether the first move takes a man, and comes out ahead on that square whoever takes back."""
    return bool(line.takes(0)) and spoils(line.boards[0], line.moves[0].to_square) > owed


def _by_device(frame: Frame, line: Played, device: Device) -> Reason:
    end = max(device.ply + 3, device.prize + 1)
    return frame.reason(device.motif, device.form, line, end, device.ply, men=device.men)


def _told(case: Inquiry, frame: Frame, line: Played, gain: Gain, is_shown: bool) -> Iterator[Weighed]:
    """Unless the material `is_shown` to differ between the lines, only a device on the board is worth a word."""
    device, is_ending = devices_of(line, gain)[0], phase_of(frame.board) == ENDGAME
    is_forcing = all(line.is_forcing(ply) for ply in range(0, gain.payoff, 2))
    is_soon = gain.payoff <= _SOON or gain.pawns > 1 or is_forcing or is_ending
    worth = (130 + 30 * min(gain.pawns, 4) if is_soon and is_shown else 75) - 9 * gain.payoff
    is_at_piece = any(man[0] not in "Pp" for man in device.men.get("target", []))
    is_early = device.ply <= 2 * is_forcing
    if device.motif in _ON_THE_BOARD and ((is_early and is_shown) or (device.ply <= 2 and is_at_piece)):
        yield max(worth, 90), _by_device(frame, line, device)
        return
    if not is_shown:
        return
    if _is_profitable(line, gain.owed) and (gain.payoff == 0 or not line.is_retaken(0)):
        yield worth + 9 * gain.payoff, taken_at_once(frame, line)
    elif (gain.payoff <= _SOON + 2 or is_ending) and always_wins(case.prober, line, gain, case.score_of(frame)):
        if device.motif in _BY_FORCE and is_early:
            yield max(worth, 90), _by_device(frame, line, device)
        elif gain.payoff:
            motif = motifs.COMBINATION if is_forcing or gain.pawns > 1 else motifs.WEAKNESS
            yield worth, frame.reason(motif, "costs material", line, gain.payoff + 1, gain.payoff)


def _won_at_once(case: Inquiry, frame: Frame, line: Played) -> Iterator[Weighed]:
    """The first move wins a man, alone or in an exchange, whatever may come back for it much later."""
    is_allowed = frame is case.allowed
    if not line.takes(0) or (not is_allowed and line.victim(0) == case.move.to_square):
        return
    own, other, owed = (case.played, case.better, case.took) if is_allowed else (line, case.played, 0)
    square, end = line.moves[0].to_square, 3 if line.is_retaken(0) and line.is_retaken(1) else 1
    if falls_too(own, is_allowed + end - 1, other, end + 2):
        return
    roles = {"target": men(line.boards[0], square)}
    is_safe = line.takes(1) < line.takes(0) and line.follow(square, 1, 4) is not None
    if is_safe and not owed and spoils(line.boards[1], square) > line.takes(0):
        yield 125, frame.reason(motifs.COMBINATION, "immune", line, 1, men=roles)
        return
    profit = line.balance[min(end + line.is_retaken(end - 1), len(line.moves))] - owed
    # A piece that is won back at once was only traded.
    is_traded = line.balance[line.settled(end + 2)] <= owed
    is_kept = case.shortfall > 0 or (profit == 1 and not is_traded)
    if end == 1 and not line.is_retaken(0) and line.takes(1) >= line.takes(0) > 1:
        return
    if profit > 0 and (is_kept or (end == 1 and not is_traded)) and _is_profitable(line, owed):
        motif = motifs.HANGING_PAWN if profit == 1 else motifs.EXCHANGE
        told = taken_at_once(frame, line) if end == 1 else frame.reason(motif, "comes out ahead", line, end, men=roles)
        yield (85 + 35 * min(profit, 3)) * (1 if is_kept else 0.5), told


def _given_up(case: Inquiry) -> Iterator[Weighed]:
    """The piece that moved is taken after a check or a capture in between."""
    line, square = case.worse, case.move.to_square
    is_taken = line.victim(2) == square and line.follow(square, 0, 2) == square and not line.is_retaken(2)
    if is_taken and line.takes(2) > case.took + 1 and line.is_forcing(0) and spoils(case.after, square) > case.took:
        yield 170, case.allowed.reason(motifs.HANGING, "given up", line, 3, 2, men={"target": men(case.after, square)})


def _dearer_capture(case: Inquiry) -> Iterator[Weighed]:
    """Both moves take the same man, and the better one with less at stake."""
    line, square = case.better, case.move.to_square
    if case.took and line.victim(0) == square and line.is_retaken(0) and case.worse.victim(0) == square:
        saved = spoils(case.after, square) - spoils(line.boards[1], square)
        if saved > 1:
            roles = {"by": men(case.board, line.moves[0].from_square), "target": men(case.board, square)}
            yield 100 + 30 * saved, case.missed.reason(motifs.MISCOUNT, "cheaper capture", line, 2, men=roles)


def _left_attacked(case: Inquiry) -> Iterator[Weighed]:
    """The better move saves a piece, and the move played leaves it where it was."""
    square, board = case.better.moves[0].from_square, case.board
    at_stake = 0 if square == case.move.from_square or board.is_check() else en_prise(board, square)
    if at_stake > max(case.took, 1) and (case.after.is_check() or spoils(case.after, square)):
        yield 70 + 10 * at_stake, own_fault(case, motifs.HANGING, "left attacked", 1, target=men(board, square))


def costs(case: Inquiry) -> Iterator[Weighed]:
    played, better = case.played, case.better
    # What the move took is not counted if the better move takes as much.
    owed = 0 if 0 < case.took <= better.takes(0) and case.worse.victim(0) != case.move.to_square else case.took
    if loss := case.worse.gain(owed, quiet_moves=3):
        is_shown = case.shortfall > 0 and (
            loss.payoff == 0 or not falls_too(played, loss.payoff + 1, better, loss.payoff + _SLACK)
        )
        yield from _told(case, case.allowed, case.worse, loss, is_shown)
    win = better.gain(case.took if better.takes(0) == case.took else 0, quiet_moves=3)
    if win and better.victim(win.payoff) != case.move.to_square:
        yield from _told(
            case,
            case.missed,
            better,
            win,
            case.shortfall > 0 and not falls_too(better, win.payoff, played, win.payoff + _SLACK),
        )
    yield from _won_at_once(case, case.allowed, case.worse)
    yield from _won_at_once(case, case.missed, better)
    yield from _given_up(case)
    yield from _dearer_capture(case)
    yield from _left_attacked(case)
