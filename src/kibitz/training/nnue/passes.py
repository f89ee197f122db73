"""The NNUE's forward and backward passes. Its inputs are so sparse that these outrun any tensor library on a CPU.

Both work in 16-bit integers: the forward pass on the very weights that the engine will get, and the backward pass on
slopes of no particular unit, which Adam does not mind. The net is cut into strips of TILE neurons. A batch goes
through one strip at a time, whose rows then stay in the nearest caches, and each thread can take strips of its own.
"""

from typing import Annotated

from kibitz.evaluation.head import BUCKETS
from kibitz.evaluation.nnue import MAX_OUTPUT
from kibitz.native import F32, I32, U8, Array, Struct, inline, kernel, shifted
from kibitz.native.tiles import (
    TILE,
    Tile,
    add,
    add_saturated,
    copy,
    half_square,
    narrow,
    scale,
    unclipped_product,
    widen,
)
from kibitz.native.vectors import GROUPS, add_groups
from kibitz.training.nnue.batches import ACTIVITY_ROW, BIAS_ROW, OUTPUT_ROW, Batch


class Exact(Struct):
    """A row's weights before rounding, with Adam's moments."""

    weights: Annotated[Array[F32], TILE]
    means: Annotated[Array[F32], TILE]
    squares: Annotated[Array[F32], TILE]


class Strip(Struct):
    rows: int  # with or without those for activity
    rounded: Array[Tile]
    slopes: Array[Tile]
    exact: Array[Exact]
    shared: Array[Exact]  # by feature: added to its row in every zone
    clipped: Array[U8]  # by view and neuron
    outputs: Array[I32]  # by view and group


class _Outputs(Struct):
    rows: Annotated[Array[Tile], 2 * BUCKETS]


@kernel
def forwards(strip: Strip, batch: Batch) -> None:
    """Set the strip's share of each group's sum."""
    sums, rounded, clipped, outputs = Tile().lanes, strip.rounded, strip.clipped, strip.outputs
    for index in range(batch.count):
        view = batch.views[index]
        copy(sums, rounded[BIAS_ROW].lanes)
        for man in range(view.men):
            add(sums, rounded[view.rows[man]].lanes)
        if strip.rows > ACTIVITY_ROW:
            activity, turn = batch.activities[view.sample], view.turn
            for feature in range(activity.count):
                add(sums, rounded[ACTIVITY_ROW + (activity.features[feature] ^ turn)].lanes)
        narrow(shifted(clipped, index * TILE), sums)
        groups = shifted(outputs, index * GROUPS)
        for group in range(GROUPS):
            groups[group] = 0
        add_groups(TILE, groups, sums, rounded[view.output_row].lanes)


@inline
def _stretch_outputs(strip: Strip, stretched: _Outputs) -> None:
    """Give each neuron's output weights the whole range, so that no neuron's slopes are lost in rounding."""
    for lane in range(TILE):
        largest = 1e-9
        for row in range(2 * BUCKETS):
            largest = max(largest, abs(strip.exact[OUTPUT_ROW + row].weights[lane]))
        for row in range(2 * BUCKETS):
            stretched.rows[row].lanes[lane] = int(strip.exact[OUTPUT_ROW + row].weights[lane] * MAX_OUTPUT / largest)


@kernel
def backwards(strip: Strip, batch: Batch) -> None:
    """Add to the slopes. The biases need none, since the viewer's king serves as one."""
    values, found, outputs, slopes, clipped = Tile().lanes, Tile().lanes, _Outputs(), strip.slopes, strip.clipped
    _stretch_outputs(strip, outputs)
    for index in range(batch.count):
        view = batch.views[index]
        slope = shifted(batch.slopes, index * GROUPS)
        widen(values, shifted(clipped, index * TILE))
        half_square(found, values)
        scale(found, slope)
        add_saturated(slopes[view.output_row].lanes, found)
        unclipped_product(found, values, outputs.rows[view.output_row - OUTPUT_ROW].lanes)
        scale(found, slope)
        for man in range(view.men):
            add_saturated(slopes[view.rows[man]].lanes, found)
        if strip.rows > ACTIVITY_ROW:
            activity, turn = batch.activities[view.sample], view.turn
            for feature in range(activity.count):
                add_saturated(slopes[ACTIVITY_ROW + (activity.features[feature] ^ turn)].lanes, found)
