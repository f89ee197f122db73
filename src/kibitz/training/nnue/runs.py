"""What both ways of training the NNUE share: the student, its schedule, its checkpoint and its net."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import CheckpointError, FormatError
from kibitz.evaluation import nnue
from kibitz.evaluation.evaluator import Evaluation
from kibitz.evaluation.scores import LOGIT, Scale
from kibitz.formats.weights import Tensors, load_weights, save_weights
from kibitz.native.vectors import CLIP
from kibitz.training.nnue.student import Student, Weights

CHECKPOINT, CHECKPOINT_VERSION = "nnue checkpoint", 3
RATE, WARM_UP = 0.003, 100


def digest(net: Evaluation | None) -> int | None:
    return zlib.crc32(net.weights.data) if net else None


def _first_version(tensors: Tensors, path: Path) -> Weights:
    """It held a net of four zones and four buckets in strips of 32, and then a row that began with the offsets."""
    rows = np.concatenate(tensors["weights"], 1)
    stored = np.concatenate([rows[:-9] * CLIP, rows[-9:-1] * nnue.OUTPUT_UNIT]).round().astype(np.int16)
    offsets = (rows[-1, :4] * CLIP * nnue.OUTPUT_UNIT).round()
    return Weights.of(nnue.net_of({"rows": stored, "offsets": offsets, "scale": np.ones(3)}, path))


class Run:
    """Goes on from `checkpoint` if there is one, which must have the same `settings`. Raises FormatError.

    Else it begins with the net `start`, widened if need be, or with random weights.
    """

    def __init__(
        self, settings: Mapping[str, Any], checkpoint: Path, start: Evaluation | None, rate: float, threads: int
    ) -> None:
        self.settings, self._checkpoint, self._rate = {**settings, "start": digest(start)}, checkpoint, rate
        width, seed = settings["width"], settings["seed"]
        first = Weights.of(start).widened(width, seed) if start else Weights.random(width, seed)
        self.student, self.progress = Student(first, threads), dict[str, int]()
        if checkpoint.exists():
            tensors, notes = load_weights(checkpoint, CHECKPOINT, CHECKPOINT_VERSION)
            try:
                self._check(json.loads(notes["run"]))
                if notes["version"] == "1":
                    self.student = Student(_first_version(tensors, checkpoint), threads)
                    self.progress = {"epoch": int(notes["epoch"])}
                else:
                    self.student.resume(tensors)
                    self.progress = json.loads(notes["progress"])
            except CheckpointError:
                raise
            except (KeyError, ValueError):
                raise CheckpointError(f"{checkpoint} is damaged: start afresh with --force") from None

    def _check(self, saved: Mapping[str, Any]) -> None:
        for name, value in self.settings.items():
            if saved.get(name) != value:
                what = "other data" if name in ("positions", "crc", "games") else f"another {name.replace('_', ' ')}"
                raise CheckpointError(
                    f"{self._checkpoint} is of a run with {what}: "
                    "repeat that run's settings, use another folder, or start afresh with --force"
                )

    def learn(self, samples: NDArray[Any], result_share: float, done: float, logit: float = LOGIT) -> float:
        """The rate falls to nothing as the share `done` of the run rises."""
        rate = self._rate * min((self.student.steps + 1) / WARM_UP, 1 - done)
        return self.student.learn(samples, result_share, rate, logit)

    def save(self, **progress: int) -> None:
        self.progress = progress
        notes = {"run": json.dumps(self.settings), "progress": json.dumps(progress)}
        save_weights(self._checkpoint, CHECKPOINT, CHECKPOINT_VERSION, self.student.state(), notes)

    def export(self, path: Path, scale: Scale) -> None:
        notes = {"recipe": json.dumps(self.settings), "progress": json.dumps(self.progress | {"rate": self._rate})}
        save_weights(path, nnue.KIND, nnue.VERSION, self.student.tensors(scale), notes)


def is_own_output(path: Path, checkpoint: Path) -> bool:
    """Whether the net in `path` came from the run in `checkpoint`."""
    try:
        recipe = json.loads(load_weights(path, nnue.KIND, nnue.VERSION)[1]["recipe"])
        run = json.loads(load_weights(checkpoint, CHECKPOINT, CHECKPOINT_VERSION)[1]["run"])
        return all(recipe[name] == value for name, value in run.items())
    except (FormatError, KeyError, TypeError, ValueError):
        return False
