"""Whether a gain is forced, or only came about in the engine's line because the defender chose it."""

from collections.abc import Iterator
from dataclasses import replace

import chess

from kibitz.coach.lines import (
    Gain,
    Played,
    cheapest_capture,
    en_prise,
    is_trapped,
    lead,
    play_out,
    threatened_mate,
    traded,
)
from kibitz.coach.probing import GLANCE, Prober, centipawns, score_of
from kibitz.coach.reasons.devices import pinned_to
from kibitz.players.protocol import Line
from kibitz.rules.phases import ENDGAME, phase_of

_PLAYABLE = 120
"""Centipawns. A defence that is no worse than this beside the engine's is one that a player might choose."""
_LEAST_GAP, _GAP_PER_PAWN = 30, 45
"""Centipawns that a gain must be worth. If it is worth less, the defender has play for it."""


def _is_offered(line: Played, gain: Gain) -> bool:
    """Whether the defender put the man where it is taken, when nothing was wrong with it."""
    if not line.is_retaken(gain.payoff - 1):
        return False
    board, move = line.boards[gain.payoff - 1], line.moves[gain.payoff - 1]
    is_pressed = board.is_check() or line.is_forcing(gain.payoff - 2)
    return not (line.takes(gain.payoff - 1) or en_prise(board, move.from_square) or (is_pressed and gain.pawns > 1))


def _is_abandoned(line: Played, gain: Gain) -> bool:
    """Whether the defender left a piece to be taken that could have gone, with nothing as dear in danger."""
    square, ply = line.victim(gain.payoff), gain.payoff - 1
    board = line.boards[ply]
    if square is None or line.takes(gain.payoff) == 1 or line.follow(square, ply, gain.payoff) != square:
        return False
    if board.is_check() or not en_prise(board, square) or is_trapped(board, square) or pinned_to(board, square):
        return False
    others = (en_prise(board, each) for each in chess.SquareSet(board.occupied_co[board.turn]) if each != square)
    return max(others) < gain.pawns - 1 and gain.pawns > 3 and not threatened_mate(board)


def _defences(prober: Prober, line: Played, gain: Gain, score: int) -> Iterator[Played]:
    """Other lines in which the defender plays well enough and is not mated. `score` is the winner's."""
    if gain.payoff == 0 and (line.is_retaken(0) or not cheapest_capture(line.boards[1], line.moves[0].to_square)):
        return
    for ply in range(1, min(max(gain.payoff, 2), len(line.moves)), 2):
        board = line.boards[ply]
        others = tuple(move for move in board.legal_moves if move != line.moves[ply])
        for _ in range(min(3 if ply == 1 else 1, len(others))):
            other = prober.line(board, 3 * GLANCE, others)
            if -centipawns(other) > score + max(_PLAYABLE, score // 4) or score_of(other).is_mate():
                break
            yield play_out(line.boards[0], [*line.moves[:ply], *other.moves])
            others = tuple(move for move in others if move != other.moves[0])
    # The line was found from the attacker's side. A search of the defender's own sees a move further.
    if not score_of(second := prober.line(line.boards[1], 8 * GLANCE)).is_mate():
        yield play_out(line.boards[0], [line.moves[0], *second.moves])


def _won(rival: Played, gain: Gain) -> int:
    """In another line, by about the time at which the gain comes."""
    return max(rival.kept(ply) for ply in range(0, min(len(rival.moves), gain.payoff + 5), 2)) - gain.owed


def _is_about(won: int, gain: Gain) -> bool:
    return won >= max(gain.pawns - 1, 1)


def best_defended(prober: Prober, line: Played, owed: int, found: Line) -> Line:
    """Where all is lost, an engine gives more than it must. This has the defence that gives least, if any is lost."""
    gain = line.gain(owed)
    if not gain or gain.pawns < 3 or score_of(found).is_mate():
        return found
    rival = min(_defences(prober, line, gain, centipawns(found)), key=lambda each: _won(each, gain), default=None)
    if rival is None or _won(rival, gain) < 1 or _is_about(_won(rival, gain), gain):
        return found
    return replace(found, moves=tuple(rival.moves))


def always_wins(prober: Prober, line: Played, gain: Gain, score: int) -> bool:
    """Whether every playable defence loses something, if not as much."""
    return not _is_offered(line, gain) and all(_won(each, gain) > 0 for each in _defences(prober, line, gain, score))


def _is_named_rightly(line: Played, gain: Gain, rival: Played) -> bool:
    """Whether the dearest man that the line wins is also won against another defence."""
    won = traded(line.boards[0], line.boards[gain.end], line.winner)[0].replace("B", "N").replace("M", "N")
    dearest = min(won or "P", key="QRNP".index)
    ends = (rival.settled(ply) for ply in range(gain.end, gain.end + 5))
    others = "".join(traded(line.boards[0], rival.boards[end], line.winner)[0] for end in ends)
    return dearest == "P" or dearest in others.replace("B", "N").replace("M", "N")


def if_forced(prober: Prober, line: Played, gain: Gain, score: int, gap: int) -> Gain | None:
    """`score` is the line's, for the winner, and `gap` is how much better it is than the other line."""
    if gain.payoff:
        ahead = lead(line.boards[gain.end], line.winner)
        has_play = gap < _LEAST_GAP + _GAP_PER_PAWN * min(gain.pawns, 3) or (
            ahead > 1 and score < _GAP_PER_PAWN * ahead
        )
        if has_play or _is_offered(line, gain) or _is_abandoned(line, gain):
            return None
    for rival in _defences(prober, line, gain, score):
        if not _is_about(_won(rival, gain), gain):
            return None
        gain = gain if _is_named_rightly(line, gain, rival) else replace(gain, is_settled=False)
    return gain


def forced_gain(prober: Prober, line: Played, owed: int, score: int, gap: int) -> Gain | None:
    """Pawns change hands too easily for a late one to be trusted, except in an ending or after checks and captures."""
    is_ending = phase_of(line.boards[0]) == ENDGAME
    gain = line.gain(owed, quiet_moves=2 if is_ending else 1)
    if not gain:
        return None
    is_violent = all(line.is_noisy(ply) or line.is_check(ply) for ply in range(0, gain.payoff, 2))
    if not is_violent and gain.payoff > (6 if is_ending or gain.pawns > 1 else 4):
        return None
    return if_forced(prober, line, gain, score, gap)
