"""The forward pass of a residual net in Lc0's format."""

from pathlib import Path
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.models.activations import Floats, relu, sigmoid, softmax
from kibitz.models.layers import MEAN, Convolution, Dense, add_gated
from kibitz.models.lc0.encoding import POLICY_PLANES, classical_order, encode_positions
from kibitz.models.lc0.file import Weights, read_weights
from kibitz.models.opinion import BoardNet, undrawn


def _by_channel(rows: Floats) -> Floats:
    return rows.swapaxes(1, 2).reshape(len(rows), -1)


class ResidualNet(BoardNet):
    def __init__(self, weights: Weights) -> None:
        super().__init__()
        self._input = Convolution(weights.input)
        self._blocks = [
            (Convolution(each.first), Convolution(each.second, linear=True), [*map(Dense, each.excitation or ())])
            for each in weights.blocks
        ]
        features, moves = weights.policy
        self._order = classical_order() if moves.weights.ndim == 2 else None
        self._policy = Convolution(features), Convolution(moves, linear=True) if self._order is None else Dense(moves)
        self._value = Convolution(weights.value[0]), Dense(weights.value[1]), Dense(weights.value[2])

    def run(self, planes: Floats) -> tuple[Floats, Floats]:
        """The logit of every place for a move, and the mover's chances to win, draw and lose."""
        rows = self._input(planes)
        for first, second, excitation in self._blocks:
            change = second(first(rows))
            if excitation:
                gates, shifts = np.split(excitation[1](relu(excitation[0](MEAN @ change))), 2, 1)
                add_gated(rows, change, sigmoid(gates), shifts)
            else:
                rows = relu(rows + change)
        if self._order is None:
            policy = _by_channel(self._policy[1](self._policy[0](rows)))
        else:
            policy = np.zeros((len(rows), 64 * POLICY_PLANES), np.float32)
            policy[:, self._order] = self._policy[1](_by_channel(self._policy[0](rows)))
        value = self._value[2](relu(self._value[1](_by_channel(self._value[0](rows)))))
        return policy, softmax(value) if value.shape[1] == 3 else undrawn(np.tanh(value))

    def __call__(self, recents: NDArray[Any]) -> tuple[Floats, Floats]:
        planes = encode_positions(recents)
        policy, chances = self.run(planes.dense())
        return np.take_along_axis(policy, planes.places, 1), chances


def load_residual_net(path: Path) -> ResidualNet:
    """Raises FormatError."""
    weights = read_weights(path)
    try:
        net = ResidualNet(weights)
        net.judge(chess.Board())
    except (ValueError, IndexError):
        raise FormatError(f"{path} is damaged: its layers do not fit together") from None
    return net
