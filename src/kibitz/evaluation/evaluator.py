"""What a search needs of an evaluation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.scores import MAX_PLY, Scale
from kibitz.native import I16, I32, U64, Array, Struct, aligned_zeros, as_array, kernel
from kibitz.rules.position import Position


class Evaluator(Struct):
    """One thread's view of an evaluation: weights that it shares, and sums of its own for each ply."""

    weights: Array[I16]
    offsets: Array[I32]
    width: int
    buckets: int
    zones: int
    sums: Array[I16]
    summed: Annotated[Array[U64], MAX_PLY]  # the key of the position that each ply's sums are for


@kernel
def evaluate(evaluator: Evaluator, line: Array[Position], ply: int) -> int:
    """The score of `line[ply]`, which follows from the positions before it. A placeholder, for `bind`."""
    return 0


@dataclass(frozen=True)
class Evaluation:
    """A kernel to bind in place of `evaluate`, with its weights."""

    function: Callable[[Evaluator, Array[Position], int], int]
    scale: Scale
    weights: NDArray[np.int16]
    offsets: NDArray[np.int32]
    width: int = 0
    buckets: int = 0
    zones: int = 0

    def equip(self, evaluator: Evaluator) -> Evaluator:
        """Set up `evaluator`, which must then be kept for as long as its memory is used."""
        evaluator.weights, evaluator.offsets = as_array(self.weights), as_array(self.offsets)
        evaluator.width, evaluator.buckets, evaluator.zones = self.width, self.buckets, self.zones
        evaluator.sums = as_array(aligned_zeros(MAX_PLY * 2 * self.width, np.int16))
        evaluator.summed = as_array(np.zeros(MAX_PLY, np.uint64))
        return evaluator
