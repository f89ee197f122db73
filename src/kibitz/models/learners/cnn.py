"""The forward pass of `cnn`, which sees only the pieces on the board, and judges only moves."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.formats.weights import Tensors
from kibitz.models.activations import Floats, relu
from kibitz.models.layers import Convolution, Dense
from kibitz.models.learners.encoding import encode_positions
from kibitz.models.learners.parts import MoveHead, affine, load_net
from kibitz.models.opinion import BoardNet
from kibitz.models.sparse import SparseConvolution

KIND = "cnn"


class ConvolutionalNet(BoardNet):
    def __init__(self, tensors: Tensors) -> None:
        super().__init__()
        self._first, self._squares = SparseConvolution(tensors["first.weight"]), tensors["squares"].reshape(-1, 64).T
        self._second, self._fourth = Convolution(affine(tensors, "second")), Convolution(affine(tensors, "fourth"))
        self._pooled, self._moves = Dense(affine(tensors, "pooled")), MoveHead(tensors, "moves")

    def __call__(self, recents: NDArray[Any]) -> tuple[Floats, Floats]:
        planes, rows = encode_positions(recents), np.empty((len(recents), *self._squares.shape), np.float32)
        rows[:] = self._squares
        self._first.add(planes, rows)
        rows = self._second(relu(rows))
        quarters = rows.reshape(len(rows), 2, 4, 2, 4, -1).max((2, 4))
        rows += self._pooled(quarters.reshape(len(rows), -1))[:, None]
        return self._moves(self._fourth(rows), planes), np.full((len(rows), 3), 1 / 3, np.float32)


def load_cnn(path: Path | None = None) -> ConvolutionalNet:
    return load_net(path, KIND, ConvolutionalNet)
