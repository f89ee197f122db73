"""Reasons for mistakes that lose little or no material. One is named only if it accounts for much of the gap."""

from collections.abc import Iterator

import chess

from kibitz.coach import motifs
from kibitz.coach.lines import Played, lead, men
from kibitz.coach.probing import GLANCE, score_of
from kibitz.coach.reason import Reason
from kibitz.coach.reasons import features
from kibitz.coach.reasons.aftermath import aftermath
from kibitz.coach.reasons.concessions import Weighed, concessions, own_fault
from kibitz.coach.reasons.costs import costs
from kibitz.coach.reasons.features import force, king_of, rank_for
from kibitz.coach.reasons.inquiry import Inquiry
from kibitz.coach.reasons.plans import Contrast, Finding, findings
from kibitz.coach.reasons.ranking import ranked
from kibitz.coach.reasons.tactics import Frame
from kibitz.coach.reasons.threats import find_threat
from kibitz.players.protocol import Line

_THREATENED = "fork", "pin", "pinned piece", "skewer", "discovery", "trap", "removal", "chase", "double attack"
"""Forms that can be followed as the threat behind a quiet move."""
_ENDING = 8
"""The most that a side's pieces are worth, in pawns, in a simple ending."""


def _king_faults(case: Inquiry, contrast: Contrast) -> Iterator[Weighed]:
    board, move, after, side = case.board, case.move, case.after, case.board.turn
    danger, king = contrast.edge(lambda each: features.king_danger(each, side)), men(after, king_of(after, side))
    is_sheltered = rank_for(side, king_of(board, side)) < 2 and force(board, not side) >= 14
    is_shield = move.from_square in features.shield(board, side)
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
    could_castle = case.better.boards[1].has_castling_rights(side) or board.is_castling(case.better.moves[0])
    if board.is_castling(move):
        if danger >= 40:
            yield danger + 45, own_fault(case, motifs.KING_ATTACK, "castles into it", 5, king=king)
    elif board.has_castling_rights(side) and could_castle and is_sheltered:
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


def _trade_fault(case: Inquiry, board: chess.Board, later: chess.Board) -> str | None:
    """The form for what is wrong with an even trade that the move begins."""
    side, given = board.turn, board.piece_type_at(case.move.from_square)
    if lead(board, side) <= -2:
        return "trades when behind"
    if features.weak_pawns(later, not side) < features.weak_pawns(board, not side):
        return "mends pawns"
    return "gives bishop" if (given, board.piece_type_at(case.move.to_square)) == (chess.BISHOP, chess.KNIGHT) else None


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
            if is_simple and case.leaves == "lost" and with_it - without > 8:
                form, worth = f"lost {ending}", 140 + 150 * (ending != "ending")
            elif is_simple and case.leaves == "level":
                form, worth = f"level {ending}", 170 + 150 * (ending != "ending")
            elif kind == chess.QUEEN:
                form, worth = "queen trade", 100 if is_invited else 55
            elif ply == 1 and case.took and is_invited:
                form, worth = "exchanges", 58
            elif ply == 0 and (fault := _trade_fault(case, board, later)):
                form, worth = fault, 75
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
    elif case.board.queens.bit_count() == 2 and played.boards[played.settled(7)].queens.bit_count() == 2:
        end = next((end for end, board in enumerate(line.boards[:7]) if not board.queens), None)
        if end and line.is_forcing(0) and line.balance[line.settled(end)] >= 0:
            yield 85 - 4 * end, case.missed.reason(motifs.TRADE, "trades queens", line, end)


def _told(frame: Frame, line: Played, found: Finding) -> Weighed:
    reason = frame.reason(found.motif, found.form, line, max(found.end, found.ply + 1), found.ply, men=found.men)
    return found.worth, reason


def _quiet_threat(case: Inquiry, frame: Frame, line: Played, other: Played, score: Line) -> Iterator[Weighed]:
    """What the line's first move threatens, beyond a plain capture: pass, and search."""
    if len(line.moves) < 2 or line.is_retaken(0):
        return
    threat = find_threat(
        case.prober, line.boards[1], Line(moves=tuple(line.moves[1:]), score=-score_of(score)), 3 * GLANCE
    )
    if not threat or threat.line.moves[0] in other.moves[:3] or (threat.gain and not threat.gain.payoff):
        return
    seen, before = threat.reason, [*frame.before, *line.sans(1)]
    facts = {"line": before + seen.line[:2], "key": len(before) + 1, "won": "", "given": "", "kind": frame.kind}
    is_tangled = seen.motif == motifs.PIN and threat.line.takes(0)
    if not threat.gain:
        facts |= {"motif": motifs.KING_ATTACK, "form": "forces mate"}
        yield 135, Reason.from_stored(seen.stored() | facts, frame.board.fen())
    elif seen.key == 1 and seen.form in _THREATENED and not is_tangled:
        yield 55 + 13 * min(threat.gain.pawns, 3), Reason.from_stored(seen.stored() | facts, frame.board.fen())


def positional_reasons(case: Inquiry, material: list[Reason]) -> list[Reason]:
    """After the reasons in `material`, which concern one pawn."""
    worse, better, played = case.worse, case.better, case.played
    allowed = Contrast(worse, Played(better.boards[1:], better.moves[1:]), case.board)
    weighed = [_told(case.allowed, worse, each) for each in findings(allowed)]
    weighed += [_told(case.missed, better, each) for each in findings(Contrast(better, worse, case.board))]
    weighed += [*_king_faults(case, allowed), *_trades(case, played), *concessions(case)]
    weighed += [*costs(case), *_quiet_threat(case, case.allowed, worse, better, case.reply)]
    weighed += _quiet_threat(case, case.missed, better, worse, case.best)
    return ranked(case, [*weighed, *aftermath(case)], material)
