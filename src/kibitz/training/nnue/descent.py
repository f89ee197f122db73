"""How the NNUE's weights follow their slopes."""

import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.nnue import FEATURES, MAX_OUTPUT, OUTPUT_UNIT, ZONES
from kibitz.formats.weights import Tensors
from kibitz.native.floats import LANES
from kibitz.training.nnue.adam import Adam
from kibitz.training.nnue.passes import BIAS_ROW, OUTPUT_ROW

# As shares of the rate.
_SHARED_STEP, _OWN_STEP, _PULL, _DECAY = 0.7, 0.5, 0.5, 0.1
_DECAY_EVERY = 8


def _by_zone(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    return weights[:, :BIAS_ROW].reshape(len(weights), ZONES, FEATURES, LANES)


class Descent:
    """Kings are seldom in some zones. So each zone also follows the slopes of all, and is pulled towards their mean."""

    def __init__(self, weights: NDArray[np.float32]) -> None:
        self._own, self._shared = Adam(weights), Adam(np.zeros((len(weights), FEATURES, LANES), np.float32))
        self.weights, self.slopes = weights, self._own.slopes

    @property
    def steps(self) -> int:
        return self._own.steps

    @property
    def state(self) -> Tensors:
        return {"weights": self.weights, "moments": self._own.moments, "shared moments": self._shared.moments}

    def resume(self, state: Tensors, steps: int) -> None:
        for name, tensor in self.state.items():
            tensor[:] = state[name]
        self._own.steps = self._shared.steps = steps

    def step(self, rate: float) -> None:
        zones, outputs = _by_zone(self.weights), self.weights[:, OUTPUT_ROW:]
        _by_zone(self.slopes).sum(1, out=self._shared.slopes)
        self._shared.weights[:] = 0
        self._shared.step(_SHARED_STEP * rate)
        zones += self._shared.weights[:, None]
        self._own.step(_OWN_STEP * rate)
        if self.steps % _DECAY_EVERY == 1:
            zones -= _DECAY_EVERY * _PULL * rate * (zones - zones.mean(1, keepdims=True))
            self.weights *= 1 - _DECAY_EVERY * _DECAY * rate
        np.clip(outputs, -MAX_OUTPUT / OUTPUT_UNIT, MAX_OUTPUT / OUTPUT_UNIT, out=outputs)
