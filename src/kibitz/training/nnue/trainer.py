"""Training the NNUE for some epochs on samples that are all in memory."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.evaluation.evaluator import Evaluation
from kibitz.training.nnue.batches import BATCH
from kibitz.training.nnue.calibration import fit_scale
from kibitz.training.nnue.runs import RATE, Run
from kibitz.training.nnue.student import expectation, targets

HELD_OUT, STRETCH = 50, 2000
"""One stretch of samples in HELD_OUT is for validation. A game's samples are neighbours, so few games are split."""


@dataclass(frozen=True)
class Recipe:
    width: int = 256
    epochs: int = 10
    result_share: float = 0.2
    """The target is the game's result by this share, and the search's expectation by the rest."""
    seed: int = 0
    rate: float = RATE


class Trainer:
    """Keeps its state in `checkpoint` after every epoch, and goes on from there. Raises FormatError."""

    def __init__(
        self, samples: NDArray[Any], recipe: Recipe, checkpoint: Path, start: Evaluation | None = None, threads: int = 1
    ) -> None:
        held_out = np.arange(len(samples)) // STRETCH % HELD_OUT == 0
        self._training, self._validation, self._recipe = samples[~held_out], samples[held_out], recipe
        if not len(self._training):
            raise FormatError(f"{len(samples)} positions are too few to train on")
        settings = {"width": recipe.width, "result_share": recipe.result_share, "seed": recipe.seed}
        settings |= {"positions": len(samples), "crc": zlib.crc32(samples.view("u1").data)}
        self.run = Run(settings, checkpoint, start, recipe.rate, threads)

    @property
    def epoch(self) -> int:
        return self.run.progress.get("epoch", 0)

    def train_epoch(self) -> Iterator[float]:
        """Yields the share of the whole run that is done."""
        order = np.random.default_rng([self._recipe.seed, self.epoch]).permutation(len(self._training))
        for start in range(0, len(order), BATCH):
            done = (self.epoch + start / len(order)) / self._recipe.epochs
            self.run.learn(self._training.take(order[start : start + BATCH]), self._recipe.result_share, done)
            yield done
        self.run.save(epoch=self.epoch + 1)

    def validation_loss(self) -> float:
        expected = expectation(self.run.student.scores(self._validation))
        return float(np.mean((expected - targets(self._validation, self._recipe.result_share)) ** 2))

    def export(self, path: Path) -> None:
        self.run.export(path, fit_scale(self.run.student.scores(self._validation), self._validation["result"]))
