"""Training the NNUE's hidden layer. It goes forwards in the engine's integers, and backwards in floats."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.features import bucket_of
from kibitz.evaluation.head import BIASES, BUCKETS, HEAD_ROWS, HIDDEN, INPUTS, OUTPUTS, Head, in_pairs, respond
from kibitz.evaluation.nnue import LOGIT_UNIT, MAX_OUTPUT, OUTPUT_UNIT
from kibitz.native import F32, I16, I32, Array, Struct, aligned_zeros, as_array, fastmath, flat, kernel, shifted
from kibitz.native.floats import add_scaled, clear, single
from kibitz.native.vectors import CLIP, GROUP_SHIFT, GROUPS, sum_groups
from kibitz.training.adam import Adam
from kibitz.training.nnue.batches import BATCH, Batch
from kibitz.training.nnue.descent import whole

UNITS = np.repeat([(CLIP << 2 * GROUP_SHIFT) / LOGIT_UNIT, CLIP, OUTPUT_UNIT], np.diff([0, BIASES, OUTPUTS, HEAD_ROWS]))
"""By row, how a weight of 1 is stored."""
_LIMIT = MAX_OUTPUT / OUTPUT_UNIT
_STEEPEST = 30_000
_RATE = 5
"""Times the first layer's: these weights are larger, and every sample moves them."""


class _Slopes(Struct):
    hidden: Annotated[Array[F32], HIDDEN]
    squares: Annotated[Array[F32], HIDDEN]
    groups: Annotated[Array[F32], INPUTS]


def silent_head(seed: int) -> NDArray[np.float32]:
    """It adds nothing at first. Each neuron mostly sees the sum of the groups, which is the score so far."""
    rows, dice = np.zeros((HEAD_ROWS, HIDDEN), np.float32), np.random.default_rng(seed)
    rows[:INPUTS] = dice.normal(0, 0.1, (INPUTS, HIDDEN)) + dice.uniform(-0.5, 0.5, HIDDEN)
    rows[BIASES:OUTPUTS] = dice.uniform(0.1, 0.6, HIDDEN)
    return rows


@kernel
def _forwards(batch: Batch, groups: Array[I32], heads: Array[Head], weights: Array[I16], totals: Array[float]) -> None:
    for sample in range(batch.count >> 1):
        head = heads[sample]
        for other in range(2):
            source = shifted(groups, batch.places[2 * sample + other] * GROUPS)
            for group in range(GROUPS):
                head.groups[other * GROUPS + group] = source[group]
        bucket = bucket_of(batch.unsorted[2 * sample].men, BUCKETS)
        totals[sample] = sum_groups(head.groups) + respond(head, weights, bucket)


@fastmath
def _backwards(
    batch: Batch, heads: Array[Head], errors: Array[F32], weights: Array[F32], turned: Array[F32], slopes: Array[F32]
) -> None:
    """Add to the layer's `slopes`, and set the batch's. `turned` has the inputs' weights by neuron."""
    found = _Slopes()
    for sample in range(batch.count >> 1):
        head, error = heads[sample], errors[sample]
        bucket = bucket_of(batch.unsorted[2 * sample].men, BUCKETS)
        outputs = shifted(weights, (OUTPUTS + bucket) * HIDDEN)
        for neuron in range(HIDDEN):
            value = min(max(single(head.hidden[neuron]) * single(1 / CLIP), single(0)), single(1))
            found.squares[neuron] = value * value
            found.hidden[neuron] = (value if value < single(1) else single(0)) * outputs[neuron] * (error + error)
        add_scaled(shifted(slopes, (OUTPUTS + bucket) * HIDDEN), found.squares, error)
        add_scaled(shifted(slopes, (BIASES + bucket) * HIDDEN), found.hidden, single(1))
        clear(found.groups)
        for index in range(INPUTS):
            given = single(head.groups[index]) * single(1 / LOGIT_UNIT)
            add_scaled(shifted(slopes, index * HIDDEN), found.hidden, given)
            add_scaled(found.groups, shifted(turned, index * INPUTS), found.hidden[index])
        for other in range(2):
            lanes = shifted(batch.slopes, batch.places[2 * sample + other] * GROUPS)
            for group in range(GROUPS):
                slope = min(max(error + found.groups[other * GROUPS + group], single(-_STEEPEST)), single(_STEEPEST))
                lanes[group] = whole(slope)


class HiddenLayer:
    def __init__(self, rows: NDArray[np.float32]) -> None:
        self.adam, self._heads = Adam(rows.copy()), aligned_zeros(BATCH, Head.dtype)

    def rounded(self) -> NDArray[np.int16]:
        return np.asarray((self.adam.weights * UNITS[:, None]).round(), np.int16)

    def forwards(self, batch: Batch, groups: NDArray[np.int32]) -> NDArray[Any]:
        """The logits but for the offsets, from the sums of each view's groups."""
        totals, weights = np.zeros(batch.count // 2), in_pairs(self.rounded())
        _forwards(batch, as_array(groups), as_array(self._heads), as_array(weights), as_array(totals))
        return totals / LOGIT_UNIT

    def learn(self, batch: Batch, slopes: NDArray[np.float32], rate: float) -> None:
        """Take a step, and hand the `slopes` of the logits on to the batch's groups."""
        weights = self.adam.weights
        arrays = map(flat, (slopes, weights, weights[:INPUTS].T.copy(), self.adam.slopes))
        _backwards(batch, as_array(self._heads), *arrays)
        self.adam.step(_RATE * rate)
        weights.clip(-_LIMIT, _LIMIT, weights)
