"""Whether a gain is forced, or only came about in the engine's line because the defender chose it."""

from kibitz.coach.lines import Gain, Played, cheapest_capture, en_prise, play_out
from kibitz.coach.probing import GLANCE, Prober, centipawns, score_of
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


def _still_wins(line: Played, gain: Gain, ply: int, defence: Line) -> bool:
    """Whether about as much is won when the defender plays another line from a ply on."""
    rival = play_out(line.boards[0], [*line.moves[:ply], *defence.moves])
    won = max(rival.kept(each) for each in range(0, min(len(rival.moves), max(gain.payoff, ply + 1) + 3), 2))
    return won - gain.owed >= max(gain.pawns - 1, 1) or (score_of(defence).mate() or 0) < 0


def _has_escape(prober: Prober, line: Played, gain: Gain, ply: int, score: int) -> bool:
    """Whether another defence at a ply keeps the material. `score` is the line's, for the winner."""
    board = line.boards[ply]
    others = tuple(move for move in board.legal_moves if move != line.moves[ply])
    for _ in range(2 if ply == 1 else 1):
        if not others:
            break
        other = prober.line(board, 1.5 * GLANCE, others)
        if -centipawns(other) > score + max(_PLAYABLE, score // 4):
            break
        if not _still_wins(line, gain, ply, other):
            return True
        others = tuple(move for move in others if move != other.moves[0])
    return False


def is_forced(prober: Prober, line: Played, gain: Gain, score: int, gap: int) -> bool:
    """`score` is the line's, for the winner, and `gap` is how much better it is than the other line."""
    if gain.payoff == 0 and (line.is_retaken(0) or not cheapest_capture(line.boards[1], line.moves[0].to_square)):
        return True
    if gain.payoff and (_is_offered(line, gain) or gap < _LEAST_GAP + _GAP_PER_PAWN * min(gain.pawns, 3)):
        return False
    if any(
        _has_escape(prober, line, gain, ply, score) for ply in range(1, min(max(gain.payoff, 2), len(line.moves)), 2)
    ):
        return False
    # The line was found from the attacker's side. A search of the defender's own sees a move further.
    return _still_wins(line, gain, 1, prober.line(line.boards[1], 8 * GLANCE))


def forced_gain(prober: Prober, line: Played, owed: int, score: int, gap: int) -> Gain | None:
    """Pawns change hands too easily for a late one to be trusted, except in an ending or after checks and captures."""
    is_ending = phase_of(line.boards[0]) == ENDGAME
    gain = line.gain(owed, quiet_moves=2 if is_ending else 1)
    if not gain:
        return None
    is_violent = all(line.is_noisy(ply) or line.is_check(ply) for ply in range(0, gain.payoff, 2))
    if not is_violent and gain.payoff > (6 if is_ending or gain.pawns > 1 else 4):
        return None
    return gain if is_forced(prober, line, gain, score, gap) else None
