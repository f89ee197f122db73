"""What a line wins and by which devices, read from its moves without any search."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess

from kibitz.coach import motifs
from kibitz.coach.lines import Gain, Played, en_prise, men, play_out, traded
from kibitz.coach.reason import Kind, Reason
from kibitz.coach.reasons.devices import FINDERS, Device, besieged, plain_capture

PLAIN_CAPTURES = "hanging", "cheaper", "outnumbered"
"""Forms."""
_MOST_DEVICES = 3
_LATER = {motifs.DECOY: 1, motifs.MATE_THREAT: 2, motifs.DOUBLE_ATTACK: 2}
"""These prepare another device, or say less than it does."""
_MINOR = motifs.DOUBLE_ATTACK, motifs.HANGING_PAWN, motifs.EXCHANGE
"""Not worth a word once another device has been named."""


@dataclass(frozen=True)
class Frame:
    """Where a line stands in the story: the reviewed position, and the move or pass between it and the line."""

    board: chess.Board
    kind: Kind
    before: tuple[str, ...] = ()

    def reason(self, motif: str, form: str, line: Played, end: int, key: int = 0, **facts: object) -> Reason:
        """With the first `end` moves of the line."""
        seen = {"line": [*self.before, *line.sans(end)], "key": key + len(self.before), **facts}
        return Reason.from_stored({"motif": motif, "kind": self.kind, "form": form, **seen}, self.board.fen())


def is_back_rank_mate(board: chess.Board) -> bool:
    """Mate along the first rank, to a king that only its own men shut in."""
    king, first = board.king(board.turn), chess.BB_RANK_1 if board.turn else chess.BB_RANK_8
    if king is None or not board.is_checkmate():
        return False
    if not first & chess.BB_SQUARES[king] or not board.checkers_mask() & first:
        return False
    flights = chess.SquareSet(chess.BB_KING_ATTACKS[king] & ~first)
    return all(
        board.color_at(each) == board.turn and not board.is_attacked_by(not board.turn, each) for each in flights
    )


def mate_reason(frame: Frame, line: Played, moves: int) -> Reason:
    end = min(2 * moves - 1, len(line.moves))
    last = line.boards[end]
    motif = {"missed": motifs.MATE_MISSED, "found": motifs.MATE_FOUND}.get(frame.kind, motifs.MATE_ALLOWED)
    motif, form = (motifs.BACK_RANK, "back rank") if is_back_rank_mate(last) else (motif, "mate")
    king = men(line.boards[0], *line.boards[0].pieces(chess.KING, not line.winner))
    return frame.reason(motif, form, line, end, number=moves, men={"target": king})


def _worth(line: Played, device: Device) -> int:
    return line.takes(device.prize) + 8 * bool(line.moves[device.prize].promotion)


def _without_device(line: Played, gain: Gain) -> list[Device]:
    last = gain.payoff
    late, victim = plain_capture(line, last), line.victim(last)
    if late and victim is not None and line.takes(last) <= gain.pawns + 1 + line.takes(last + 1):
        was_loose = line.follow(victim, 0, last) == victim and en_prise(line.boards[0], victim)
        if was_loose:
            return [late]
    if siege := besieged(line, max(last - 2, 0), last):
        return [siege]
    motif = (
        motifs.HANGING_PAWN if late and late.motif == motifs.HANGING_PAWN and gain.pawns == 1 else motifs.COMBINATION
    )
    return [Device(motif, "sequence", 0, {}, last)]


def devices_of(line: Played, gain: Gain) -> list[Device]:
    """Most telling first. At least one: a line with no device is a plain forcing sequence."""
    last = gain.payoff
    found = [device for ply in range(0, last + 1, 2) for finder in FINDERS if (device := finder(line, ply, last))]
    # A device that only picks up a pawn on the way is not how a piece is won.
    found = [each for each in found if each.prize == last or 2 * _worth(line, each) >= gain.pawns]
    found.sort(key=lambda each: -1 if each.form == "mate and attack" else _LATER.get(each.motif, 0))
    first = plain_capture(line, 0)
    if first and first.form == "outnumbered":
        is_whole = line.victim(last) == line.victim(0)
    else:
        is_whole = last == 0 or 2 * (line.kept(0) - gain.owed) >= max(gain.pawns, 1)
        is_whole &= last == 0 or line.is_retaken(0) or line.takes(0) - gain.owed <= gain.pawns + 1 or line.takes(0) > 5
    if first and is_whole:
        is_pinned = any(each.form == "pinned defender" and each.ply == 0 for each in found)
        found.insert(len(found) if is_pinned else 0, first)
    found = found or _without_device(line, gain)
    unique = {each.motif: each for each in reversed(found)}
    found = [each for each in found if unique[each.motif] is each]
    return [found[0], *(each for each in found[1:] if each.motif not in _MINOR)][:_MOST_DEVICES]


def gain_reasons(frame: Frame, line: Played, gain: Gain, since: chess.Board | None = None) -> list[Reason]:
    """Material is counted from `since`, by default the reviewed position."""
    won, given = traded(since or frame.board, line.boards[gain.end], line.winner)
    promotes = any(move.promotion for move in line.moves[: gain.end])
    amount = {} if promotes or not gain.is_settled else {"won": won, "given": given}
    return [
        frame.reason(each.motif, each.form, line, max(gain.end, each.prize + 1), each.ply, men=each.men, **amount)
        for each in devices_of(line, gain)
    ]


def solution_reasons(board: chess.Board, moves: Sequence[chess.Move]) -> list[Reason]:
    """The ideas of a line that is known to win, such as a puzzle's. Give `board` its last move, if there is one."""
    if not moves:
        return []
    line, frame = play_out(board, moves), Frame(board, "found")
    last = (len(moves) - 1) // 2 * 2
    if line.boards[last + 1].is_checkmate():
        return [mate_reason(frame, line, last // 2 + 1)]
    pawns = line.balance[-1]
    reasons = gain_reasons(frame, line, Gain(max(pawns, 0), last, len(line.moves)))
    if pawns > 0:
        return reasons
    return [Reason(**{**vars(each), "won": "", "given": ""}) for each in reasons if each.motif != motifs.COMBINATION]


def solution_motifs(board: chess.Board, moves: Sequence[chess.Move]) -> list[str]:
    return [reason.motif for reason in solution_reasons(board, moves)]
