"""Fitting the features of puzzles to the ratings that their solvers gave them. Run it again for a new human model."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.formats.puzzles import Puzzle
from kibitz.formats.weights import save_weights
from kibitz.models.human.model import HumanModel
from kibitz.practice.difficulty import KIND, VERSION, Calibration, features

FEWEST = 50
_COSINES, _FREQUENCY = 600, 0.07
_LINEAR_PENALTY, _COSINE_PENALTY = 1000, 150


@dataclass(frozen=True)
class Agreement:
    """On puzzles that were left out of the fit."""

    puzzles: int
    correlation: float
    low: float
    high: float
    """A 95% interval."""
    error: float
    """The root of the mean square, in points."""


def is_held_out(name: str) -> bool:
    """A fifth of all puzzles, by their ids."""
    return zlib.crc32(name.encode()) % 5 == 0


def fit(rows: NDArray[Any], ratings: NDArray[Any]) -> Calibration:
    """Ridge regression. Raises FormatError."""
    if len(rows) < FEWEST:
        raise FormatError(f"the fit needs {FEWEST} rated puzzles beside those that are held out, and has {len(rows)}")
    dice, width = np.random.default_rng(0), rows.shape[1]
    projection = dice.normal(0, _FREQUENCY, (width, _COSINES)).astype(np.float16)
    phases = dice.uniform(0, 2 * np.pi, _COSINES)
    unfitted = Calibration(rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.05), projection, phases, np.empty(0))
    terms = unfitted.terms(rows)
    penalties = np.diag([0, *[_LINEAR_PENALTY] * width, *[_COSINE_PENALTY] * _COSINES])
    return replace(unfitted, weights=np.linalg.solve(terms.T @ terms + penalties, terms.T @ ratings))


def agreement(predicted: NDArray[Any], real: NDArray[Any]) -> Agreement:
    correlation = float(np.corrcoef(predicted, real)[0, 1])
    low, high = np.tanh(np.arctanh(correlation) + np.array([-1.96, 1.96]) / np.sqrt(len(real) - 3)).tolist()
    return Agreement(len(real), correlation, low, high, float(np.sqrt(np.mean((predicted - real) ** 2))))


def calibrate(
    files: Mapping[str, Sequence[Puzzle]], show: Callable[[float, str], object]
) -> tuple[Calibration, dict[str, Agreement]]:
    """The fit, and its test on all that was held out and on each file's share of that. Raises FormatError."""
    model, rows = HumanModel(), []
    rated = [(name, puzzle) for name, puzzles in files.items() for puzzle in puzzles if puzzle.rating]
    for done, (name, puzzle) in enumerate(rated, 1):
        rows.append(features(model, puzzle.board, puzzle.line))
        show(done / len(rated), name)
    table, ratings = np.array(rows), np.array([puzzle.rating for _, puzzle in rated])
    held_out = np.array([is_held_out(puzzle.id) for _, puzzle in rated], bool)
    fitted, sources = fit(table[~held_out], ratings[~held_out]), np.array([name for name, _ in rated])
    parts = {"all": held_out} | {name: held_out & (sources == name) for name in files}
    return fitted, {
        name: agreement(fitted.ratings(table[part]), ratings[part]) for name, part in parts.items() if part.sum() > 3
    }


def save(path: Path, calibration: Calibration, tests: Mapping[str, Agreement]) -> None:
    save_weights(
        path, KIND, VERSION, vars(calibration), {f"held out: {name}": str(each) for name, each in tests.items()}
    )
