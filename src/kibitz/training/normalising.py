"""Batch normalisation, a shortcut and a ReLU in two passes each way. On a CPU, PyTorch's cost more than the filters.

Whatever is kept by channel is repeated for each square, so that the loops are long enough to vectorise.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from kibitz.models.activations import Floats
from kibitz.native import F32, Array, flat, kernel, shifted
from kibitz.native.floats import single
from kibitz.training.convolving import as_boards, rows_of


@kernel
def _sum_moments(rows: Array[F32], count: int, size: int, sums: Array[F32]) -> None:
    for index in range(count):
        own, squares = shifted(rows, index * size), shifted(sums, size)
        for place in range(size):
            sums[place] += own[place]
            squares[place] += own[place] * own[place]


@kernel
def _activate(
    rows: Array[F32], count: int, size: int, terms: Array[F32], onto: Array[F32], step: int, out: Array[F32]
) -> None:
    """`terms` are the factors and the shifts. `step` is from one position's shortcut to the next."""
    for index in range(count):
        own, shortcut, target = shifted(rows, index * size), shifted(onto, index * step), shifted(out, index * size)
        for place in range(size):
            total = own[place] * terms[place] + terms[size + place] + shortcut[place]
            target[place] = total if total > 0 else single(0)


@kernel
def _sum_slopes(
    rows: Array[F32], out: Array[F32], slopes: Array[F32], count: int, size: int, passed: Array[F32], sums: Array[F32]
) -> None:
    """`passed` gets the slopes that the ReLU lets through."""
    for first in range(0, count * size, size):
        for place in range(size):
            slope = slopes[first + place]
            passed[first + place] = slope if out[first + place] > 0 else single(0)
        for place in range(size):
            sums[place] += passed[first + place]
            sums[size + place] += passed[first + place] * rows[first + place]


@kernel
def _combine(rows: Array[F32], passed: Array[F32], count: int, size: int, terms: Array[F32], out: Array[F32]) -> None:
    for first in range(0, count * size, size):
        for place in range(size):
            at = first + place
            out[at] = passed[at] * terms[place] + rows[at] * terms[size + place] + terms[2 * size + place]


def _by_square(*by_channel: Floats) -> Array[F32]:
    return flat(np.tile(np.array(by_channel, np.float32), 64))


class _Activated(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, boards: Tensor, gains: Tensor, biases: Tensor, onto: Tensor | None, norm: Any) -> Tensor:
        rows = ctx.rows = rows_of(boards)
        count, size, sums = len(rows), rows[0].size, np.zeros((2, *rows.shape[1:]), np.float32)
        _sum_moments(flat(rows), count, size, flat(sums))
        ctx.mean, square = sums.mean(1, np.float64) / count
        variance = np.maximum(square - ctx.mean**2, 0)
        norm.running_mean.lerp_(torch.from_numpy(ctx.mean).float(), norm.momentum)
        norm.running_var.lerp_(torch.from_numpy(variance / (1 - 1 / (64 * count))).float(), norm.momentum)
        ctx.spread = np.sqrt(variance + norm.eps)
        ctx.scales, ctx.out = gains.detach().numpy() / ctx.spread, np.empty_like(rows)
        terms = _by_square(ctx.scales, biases.detach().numpy() - ctx.scales * ctx.mean)
        shortcut, step = (np.zeros(size, np.float32), 0) if onto is None else (rows_of(onto), size)
        _activate(flat(rows), count, size, terms, flat(shortcut), step, flat(ctx.out))
        return as_boards(torch.from_numpy(ctx.out))

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor | None, ...]:
        rows, passed, out = ctx.rows, np.empty_like(ctx.rows), np.empty_like(ctx.rows)
        count, size, sums = len(rows), rows[0].size, np.zeros((2, *rows.shape[1:]), np.float32)
        _sum_slopes(flat(rows), flat(ctx.out), flat(rows_of(slopes[0])), count, size, flat(passed), flat(sums))
        by_bias, weighted = sums.sum(1, np.float64)
        by_gain = (weighted - by_bias * ctx.mean) / ctx.spread
        # Every input moves the batch's mean and spread too.
        tilt = -ctx.scales * by_gain / ctx.spread / (64 * count)
        terms = _by_square(ctx.scales, tilt, -ctx.scales * by_bias / (64 * count) - tilt * ctx.mean)
        _combine(flat(rows), flat(passed), count, size, terms, flat(out))
        by_weights = (torch.from_numpy(each).float() for each in (by_gain, by_bias))
        by_shortcut = as_boards(torch.from_numpy(passed)) if ctx.needs_input_grad[3] else None
        return as_boards(torch.from_numpy(out)), *by_weights, by_shortcut, None


def activated(norm: nn.BatchNorm2d, boards: Tensor, onto: Tensor | None = None) -> Tensor:
    """ReLU(norm(boards) + onto)."""
    if norm.training and boards.is_cpu and not torch.is_autocast_enabled("cpu"):
        return torch.as_tensor(_Activated.apply(boards, norm.weight, norm.bias, onto, norm))  # type: ignore[no-untyped-call]
    return torch.relu_(norm(boards) if onto is None else norm(boards) + onto)
