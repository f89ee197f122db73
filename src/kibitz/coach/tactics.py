"""What a line wins and by which devices, read from its moves without any search."""

from collections.abc import Sequence
from dataclasses import dataclass

import chess

from kibitz.coach import motifs
from kibitz.coach.devices import FINDERS, Device, besieged, plain_capture
from kibitz.coach.lines import Gain, Played, men, play_out, traded
from kibitz.coach.reason import Kind, Reason

_MOST_DEVICES = 2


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


def devices_of(line: Played, gain: Gain) -> list[Device]:
    """Most telling first. At least one: a line with no device is a plain forcing sequence."""
    last = gain.payoff
    found = [device for ply in range(0, last + 1, 2) for finder in FINDERS if (device := finder(line, ply, last))]
    # A device that only picks up a pawn on the way is not how a piece is won.
    found = [each for each in found if each.prize == last or 2 * _worth(line, each) >= gain.pawns]
    found.sort(key=lambda each: each.motif in (motifs.MATE_THREAT, motifs.DOUBLE_ATTACK))
    first = plain_capture(line, 0)
    if first and (last == 0 or (line.kept(0) > 0 and 2 * line.kept(0) >= gain.pawns) or first.form == "outnumbered"):
        is_whole = first.form != "outnumbered" or line.victim(last) == line.victim(0)
        is_pinned = any(each.form == "pinned defender" and each.ply == 0 for each in found)
        found.insert(0 if is_whole and not is_pinned else len(found), first)
    if not found:
        late = besieged(line, max(last - 2, 0), last) or plain_capture(line, last)
        if (
            late
            and not line.is_retaken(last - 1)
            and (late.form == "siege" or line.takes(last) <= gain.pawns + 1 or late.form == "cheaper")
        ):
            motif = late.motif if late.motif == motifs.HANGING_PAWN else motifs.COMBINATION
            found = [Device(motif, late.form, late.ply, late.men, late.prize)]
    unique = {each.motif: each for each in reversed(found)}
    found = [each for each in found if unique[each.motif] is each]
    return found[:_MOST_DEVICES] or [Device(motifs.COMBINATION, "sequence", 0, {}, last)]


def gain_reasons(frame: Frame, line: Played, gain: Gain, since: chess.Board | None = None) -> list[Reason]:
    """Material is counted from `since`, by default the reviewed position."""
    won, given = traded(since or frame.board, line.boards[gain.end], line.winner)
    promotes = any(move.promotion for move in line.moves[: gain.end])
    amount = {} if promotes else {"won": won, "given": given}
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
