"""How the NNUE's weights follow their slopes: AdamW, with two changes for sparse inputs.

A row that is seldom used gathers its slopes over several batches, and takes one longer step. And since kings are
seldom in some zones, a feature's weights are the sum of its zone's row and of a row that learns from all zones.
"""

import math
from collections.abc import Callable
from typing import Annotated, cast

import numpy as np

from kibitz.evaluation.features import FEATURES
from kibitz.evaluation.nnue import MAX_OUTPUT, OUTPUT_UNIT
from kibitz.native import F32, I16, I32, Array, Struct, fastmath, inline, kernel
from kibitz.native.floats import single
from kibitz.native.tiles import TILE, Tile, add_saturated, clear
from kibitz.native.vectors import CLIP
from kibitz.training.nnue.batches import ACTIVITY_ROW, BIAS_ROW, OUTPUT_ROW, ROWS, ZONES, Batch
from kibitz.training.nnue.passes import Exact, Strip

_ENOUGH_USES, _LONGEST_WAIT = 128, 8
_MEAN_MEMORY, _SQUARE_MEMORY = 0.9, 0.995
_LIMIT = 4.0
"""On an input weight, so that sums stay far inside 16 bits."""


whole = cast(Callable[[F32], I32], np.int32)


class Step(Struct):
    """One row's. The shared rows come last."""

    taken: I32
    waited: I32  # batches
    rate: F32  # 0 if it is not due
    kept: F32  # of the weights
    share: F32  # of the newest slope in the mean square
    weight: F32  # of the slopes, which grow as the root of the wait


class Descent(Struct):
    lanes: int = TILE  # LLVM would unroll a loop of known length before it thought of vectorising it
    zone_rate: float = 0.5  # as shares of the rate
    output_rate: float = 1.0
    activity_rate: float = 0.7
    decay: float = 0.05
    zone_decay: float = 0.3
    steps: Annotated[Array[Step], ROWS + FEATURES]


@inline
def _schedule(step: Step, is_due: bool, rate: float, decay: float) -> None:
    step.waited, step.rate = step.waited + 1, 0
    if is_due:
        step.taken += 1
        step.rate, step.kept = rate * math.sqrt(step.waited), 1 - rate * decay * step.waited
        step.share, step.weight = max(1 / step.taken, 1 - _SQUARE_MEMORY), 1 / math.sqrt(step.waited)
        step.waited = 0


@kernel
def plan(descent: Descent, batch: Batch, rate: float) -> None:
    """Choose the rows that are due."""
    for row in range(ROWS):
        step, uses = descent.steps[row], batch.uses[row]
        is_due = uses >= _ENOUGH_USES or (uses > 0 and step.waited + 1 >= _LONGEST_WAIT)
        share = descent.zone_rate if row < BIAS_ROW else descent.output_rate
        share = descent.activity_rate if row >= ACTIVITY_ROW else share
        step.waited = min(step.waited, 2 * _LONGEST_WAIT)
        _schedule(step, is_due, rate * share, descent.zone_decay if row < BIAS_ROW else descent.decay)
        batch.uses[row] = 0 if is_due else uses
    for feature in range(FEATURES):
        is_due = False
        for zone in range(ZONES):
            is_due |= descent.steps[zone * FEATURES + feature].rate > 0
        step = descent.steps[ROWS + feature]
        step.waited = min(step.waited, 2 * _LONGEST_WAIT)
        _schedule(step, is_due, rate, descent.decay)


@fastmath
def _adam(exact: Exact, slopes: Array[I16], step: Step, lanes: int, limit: F32) -> None:
    rate, kept, share, weight = step.rate, step.kept, step.share, step.weight
    for lane in range(lanes):
        slope = single(slopes[lane]) * weight + single(1e-12)  # denormals are slow
        mean = exact.means[lane] + single(1 - _MEAN_MEMORY) * (slope - exact.means[lane])
        square = exact.squares[lane] + share * (slope * slope + single(4) - exact.squares[lane])
        exact.means[lane], exact.squares[lane] = mean, square
        exact.weights[lane] = min(max(kept * exact.weights[lane] - rate * mean / math.sqrt(square), -limit), limit)
    clear(slopes)


@fastmath
def _round(rounded: Array[I16], first: Exact, second: Exact, unit: F32, lanes: int) -> None:
    """The sum of two rows."""
    for lane in range(lanes):
        # Conversion cuts towards zero, so the sum is made positive first.
        rounded[lane] = whole((first.weights[lane] + second.weights[lane]) * unit + single(4096.5)) - 4096


@inline
def _round_row(descent: Descent, strip: Strip, row: int) -> None:
    rounded, exact = strip.rounded[row].lanes, strip.exact[row]
    if row < BIAS_ROW:
        _round(rounded, exact, strip.shared[row % FEATURES], single(CLIP), descent.lanes)
    else:
        _round(
            rounded,
            exact,
            exact,
            single((OUTPUT_UNIT if OUTPUT_ROW <= row < ACTIVITY_ROW else CLIP) / 2),
            descent.lanes,
        )


@kernel
def round_all(descent: Descent, strip: Strip) -> None:
    for row in range(strip.rows):
        _round_row(descent, strip, row)


@kernel
def descend(descent: Descent, strip: Strip) -> None:
    """Step the rows that are due, and clear their slopes. The others see their shared rows late, which does no harm."""
    total, steps, lanes = Tile().lanes, descent.steps, descent.lanes
    clear(total)
    for feature in range(FEATURES):
        if steps[ROWS + feature].rate:
            for row in range(feature, BIAS_ROW, FEATURES):
                if steps[row].rate:
                    add_saturated(total, strip.slopes[row].lanes)
            _adam(strip.shared[feature], total, steps[ROWS + feature], lanes, single(_LIMIT))
    for row in range(strip.rows):
        if steps[row].rate:
            limit = MAX_OUTPUT / OUTPUT_UNIT if OUTPUT_ROW <= row < ACTIVITY_ROW else _LIMIT
            _adam(strip.exact[row], strip.slopes[row].lanes, steps[row], lanes, single(limit))
            _round_row(descent, strip, row)
