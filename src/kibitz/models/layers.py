"""The layers of nets that look at the board. Activations are [position, square, channel]."""

from dataclasses import dataclass

import numpy as np

from kibitz.formats.weights import Tensors
from kibitz.models.activations import Floats
from kibitz.models.convolving import convolve, filters_of
from kibitz.native import F32, Array, flat, kernel, shifted
from kibitz.native.floats import single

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
        self.filters = filters_of(affine.weights, affine.biases, -np.inf if linear else 0)

    def __call__(self, rows: Floats, onto: Floats | None = None) -> Floats:
        """With `onto`, which is overwritten, the result is added to that before the ReLU."""
        shape = len(rows), 64, self.filters.outputs
        target = np.empty(shape, np.float32) if onto is None else onto
        if (rows.shape[1:], target.shape) != ((64, self._inputs), shape):
            raise ValueError("the layers do not fit together")
        if spare := self.filters.inputs - self._inputs:
            rows = np.pad(rows, ((0, 0), (0, 0), (0, spare)))
        convolve(self.filters, rows, target, onto is not None)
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


class Dense:
    def __init__(self, affine: Affine) -> None:
        self._matrix, self._biases = np.ascontiguousarray(affine.weights.T), affine.biases

    def __call__(self, rows: Floats) -> Floats:
        return np.asarray(rows @ self._matrix + self._biases)
