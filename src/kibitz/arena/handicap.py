"""Comparing players whose searches differ by orders of magnitude."""

import time
from collections.abc import Callable

from kibitz.arena.entrants import Entrant
from kibitz.arena.series import random_starts
from kibitz.arena.statistics import Estimate
from kibitz.players.registry import make_player

_FIRST_LIMIT, _FACTOR, _MOST_NODES = 64, 4, 10_000_000


def positions_a_second(entrant: Entrant) -> float:
    nodes, seconds = 0, 0.0
    with make_player(entrant.spec) as player:
        player.prepare()
        for start in random_starts(10, 6, 1):
            player.new_game()
            began = time.perf_counter()
            nodes += player.play(start.board(), entrant.pace.limits()).nodes or 0
            seconds += time.perf_counter() - began
    return nodes / seconds


def level_limit(lead: Callable[[int], Estimate]) -> float | None:
    """The opponent's limit on nodes at which a player's `lead` vanishes, taking Elo as linear in its logarithm."""
    limit, elo = _FIRST_LIMIT, lead(_FIRST_LIMIT).elo
    while elo and 1 <= (following := limit * _FACTOR if elo > 0 else limit // _FACTOR) <= _MOST_NODES:
        later = lead(following).elo
        if later * elo <= 0:
            return float(limit * (following / limit) ** (elo / (elo - later)))
        limit, elo = following, later
    return None if elo else limit
