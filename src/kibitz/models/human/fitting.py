"""Fitting a profile to one person's games, without PyTorch."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.models.activations import Floats
from kibitz.models.human.layers import WIDTH
from kibitz.models.human.model import HumanModel
from kibitz.models.human.move_features import MOVE_NUMBERS
from kibitz.models.human.network import Output, log_softmax
from kibitz.models.human.person import Person
from kibitz.models.human.profile import SITUATIONS, SLOT_BITS, Profile, slots_of, surprises
from kibitz.models.human.writing import UNIT

MOST_GAMES = 2500
HALF_LIFE = 400
"""In games: habits change."""
HELD_OUT, MOST_HELD_OUT, LEAST_GAMES = 0.2, 400, 10
_HABIT_RIDGE, _TASTE_RIDGE, _STYLE_RIDGE = 150.0, 300.0, 1500.0
_USUAL_HABITS = np.array([0.26, 0.22, 0.11, 0.3, 0.25, 0.18, 0.29, 0.13, -0.08], np.float32)
"""What most people's weights come to. A few games hardly move them."""
_NOTABLE = 0.002
"""Moves less likely than this, and not played, are left out of the fit."""
_OPENING_PLIES = 10
_UNIT = np.float32(UNIT)
_BLOCK = 1024
"""Positions that are worked on at once."""
_PREDICTING = 0.7
"""The share of the work that goes on running the model."""

Pulse = Callable[[], None]
"""Called often, so that whoever waits can stop the work."""


@dataclass(frozen=True)
class Gain:
    """Top-1 without a profile and with it, and the 95% error over games of the difference."""

    games: int
    positions: int
    before: float
    after: float
    error: float

    @property
    def is_clear(self) -> bool:
        return self.after - self.before > self.error


@dataclass(frozen=True)
class Evidence:
    """The model's view of a person's positions, move by move."""

    games: NDArray[Any]
    starts: NDArray[np.int32]
    is_played: NDArray[np.bool_]
    logits: Floats
    slots: NDArray[np.uint32]
    numbers: NDArray[np.int8]
    """Those that describe a move, and then what the model made of it if it was a candidate."""


def _outputs(
    model: HumanModel, person: Person, chosen: slice, progress: Callable[[int], None]
) -> list[tuple[Output, NDArray[np.uint16]]]:
    games, plies, found, done = person.games[chosen], person.plies[chosen], [], 0
    played = person.corpus.played(games, plies)
    for output in model.run_cases(person.corpus.cases(games, plies), person.corpus):
        count = len(output.outlook)
        found.append((output, played[done : done + count]))
        done += count
        progress(count)
    return found


def _evidence(outputs: list[tuple[Output, NDArray[np.uint16]]], games: NDArray[Any], pulse: Pulse) -> Evidence:
    parts = []
    for output, played in outputs:
        pulse()
        batch = output.batch
        is_played = batch.moves == played[batch.owners]
        kept = is_played | (output.logits > math.log(_NOTABLE))
        counts = np.bincount(batch.owners[kept], minlength=len(played))
        tokens = np.zeros((len(kept), WIDTH), np.int8)
        tokens[output.chosen.places] = (UNIT * output.tokens).round().clip(-127, 127)
        by_move = is_played, output.logits, slots_of(batch), np.hstack([batch.move_numbers, tokens])
        parts.append((counts, *(each[kept] for each in by_move)))
    counts, *columns = (np.concatenate(column) for column in zip(*parts, strict=True))
    return Evidence(games, np.concatenate([[0], counts.cumsum()]).astype(np.int32), *columns)


def _count_habits(evidence: Evidence, pulse: Pulse) -> tuple[Floats, Floats]:
    """Each move's features from earlier games alone, as they will be in play, and the counts after the last game."""
    counts, features = np.zeros((1 << SLOT_BITS, 2), np.float32), np.zeros(evidence.slots.shape, np.float32)
    sightings = np.stack([evidence.is_played, np.exp(evidence.logits)], 1)
    bounds = evidence.starts[np.searchsorted(evidence.games, np.arange(evidence.games[-1] + 2))]
    weight = 1.0
    for start, end in pairwise(bounds):
        pulse()
        weight *= 2 ** (1 / HALF_LIFE)  # in place of fading all that came before
        slots = evidence.slots[start:end]
        features[start:end] = surprises(counts[slots, 0] / weight, counts[slots, 1] / weight)
        np.add.at(counts, slots, weight * sightings[start:end, None])
    return features, counts / np.float32(weight)


def _blocks(evidence: Evidence, habits: Floats, pulse: Pulse) -> Iterator[tuple[slice, NDArray[np.int32], Floats]]:
    """Some positions' moves, where each position starts among them, and their features."""
    for first in range(0, len(evidence.starts) - 1, _BLOCK):
        pulse()
        starts = evidence.starts[first : first + _BLOCK + 1]
        moves = slice(starts[0], starts[-1])
        features: list[NDArray[Any]] = [habits[moves], evidence.logits[moves], evidence.numbers[moves] / _UNIT]
        yield moves, starts - starts[0], np.column_stack(features)


def _regress(evidence: Evidence, habits: Floats, pulse: Pulse, trial: Profile | None) -> Floats:
    """The weights of a conditional logit on top of the model's, by Newton's method with a line search.

    From the weights of a `trial` on most of the same games, one step is enough.
    """
    ridge = np.array([_HABIT_RIDGE] * (SITUATIONS + 1) + [_TASTE_RIDGE] * MOVE_NUMBERS + [_STYLE_RIDGE] * WIDTH)
    usual = np.pad(_USUAL_HABITS, (0, MOVE_NUMBERS + WIDTH))
    weights = np.concatenate([trial.habit_weights, trial.taste, trial.style]) if trial else usual
    for _ in range(1 if trial else 2):
        slope, curvature = ridge * (usual - weights), np.diag(ridge)
        for moves, starts, features in _blocks(evidence, habits, pulse):
            shares = np.exp(log_softmax(evidence.logits[moves] + features @ weights, starts))
            weighted = features * shares[:, None]
            means = np.add.reduceat(weighted, starts[:-1])
            curvature += weighted.T @ features - means.T @ means
            slope += (evidence.is_played[moves] - shares) @ features
        step = np.linalg.solve(curvature, slope).astype(np.float32)
        tried = [weights + size * step for size in (1, 0.5, 0.2, 0)]
        losses = np.array([ridge @ (each - usual) ** 2 / 2 for each in tried])
        for moves, starts, features in _blocks(evidence, habits, pulse):
            logits = (log_softmax(evidence.logits[moves] + each, starts) for each in np.array(tried) @ features.T)
            losses -= [each[evidence.is_played[moves]].sum(dtype=float) for each in logits]
        weights = tried[int(losses.argmin())]
    return weights


def _fit(model: HumanModel, person: Person, evidence: Evidence, pulse: Pulse, trial: Profile | None) -> Profile:
    habits, counts = _count_habits(evidence, pulse)
    weights = _regress(evidence, habits, pulse, trial)
    slots = np.flatnonzero(np.maximum(counts[:, 0], counts[:, 1]) >= 0.05).astype(np.uint32)
    kept = np.minimum(counts[slots], 60_000).astype(np.float16)
    games = int(evidence.games[-1]) + 1
    habit_weights, taste, style = np.split(weights, [SITUATIONS + 1, -WIDTH])
    return Profile(person.name, *person.latest(), games, slots, kept, habit_weights, taste, style, model.identity)


def _hits(output: Output, logits: Floats, played: NDArray[np.uint16]) -> NDArray[np.bool_]:
    return np.asarray(logits[output.batch.places(played)] == np.maximum.reduceat(logits, output.batch.starts[:-1]))


def _gains(
    model: HumanModel,
    profile: Profile,
    outputs: list[tuple[Output, NDArray[np.uint16]]],
    games: NDArray[Any],
    plies: NDArray[Any],
    pulse: Pulse = lambda: None,
) -> dict[str, Gain]:
    hits = []
    for output, played in outputs:
        pulse()
        hits.append(
            [_hits(output, logits, played) for logits in (output.logits, profile.adjust(output, model.identity))]
        )
    before, after = np.concatenate(hits, axis=1)
    gains = {}
    for name, kept in (("all moves", plies >= 0), ("after the first five moves", plies >= _OPENING_PLIES)):
        if kept.any():
            change = after[kept].astype(float) - before[kept]
            residuals = np.bincount(games[kept], change - change.mean())
            error = 1.96 * math.sqrt((residuals**2).sum()) / len(change)
            gains[name] = Gain(
                len(np.unique(games[kept])), len(change), float(before[kept].mean()), float(after[kept].mean()), error
            )
    return gains


def measure(model: HumanModel, profile: Profile, person: Person) -> dict[str, Gain]:
    """What any profile gains on a person's games."""
    return _gains(model, profile, _outputs(model, person, slice(None), lambda _: None), person.games, person.plies)


def fit_profile(
    model: HumanModel, person: Person, progress: Callable[[float], None] = lambda _: None
) -> tuple[Profile, dict[str, Gain]]:
    """A profile from all the games, and what one from the earlier games gains on the latest, if there are enough."""
    games, done = len(person.corpus.games), 0

    def advance(cases: int) -> None:
        nonlocal done
        done += cases
        progress(_PREDICTING * done / len(person.games))

    held_out = min(round(HELD_OUT * games), MOST_HELD_OUT) if games >= LEAST_GAMES else 0
    split = int(np.searchsorted(person.games, games - held_out))
    earlier, later = (
        _outputs(model, person, slice(split), advance),
        _outputs(model, person, slice(split, None), advance),
    )

    def fit(outputs: list[tuple[Output, NDArray[np.uint16]]], games: NDArray[Any], share: float) -> Profile:
        pulse = partial(progress, share)
        return _fit(model, person, _evidence(outputs, games, pulse), pulse, trial)

    gains: dict[str, Gain] = {}
    trial: Profile | None = None
    if earlier and later:
        trial = fit(earlier, person.games[:split], _PREDICTING)
        gains = _gains(model, trial, later, person.games[split:], person.plies[split:], partial(progress, _PREDICTING))
    return fit(earlier + later, person.games, (1 + _PREDICTING) / 2), gains
