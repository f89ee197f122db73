"""Convolutions for learning on a CPU. They run the players' kernels, which beat PyTorch's on a board of 8 x 8."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from kibitz.models.activations import Floats
from kibitz.models.convolving import convolve, filters_of, weight_slopes
from kibitz.models.planes import Planes
from kibitz.models.sparse import SparseConvolution
from kibitz.native.floats import LANES


def as_boards(squares: Tensor) -> Tensor:
    """From [position, square, channel] to [position, channel, rank, file], without moving anything."""
    return squares.view(len(squares), 8, 8, -1).permute(0, 3, 1, 2)


def as_squares(boards: Tensor) -> Tensor:
    return boards.permute(0, 2, 3, 1).flatten(1, 2)


def rows_of(boards: Tensor) -> Floats:
    return as_squares(boards.detach()).float().contiguous().numpy()


class _Sparse(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, planes: Planes, biases: Tensor, *weights: Tensor) -> Tensor:
        ctx.layers, ctx.planes = [SparseConvolution(each.detach().numpy()) for each in weights], planes
        rows = np.repeat(rows_of(biases[None]), len(planes.masks), 0)
        for layer in ctx.layers:
            layer.add(planes, rows)
        return as_boards(torch.from_numpy(rows))

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor | None, ...]:
        rows = rows_of(slopes[0])
        by_weights = (torch.from_numpy(layer.weight_slopes(ctx.planes, rows)) for layer in ctx.layers)
        return None, as_boards(torch.from_numpy(rows.sum(0, keepdims=True)))[0], *by_weights


class PlaneFilters(nn.Conv2d):
    """A net's first layer, over the first `inputs` planes. At 15 x 15, each square sees along every line at once."""

    def __init__(self, inputs: int, outputs: int, size: int) -> None:
        super().__init__(inputs, outputs, size, padding=size // 2, bias=False)


def filtered(planes: Planes, biases: Tensor, *filters: PlaneFilters) -> Tensor:
    """The sum of the filters' outputs and of `biases`, which are [channel, rank, file]."""
    if biases.is_cpu:
        weights = (each.weight for each in filters)
        return torch.as_tensor(_Sparse.apply(planes, biases, *weights))  # type: ignore[no-untyped-call]
    boards = as_boards(torch.from_numpy(planes.dense()).to(biases.device))
    return torch.as_tensor(sum((each(boards[:, : each.in_channels]) for each in filters), biases))


def _convolved(rows: Floats, weights: Floats) -> Tensor:
    target = np.empty((len(rows), 64, len(weights)), np.float32)
    convolve(filters_of(weights, np.zeros(len(weights), np.float32), -np.inf), rows, target, False)
    return as_boards(torch.from_numpy(target))


class _Dense(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, boards: Tensor, weights: Tensor) -> Tensor:
        ctx.rows, ctx.weights = rows_of(boards), weights.detach().numpy()
        return _convolved(ctx.rows, ctx.weights)

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor, Tensor]:
        rows, turned = rows_of(slopes[0]), ctx.weights[:, :, ::-1, ::-1].swapaxes(0, 1)
        return _convolved(rows, turned), torch.from_numpy(weight_slopes(ctx.rows, rows, turned.shape[2]))


class BoardFilters(nn.Conv2d):
    """Of 1 x 1 or 3 x 3."""

    def __init__(self, inputs: int, outputs: int, size: int = 3, *, bias: bool = True) -> None:
        super().__init__(inputs, outputs, size, padding=size // 2, bias=bias)
        self._suits_kernels = inputs % LANES == outputs % LANES == 0

    def forward(self, boards: Tensor) -> Tensor:
        # A processor with bfloat16 is left to PyTorch, which uses it.
        if not (self._suits_kernels and boards.is_cpu) or torch.is_autocast_enabled("cpu"):
            return super().forward(boards)
        sums = torch.as_tensor(_Dense.apply(boards, self.weight))  # type: ignore[no-untyped-call]
        return sums if self.bias is None else sums + self.bias[:, None, None]
