"""What players of the mover's rating would do instead, and how it would turn out."""

from dataclasses import dataclass

import chess

from kibitz.coach.probing import GLANCE, Prober, chance_of, mate_in
from kibitz.players.protocol import Line

_MOST_RIVALS, _LEAST_SHARE = 4, 0.04
_UNNATURAL, _NATURAL = 0.05, 0.12
"""Shares of peers."""
_NEARLY_AS_GOOD = 2.5
"""Points of win chance."""


@dataclass(frozen=True)
class Peers:
    avoided: float
    """The share who lose less than the limit."""
    recommended: Line


def ask_peers(
    prober: Prober, board: chess.Board, shares: dict[chess.Move, float], move: chess.Move, best: Line, limit: float
) -> Peers:
    """Their likeliest moves are searched. The rest are taken to be as often good as those, but for the best."""
    first, top = best.moves[0], chance_of(best)
    rivals = [each for each in shares if each not in (move, first) and shares[each] >= _LEAST_SHARE][:_MOST_RIVALS]
    lost = {each: top - chance_of(prober.line(board, GLANCE, (each,))) for each in rivals}
    good = sum(shares[each] for each in rivals if lost[each] < limit)
    searched = shares[move] + sum(shares[each] for each in rivals)
    avoided = shares[first] + good + (1 - shares[first] - searched) * good / max(searched, _LEAST_SHARE)
    if shares[first] < _UNNATURAL and not mate_in(best):
        for each in [each for each in rivals if shares[each] >= _NATURAL and lost[each] < 2 * _NEARLY_AS_GOOD][:1]:
            line = prober.line(board, 8 * GLANCE, (each,))
            if top - chance_of(line) < _NEARLY_AS_GOOD:
                return Peers(avoided, line)
    return Peers(avoided, best)
