"""The seconds that a move may take."""

from kibitz.players.protocol import Limits
from kibitz.search.clock import SHORTEST

CLOCK_MOVES = 30


def fixed_seconds(movetime: float, overhead: float) -> float:
    return movetime - min(overhead, movetime / 20)


def even_seconds(limits: Limits, overhead: float) -> float | None:
    """For a search that can stop at any moment, and takes an even share of its clock. None is no limit."""
    choices = [] if limits.movetime is None else [fixed_seconds(limits.movetime, overhead)]
    if limits.clock is not None:
        share = limits.clock / min(limits.moves_to_go or CLOCK_MOVES, CLOCK_MOVES) + limits.increment / 2
        choices.append(min(share, limits.clock / 2) - overhead)
    return max(min(choices), SHORTEST) if choices else None
