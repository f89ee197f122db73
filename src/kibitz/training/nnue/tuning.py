"""Tuning the handcrafted terms on game results: logistic regression, as in Texel's method."""

import math
from collections.abc import Callable
from dataclasses import astuple
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation import classical
from kibitz.evaluation.scores import LOGIT
from kibitz.evaluation.terms import MATERIAL, OPENING_PHASE, TERMS, Sheet, phase_of, record, survey, tally
from kibitz.formats.weights import save_weights
from kibitz.native import F32, I8, I16, I32, U8, Array, Struct, as_array, bind, kernel
from kibitz.rules.position import Position
from kibitz.training.adam import Adam
from kibitz.training.nnue.calibration import fit_scale
from kibitz.training.nnue.samples import Sample, unpack

MOST_SAMPLES = 3_000_000
BATCH, STEPS, RATE, DECAY = 8192, 3000, 3.0, 3e-5
_MOST_TERMS = 160


class Tally(Struct):
    """The terms that differ between the sides in one position."""

    terms: Annotated[Array[I16], _MOST_TERMS]
    counts: Annotated[Array[I8], _MOST_TERMS]
    size: U8
    phase: U8
    result: U8  # White's
    score: F32


class _Counts(Struct):
    numbers: Annotated[Array[I32], TERMS]


@kernel
def _tally_all(samples: Array[Sample], count: int, tallies: Array[Tally]) -> None:
    sheet, position = Sheet(), Position()
    sheet.numbers = _Counts().numbers
    for index in range(count):
        for term in range(TERMS):
            sheet.numbers[term] = 0
        unpack(samples[index], position)
        survey(sheet, position)
        found, result = tallies[index], samples[index].result
        found.phase, found.result = phase_of(position), 2 - result if position.side else result
        for term in range(TERMS):
            if sheet.numbers[term] and found.size < _MOST_TERMS:
                found.terms[found.size], found.counts[found.size] = term, sheet.numbers[term]
                found.size += 1


@kernel
def _add_slopes(tallies: Array[Tally], count: int, weights: Array[F32], slopes: Array[F32]) -> float:
    """Score each position, and return the summed squared error."""
    loss = 0.0
    for index in range(count):
        found, score = tallies[index], 0.0
        share = found.phase / OPENING_PHASE
        for place in range(found.size):
            term = 2 * found.terms[place]
            score += found.counts[place] * (weights[term] * share + weights[term + 1] * (1 - share))
        found.score, expected = score, 1 / (1 + math.exp(-score / LOGIT))
        error = expected - found.result / 2
        loss += error * error
        for place in range(found.size):
            term, slope = 2 * found.terms[place], found.counts[place] * error * expected * (1 - expected)
            slopes[term] += slope * share
            slopes[term + 1] += slope * (1 - share)
    return loss


def tune(samples: NDArray[Any], out: Path, progress: Callable[[float], None], seed: int = 0) -> float:
    """Write weights that start from material alone, and return their mean squared error."""
    chosen = samples[np.random.default_rng(seed).permutation(len(samples))[:MOST_SAMPLES]]
    tallies = np.zeros(len(chosen), Tally.dtype)
    bind(_tally_all, {tally: record})(as_array(chosen), len(chosen), as_array(tallies))
    adam = Adam(np.zeros((TERMS, 2), np.float32), DECAY)
    adam.weights[MATERIAL : MATERIAL + 5] = [[150], [550], [600], [900], [1800]]
    weights, slopes = as_array(adam.weights.ravel()), as_array(adam.slopes.ravel())
    for step in range(STEPS):
        batch = tallies[step % max(len(tallies) // BATCH, 1) * BATCH :][:BATCH]
        _add_slopes(as_array(batch), len(batch), weights, slopes)
        adam.step(RATE * (1 - step / STEPS))
        progress((step + 1) / STEPS)
    loss = _add_slopes(as_array(tallies), len(tallies), weights, slopes) / len(tallies)
    scale = np.array(astuple(fit_scale(tallies["score"], tallies["result"])))
    tensors = {"weights": adam.weights.round().astype(np.int16), "scale": scale}
    save_weights(out, classical.KIND, classical.VERSION, tensors, {"positions": str(len(tallies))})
    return loss
