"""Reasons for mistakes that lose little or no material. One is named only if it accounts for much of the gap."""

from collections.abc import Iterator

import chess

from kibitz.coach import features, motifs
from kibitz.coach.concessions import Weighed, concessions, own_fault
from kibitz.coach.features import force, king_of, rank_for
from kibitz.coach.inquiry import Inquiry
from kibitz.coach.lines import Played, lead, men
from kibitz.coach.plans import Contrast, Finding, findings
from kibitz.coach.probing import GLANCE, score_of
from kibitz.coach.reason import Reason
from kibitz.coach.tactics import Frame, devices_of
from kibitz.coach.threats import find_threat
from kibitz.players.protocol import Line

_LEAST, _PER_POINT = 26, 0.9
"""A reason must be worth this much, and this much more for each point of win chance that was lost."""
_MOST_POINTS, _MISSED = 40, 0.85
_RIVAL = 0.55
"""A second reason must be worth this share of the first."""
_PAWN_WORTH = 90
"""What a reason must be worth to be named beside the forced loss of a pawn."""
_LATE, _LATE_PAWN_WORTH = 5, 80
"""A pawn that takes more plies than this to win is one reason among others."""
_FLEETING = motifs.INITIATIVE, motifs.TEMPO, motifs.HANGING_PAWN, motifs.EXCHANGE
"""These only say again how the pawn is won."""
_DEVICES = (
    motifs.FORK,
    motifs.PIN,
    motifs.SKEWER,
    motifs.DISCOVERY,
    motifs.DOUBLE_ATTACK,
    motifs.OVERLOAD,
    motifs.DEFENDER,
    motifs.DEFLECTION,
)
_ENDING = 8
"""The most that a side's pieces are worth, in pawns, in a simple ending."""


def _king_faults(case: Inquiry, contrast: Contrast) -> Iterator[Weighed]:
    board, move, after, side = case.board, case.move, case.after, case.board.turn
    danger, king = contrast.edge(lambda each: features.king_danger(each, side)), men(after, king_of(after, side))
    is_sheltered = rank_for(side, king_of(board, side)) < 2 and force(board, not side) >= 14
    is_central = chess.square_file(king_of(board, side)) in (3, 4)
    is_shield = move.from_square in features.cover(board, side) and (
        not is_central or chess.square_file(move.from_square) == 5
    )
    if is_shield and is_sheltered and danger >= 12 and case.better.moves[0].from_square != move.from_square:
        for ply in contrast.plies(3):
            later = case.worse.boards[ply + 1]
            attackers = features.king_attackers(later, side)
            if case.worse.moves[ply].to_square in attackers and contrast.stays(ply):
                roles = {"king": king, "by": men(later, *attackers[:3])}
                yield (
                    danger + 55,
                    case.allowed.reason(motifs.KING_COVER, "opens king", case.worse, ply + 1, ply, men=roles),
                )
                break
        else:
            yield danger + 30, own_fault(case, motifs.KING_COVER, "loosens king", 3, king=king)
    if move.from_square != king_of(board, side):
        return
    if board.is_castling(move):
        if danger >= 40:
            yield danger + 45, own_fault(case, motifs.KING_ATTACK, "castles into it", 5, king=king)
    elif board.has_castling_rights(side) and case.better.boards[1].has_castling_rights(side) and is_sheltered:
        yield 80 + max(danger, 0), own_fault(case, motifs.CASTLING, "gives up castling", king=king)
    elif force(board, not side) <= _ENDING:
        further = contrast.edge(lambda each: features.king_remoteness(each, side))
        if further >= 0.4 and features.king_remoteness(after, side) > features.king_remoteness(board, side):
            yield 45 + 40 * further, own_fault(case, motifs.KING_ACTIVITY, "king strays", 3, king=king)


def _first_trade(line: Played, offered: chess.Square | None = None) -> int | None:
    """The ply at which an equal trade of pieces begins, if that is at once."""
    for ply in range(min(len(line.moves), 3)):
        square = line.moves[ply].to_square
        is_even = line.takes(ply) > 1 and line.is_retaken(ply) and line.takes(ply + 1) == line.takes(ply)
        # The opponent may offer a trade of queens that cannot well be declined.
        is_soon = ply < 2 or (offered is None and line.takes(ply) == 9 and square == line.moves[1].to_square)
        if is_even and is_soon and offered in (None, square):
            return ply
    return None


def _count(board: chess.Board, kind: chess.PieceType | None) -> int:
    kinds = (chess.KNIGHT, chess.BISHOP) if kind in (chess.KNIGHT, chess.BISHOP) else (kind or chess.PAWN,)
    return sum(len(board.pieces(each, colour)) for each in kinds for colour in chess.COLORS)


def _trades(case: Inquiry, played: Played) -> Iterator[Weighed]:
    """A trade that one line makes and the other avoids."""
    with_it, without = case.chances
    if (ply := _first_trade(played)) is not None:
        board, later = played.boards[ply], played.boards[ply + 2]
        square = played.moves[ply].to_square
        kind, is_invited = board.piece_type_at(square), ply == 0 or square == case.move.to_square
        roles = {"given": men(board, played.moves[ply].from_square), "target": men(board, square)}
        if _count(case.better.boards[case.better.settled(3)], kind) > _count(later, kind):
            ending = "pawn ending" if not later.occupied & ~later.kings & ~later.pawns else "ending"
            is_simple = max(force(later, colour) for colour in chess.COLORS) <= (13 if kind == chess.QUEEN else _ENDING)
            if is_simple and without <= 22 and with_it - without > 8:
                form, worth = f"lost {ending}", 120 + 150 * (ending != "ending")
            elif is_simple and 42 <= without <= 58 and with_it >= 66:
                form, worth = f"level {ending}", 120 + 150 * (ending != "ending")
            elif kind == chess.QUEEN:
                form, worth = "queen trade", 75 if is_invited else 55
            else:
                form, worth = "bad trade" if ply == 0 else "allows trade", 58 if ply == 0 else 44
            yield worth, case.allowed.reason(motifs.TRADE, form, case.worse, ply + 1, min(ply, 1) - 1, men=roles)
    line = case.better
    if (ply := _first_trade(line, line.moves[0].to_square)) is not None:
        board, square = line.boards[ply], line.moves[ply].to_square
        kind, theirs = board.piece_type_at(square), line.moves[1].from_square if ply else square
        if _count(played.boards[played.settled(3)], kind) > _count(line.boards[ply + 2], kind):
            roles = {"target": men(case.board, theirs)}
            is_attacker = theirs in features.king_attackers(case.board, case.board.turn)
            form = "trades queens" if kind == chess.QUEEN else "trades attacker" if is_attacker else "good trade"
            worth = 48 if form == "good trade" else 70
            yield worth, case.missed.reason(motifs.TRADE, form, line, ply + 2, men=roles)


def _told(frame: Frame, line: Played, found: Finding) -> Weighed:
    reason = frame.reason(found.motif, found.form, line, max(found.end, found.ply + 1), found.ply, men=found.men)
    return found.worth, reason


def _bare_device(frame: Frame, line: Played, owed: int) -> Iterator[Weighed]:
    """A device that is there on the board, though there is a defence that keeps the material at another cost."""
    gain = line.gain(owed)
    devices = devices_of(line, gain) if gain else []
    device = next((each for each in devices if any(man[0] not in "Pp" for man in each.men.get("target", []))), None)
    if (
        device
        and device.ply <= 2
        and device.motif in _DEVICES
        and line.is_forcing(0)
        and not line.is_retaken(device.ply - 1)
    ):
        yield (
            100 - 6 * device.ply,
            frame.reason(device.motif, device.form, line, device.ply + 3, device.ply, men=device.men),
        )


def _target(frame: Frame, line: Played, owed: int, other: Played) -> Iterator[Weighed]:
    """A man that falls in the end in one line only. It is told as the engine's line, since it may not be forced."""
    gain = line.gain(owed, quiet_moves=3)
    square = line.victim(gain.payoff) if gain else None
    if not gain or square is None or line.follow(square, 0, gain.payoff) != square:
        return
    if (
        line.boards[0].piece_at(square) != line.boards[gain.payoff].piece_at(square)
        or line.takes(gain.payoff) > gain.pawns + 4
    ):
        return
    ahead = line.balance[line.settled(10)] - owed
    if ahead > max(lead(other.boards[other.settled(10)], line.winner) - lead(frame.board, line.winner), 0):
        roles = {"target": men(line.boards[gain.payoff], square)}
        reason = frame.reason(
            motifs.COMBINATION if gain.pawns > 1 else motifs.WEAKNESS,
            "target",
            line,
            gain.payoff + 1,
            gain.payoff,
            men=roles,
        )
        yield 80 + 12 * min(gain.pawns, 3) - 4 * gain.payoff, reason


def _quiet_threat(case: Inquiry, frame: Frame, line: Played, other: Played, score: Line) -> Iterator[Weighed]:
    """What the line's first move threatens, beyond a plain capture: pass, and search."""
    if len(line.moves) < 2 or line.is_retaken(0):
        return
    threat = find_threat(
        case.prober, line.boards[1], Line(moves=tuple(line.moves[1:]), score=-score_of(score)), 4 * GLANCE
    )
    if not threat or threat.line.moves[0] in other.moves[:3] or (threat.gain and not threat.gain.payoff):
        return
    seen, before = threat.reason, [*frame.before, *line.sans(1)]
    if threat.gain and seen.key == 1 and seen.form not in ("sequence", "siege", "outnumbered", "hanging", "cheaper"):
        facts = {"line": before + seen.line[:2], "key": len(before) + 1, "won": "", "given": ""}
        yield (
            70 + 8 * min(threat.gain.pawns, 3),
            Reason.from_stored(seen.stored() | facts | {"kind": frame.kind}, frame.board.fen()),
        )


def positional_reasons(case: Inquiry, material: list[Reason]) -> list[Reason]:
    """After the reasons in `material`, which concern one pawn."""
    worse, better, played = case.worse, case.better, case.played
    allowed = Contrast(worse, Played(better.boards[1:], better.moves[1:]), case.board)
    weighed = [_told(case.allowed, worse, each) for each in findings(allowed)]
    weighed += [_told(case.missed, better, each) for each in findings(Contrast(better, worse, case.board))]
    weighed += [*_king_faults(case, allowed), *_trades(case, played), *concessions(case)]
    if material and len(material[0].line) > _LATE:
        weighed.append((_LATE_PAWN_WORTH, material[0]))
    elif material:
        heavy = max(
            (each for each in weighed if each[1].motif not in _FLEETING), key=lambda each: each[0], default=None
        )
        return [*material, heavy[1]] if heavy and heavy[0] > _PAWN_WORTH and case.gap > 2 * _PAWN_WORTH else material
    weighed += [*_target(case.allowed, worse, case.took, better), *_bare_device(case.allowed, worse, case.took)]
    weighed += _quiet_threat(case, case.allowed, worse, better, case.reply)
    weighed += _quiet_threat(case, case.missed, better, worse, case.best)
    if not case.took:
        weighed += [*_target(case.missed, better, 0, worse), *_bare_device(case.missed, better, 0)]
    # What the move does wrong says more than a good move that it is not.
    ranked = sorted(weighed, key=lambda each: -each[0] * (_MISSED if each[1].missed else 1))
    least = _LEAST + _PER_POINT * min(case.chances[0] - case.chances[1], _MOST_POINTS)
    first = next((each for each in ranked if each[0] >= least or each[1] in material), None)
    if not first:
        return []
    others = [
        reason for worth, reason in ranked if reason.kind != first[1].kind and worth >= max(_RIVAL * first[0], 40)
    ]
    return [first[1], *others[:1]]
