"""Training the NNUE."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.evaluation import nnue
from kibitz.evaluation.nnue import BIAS_ROW, MAX_OUTPUT, OUTPUT_ROW, OUTPUT_UNIT
from kibitz.formats.weights import Tensors, load_weights, save_weights
from kibitz.native import aligned_zeros, as_array
from kibitz.native.floats import LANES
from kibitz.native.vectors import CLIP
from kibitz.training.nnue.adam import Adam
from kibitz.training.nnue.calibration import fit_scale
from kibitz.training.nnue.passes import BUCKETS, GROUP, OFFSET_ROW, ROWS, Net, run

CHECKPOINT, CHECKPOINT_VERSION = "nnue checkpoint", 1
BATCH, RATE, DECAY = 8192, 0.002, 0.12
HELD_OUT, STRETCH = 50, 2000
"""One stretch of samples in HELD_OUT is for validation. A game's samples are neighbours, so few games are split."""


@dataclass(frozen=True)
class Recipe:
    width: int = 256
    epochs: int = 10
    result_share: float = 0.2
    """The target is the game's result by this share, and the search's expectation by the rest."""
    seed: int = 0


def _first_weights(recipe: Recipe) -> NDArray[np.float32]:
    weights = aligned_zeros(ROWS * recipe.width, np.float32).reshape(-1, ROWS, LANES)
    weights[:] = np.random.default_rng(recipe.seed).normal(0, 0.04, weights.shape)
    weights[:, OUTPUT_ROW:OFFSET_ROW] = np.tile(weights[:, OUTPUT_ROW : OUTPUT_ROW + 2], (BUCKETS, 1))
    weights[:, BIAS_ROW], weights[:, OFFSET_ROW] = 0.15, 0
    return weights


class Trainer:
    """One run, which keeps its state in `checkpoint` after every epoch. Raises FormatError."""

    def __init__(self, samples: NDArray[Any], recipe: Recipe, checkpoint: Path) -> None:
        held_out = np.arange(len(samples)) // STRETCH % HELD_OUT == 0
        self._training, self._validation = samples[~held_out], samples[held_out]
        self._recipe, self._checkpoint = recipe, checkpoint
        self._identity = json.dumps(
            {**asdict(recipe), "positions": len(samples), "crc": zlib.crc32(samples.view("u1").data)}
        )
        weights = _first_weights(recipe)
        self._adam, self._net, self.epoch = Adam(weights, DECAY), Net(), 0
        self._net.weights, self._net.slopes = as_array(weights.ravel()), as_array(self._adam.slopes.ravel())
        self._net.clipped = as_array(aligned_zeros(GROUP * 2 * recipe.width, np.float32))
        self._net.strips, self._net.result_share = len(weights), recipe.result_share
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
            batch = batch.take(np.bitwise_count(batch["occupied"]).argsort(kind="stable"))  # for predictable loops
            run(self._net, as_array(batch), len(batch), scores, True)
            done = (self.epoch + start / len(order)) / self._recipe.epochs
            self._adam.step(RATE * min((self._adam.steps + 1) / 50, 1 - done))
            np.clip(weights, -MAX_OUTPUT / OUTPUT_UNIT, MAX_OUTPUT / OUTPUT_UNIT, out=weights)
            yield done
        self.epoch += 1
        notes = {"run": self._identity, "epoch": str(self.epoch), "steps": str(self._adam.steps)}
        save_weights(
            self._checkpoint, CHECKPOINT, CHECKPOINT_VERSION, {"weights": weights, "moments": self._adam.moments}, notes
        )

    def score(self, samples: NDArray[Any]) -> tuple[NDArray[np.float32], float]:
        """The scores before quantisation, and their mean squared error."""
        scores = np.zeros(len(samples), np.float32)
        return scores, run(self._net, as_array(samples), len(samples), as_array(scores), False) / len(samples)

    def validation_loss(self) -> float:
        return self.score(self._validation)[1]

    def export(self, path: Path) -> None:
        weights = np.concatenate(self._adam.weights, 1)
        rows = np.concatenate([weights[:OUTPUT_ROW] * CLIP, weights[OUTPUT_ROW:OFFSET_ROW] * OUTPUT_UNIT])
        tensors: Tensors = {
            "rows": rows.round().astype(np.int16),
            "offsets": (weights[OFFSET_ROW, :BUCKETS] * CLIP * OUTPUT_UNIT).round().astype(np.int32),
            "scale": np.array(astuple(fit_scale(self.score(self._validation)[0], self._validation["result"]))),
        }
        save_weights(path, nnue.KIND, nnue.VERSION, tensors, {"recipe": self._identity})
