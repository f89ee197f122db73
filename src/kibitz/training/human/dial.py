"""Calibrating the dial: by people's positions for how often it blunders, and by games for how strong it is."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.arena.entrants import Entrant, Pace
from kibitz.arena.game import Pairing, Rules, play_game
from kibitz.arena.starts import Start
from kibitz.arena.statistics import elo_of
from kibitz.formats.ratings import STRONGEST, WEAKEST
from kibitz.models.human.file import amend_model, read_model
from kibitz.parallel import Workers
from kibitz.players.human_dial import SPEEDS, Notch, between_rows
from kibitz.training.human.blundering import Survey
from kibitz.training.human.sparring import AT_ONCE, Bout, score_of, spar

PATH = np.array(
    [
        # level, sharpness, guidance, share of people's blunders, care, depth, patience
        [200, 0.35, -0.25, 1.5, -0.06, 5, 30],
        [800, 0.55, -0.08, 1.08, -0.04, 5, 26],
        [1200, 0.85, 0.0, 1.0, -0.02, 5, 20],
        [1600, 1.6, 0.13, 1.0, 0.01, 5, 14],
        [2000, 2.0, 0.5, 1.0, 0.1, 5, 10],
        [2400, 1.5, 1.5, 0.9, 0.3, 5, 8],
        [3000, 1.0, 2.5, 0.3, 0.5, 8, 6],
    ]
)
"""The one way along which the settings change, from weakest to strongest. A level is roughly a rating."""
RUNGS = 800, 1200, 1600, 2000, 2400
ROUNDS = (0.2, 0.9), (0.3, 0.7), (0.5, 0.55)
"""Each one's share of the games, and the share of the error that it finds which is put right."""
REFINING = (0.35, 0.8), (0.65, 0.6)
"""In their place for a dial that was calibrated before, whose games should still count."""
_STEEPNESS = (2400, 2500), (1, 2)
"""Levels, and the points of rating that a level is worth there. Where the search deepens, strength rises faster."""
_RATINGS = range(WEAKEST, STRONGEST + 1, 200)


@dataclass(frozen=True)
class Anchor:
    """An opponent whose rating among people is known."""

    entrant: Entrant
    ratings: Mapping[str, int]
    """By speed."""


def _table(levels: NDArray[Any], survey: Survey) -> NDArray[Any]:
    """From the levels of the rungs."""
    rows = []
    for rating in _RATINGS:
        level = rating + np.interp(rating, RUNGS, levels - RUNGS)
        notch = Notch(*between_rows(PATH, level).tolist())
        rows.append(
            [rating, level, *astuple(replace(notch, blunders=survey.factor_for(rating, notch, notch.blunders)))]
        )
    return np.array(rows, np.float32)


class Calibration:
    """It goes on from the dial that the `weights` have, if any. Raises FormatError."""

    def __init__(self, weights: Path, survey: Survey, anchor: Anchor, workers: Workers, seed: int) -> None:
        self._weights, self._survey, self._anchor, self._workers, self._seed = weights, survey, anchor, workers, seed
        contents = read_model(weights)
        self._earlier = json.loads(contents.notes.get("dial", "null"))
        self._levels = {speed: np.interp(RUNGS, *table.T[:2]) for speed, table in contents.dial.items()}
        self._levels.setdefault("blitz", np.array(RUNGS, float))
        self._played = dict.fromkeys(SPEEDS, 0)

    def _dial(self) -> dict[str, NDArray[Any]]:
        return {speed: _table(self._levels_at(speed), self._survey) for speed in SPEEDS}

    def write(self, path: Path) -> None:
        recipe = {"anchor": dict(self._anchor.ratings), "positions": len(self._survey.ratings), "games": self._played}
        notes = {"dial": json.dumps(recipe | {"seed": self._seed, "start": self._earlier})}
        amend_model(self._weights, {f"dial/{speed}": each for speed, each in self._dial().items()}, notes, path)

    def _levels_at(self, speed: str) -> NDArray[Any]:
        """Until a speed has had games, its ratings are taken to differ from those of blitz as the anchor's do."""
        shift = self._anchor.ratings["blitz"] - self._anchor.ratings[speed]
        shifted = np.array(RUNGS) + shift
        return self._levels.get(speed, shifted + np.interp(shifted, RUNGS, self._levels["blitz"] - RUNGS))

    def _lead(self, one: Entrant, other: Entrant, games: int) -> float:
        """In Elo."""
        seed, points = self._seed << 32 | sum(self._played.values()), 0.5
        seats = ((other, one) if number % 2 else (one, other) for number in range(games))
        pairings = (Pairing(number, *pair, Start(), Rules(), seed) for number, pair in enumerate(seats))
        for pairing, outcome in self._workers.run(play_game, pairings):
            points += 1 - outcome.points if pairing.number % 2 else outcome.points
        return elo_of(points / (games + 1))  # with a draw thrown in, so that it is finite

    def _steps(self, speed: str, games: int) -> list[float]:
        """From each rung to the next, in Elo."""
        dial, rows = self._dial(), {(high, low): list[NDArray[Any]]() for low, high in pairwise(RUNGS)}
        seed = self._seed, sum(self._played.values())
        bouts = (
            Bout(self._weights, dial, pair, SPEEDS[speed], min(games - first, AT_ONCE), (*seed, *pair, first))
            for first in range(0, games, AT_ONCE)
            for pair in reversed(rows)
        )
        for bout, played in self._workers.run(spar, bouts):
            rows[bout.ratings].append(played)
        return [elo_of(score_of(np.concatenate(each))) for each in rows.values()]

    def _round(self, speed: str, games: int, trial: Path) -> NDArray[Any]:
        """The rating at which each rung really plays."""
        self.write(trial)
        steps, known = self._steps(speed, games), self._anchor.ratings[speed]
        options = ("Weights", str(trial)), ("UCI_Elo", str(known)), ("TimeControl", str(SPEEDS[speed]))
        found, human = np.cumsum([0, *steps]), Entrant("human", "human", Pace(nodes=1), options)
        # An even match tells more, and so needs fewer games.
        lead = self._lead(human, self._anchor.entrant, games // 2 + 1)
        self._played[speed] += games * len(steps) + games // 2 + 1
        return np.asarray(found - np.interp(known, RUNGS, found) + known + lead)

    def run(self, games: Mapping[str, int]) -> Iterator[tuple[str, list[int]]]:
        """`games` for each step of the ladder, by speed. After each round, yields the ratings that it found."""
        with tempfile.TemporaryDirectory() as folder:
            for speed in (each for each in SPEEDS if games[each]):
                for number, (share, gain) in enumerate(REFINING if self._earlier else ROUNDS):
                    found = self._round(speed, max(round(share * games[speed]), 1), Path(folder, f"{speed}-{number}"))
                    levels = self._levels_at(speed)
                    levels = levels - gain * (found - RUNGS) / np.interp(levels, *_STEEPNESS)
                    self._levels[speed] = np.maximum.accumulate(levels).clip(PATH[0, 0], PATH[-1, 0])
                    yield speed, found.round().astype(int).tolist()
