"""How long to think about one move."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from kibitz.search.parameters import Parameters

SHORTEST = 0.001
"""Seconds: enough for the first iteration."""
RESERVE = 0.1
"""Seconds of the clock that are spent only slowly, so that a stall of the computer does not lose a long game."""
_STEADY = 8


@dataclass(frozen=True)
class Budget:
    """In seconds. No iteration is begun after `aim`, as adjusted by `urgency`; the search is cut off at `limit`."""

    aim: float
    limit: float


def clock_budget(tuned: Parameters, clock: float, increment: float, moves_to_go: int | None, overhead: float) -> Budget:
    moves = min(moves_to_go or tuned.clock_moves, tuned.clock_moves)
    usable = max(clock - overhead, 0)
    # The moves to come need their overhead too, unless the increment pays for it.
    aim = usable / moves + increment * tuned.increment_share / 100 - min(overhead, usable / moves / 2)
    # Within the reserve a move takes less than the increment, and the clock recovers.
    affordable = min(max(usable - RESERVE, 0) + usable / moves + increment / 4, usable)
    limit = min(aim * tuned.overrun_limit, affordable * tuned.clock_limit) / 100
    return Budget(min(0.75 * aim, limit), limit)


def urgency(tuned: Parameters, effort: float, stability: int, fall: int) -> float:
    """A factor on the aim: less if the best move took most nodes and has stood for long, more if its score fell."""
    by_effort = (tuned.effort_base - tuned.effort_slope * effort) / 100
    by_stability = (tuned.unstable_time - tuned.stability_step * min(stability, _STEADY)) / 100
    return by_effort * by_stability * min(max(1 + fall / 200, 0.9), 1.5)


class Stopwatch:
    """Runs from `start`, which pondering puts off, and rings once `limit` seconds have passed."""

    def __init__(self, limit: float | None, ring: Callable[[], None]) -> None:
        self._timer = None if limit is None else threading.Timer(max(limit, SHORTEST), ring)
        self._made, self.running = time.monotonic(), False

    @property
    def spent(self) -> float:
        """Seconds of thought, pondering included."""
        return time.monotonic() - self._made

    def start(self) -> None:
        if not self.running:
            self.running = True
            if self._timer:
                self._timer.daemon = True
                self._timer.start()

    def cancel(self) -> None:
        """After this it cannot ring."""
        if self._timer and self.running:
            self._timer.cancel()
            self._timer.join()
