"""Training the NNUE. Its inputs are so sparse that two kernels outrun any tensor library on a CPU."""

import json
import math
import zlib
from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.evaluation import nnue
from kibitz.evaluation.nnue import (
    BIAS_ROW,
    MAX_OUTPUT,
    MAX_WIDTH,
    OUTPUT_ROW,
    OUTPUT_UNIT,
    bucket_of,
    feature_of,
    view_of,
)
from kibitz.evaluation.scores import LOGIT
from kibitz.formats.weights import Tensors, load_weights, save_weights
from kibitz.native import (
    F32,
    I32,
    Array,
    Struct,
    aligned_zeros,
    as_array,
    fastmath,
    inline,
    kernel,
    lowest,
    shifted,
    without_lowest,
)
from kibitz.native.floats import LANES, add_scaled, copy, single
from kibitz.native.vectors import CLIP
from kibitz.rules.pieces import KING, colour_of, kind_of
from kibitz.training.nnue.adam import Adam
from kibitz.training.nnue.calibration import fit_scale
from kibitz.training.nnue.samples import Sample, piece_at

CHECKPOINT, CHECKPOINT_VERSION = "nnue checkpoint", 1
BATCH, BUCKETS, RATE, DECAY = 8192, 4, 0.004, 0.2
BLOCK = 4 * LANES
"""Widths are multiples of this: as many sums as stay in registers."""
HELD_OUT, STRETCH = 50, 2000
"""One stretch of samples in HELD_OUT is for validation. A game's samples are neighbours, so few games are split."""


class Net(Struct):
    """Rows as in `kibitz.evaluation.nnue`, and one more that starts with the buckets' offsets."""

    weights: Array[F32]
    slopes: Array[F32]
    width: int
    result_share: float


class _View(Struct):
    rows: Annotated[Array[I32], 33]  # where each piece's row starts, and the biases'
    sums: Annotated[Array[F32], MAX_WIDTH]


class _Pass(Struct):
    views: Annotated[Array[_View], 2]  # the mover's first
    men: int


class _Block(Struct):
    values: Annotated[Array[F32], BLOCK]


@inline
def _find_rows(net: Net, sample: Sample, work: _Pass) -> None:
    rest, men, white, black = sample.occupied, 0, 0, 0
    while rest:
        piece = piece_at(sample, men)
        if kind_of(piece) == KING:
            white, black = (white, lowest(rest)) if colour_of(piece) else (lowest(rest), black)
        work.views[1].rows[men] = feature_of(piece, lowest(rest), 0)
        rest, men = without_lowest(rest), men + 1
    work.men = men
    for other in range(2):
        colour, rows = sample.side ^ other, work.views[other].rows
        view = view_of(black if colour else white, colour)
        for index in range(men):
            rows[index] = (work.views[1].rows[index] ^ view) * net.width
        rows[men] = BIAS_ROW * net.width


@inline
def _sum_rows(net: Net, view: _View, men: int) -> None:
    block, weights = _Block().values, net.weights
    for column in range(0, net.width, BLOCK):
        for lane in range(0, BLOCK, LANES):
            copy(shifted(block, lane), shifted(weights, view.rows[men] + column + lane))
        for index in range(men):
            row = shifted(weights, view.rows[index] + column)
            for lane in range(0, BLOCK, LANES):
                add_scaled(shifted(block, lane), shifted(row, lane), single(1))
        for lane in range(0, BLOCK, LANES):
            copy(shifted(view.sums, column + lane), shifted(block, lane))


@inline
def _spread_rows(net: Net, view: _View, men: int) -> None:
    block, slopes = _Block().values, net.slopes
    for column in range(0, net.width, BLOCK):
        for lane in range(0, BLOCK, LANES):
            copy(shifted(block, lane), shifted(view.sums, column + lane))
        for index in range(men + 1):
            row = shifted(slopes, view.rows[index] + column)
            for lane in range(0, BLOCK, LANES):
                add_scaled(shifted(row, lane), shifted(block, lane), single(1))


@fastmath
def _output(sums: Array[F32], weights: Array[F32], width: int) -> F32:
    total = single(0)
    for index in range(width):
        clipped = min(max(sums[index], single(0)), single(1))
        total += clipped * clipped * weights[index]
    return total


@fastmath
def _output_backwards(sums: Array[F32], weights: Array[F32], slopes: Array[F32], width: int, slope: F32) -> None:
    """Leaves the slope of each sum in its place."""
    for index in range(width):
        clipped = min(max(sums[index], single(0)), single(1))
        slopes[index] += slope * clipped * clipped
        sums[index] = (slope + slope) * clipped * weights[index] if clipped < single(1) else single(0)


@kernel
def _run(net: Net, samples: Array[Sample], count: int, scores: Array[F32], learns: bool) -> float:
    """Score each sample, add to the slopes if the net `learns`, and return the summed squared error."""
    work, loss, width = _Pass(), 0.0, net.width
    for index in range(count):
        sample = samples[index]
        _find_rows(net, sample, work)
        bucket = bucket_of(work.men, BUCKETS)
        outputs, offset = (OUTPUT_ROW + 2 * bucket) * width, (OUTPUT_ROW + 2 * BUCKETS) * width + bucket
        logit = net.weights[offset]
        for other in range(2):
            _sum_rows(net, work.views[other], work.men)
            logit += _output(work.views[other].sums, shifted(net.weights, outputs + other * width), width)
        scores[index], expected = logit * LOGIT, 1 / (1 + math.exp(-logit))
        searched = 1 / (1 + math.exp(-sample.score / LOGIT))
        error = expected - searched - net.result_share * (sample.result / 2 - searched)
        loss += error * error
        if learns:
            slope = single(error * expected * (1 - expected))
            net.slopes[offset] += slope
            for other in range(2):
                row = outputs + other * width
                _output_backwards(
                    work.views[other].sums, shifted(net.weights, row), shifted(net.slopes, row), width, slope
                )
                _spread_rows(net, work.views[other], work.men)
    return loss


@dataclass(frozen=True)
class Recipe:
    width: int = 256
    epochs: int = 10
    result_share: float = 0.2
    """The target is the game's result by this share, and the search's expectation by the rest."""
    seed: int = 0


class Trainer:
    """One run, which keeps its state in `checkpoint` after every epoch. Raises FormatError."""

    def __init__(self, samples: NDArray[Any], recipe: Recipe, checkpoint: Path) -> None:
        held_out = np.arange(len(samples)) // STRETCH % HELD_OUT == 0
        self._training, self._validation = samples[~held_out], samples[held_out]
        self._recipe, self._checkpoint = recipe, checkpoint
        self._identity = json.dumps(
            {**asdict(recipe), "positions": len(samples), "crc": zlib.crc32(samples.view("u1").data)}
        )
        rows = OUTPUT_ROW + 2 * BUCKETS + 1
        weights = aligned_zeros(rows * recipe.width, np.float32).reshape(rows, recipe.width)
        weights[:-1] = np.random.default_rng(recipe.seed).normal(0, 0.04, (rows - 1, recipe.width))
        weights[BIAS_ROW], weights[OUTPUT_ROW:-1] = 0.15, np.tile(weights[OUTPUT_ROW : OUTPUT_ROW + 2], (BUCKETS, 1))
        self._adam, self._net, self.epoch = Adam(weights, DECAY), Net(), 0
        self._net.weights, self._net.slopes = as_array(weights.ravel()), as_array(self._adam.slopes.ravel())
        self._net.width, self._net.result_share = recipe.width, recipe.result_share
        if checkpoint.exists():
            tensors, notes = load_weights(checkpoint, CHECKPOINT, CHECKPOINT_VERSION)
            if notes.get("run") == self._identity:
                weights[:], self._adam.moments[:] = tensors["weights"], tensors["moments"]
                self.epoch, self._adam.steps = int(notes["epoch"]), int(notes["steps"])
        if not len(self._training):
            raise FormatError(f"{len(samples)} positions are too few to train on")

    def train_epoch(self) -> Iterator[float]:
        """Yields the share of the whole run that is done."""
        order = np.random.default_rng([self._recipe.seed, self.epoch]).permutation(len(self._training))
        scores, weights = as_array(np.zeros(BATCH, np.float32)), self._adam.weights
        for start in range(0, len(order), BATCH):
            batch = self._training.take(order[start : start + BATCH])
            _run(self._net, as_array(batch), len(batch), scores, True)
            done = (self.epoch + start / len(order)) / self._recipe.epochs
            self._adam.step(RATE * min((self._adam.steps + 1) / 50, 1 - done))
            np.clip(weights[:-1], -MAX_OUTPUT / OUTPUT_UNIT, MAX_OUTPUT / OUTPUT_UNIT, out=weights[:-1])
            yield done
        self.epoch += 1
        notes = {"run": self._identity, "epoch": str(self.epoch), "steps": str(self._adam.steps)}
        save_weights(
            self._checkpoint, CHECKPOINT, CHECKPOINT_VERSION, {"weights": weights, "moments": self._adam.moments}, notes
        )

    def score(self, samples: NDArray[Any]) -> tuple[NDArray[np.float32], float]:
        """The scores before quantisation, and their mean squared error."""
        scores = np.zeros(len(samples), np.float32)
        return scores, _run(self._net, as_array(samples), len(samples), as_array(scores), False) / len(samples)

    def validation_loss(self) -> float:
        return self.score(self._validation)[1]

    def export(self, path: Path) -> None:
        weights = self._adam.weights
        rows = np.concatenate([weights[:OUTPUT_ROW] * CLIP, weights[OUTPUT_ROW:-1] * OUTPUT_UNIT])
        tensors: Tensors = {
            "rows": rows.round().astype(np.int16),
            "offsets": (weights[-1, :BUCKETS] * CLIP * OUTPUT_UNIT).round().astype(np.int32),
            "scale": np.array(astuple(fit_scale(self.score(self._validation)[0], self._validation["result"]))),
        }
        save_weights(path, nnue.KIND, nnue.VERSION, tensors, {"recipe": self._identity})
