"""A day's sitting: about a quarter of an hour, shared out among what is waiting, and then filled with puzzles."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Stage = Literal["games", "mistakes", "repertoire", "again", "puzzles"]

SECONDS = 15 * 60
PACE: dict[Stage, int] = {"games": 150, "mistakes": 45, "repertoire": 10, "again": 50, "puzzles": 60}
"""Seconds for one. The stages come in this order."""
MOST: dict[Stage, int] = {"games": 2, "mistakes": 5, "repertoire": 10, "again": 4, "puzzles": 15}
_FEWEST_PUZZLES = 3
_MISTAKES_A_GAME = 2


@dataclass
class Sitting:
    day: str
    started: float
    sizes: dict[Stage, int]
    games: list[int]
    topic: str | None
    shown: dict[Stage, list[int]] = field(default_factory=dict)
    """The cards that have been set, by stage."""
    skipped: dict[Stage, list[int]] = field(default_factory=dict)


def share_out(waiting: Mapping[Stage, int]) -> dict[Stage, int]:
    """How many of each. The games that are reviewed first will bring mistakes of their own."""
    sizes = {stage: min(waiting.get(stage, 0), most) for stage, most in MOST.items()}
    sizes["mistakes"] = min(sizes["mistakes"] + _MISTAKES_A_GAME * sizes["games"], MOST["mistakes"])
    left = SECONDS - sum(PACE[stage] * size for stage, size in sizes.items())
    sizes["puzzles"] = min(max(left // PACE["puzzles"], _FEWEST_PUZZLES), MOST["puzzles"])
    return sizes
