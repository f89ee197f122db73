"""How the clock was used in a game: the time for each move, haste and time trouble."""

from dataclasses import dataclass
from typing import Literal

from kibitz.coach.reviewed import Review
from kibitz.formats.pgn.game import Game
from kibitz.formats.time_control import time_control_of

Pace = Literal["haste", "time trouble"]
TROUBLE = 0.1
"""The share of a game's time (the base and forty increments) under which a player is in time trouble."""
HASTY, WORTH_A_THOUGHT = 0.5, 3.0
"""A hasty move takes less than this share of what peers take, where they take at least this many seconds."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    left: float
    """After the move."""
    pace: Pace | None


def timings(game: Game, review: Review) -> list[Timing | None]:
    """For each move. None where a clock is missing, and for each side's first move, when it often does not run."""
    control, clocks = time_control_of(game.tags), game.clocks
    found: list[Timing | None] = [None] * len(clocks)
    if control is None or control.speed == "correspondence":
        return found
    for ply in range(2, len(clocks)):
        before, left, usual = clocks[ply - 2], clocks[ply], review.moves[ply].usual_seconds or 0
        if before is None or left is None:
            continue
        seconds = before - left + control.increment
        if seconds < -1:  # a new period began, or time was given
            continue
        pace: Pace | None = None
        if before < TROUBLE * (control.base + 40 * control.increment):
            pace = "time trouble"
        elif usual >= WORTH_A_THOUGHT and seconds < HASTY * usual:
            pace = "haste"
        found[ply] = Timing(round(max(seconds, 0), 1), left, pace)
    return found


def loser_on_time(game: Game) -> str | None:
    """Lichess writes `Time forfeit`, and Chess.com `NAME won on time`."""
    how = game.tags.get("Termination", "").casefold()
    if "time forfeit" in how or how.endswith("on time"):
        return {"1-0": "black", "0-1": "white"}.get(game.result)
    return None
