"""Convolutions over the board. Those of 3 x 3 go by Winograd's method, which needs a quarter of the products.

Each quarter of the board, with its border, becomes 36 factors for each channel. Each of the 36 is multiplied by a
matrix of its own, and the products are gathered into the quarter's 16 squares.
"""

from typing import Annotated

import numpy as np

from kibitz.models.activations import Floats
from kibitz.native import F32, Array, Struct, aligned_zeros, as_array, flat, inline, kernel, shifted
from kibitz.native.bands import (
    BAND,
    FILTER_TRANSFORM,
    add_scaled,
    clear,
    copy,
    copy_raised,
    gather_four,
    spread_four,
    spread_six,
)
from kibitz.native.floats import single

_FACTORS = 36
_TO_FACTORS = np.kron(FILTER_TRANSFORM, FILTER_TRANSFORM).astype(np.float32)
GROUP = 4
"""Positions that share one pass over the weights. More would push their factors out of the cache."""
_SKEW = 16
"""Floats between one factor's rows and the next one's, which would otherwise compete for the same lines of cache."""


class Filters(Struct):
    weights: Array[F32]  # [factor, band of outputs, input, output]
    biases: Array[F32]
    inputs: int
    outputs: int
    size: int
    floor: F32


class Sums(Struct):
    rows: Annotated[Array[Array[F32]], 4, BAND]


class _Grid(Struct):
    """Room for a band of channels on every square, and round the board."""

    cells: Annotated[Array[F32], 12 * 10 * BAND]


def filters_of(weights: Floats, biases: Floats, floor: float) -> Filters:
    """From [out, in, rank, file], with channels added to fill the last bands. Raises ValueError."""
    (outputs, inputs, size, _), filters = weights.shape, Filters()
    if weights.shape[2:] not in ((1, 1), (3, 3)):
        raise ValueError("a convolution is 1 x 1 or 3 x 3")
    spare_outputs, spare_inputs = -outputs % BAND, -inputs % BAND if size == 3 else 0
    filters.inputs, filters.outputs = inputs + spare_inputs, outputs + spare_outputs
    weights = np.pad(weights, ((0, spare_outputs), (0, spare_inputs), (0, 0), (0, 0)))
    if size == 3:
        weights = weights.reshape(-1, 9) @ _TO_FACTORS.T
    ordered = aligned_zeros(weights.size, np.float32)
    ordered[:] = weights.reshape(filters.outputs // BAND, BAND, filters.inputs, -1).transpose(3, 0, 2, 1).ravel()
    filters.weights, filters.biases = as_array(ordered), as_array(np.pad(biases, (0, spare_outputs)).astype(np.float32))
    filters.size, filters.floor = size, floor
    return filters


@inline
def _step(channels: int) -> int:
    """Factors and products lie as [factor, position, quarter, channel]. This is from one factor to the next."""
    return 4 * GROUP * channels + _SKEW


@inline
def _multiply(sums: Sums, source: Array[F32], inputs: int, weights: Array[F32]) -> None:
    """Four rows of inputs by one band of a matrix. The sums stay in registers."""
    for row in range(4):
        clear(sums.rows[row])
    for channel in range(inputs):
        for row in range(4):
            add_scaled(sums.rows[row], shifted(weights, BAND * channel), source[row * inputs + channel])


@inline
def _finish(filters: Filters, sums: Array[F32], band: int, target: Array[F32], adds: bool) -> None:
    add_scaled(sums, shifted(filters.biases, band), single(1))
    if adds:
        add_scaled(sums, target, single(1))
    copy_raised(target, sums, filters.floor)


@kernel
def _each_square(filters: Filters, source: Array[F32], count: int, target: Array[F32], adds: bool) -> None:
    inputs, outputs, sums = filters.inputs, filters.outputs, Sums()
    for square in range(0, 64 * count, 4):
        for band in range(0, outputs, BAND):
            _multiply(sums, shifted(source, square * inputs), inputs, shifted(filters.weights, band * inputs))
            for row in range(4):
                _finish(filters, sums.rows[row], band, shifted(target, (square + row) * outputs + band), adds)


@kernel
def _spread(source: Array[F32], inputs: int, factors: Array[F32]) -> None:
    """One position's factors."""
    board, ranks, step = _Grid().cells, _Grid().cells, _step(inputs)
    for edge in range(12):
        clear(shifted(ranks, 10 * edge * BAND))
        clear(shifted(ranks, (10 * edge + 9) * BAND))
    for file in range(8):
        clear(shifted(board, file * BAND))
        clear(shifted(board, (72 + file) * BAND))
    for band in range(0, inputs, BAND):
        for square in range(64):
            copy(shifted(board, (8 + square) * BAND), shifted(source, square * inputs + band))
        for half in range(2):
            for file in range(8):
                target = shifted(ranks, (60 * half + file + 1) * BAND)
                spread_six(target, 10 * BAND, shifted(board, (32 * half + file) * BAND), 8 * BAND)
        for quarter in range(4):
            for rank in range(6):
                start = 10 * (6 * (quarter >> 1) + rank) + 4 * (quarter & 1)
                target = shifted(factors, 6 * rank * step + quarter * inputs + band)
                spread_six(target, step, shifted(ranks, start * BAND), BAND)


@kernel
def _transform(filters: Filters, factors: Array[F32], count: int, products: Array[F32]) -> None:
    inputs, outputs, sums = filters.inputs, filters.outputs, Sums()
    for factor in range(_FACTORS):
        source = shifted(factors, factor * _step(inputs))
        target = shifted(products, factor * _step(outputs))
        for band in range(0, outputs, BAND):
            weights = shifted(filters.weights, (factor * outputs + band) * inputs)
            for first in range(0, 4 * count, 4):
                _multiply(sums, shifted(source, first * inputs), inputs, weights)
                for row in range(4):
                    copy(shifted(target, (first + row) * outputs + band), sums.rows[row])


@kernel
def _gather(filters: Filters, products: Array[F32], target: Array[F32], adds: bool) -> None:
    """One position's outputs."""
    outputs, files, sums = filters.outputs, _Grid().cells, Sums()
    step = _step(outputs)
    for quarter in range(4):
        corner = 32 * (quarter >> 1) + 4 * (quarter & 1)
        for band in range(0, outputs, BAND):
            for rank in range(6):
                source = shifted(products, 6 * rank * step + quarter * outputs + band)
                gather_four(shifted(files, 4 * rank * BAND), BAND, source, step)
            for file in range(4):
                gather_four(sums.rows[0], BAND, shifted(files, file * BAND), 4 * BAND)
                for rank in range(4):
                    _finish(
                        filters,
                        sums.rows[rank],
                        band,
                        shifted(target, (corner + 8 * rank + file) * outputs + band),
                        adds,
                    )


@kernel
def _by_quarters(
    filters: Filters, source: Array[F32], count: int, target: Array[F32], adds: bool, factors: Array[F32]
) -> None:
    inputs, outputs, products = filters.inputs, filters.outputs, shifted(factors, _FACTORS * _step(filters.inputs))
    for first in range(0, count, GROUP):
        group = min(count - first, GROUP)
        for index in range(group):
            _spread(shifted(source, 64 * (first + index) * inputs), inputs, shifted(factors, 4 * index * inputs))
        _transform(filters, factors, group, products)
        for index in range(group):
            own = shifted(target, 64 * (first + index) * outputs)
            _gather(filters, shifted(products, 4 * index * outputs), own, adds)


def room_for(channels: int) -> Array[F32]:
    """For a group's factors and products, beginning on a line of the cache."""
    room = np.empty(_FACTORS * (4 * GROUP * channels + 2 * _SKEW) + 16, np.float32)
    return as_array(room[-room.ctypes.data % 64 // 4 :])


@kernel
def apply_filters(
    filters: Filters, source: Array[F32], count: int, target: Array[F32], adds: bool, room: Array[F32]
) -> None:
    """Both are [position, square, channel]. If it `adds`, what `target` held counts before the floor."""
    if filters.size == 1:
        _each_square(filters, source, count, target, adds)
    else:
        _by_quarters(filters, source, count, target, adds, room)


def convolve(filters: Filters, source: Floats, target: Floats, adds: bool) -> None:
    apply_filters(filters, flat(source), len(source), flat(target), adds, room_for(filters.inputs + filters.outputs))


@kernel
def _spread_slopes(source: Array[F32], outputs: int, products: Array[F32]) -> None:
    """`_gather` backwards."""
    files, step = _Grid().cells, _step(outputs)
    for quarter in range(4):
        corner = 32 * (quarter >> 1) + 4 * (quarter & 1)
        for band in range(0, outputs, BAND):
            for file in range(4):
                column = shifted(source, (corner + file) * outputs + band)
                spread_four(shifted(files, file * BAND), 4 * BAND, column, 8 * outputs)
            for rank in range(6):
                target = shifted(products, 6 * rank * step + quarter * outputs + band)
                spread_four(target, step, shifted(files, 4 * rank * BAND), BAND)


@kernel
def _correlate(
    factors: Array[F32], inputs: int, products: Array[F32], outputs: int, rows: int, total: Array[F32]
) -> None:
    """Add each factor's inputs times its outputs to `total`, which is [factor, input, output]."""
    sums = Sums()
    for factor in range(_FACTORS):
        source, slopes = shifted(factors, factor * _step(inputs)), shifted(products, factor * _step(outputs))
        for first in range(0, inputs, 4):
            for band in range(0, outputs, BAND):
                target = shifted(total, (factor * inputs + first) * outputs + band)
                for channel in range(4):
                    copy(sums.rows[channel], shifted(target, channel * outputs))
                for row in range(rows):
                    terms = shifted(slopes, row * outputs + band)
                    for channel in range(4):
                        add_scaled(sums.rows[channel], terms, source[row * inputs + first + channel])
                for channel in range(4):
                    copy(shifted(target, channel * outputs), sums.rows[channel])


@kernel
def _sum_slopes(
    source: Array[F32], inputs: int, slopes: Array[F32], outputs: int, count: int, total: Array[F32], room: Array[F32]
) -> None:
    products = shifted(room, _FACTORS * _step(inputs))
    for first in range(0, count, GROUP):
        group = min(count - first, GROUP)
        for index in range(group):
            _spread(shifted(source, 64 * (first + index) * inputs), inputs, shifted(room, 4 * index * inputs))
            own = shifted(slopes, 64 * (first + index) * outputs)
            _spread_slopes(own, outputs, shifted(products, 4 * index * outputs))
        _correlate(room, inputs, products, outputs, 4 * group, total)


def weight_slopes(source: Floats, slopes: Floats, size: int) -> Floats:
    """For learning filters, in whole bands: from a loss's slopes by the outputs, those by the weights."""
    inputs, outputs = source.shape[2], slopes.shape[2]
    if size == 1:
        return (slopes.reshape(-1, outputs).T @ source.reshape(-1, inputs))[:, :, None, None]
    total = np.zeros((_FACTORS, inputs * outputs), np.float32)
    _sum_slopes(flat(source), inputs, flat(slopes), outputs, len(source), flat(total), room_for(inputs + outputs))
    return np.ascontiguousarray((total.T @ _TO_FACTORS).reshape(inputs, outputs, 3, 3).swapaxes(0, 1))
