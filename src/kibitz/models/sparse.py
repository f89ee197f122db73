"""Convolutions over input planes. Few squares are set, so each adds its filter to those around it."""

from typing import Annotated

import numpy as np

from kibitz.models.activations import Floats
from kibitz.models.convolving import Sums
from kibitz.models.planes import Planes
from kibitz.native import F32, U64, Array, Struct, aligned_zeros, flat, inline, kernel, lowest, shifted, without_lowest
from kibitz.native.bands import BAND, add_scaled, clear, copy
from kibitz.native.floats import LANES, single
from kibitz.rules.pieces import EVERYWHERE

_WHOLE_BOARD = 7
"""The reach of a filter that covers every square from any other."""


class Spread(Struct):
    weights: Array[F32]  # [plane, ranks to the target, files to the target, output]
    planes: int
    outputs: int
    reach: int


class _Windows(Struct):
    """For some set squares: where the weights for a1 stand, and the plane's value."""

    starts: Annotated[Array[int], 64]
    values: Annotated[Array[F32], 64]


@inline
def _add(sums: Array[F32], taps: Array[F32], value: F32, back: bool) -> None:
    if back:
        add_scaled(taps, sums, value)
    else:
        add_scaled(sums, taps, value)


@kernel
def _spread_points(spread: Spread, masks: Array[U64], values: Array[F32], target: Array[F32], back: bool) -> None:
    """For filters of 1 x 1. The planes that fill the board share one pass over it."""
    outputs, common = spread.outputs, Sums().rows[0]
    for band in range(0, outputs, BAND):
        clear(common)
        for square in range(64 * back):
            add_scaled(common, shifted(target, square * outputs + band), single(1))
        for plane in range(spread.planes):
            squares, taps = masks[plane], shifted(spread.weights, plane * outputs + band)
            if squares == EVERYWHERE:
                _add(common, taps, values[plane], back)
                continue
            while squares:
                _add(shifted(target, lowest(squares) * outputs + band), taps, values[plane], back)
                squares = without_lowest(squares)
        for square in range(0 if back else 64):
            add_scaled(shifted(target, square * outputs + band), common, single(1))


@kernel
def _add_windows(spread: Spread, windows: _Windows, count: int, target: Array[F32]) -> None:
    """The sums stay in registers while every window passes."""
    length, sums = 8 * spread.outputs, Sums()
    for rank in range(8):
        for first in range(0, length, 4 * BAND):
            own, taps = (
                shifted(target, rank * length + first),
                shifted(spread.weights, 15 * rank * spread.outputs + first),
            )
            for row in range(4):
                copy(sums.rows[row], shifted(own, row * BAND))
            for index in range(count):
                for row in range(4):
                    add_scaled(sums.rows[row], shifted(taps, windows.starts[index] + row * BAND), windows.values[index])
            for row in range(4):
                copy(shifted(own, row * BAND), sums.rows[row])


@kernel
def _spread_everywhere(spread: Spread, masks: Array[U64], values: Array[F32], target: Array[F32]) -> None:
    windows, count = _Windows(), 0
    for plane in range(spread.planes):
        squares = masks[plane]
        while squares:
            if count == 64:
                _add_windows(spread, windows, count, target)
                count = 0
            corner = lowest(squares) ^ 63
            windows.starts[count] = ((15 * plane + (corner >> 3)) * 15 + (corner & 7)) * spread.outputs
            windows.values[count] = values[plane]
            squares, count = without_lowest(squares), count + 1
    _add_windows(spread, windows, count, target)


@inline
def _spread_square(spread: Spread, plane: int, square: int, value: F32, target: Array[F32], back: bool) -> None:
    outputs, reach, size = spread.outputs, spread.reach, 2 * spread.reach + 1
    rank, file = square >> 3, square & 7
    left, right = max(file - reach, 0), min(file + reach, 7)
    for to in range(max(rank - reach, 0), min(rank + reach, 7) + 1):
        sums = shifted(target, (8 * to + left) * outputs)
        taps = shifted(spread.weights, ((plane * size + to - rank + reach) * size + left - file + reach) * outputs)
        for column in range(0, (right - left + 1) * outputs, BAND):
            _add(shifted(sums, column), shifted(taps, column), value, back)


@kernel
def spread_planes(spread: Spread, masks: Array[U64], values: Array[F32], target: Array[F32], back: bool) -> None:
    """For one position, adds the weights to `target` or, going `back`, `target` to the weights."""
    if not spread.reach:
        _spread_points(spread, masks, values, target, back)
    elif spread.reach == _WHOLE_BOARD and not back:
        _spread_everywhere(spread, masks, values, target)
    else:
        for plane in range(spread.planes):
            squares = masks[plane]
            while squares:
                _spread_square(spread, plane, lowest(squares), values[plane], target, back)
                squares = without_lowest(squares)


@kernel
def _spread_each(
    spread: Spread, masks: Array[U64], values: Array[F32], count: int, stride: int, target: Array[F32], back: bool
) -> None:
    for index in range(count):
        own = shifted(target, index * 64 * spread.outputs)
        spread_planes(spread, shifted(masks, index * stride), shifted(values, index * stride), own, back)


def _spread_of(turned: Floats) -> Spread:
    spread = Spread()
    spread.weights, spread.planes, spread.outputs = flat(turned), len(turned), turned.shape[3]
    spread.reach = turned.shape[1] // 2
    return spread


class SparseConvolution:
    """Of any odd size, over the first input planes."""

    def __init__(self, weights: Floats) -> None:
        outputs, planes, size, across = weights.shape
        if outputs % LANES or size != across or size % 2 == 0:
            raise ValueError(f"the filters are square and odd, and come in multiples of {LANES}")
        self._turned = aligned_zeros(weights.size, np.float32).reshape(planes, size, size, outputs)
        self._turned[:] = weights[:, :, ::-1, ::-1].transpose(1, 2, 3, 0)
        self.spread = _spread_of(self._turned)

    def _run(self, spread: Spread, planes: Planes, rows: Floats, back: bool) -> None:
        count, stride = planes.masks.shape
        if len(self._turned) > stride or rows.shape != (count, 64, self._turned.shape[3]):
            raise ValueError("the layers do not fit together")
        _spread_each(spread, flat(planes.masks), flat(planes.values), count, stride, flat(rows), back)

    def add(self, planes: Planes, onto: Floats) -> None:
        self._run(self.spread, planes, onto, False)

    def weight_slopes(self, planes: Planes, slopes: Floats) -> Floats:
        """For learning: from the slopes of a loss by the outputs, those by the weights."""
        turned = aligned_zeros(self._turned.size, np.float32).reshape(self._turned.shape)
        self._run(_spread_of(turned), planes, slopes, True)
        return turned.transpose(3, 0, 1, 2)[:, :, ::-1, ::-1].copy()
