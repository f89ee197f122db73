"""What a run records of itself, and the paper's three figures."""

import math
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.arena.plots import drawing
from kibitz.arena.statistics import estimate
from kibitz.formats.openings import opening_of
from kibitz.rules.conversion import decode

_NAMED_PLIES, _SHOWN_OPENINGS, _MOST_POINTS = 10, 8, 400


@dataclass
class Snapshot:
    step: int
    seconds: float
    openings: dict[str, int]
    """Of the games since the snapshot before."""
    score: list[int] | None = None
    """Its losses, draws and wins against that one."""


@dataclass
class History:
    step: int = 0
    seconds: float = 0.0
    tasks: int = 0
    games: int = 0
    positions: int = 0
    openings: dict[str, int] = field(default_factory=dict)
    """Since the last snapshot."""
    losses: list[list[float]] = field(default_factory=list)
    """Step, policy loss, value loss."""
    snapshots: list[Snapshot] = field(default_factory=list)

    def add_game(self, game: NDArray[Any]) -> None:
        opening = opening_of(chess.Board(), (decode(code, False) for code in game["move"][:_NAMED_PLIES].tolist()))
        self.games, self.positions = self.games + 1, self.positions + len(game)
        name = opening.family if opening else "Unnamed"
        self.openings[name] = self.openings.get(name, 0) + 1

    def ratings(self) -> list[tuple[Snapshot, float, float]]:
        """Each rated snapshot with its Elo over the run's first net and the 95% error, summed along the chain."""
        rated, elo, variance = [(self.snapshots[0], 0.0, 0.0)], 0.0, 0.0
        for snapshot in self.snapshots[1:]:
            if snapshot.score is None:
                break
            losses, draws, wins = snapshot.score
            gain = estimate([losses, 0, draws, 0, wins])
            elo, variance = elo + gain.elo, variance + gain.error**2
            rated.append((snapshot, elo, math.sqrt(variance)))
        return rated

    def plot(self, folder: Path) -> None:
        if self.losses:
            parts = np.array_split(np.array(self.losses), min(len(self.losses), _MOST_POINTS))
            steps, policy, value = np.array([part.mean(0) for part in parts]).T
            with drawing(folder / "loss.png") as axes:
                axes.plot(steps, policy, label="Policy: cross-entropy")
                axes.plot(steps, 10 * value, label="Value: squared error, times 10")
                axes.set(xlabel="Step", ylabel="Loss", ylim=(0, None))
                axes.legend(frameon=False)
        with drawing(folder / "elo.png") as axes:
            snapshots, elos, errors = zip(*self.ratings(), strict=True)
            axes.errorbar([each.seconds / 3600 for each in snapshots], elos, errors, fmt="o-", capsize=3)
            axes.set(xlabel="Hours of training", ylabel="Elo over the run's first net, with 95% intervals")
        periods = [(each.seconds / 3600, Counter(each.openings)) for each in self.snapshots if each.openings]
        totals = sum((counts for _, counts in periods), Counter[str]())
        if totals:
            with drawing(folder / "openings.png", 9) as axes:
                for name, _ in totals.most_common(_SHOWN_OPENINGS):
                    shares = [100 * counts[name] / counts.total() for _, counts in periods]
                    axes.plot([hours for hours, _ in periods], shares, "o-", markersize=3, label=name)
                axes.set(xlabel="Hours of training", ylabel="Games of self-play (%)")
                axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
