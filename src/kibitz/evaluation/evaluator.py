"""What a search needs of an evaluation."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.features import FEATURES, ZONE_MAPS
from kibitz.evaluation.head import HIDDEN, in_pairs
from kibitz.evaluation.scores import MAX_PLY, Scale
from kibitz.native import I8, I16, I32, U8, U64, Array, Struct, aligned_zeros, as_array, as_numpy, kernel
from kibitz.rules.position import Position


class Evaluator(Struct):
    """One thread's view of an evaluation: weights that it shares, and accumulators of its own."""

    weights: Array[I16]
    offsets: Array[I32]
    activity: Array[I16]
    layers: Array[I8]
    head: Array[I16]
    has_head: bool
    width: int
    buckets: int
    zones: int
    active_width: int
    sums: Array[I16]  # by ply and colour
    cached_sums: Array[I16]  # the refresh cache, by zone, colour and wing
    cached: Array[Position]  # what those sums are for
    zone_map: Annotated[Array[U8], 64]
    summed: Annotated[Array[U64], MAX_PLY]  # the key of the position that each ply's sums are for


@kernel
def evaluate(evaluator: Evaluator, line: Array[Position], ply: int) -> int:
    """The score of `line[ply]`, which follows from the positions before it. A placeholder, for `bind`."""
    return 0


@dataclass(frozen=True)
class Evaluation:
    """A kernel to bind in place of `evaluate`, with its weights. A net's start with a row for each feature."""

    function: Callable[[Evaluator, Array[Position], int], int]
    scale: Scale
    weights: NDArray[np.int16]
    offsets: NDArray[np.int32]
    width: int = 0
    buckets: int = 0
    zones: int = 1
    activity: NDArray[np.int16] = field(default_factory=lambda: np.zeros((0, 0), np.int16))
    layers: NDArray[np.int8] = field(default_factory=lambda: np.zeros(0, np.int8))
    head: NDArray[np.int16] = field(default_factory=lambda: np.zeros((0, HIDDEN), np.int16))

    def equip(self, evaluator: Evaluator) -> Evaluator:
        """Set up `evaluator`, which must then be kept for as long as its memory is used."""
        evaluator.weights, evaluator.offsets = as_array(self.weights), as_array(self.offsets)
        evaluator.activity, evaluator.layers = as_array(self.activity.ravel()), as_array(self.layers)
        evaluator.width, evaluator.buckets, evaluator.zones = self.width, self.buckets, self.zones
        head = aligned_zeros(self.head.size, np.int16)
        head[:] = in_pairs(self.head)
        evaluator.head, evaluator.has_head = as_array(head), bool(head.size)
        evaluator.active_width = self.activity.shape[1]
        as_numpy(evaluator.zone_map)[:] = ZONE_MAPS[self.zones]
        evaluator.sums = as_array(aligned_zeros(MAX_PLY * 2 * self.width, np.int16))
        evaluator.summed = as_array(np.zeros(MAX_PLY, np.uint64))
        # The cache begins with empty boards, whose sums are the biases.
        views, cached_sums = 4 * self.zones, aligned_zeros(4 * self.zones * self.width, np.int16)
        cached_sums[:] = np.tile(self.weights[self.zones * FEATURES * self.width :][: self.width], views)
        evaluator.cached_sums, evaluator.cached = as_array(cached_sums), as_array(aligned_zeros(views, Position.dtype))
        return evaluator
