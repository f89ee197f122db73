"""The layers of nets that look at the board. Activations are [position, square, channel]."""

from dataclasses import dataclass

import numpy as np

from kibitz.formats.weights import Tensors
from kibitz.models.activations import Floats
from kibitz.models.convolving import convolve, filters_of
from kibitz.models.planes import Planes
from kibitz.native import (
    F32,
    U64,
    Array,
    Struct,
    aligned_zeros,
    flat,
    inline,
    kernel,
    lowest,
    shifted,
    without_lowest,
)
from kibitz.native.floats import LANES, add_scaled, single

EPSILON = 1e-5
MEAN = np.full(64, 1 / 64, np.float32)
"""Over the squares, as a factor: faster than a sum."""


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


class Convolution:
    """Of 1 x 1 or 3 x 3, with a ReLU unless it is `linear`. Raises ValueError for weights of any other shape."""

    def __init__(self, affine: Affine, *, linear: bool = False) -> None:
        self._outputs, self._inputs = affine.weights.shape[:2]
        self._filters = filters_of(affine.weights, affine.biases, -np.inf if linear else 0)

    def __call__(self, rows: Floats, onto: Floats | None = None) -> Floats:
        """With `onto`, which is overwritten, the result is added to that before the ReLU."""
        shape = len(rows), 64, self._filters.outputs
        target = np.empty(shape, np.float32) if onto is None else onto
        if (rows.shape[1:], target.shape) != ((64, self._inputs), shape):
            raise ValueError("the layers do not fit together")
        if spare := self._filters.inputs - self._inputs:
            rows = np.pad(rows, ((0, 0), (0, 0), (0, spare)))
        convolve(self._filters, rows, target, onto is not None)
        return target if shape[2] == self._outputs else np.ascontiguousarray(target[..., : self._outputs])


@kernel
def _add_gated(
    rows: Array[F32], change: Array[F32], gates: Array[F32], shifts: Array[F32], count: int, width: int
) -> None:
    for square in range(64 * count):
        own, term, first = shifted(rows, square * width), shifted(change, square * width), (square >> 6) * width
        for channel in range(width):
            total = own[channel] + term[channel] * gates[first + channel] + shifts[first + channel]
            own[channel] = total if total > 0 else single(0)


def add_gated(rows: Floats, change: Floats, gates: Floats, shifts: Floats) -> None:
    """Squeeze and excitation's last step and a ReLU, in place. `gates` and `shifts` are [position, channel]."""
    if change.shape != rows.shape or not gates.shape == shifts.shape == rows.shape[::2]:
        raise ValueError("the layers do not fit together")
    _add_gated(flat(rows), flat(change), flat(gates.copy()), flat(shifts.copy()), len(rows), rows.shape[2])


class _Spread(Struct):
    weights: Array[F32]  # [plane, ranks to the target, files to the target, output]
    planes: int
    outputs: int
    reach: int


@inline
def _spread_square(spread: _Spread, plane: int, square: int, value: F32, target: Array[F32], back: bool) -> None:
    outputs, reach, size = spread.outputs, spread.reach, 2 * spread.reach + 1
    rank, file = square >> 3, square & 7
    left, right = max(file - reach, 0), min(file + reach, 7)
    for to in range(max(rank - reach, 0), min(rank + reach, 7) + 1):
        sums = shifted(target, (8 * to + left) * outputs)
        taps = shifted(spread.weights, ((plane * size + to - rank + reach) * size + left - file + reach) * outputs)
        if back:
            sums, taps = taps, sums
        for column in range(0, (right - left + 1) * outputs, LANES):
            add_scaled(shifted(sums, column), shifted(taps, column), value)


@kernel
def _spread(
    spread: _Spread, masks: Array[U64], values: Array[F32], count: int, stride: int, target: Array[F32], back: bool
) -> None:
    """Adds the weights to `target` or, going `back`, `target` to the weights."""
    for index in range(count):
        own = shifted(target, index * 64 * spread.outputs)
        for plane in range(spread.planes):
            squares, value = masks[index * stride + plane], values[index * stride + plane]
            while squares:
                _spread_square(spread, plane, lowest(squares), value, own, back)
                squares = without_lowest(squares)


def _spread_of(turned: Floats) -> _Spread:
    spread = _Spread()
    spread.weights, spread.planes, spread.outputs = flat(turned), len(turned), turned.shape[3]
    spread.reach = turned.shape[1] // 2
    return spread


class SparseConvolution:
    """Of any odd size, over the first input planes. Few squares are set, so each adds its filter to those around it."""

    def __init__(self, weights: Floats) -> None:
        outputs, planes, size, across = weights.shape
        if outputs % LANES or size != across or size % 2 == 0:
            raise ValueError(f"the filters are square and odd, and come in multiples of {LANES}")
        self._turned = aligned_zeros(weights.size, np.float32).reshape(planes, size, size, outputs)
        self._turned[:] = weights[:, :, ::-1, ::-1].transpose(1, 2, 3, 0)
        self._spread = _spread_of(self._turned)

    def _run(self, spread: _Spread, planes: Planes, rows: Floats, back: bool) -> None:
        count, stride = planes.masks.shape
        if len(self._turned) > stride or rows.shape != (count, 64, self._turned.shape[3]):
            raise ValueError("the layers do not fit together")
        _spread(spread, flat(planes.masks), flat(planes.values), count, stride, flat(rows), back)

    def add(self, planes: Planes, onto: Floats) -> None:
        self._run(self._spread, planes, onto, False)

    def weight_slopes(self, planes: Planes, slopes: Floats) -> Floats:
        """For learning: from the slopes of a loss by the outputs, those by the weights."""
        turned = np.zeros_like(self._turned)
        self._run(_spread_of(turned), planes, slopes, True)
        return turned.transpose(3, 0, 1, 2)[:, :, ::-1, ::-1].copy()


class Dense:
    def __init__(self, affine: Affine) -> None:
        self._matrix, self._biases = np.ascontiguousarray(affine.weights.T), affine.biases

    def __call__(self, rows: Floats) -> Floats:
        return np.asarray(rows @ self._matrix + self._biases)
