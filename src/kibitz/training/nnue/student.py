"""An NNUE that is learning."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.evaluation import nnue
from kibitz.evaluation.activity import Activity
from kibitz.evaluation.evaluator import Evaluation
from kibitz.evaluation.features import FEATURES, ZONE_MAPS
from kibitz.evaluation.head import BUCKETS
from kibitz.evaluation.nnue import OUTPUT_UNIT
from kibitz.evaluation.scores import LOGIT, Scale
from kibitz.formats.weights import Tensors
from kibitz.native import aligned_zeros, as_array, as_numpy
from kibitz.native.tiles import TILE, Tile
from kibitz.native.vectors import CLIP, GROUPS
from kibitz.training.adam import Adam
from kibitz.training.nnue.batches import ACTIVITY_ROW, BATCH, BIAS_ROW, OUTPUT_ROW, ROWS, ZONES, Batch, View, describe
from kibitz.training.nnue.descent import Descent, descend, plan, round_all
from kibitz.training.nnue.head import UNITS, HiddenLayer, silent_head
from kibitz.training.nnue.passes import Exact, Strip, backwards, forwards

ACTIVE_WIDTH = 64
_TYPICAL_SLOPE = 500
"""Large enough to survive rounding, and small enough for a batch's sum to fit 16 bits."""


@dataclass(frozen=True)
class Weights:
    """Unrounded, in the rows of `kibitz.training.nnue.batches`."""

    rows: NDArray[np.float32]
    offsets: NDArray[np.float32]
    head: NDArray[np.float32]
    active_width: int = ACTIVE_WIDTH

    @classmethod
    def of(cls, net: Evaluation) -> "Weights":
        """The same function, with finer zones and buckets where it has fewer. Raises FormatError."""
        if net.function is not nnue.evaluate_net or BUCKETS % net.buckets or net.zones > ZONES:
            raise FormatError("training can go on only from a net that Kibitz trained")
        stored, bias = net.weights.reshape(-1, net.width), net.zones * FEATURES
        zones = ZONE_MAPS[net.zones][np.unique(ZONE_MAPS[ZONES], return_index=True)[1]]
        rows, copies = np.zeros((ROWS, net.width), np.float32), BUCKETS // net.buckets
        rows[:BIAS_ROW] = stored[:bias].reshape(net.zones, -1)[zones].reshape(BIAS_ROW, -1) / CLIP
        rows[BIAS_ROW] = stored[bias] / CLIP
        outputs = stored[bias + 1 :].reshape(net.buckets, -1).repeat(copies, 0)
        rows[OUTPUT_ROW:ACTIVITY_ROW] = outputs.reshape(2 * BUCKETS, -1) / OUTPUT_UNIT
        rows[ACTIVITY_ROW:, : net.activity.shape[1]] = net.activity / CLIP
        offsets = (net.offsets.repeat(copies) / (CLIP * OUTPUT_UNIT)).astype(np.float32)
        head = (net.head / UNITS[:, None]).astype(np.float32) if net.head.size else silent_head(0)
        return cls(rows, offsets, head, net.activity.shape[1] or ACTIVE_WIDTH)

    @classmethod
    def random(cls, width: int, seed: int) -> "Weights":
        """All zones begin alike, as do all buckets."""
        width += -width % TILE
        rows, dice = np.zeros((ROWS, width), np.float32), np.random.default_rng(seed)
        rows[:BIAS_ROW], rows[BIAS_ROW] = np.tile(dice.normal(0, 0.04, (FEATURES, width)), (ZONES, 1)), 0.15
        rows[OUTPUT_ROW:ACTIVITY_ROW] = np.tile(dice.normal(0, 0.04, (2, width)), (BUCKETS, 1))
        return cls(rows, np.zeros(BUCKETS, np.float32), silent_head(seed))

    def widened(self, width: int, seed: int) -> "Weights":
        """The same function, since new neurons say nothing at first."""
        new = Weights.random(max(width - self.rows.shape[1], 0), seed).rows
        new[OUTPUT_ROW:ACTIVITY_ROW] = 0
        return replace(self, rows=np.concatenate([self.rows, new], 1))


def _strip(rows: NDArray[np.float32], outputs: NDArray[np.int32]) -> Strip:
    strip, exact, shared = Strip(), aligned_zeros(len(rows), Exact.dtype), aligned_zeros(FEATURES, Exact.dtype)
    exact["weights"] = rows
    # The rows of the zone where most kings stand are the best guess for all.
    shared["weights"] = rows[FEATURES : 2 * FEATURES]
    exact["weights"][:BIAS_ROW] -= np.tile(shared["weights"], (ZONES, 1))
    strip.rows, strip.exact, strip.shared, strip.outputs = (
        len(rows),
        as_array(exact),
        as_array(shared),
        as_array(outputs),
    )
    strip.rounded, strip.slopes = (as_array(aligned_zeros(len(rows), Tile.dtype)) for _ in range(2))
    strip.clipped = as_array(aligned_zeros(2 * BATCH * TILE, np.uint8))
    return strip


class Student:
    def __init__(self, weights: Weights, threads: int = 1) -> None:
        self.width = weights.rows.shape[1]
        self._outputs = np.zeros((self.width // TILE, 2 * BATCH * GROUPS), np.int32)
        self._strips = [
            _strip(weights.rows[: ROWS if lane < weights.active_width else ACTIVITY_ROW, lane : lane + TILE], outputs)
            for lane, outputs in zip(range(0, self.width, TILE), self._outputs, strict=True)
        ]
        self._offsets, self._descent, self._mean_square = Adam(weights.offsets.copy()), Descent(), np.zeros(1)
        self._head = HiddenLayer(weights.head)
        self._batch = batch = Batch()
        batch.views, batch.unsorted = (as_array(aligned_zeros(2 * BATCH, View.dtype)) for _ in range(2))
        batch.activities = as_array(aligned_zeros(BATCH, Activity.dtype))
        batch.places = as_array(np.zeros(2 * BATCH, np.int32))
        batch.slopes = as_array(aligned_zeros(2 * BATCH * GROUPS, np.int16))
        as_numpy(batch.zone_map)[:] = ZONE_MAPS[ZONES]
        self._threads = ThreadPoolExecutor(threads) if threads > 1 else None
        self._round()

    @property
    def steps(self) -> int:
        return self._offsets.steps

    def _each_strip(self, work: Callable[[Strip], None]) -> None:
        list((self._threads.map if self._threads else map)(work, self._strips))

    def _round(self) -> None:
        self._each_strip(lambda strip: round_all(self._descent, strip))

    def _logits(self, samples: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """With the buckets."""
        describe(self._batch, as_array(samples), len(samples))
        self._each_strip(lambda strip: forwards(strip, self._batch))
        buckets = (np.bitwise_count(samples["occupied"]).astype(np.intp) - 2) * BUCKETS >> 5
        groups = self._outputs[:, : 2 * len(samples) * GROUPS].sum(0, np.int32)
        return self._head.forwards(self._batch, groups) + self._offsets.weights[buckets], buckets

    def scores(self, samples: NDArray[Any]) -> NDArray[Any]:
        samples, uses = np.ascontiguousarray(samples), as_numpy(self._batch.uses).copy()
        self._round()
        parts = [self._logits(samples[start : start + BATCH])[0] for start in range(0, len(samples), BATCH)]
        as_numpy(self._batch.uses)[:] = uses
        return np.asarray(np.concatenate(parts) * LOGIT)

    def learn(self, samples: NDArray[Any], result_share: float, rate: float, logit: float = LOGIT) -> float:
        """Take a step on up to BATCH samples, and return their mean squared error before it. See `expectation`."""
        logits, buckets = self._logits(samples)
        expected = expectation(logits * LOGIT, logit)
        errors = expected - targets(samples, result_share, logit)
        slopes = errors * expected * (1 - expected)
        self._mean_square += max(1 / (self.steps + 1), 0.01) * (np.mean(slopes**2) + 1e-12 - self._mean_square)
        scaled = slopes * (_TYPICAL_SLOPE / float(self._mean_square[0]) ** 0.5)
        self._head.learn(self._batch, scaled, rate)
        plan(self._descent, self._batch, rate)

        def step(strip: Strip) -> None:
            backwards(strip, self._batch)
            descend(self._descent, strip)

        self._each_strip(step)
        self._offsets.slopes[:] = np.bincount(buckets, slopes, BUCKETS)
        self._offsets.step(rate)
        return float(np.mean(errors**2))

    def _memory(self) -> dict[str, NDArray[Any]]:
        parts: Tensors = {"offsets": self._offsets.weights, "moments": self._offsets.moments}
        parts |= {"mean square": self._mean_square}
        parts |= {"head": self._head.adam.weights, "head's moments": self._head.adam.moments}
        parts |= {"steps": self._descent.memory["steps"], "uses": as_numpy(self._batch.uses)}
        for number, strip in enumerate(self._strips):
            parts |= {f"{name} {number}": strip.targets[name] for name in ("exact", "shared", "slopes")}
        return {name: part.reshape(-1).view(np.uint8) for name, part in parts.items()}

    def state(self) -> Tensors:
        self._round()  # as `resume` does, so that a run goes on alike either way
        return self._memory() | {"taken": np.array([self.steps])}

    def resume(self, state: Tensors) -> None:
        """Raises KeyError or ValueError if the state is of another shape of net."""
        for name, part in self._memory().items():
            if "head" in state or not name.startswith("head"):  # version 2 had none
                part[:] = state[name]
        self._head.adam.steps = self._offsets.steps = int(state["taken"][0])
        self._round()

    def tensors(self, scale: Scale) -> Tensors:
        """Those of a net's file."""
        self._round()
        strips = [strip.targets["rounded"]["lanes"] for strip in self._strips]
        rows = np.concatenate([each[:ACTIVITY_ROW] for each in strips], 1)
        active = [each[ACTIVITY_ROW:] for each in strips if len(each) == ROWS]
        activity = np.concatenate([np.zeros((ROWS - ACTIVITY_ROW, 0), np.int16), *active], 1)
        offsets = (self._offsets.weights * CLIP * OUTPUT_UNIT).round()
        return nnue.tensors_of(rows, activity, offsets, scale) | {"head": self._head.rounded()}


def expectation(scores: NDArray[Any], logit: float = LOGIT) -> NDArray[Any]:
    """With a smaller `logit`, errors count for more in close positions, and for less in decided ones."""
    return np.asarray(0.5 + 0.5 * np.tanh(scores.astype(np.float32) / (2 * logit)))


def targets(samples: NDArray[Any], result_share: float, logit: float = LOGIT) -> NDArray[Any]:
    return np.asarray(
        (1 - result_share) * expectation(samples["score"], logit) + np.float32(result_share / 2) * samples["result"]
    )
