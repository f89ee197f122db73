"""The layers of nets that look at the board. Activations are [position, square, channel]."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from kibitz.formats.weights import Tensors
from kibitz.models.activations import Floats
from kibitz.models.planes import Planes
from kibitz.native import (
    F32,
    U64,
    Array,
    Struct,
    aligned_zeros,
    as_array,
    inline,
    kernel,
    lowest,
    shifted,
    without_lowest,
)
from kibitz.native.floats import LANES, STRIP, add_scaled, add_scaled_strip, copy_strip, raise_strip, single

EPSILON = 1e-5


@dataclass(frozen=True)
class Affine:
    """A convolution with its normalisation folded in, as [out, in, rank, file], or a dense layer, as [out, in]."""

    weights: Floats
    biases: Floats


def normalising(tensors: Tensors, name: str) -> tuple[Floats, Floats]:
    """A batch normalisation as a factor and a shift for each channel."""
    scales = (tensors[f"{name}.weight"] / np.sqrt(tensors[f"{name}.running_var"] + EPSILON)).astype(np.float32)
    return scales, tensors[f"{name}.bias"] - scales * tensors[f"{name}.running_mean"]


def folded(tensors: Tensors, prefix: str) -> Affine:
    """From the `filters` and the `norm` of a trainer's convolution."""
    scales, shifts = normalising(tensors, f"{prefix}norm")
    return Affine(tensors[f"{prefix}filters.weight"] * scales[:, None, None, None], shifts)


def flat(rows: Floats) -> Array[F32]:
    return as_array(rows.reshape(-1))


def _aligned(shape: tuple[int, ...]) -> Floats:
    return aligned_zeros(int(np.prod(shape)), np.float32).reshape(shape)


class _Rank(Struct):
    sums: Annotated[Array[Array[F32]], 8, STRIP]


class _Filters(Struct):
    weights: Array[F32]  # [strip of outputs, up, input, across, output]
    biases: Array[F32]
    inputs: int
    outputs: int
    reach: int  # 0 for 1 x 1, and 1 for 3 x 3
    floor: F32


@inline
def _add_three_files(rank: _Rank, source: Array[F32], inputs: int, weights: Array[F32]) -> None:
    """What one rank of inputs gives to one of outputs. The loop over files unrolls, and the sums stay in registers."""
    for channel in range(inputs):
        taps = shifted(weights, 3 * STRIP * channel)
        for file in range(8):
            value = source[file * inputs + channel]
            add_scaled_strip(rank.sums[file], shifted(taps, STRIP), value)
            if file < 7:
                add_scaled_strip(rank.sums[file + 1], taps, value)
            if file > 0:
                add_scaled_strip(rank.sums[file - 1], shifted(taps, 2 * STRIP), value)


@inline
def _add_one_file(rank: _Rank, source: Array[F32], inputs: int, weights: Array[F32]) -> None:
    for channel in range(inputs):
        for file in range(8):
            add_scaled_strip(rank.sums[file], shifted(weights, STRIP * channel), source[file * inputs + channel])


@kernel
def _convolve(filters: _Filters, source: Array[F32], ranks: int, target: Array[F32], adds: bool) -> None:
    inputs, outputs, size, rank = filters.inputs, filters.outputs, 2 * filters.reach + 1, _Rank()
    for strip in range(0, outputs, STRIP):
        weights = shifted(filters.weights, strip * inputs * size * size)
        for index in range(ranks):
            own = shifted(target, index * 8 * outputs + strip)
            for file in range(8):
                copy_strip(rank.sums[file], shifted(filters.biases, strip))
                if adds:
                    add_scaled_strip(rank.sums[file], shifted(own, file * outputs), single(1))
            if size == 1:
                _add_one_file(rank, shifted(source, index * 8 * inputs), inputs, weights)
            else:
                for up in range(-int(index & 7 > 0), 1 + int(index & 7 < 7)):
                    taps = shifted(weights, (up + 1) * inputs * 3 * STRIP)
                    _add_three_files(rank, shifted(source, (index + up) * 8 * inputs), inputs, taps)
            for file in range(8):
                raise_strip(shifted(own, file * outputs), rank.sums[file], filters.floor)


class Convolution:
    """Of 1 x 1 or 3 x 3, with a ReLU unless it is `linear`. Raises ValueError for weights of any other shape."""

    def __init__(self, affine: Affine, *, linear: bool = False) -> None:
        (self._outputs, self._inputs, size, _), filters = affine.weights.shape, _Filters()
        if affine.weights.shape[2:] not in ((1, 1), (3, 3)):
            raise ValueError("a convolution is 1 x 1 or 3 x 3")
        padded = self._outputs + -self._outputs % STRIP
        weights, biases = np.zeros((padded, self._inputs, size, size), np.float32), _aligned((padded,))
        weights[: self._outputs], biases[: self._outputs] = affine.weights, affine.biases
        strips = _aligned((padded // STRIP, size, self._inputs, size, STRIP))
        strips[:] = weights.reshape(-1, STRIP, self._inputs, size, size).transpose(0, 3, 2, 4, 1)
        filters.weights, filters.biases, filters.floor = flat(strips), flat(biases), -np.inf if linear else 0
        filters.inputs, filters.outputs, filters.reach = self._inputs, padded, size // 2
        self._filters, self._padded = filters, padded

    def __call__(self, rows: Floats, onto: Floats | None = None) -> Floats:
        """With `onto`, which is overwritten, the result is added to that before the ReLU."""
        target = np.empty((len(rows), 64, self._padded), np.float32) if onto is None else onto
        if (rows.shape[1:], target.shape) != ((64, self._inputs), (len(rows), 64, self._padded)):
            raise ValueError("the layers do not fit together")
        _convolve(self._filters, flat(rows), 8 * len(rows), flat(target), onto is not None)
        return target if self._padded == self._outputs else np.ascontiguousarray(target[..., : self._outputs])


class _Spread(Struct):
    weights: Array[F32]  # [plane, ranks to the target, files to the target, output]
    planes: int
    outputs: int
    reach: int


@inline
def _spread_square(spread: _Spread, plane: int, square: int, value: F32, target: Array[F32]) -> None:
    outputs, reach, size = spread.outputs, spread.reach, 2 * spread.reach + 1
    rank, file = square >> 3, square & 7
    left, right = max(file - reach, 0), min(file + reach, 7)
    for to in range(max(rank - reach, 0), min(rank + reach, 7) + 1):
        sums = shifted(target, (8 * to + left) * outputs)
        taps = shifted(spread.weights, ((plane * size + to - rank + reach) * size + left - file + reach) * outputs)
        for column in range(0, (right - left + 1) * outputs, LANES):
            add_scaled(shifted(sums, column), shifted(taps, column), value)


@kernel
def _spread(
    spread: _Spread, masks: Array[U64], values: Array[F32], count: int, stride: int, target: Array[F32]
) -> None:
    for index in range(count):
        own = shifted(target, index * 64 * spread.outputs)
        for plane in range(spread.planes):
            squares, value = masks[index * stride + plane], values[index * stride + plane]
            while squares:
                _spread_square(spread, plane, lowest(squares), value, own)
                squares = without_lowest(squares)


class SparseConvolution:
    """Of any odd size, over the first input planes. Few squares are set, so each adds its filter to those around it."""

    def __init__(self, weights: Floats) -> None:
        outputs, planes, size, across = weights.shape
        if outputs % LANES or size != across or size % 2 == 0:
            raise ValueError(f"the filters are square and odd, and come in multiples of {LANES}")
        self._spread, turned = _Spread(), _aligned((planes, size, size, outputs))
        turned[:] = weights[:, :, ::-1, ::-1].transpose(1, 2, 3, 0)
        self._spread.weights, self._spread.planes, self._spread.outputs = flat(turned), planes, outputs
        self._spread.reach, self._shape = size // 2, (planes, outputs)

    def add(self, planes: Planes, onto: Floats) -> None:
        (count, stride), (used, outputs) = planes.masks.shape, self._shape
        if used > stride or onto.shape != (count, 64, outputs):
            raise ValueError("the layers do not fit together")
        _spread(self._spread, as_array(planes.masks.reshape(-1)), flat(planes.values), count, stride, flat(onto))


class Dense:
    def __init__(self, affine: Affine) -> None:
        self._matrix, self._biases = np.ascontiguousarray(affine.weights.T), affine.biases

    def __call__(self, rows: Floats) -> Floats:
        return np.asarray(rows @ self._matrix + self._biases)
