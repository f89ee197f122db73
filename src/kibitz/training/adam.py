"""AdamW on NumPy arrays, for the models that are small enough to need no PyTorch."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from kibitz.native import F32, Array, aligned_zeros, as_array, fastmath
from kibitz.native.floats import single

_MEAN_MEMORY, _SQUARE_MEMORY = 0.9, 0.999


@fastmath
def _step(
    weights: Array[F32], slopes: Array[F32], means: Array[F32], squares: Array[F32], count: int, rate: F32, kept: F32
) -> None:
    for index in range(count):
        slope = slopes[index]
        means[index] += single(1 - _MEAN_MEMORY) * (slope - means[index])
        squares[index] += single(1 - _SQUARE_MEMORY) * (slope * slope - squares[index]) + single(1e-18)
        means[index] = means[index] if abs(means[index]) > single(1e-20) else single(0)  # denormals are slow
        weights[index] = kept * weights[index] - rate * means[index] / (math.sqrt(squares[index]) + single(1e-8))
        slopes[index] = 0


@dataclass
class Adam:
    weights: NDArray[np.float32]
    decay: float = 0.0
    steps: int = 0
    slopes: NDArray[np.float32] = field(init=False)
    moments: NDArray[np.float32] = field(init=False)

    def __post_init__(self) -> None:
        self.slopes = aligned_zeros(self.weights.size, np.float32).reshape(self.weights.shape)
        self.moments = np.zeros((2, self.weights.size), np.float32)

    def step(self, rate: float) -> None:
        """Follow `slopes` downhill, and clear them."""
        self.steps += 1
        unbiased = rate * (1 - _SQUARE_MEMORY**self.steps) ** 0.5 / (1 - _MEAN_MEMORY**self.steps)
        arrays = (as_array(each.ravel()) for each in (self.weights, self.slopes, *self.moments))
        weights, slopes, means, squares = arrays
        _step(weights, slopes, means, squares, self.weights.size, unbiased, 1 - rate * self.decay)
