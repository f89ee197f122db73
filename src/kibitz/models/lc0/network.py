"""A residual net's forward pass in NumPy. Activations are [position, square, channel]."""

from dataclasses import dataclass
from pathlib import Path

import chess
import numpy as np

from kibitz.errors import FormatError
from kibitz.models.activations import Floats, relu, sigmoid, softmax
from kibitz.models.lc0.encoding import POLICY_PLANES, Question, classical_order, encode_positions
from kibitz.models.lc0.file import Affine, Weights, read_weights
from kibitz.models.past import Past
from kibitz.rules.conversion import decode

# For each square, its nine neighbours; 64 is off the board.
_AROUND = np.array(
    [
        [
            8 * (square // 8 + up) + square % 8 + across
            if 0 <= square // 8 + up < 8 and 0 <= square % 8 + across < 8
            else 64
            for up in (-1, 0, 1)
            for across in (-1, 0, 1)
        ]
        for square in chess.SQUARES
    ]
)


@dataclass(frozen=True)
class Opinion:
    moves: dict[chess.Move, float]
    """Likeliest first."""
    wdl: tuple[float, float, float]


class _Layer:
    def __init__(self, affine: Affine) -> None:
        self._is_wide, self._biases = affine.weights.shape[2:] == (3, 3), affine.biases
        self._matrix = np.ascontiguousarray(np.moveaxis(affine.weights, 1, -1).reshape(len(affine.weights), -1).T)

    def __call__(self, rows: Floats) -> Floats:
        shape = rows.shape[:-1]
        if self._is_wide:
            rows = np.concatenate([rows, np.zeros_like(rows[:, :1])], 1).take(_AROUND, 1)
        result = rows.reshape(np.prod(shape), -1) @ self._matrix
        result += self._biases
        return np.asarray(result.reshape(*shape, -1))


def _by_channel(rows: Floats) -> Floats:
    return rows.swapaxes(1, 2).reshape(len(rows), -1)


class ResidualNet:
    def __init__(self, weights: Weights) -> None:
        self._input, self._policy, self._value = (
            _Layer(weights.input),
            [*map(_Layer, weights.policy)],
            [*map(_Layer, weights.value)],
        )
        self._blocks = [
            (_Layer(each.first), _Layer(each.second), [*map(_Layer, each.excitation or ())]) for each in weights.blocks
        ]
        self._order = classical_order() if weights.policy[1].weights.ndim == 2 else None
        self._past = Past()

    def run(self, planes: Floats) -> tuple[Floats, Floats]:
        """The policy's logits by `policy_place`, and the mover's chances to win, draw and lose."""
        rows = relu(self._input(planes))
        for first, second, excitation in self._blocks:
            change = second(relu(first(rows)))
            if excitation:
                gates, width = excitation[1](relu(excitation[0](change.sum(1) / 64)))[:, None], rows.shape[2]
                change = change * sigmoid(gates[..., :width]) + gates[..., width:]
            rows = relu(rows + change)
        if self._order is None:
            policy = _by_channel(self._policy[1](relu(self._policy[0](rows))))
        else:
            policy = np.zeros((len(rows), 64 * POLICY_PLANES), np.float32)
            policy[:, self._order] = self._policy[1](_by_channel(relu(self._policy[0](rows))))
        value = self._value[2](relu(self._value[1](_by_channel(relu(self._value[0](rows))))))
        return policy, softmax(value) if value.shape[1] == 3 else (1 + np.tanh(value) * [1, 0, -1]) * [0.5, 0, 0.5]

    def judge(self, board: chess.Board) -> Opinion:
        """For a board that has passed `validate` and has a legal move."""
        past = self._past
        past.follow(board)
        pads = (past.root.occupied, past.root.turn) != (0xFFFF_0000_0000_FFFF, chess.WHITE) or past.root.chess960
        question = np.array([(0, 0, len(past.codes), pads)], Question.dtype)
        encoded = encode_positions(question, past.starts, np.array(past.codes, np.uint16))
        policy, wdl = self.run(encoded.planes)
        shares = softmax(policy[0, encoded.places[0, encoded.places[0] >= 0]])
        order = np.argsort(-shares, kind="stable")
        moves = (decode(code, board.chess960) for code in encoded.moves[0, order].tolist())
        return Opinion(dict(zip(moves, shares[order].tolist(), strict=True)), tuple(wdl[0].tolist()))


def load_residual_net(path: Path) -> ResidualNet:
    """Raises FormatError."""
    net = ResidualNet(read_weights(path))
    try:
        net.judge(chess.Board())
    except (ValueError, IndexError):
        raise FormatError(f"{path} is damaged: its layers do not fit together") from None
    return net
