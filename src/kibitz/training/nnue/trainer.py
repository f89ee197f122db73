"""Training the NNUE."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.evaluation import nnue
from kibitz.evaluation.evaluator import Evaluation
from kibitz.evaluation.nnue import FEATURES, OUTPUT_UNIT, ZONES
from kibitz.formats.weights import Tensors, load_weights, save_weights
from kibitz.native import aligned_zeros, as_array
from kibitz.native.floats import LANES
from kibitz.native.vectors import CLIP
from kibitz.training.nnue.calibration import fit_scale
from kibitz.training.nnue.descent import Descent
from kibitz.training.nnue.passes import BIAS_ROW, BUCKETS, GROUP, OFFSET_ROW, OUTPUT_ROW, ROWS, Net, run

CHECKPOINT, CHECKPOINT_VERSION = "nnue checkpoint", 1
RATE, WARM_UP = 0.002, 100
SMALLEST_BATCH, LARGEST_BATCH, BATCHES = 8192, 32_768, 1000
"""Within these sizes, an epoch has this many batches."""
HELD_OUT, STRETCH = 50, 2000
"""One stretch of samples in HELD_OUT is for validation. A game's samples are neighbours, so few games are split."""


@dataclass(frozen=True)
class Recipe:
    width: int = 256
    epochs: int = 10
    result_share: float = 0.2
    """The target is the game's result by this share, and the search's expectation by the rest."""
    seed: int = 0


def _random_rows(recipe: Recipe) -> NDArray[Any]:
    """All zones begin alike, as do all buckets."""
    rows, dice = np.zeros((ROWS, recipe.width)), np.random.default_rng(recipe.seed)
    rows[:BIAS_ROW], rows[BIAS_ROW] = np.tile(dice.normal(0, 0.04, (FEATURES, recipe.width)), (ZONES, 1)), 0.15
    rows[OUTPUT_ROW:OFFSET_ROW] = np.tile(dice.normal(0, 0.04, (2, recipe.width)), (BUCKETS, 1))
    return rows


def _rows_of(net: Evaluation) -> NDArray[Any]:
    if net.buckets != BUCKETS:
        raise FormatError(f"training needs a net with {BUCKETS} output buckets, not {net.buckets}")
    rows, stored, bias = np.zeros((ROWS, net.width)), net.weights.reshape(-1, net.width), net.zones * FEATURES
    rows[:BIAS_ROW], rows[BIAS_ROW] = np.tile(stored[:bias], (ZONES // net.zones, 1)) / CLIP, stored[bias] / CLIP
    rows[OUTPUT_ROW:OFFSET_ROW] = stored[bias + 1 :] / OUTPUT_UNIT
    rows[OFFSET_ROW, :BUCKETS] = net.offsets / (CLIP * OUTPUT_UNIT)
    return rows


def _in_strips(rows: NDArray[Any]) -> NDArray[np.float32]:
    weights = aligned_zeros(rows.size, np.float32).reshape(-1, ROWS, LANES)
    weights[:] = rows.reshape(ROWS, -1, LANES).swapaxes(0, 1)
    return weights


class Trainer:
    """One run, which keeps its state in `checkpoint` after every epoch. Raises FormatError.

    It goes on from the net `start`, whose width it then keeps.
    """

    def __init__(
        self, samples: NDArray[Any], recipe: Recipe, checkpoint: Path, start: Evaluation | None = None
    ) -> None:
        held_out = np.arange(len(samples)) // STRETCH % HELD_OUT == 0
        self._training, self._validation = samples[~held_out], samples[held_out]
        recipe = replace(recipe, width=start.width) if start else recipe
        self._recipe, self._checkpoint = recipe, checkpoint
        data = {"positions": len(samples), "crc": zlib.crc32(samples.view("u1").data)}
        self._identity = json.dumps(asdict(recipe) | data | {"start": start and zlib.crc32(start.weights.data)})
        weights = _in_strips(_rows_of(start) if start else _random_rows(recipe))
        self._descent, self._net, self.epoch = Descent(weights), Net(), 0
        self._net.weights, self._net.slopes = as_array(weights.ravel()), as_array(self._descent.slopes.ravel())
        self._net.clipped = as_array(aligned_zeros(GROUP * 2 * recipe.width, np.float32))
        self._net.strips, self._net.result_share = len(weights), recipe.result_share
        if checkpoint.exists():
            tensors, notes = load_weights(checkpoint, CHECKPOINT, CHECKPOINT_VERSION)
            if notes.get("run") == self._identity:
                self._descent.resume(tensors, int(notes["steps"]))
                self.epoch = int(notes["epoch"])
        if not len(self._training):
            raise FormatError(f"{len(samples)} positions are too few to train on")

    def train_epoch(self) -> Iterator[float]:
        """Yields the share of the whole run that is done."""
        order = np.random.default_rng([self._recipe.seed, self.epoch]).permutation(len(self._training))
        size = min(max(len(order) // BATCHES, SMALLEST_BATCH), LARGEST_BATCH)
        scores = as_array(np.zeros(size, np.float32))
        for start in range(0, len(order), size):
            batch = self._training.take(order[start : start + size])
            batch = batch.take(np.bitwise_count(batch["occupied"]).argsort(kind="stable"))  # for predictable loops
            run(self._net, as_array(batch), len(batch), scores, True)
            done = (self.epoch + start / len(order)) / self._recipe.epochs
            self._descent.step(RATE * min((self._descent.steps + 1) / WARM_UP, 1 - done))
            yield done
        self.epoch += 1
        notes = {"run": self._identity, "epoch": str(self.epoch), "steps": str(self._descent.steps)}
        save_weights(self._checkpoint, CHECKPOINT, CHECKPOINT_VERSION, self._descent.state, notes)

    def score(self, samples: NDArray[Any]) -> tuple[NDArray[np.float32], float]:
        """The scores before quantisation, and their mean squared error."""
        scores = np.zeros(len(samples), np.float32)
        return scores, run(self._net, as_array(samples), len(samples), as_array(scores), False) / len(samples)

    def validation_loss(self) -> float:
        return self.score(self._validation)[1]

    def export(self, path: Path) -> None:
        weights = np.concatenate(self._descent.weights, 1)
        rows = np.concatenate([weights[:OUTPUT_ROW] * CLIP, weights[OUTPUT_ROW:OFFSET_ROW] * OUTPUT_UNIT])
        tensors: Tensors = {
            "rows": rows.round().astype(np.int16),
            "offsets": (weights[OFFSET_ROW, :BUCKETS] * CLIP * OUTPUT_UNIT).round().astype(np.int32),
            "scale": np.array(astuple(fit_scale(self.score(self._validation)[0], self._validation["result"]))),
        }
        save_weights(path, nnue.KIND, nnue.VERSION, tensors, {"recipe": self._identity})
