"""What a line leaves behind, where no single move of it shows the point: a man who falls, an ending, weak pawns."""

from collections.abc import Iterator

import chess

from kibitz.coach import motifs
from kibitz.coach.lines import Gain, Played, men, value_at
from kibitz.coach.reasons import features
from kibitz.coach.reasons.concessions import Weighed, own_fault
from kibitz.coach.reasons.costs import falls_too
from kibitz.coach.reasons.devices import pinned_to
from kibitz.coach.reasons.forcing import always_wins
from kibitz.coach.reasons.inquiry import Inquiry
from kibitz.coach.reasons.tactics import Frame

_LATEST = 8
"""The last ply at which a man may fall."""


def _losses(line: Played, own: Played, other: Played) -> Iterator[int]:
    """The plies at which `line` wins a man for good and `other` does not. `own` is `line` from where that starts."""
    for ply in range(2, min(len(line.moves), _LATEST + 1), 2):
        is_won = line.takes(ply) and line.kept(ply) > max(line.balance[ply], 0)
        is_bait = line.moves[ply - 1].to_square == line.victim(ply)
        if is_won and not is_bait and not falls_too(own, ply + len(own.moves) - len(line.moves), other, ply + 4):
            yield ply


def _hunt(case: Inquiry, frame: Frame, line: Played, prize: int) -> Iterator[Weighed]:
    """How a man that stays put comes to fall: the king walks up to it, or it is pinned, cornered or besieged."""
    board, square = line.boards[0], line.moves[prize].to_square
    if not board.piece_at(square) or line.follow(square, 0, prize) != square:
        return
    worth, roles = 80 + 25 * min(line.takes(prize), 3) - 5 * prize, {"target": men(board, square)}
    if {line.boards[ply].piece_type_at(line.moves[ply].from_square) for ply in (0, prize)} == {chess.KING}:
        roles["king"] = men(board, line.moves[0].from_square)
        if not board.is_check():
            yield worth + 40, frame.reason(motifs.KING_ACTIVITY, "king raids", line, prize + 1, men=roles)
        return
    plies = (ply for ply in (0, 2) if 0 < prize - ply <= 4 and not line.is_retaken(ply))
    ply = next((ply for ply in plies if square in line.boards[ply + 1].attacks(line.moves[ply].to_square)), None)
    gain = Gain(line.kept(prize), prize, prize + 1)
    if ply is None or not always_wins(case.prober, line, gain, case.score_of(frame)):
        return
    after, motif, form = line.boards[ply + 1], motifs.WEAKNESS, "siege"
    if (pin := pinned_to(after, square)) and value_at(after, square) > 1:
        roles["behind"], motif, form = men(after, pin[1]), motifs.PIN, "pinned and lost"
    elif value_at(after, square) > 1 and not features.freedom(after, square):
        motif, form = motifs.TRAP, "no way out"
    yield worth + 20 + 20 * (form != "siege"), frame.reason(motif, form, line, prize + 1, ply, men=roles)


def _pawn_ending(case: Inquiry) -> Iterator[Weighed]:
    """The last pieces come off in one line only."""
    played, better = (
        next((end for end, each in enumerate(line.boards[:7]) if each.occupied == each.kings | each.pawns), None)
        for line in (case.played, case.better)
    )
    if played and better is None and case.leaves:
        yield 200, own_fault(case, motifs.TRADE, f"{case.leaves} pawn ending", case.played.settled(played) - 1)
    elif better and played is None and case.chances[0] >= 80:
        yield 180, case.missed.reason(motifs.TRADE, "won pawn ending", case.better, case.better.settled(better))


def _spoilt_pawns(case: Inquiry) -> Iterator[Weighed]:
    """A capture by a pawn that doubles or isolates the mover's own."""
    board, side, square = case.board, case.board.turn, case.move.to_square
    if not case.took or board.piece_type_at(case.move.from_square) != chess.PAWN or case.worse.victim(0) == square:
        return
    for kind, form in ((features.isolated, "isolates own"), (features.doubled, "doubles own")):
        weak = [each for each in kind(case.after, side) if each not in kind(board, side)]
        if weak and len(kind(case.after, side)) > max(len(kind(each, side)) for each in case.better.boards[:2]):
            yield 70, own_fault(case, motifs.STRUCTURE, form, target=men(case.after, weak[0]))
            return


def aftermath(case: Inquiry) -> Iterator[Weighed]:
    lines = (case.allowed, case.worse, case.played, case.better), (case.missed, case.better, case.better, case.played)
    for frame, line, own, other in lines:
        for prize in _losses(line, own, other):
            yield from _hunt(case, frame, line, prize)
    yield from _pawn_ending(case)
    yield from _spoilt_pawns(case)
