"""The forward pass of `zero`'s residual net."""

from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.formats.weights import Tensors
from kibitz.models.activations import Floats, relu
from kibitz.models.layers import MEAN, Convolution, Dense, SparseConvolution, folded, normalising
from kibitz.models.learners.encoding import encode_positions
from kibitz.models.learners.parts import MoveHead, affine, load_net
from kibitz.models.opinion import BoardNet, undrawn

KIND = "zero"
_PART = 32
"""Positions whose activations fit the processor's cache."""


def normalised(tensors: Tensors, name: str) -> Convolution:
    return Convolution(folded(tensors, f"{name}."))


class ZeroNet(BoardNet):
    def __init__(self, tensors: Tensors) -> None:
        super().__init__()
        scales, shifts = normalising(tensors, "stem.norm")
        filters = (tensors[name] for name in ("stem.near.weight", "stem.far.weight") if name in tensors)
        self._stem = [SparseConvolution(each * scales[:, None, None, None]) for each in filters]
        self._squares = tensors["stem.squares"].reshape(-1, 64).T * scales + shifts
        blocks = takewhile(
            lambda name: f"{name}.first.filters.weight" in tensors, (f"tower.{each}" for each in count())
        )
        self._tower = [(normalised(tensors, f"{name}.first"), normalised(tensors, f"{name}.second")) for name in blocks]
        self._policy, self._moves = normalised(tensors, "policy"), MoveHead(tensors, "moves")
        self._value = normalised(tensors, "value")
        self._hidden, self._result = Dense(affine(tensors, "hidden")), Dense(affine(tensors, "result"))

    def _run(self, recents: NDArray[Any]) -> tuple[Floats, Floats]:
        planes, rows = encode_positions(recents), np.empty((len(recents), *self._squares.shape), np.float32)
        rows[:] = self._squares
        for each in self._stem:
            each.add(planes, rows)
        relu(rows)
        for first, second in self._tower:
            second(first(rows), onto=rows)
        return self._moves(self._policy(rows), planes), MEAN @ self._value(rows)

    def __call__(self, recents: NDArray[Any]) -> tuple[Floats, Floats]:
        parts = [self._run(recents[start : start + _PART]) for start in range(0, len(recents), _PART)]
        logits, pooled = map(np.concatenate, zip(*parts, strict=True))
        return logits, undrawn(np.tanh(self._result(relu(self._hidden(pooled)))))


def load_zero(path: Path | None = None) -> ZeroNet:
    return load_net(path, KIND, ZeroNet)
