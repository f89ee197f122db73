"""What the opponent threatens: pass, and search."""

from dataclasses import dataclass

import chess

from kibitz.coach.lines import Gain, Played, play_out
from kibitz.coach.probing import Prober, after_move, centipawns, mate_in
from kibitz.coach.reason import Reason
from kibitz.coach.reasons.forcing import if_forced
from kibitz.coach.reasons.tactics import Frame, gain_reasons, mate_reason
from kibitz.players.protocol import Line

_LONGEST_MATE = 4
_LEAST_COST = 70
"""Centipawns. A pawn that is better left alone is not threatened."""


@dataclass(frozen=True)
class Threat:
    reason: Reason
    line: Played
    gain: Gain | None
    """None for a mate."""


def find_threat(
    prober: Prober, board: chess.Board, best: Line, nodes: float, *, in_full: bool = False
) -> Threat | None:
    """Mate or a gain of material. `best` is the engine's line on `board`. `in_full` also tries other defences."""
    if board.is_check() or not best.moves:
        return None
    after, frame = after_move(board, chess.Move.null()), Frame(board, "threat", ("--",))
    found = prober.line(after, nodes)
    if 0 < mate_in(found) <= _LONGEST_MATE:
        line = play_out(after, found.moves)
        return Threat(mate_reason(frame, line, mate_in(found)), line, None)
    if not found.moves or centipawns(found) + centipawns(best) < _LEAST_COST:
        return None
    line = play_out(after, found.moves)
    gain = line.gain(quiet_moves=0, latest=4)
    if gain and in_full:
        gain = if_forced(prober, line, gain, centipawns(found), centipawns(found) + centipawns(best))
    if not gain:
        return None
    return Threat(gain_reasons(frame, line, gain)[0], line, gain)
