"""The model's compiled layers as PyTorch operations, with their gradients."""

from typing import Annotated, Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from kibitz.models.human.layers import HEADS, MOST_CANDIDATES, SHARPNESS, TOKEN, WIDTH, attend, blend, sum_rows
from kibitz.native import F32, I32, Array, Struct, as_array, inline, kernel, shifted
from kibitz.native.floats import LANES, add_scaled, dot, single

_SHARES = HEADS * MOST_CANDIDATES
"""Of attention, for each candidate."""


class Grid(Struct):
    """A number for each pair of candidates."""

    cells: Annotated[Array[F32], MOST_CANDIDATES**2]


@kernel
def spread_rows(table: Array[F32], width: int, bags: Array[I32], count: int, size: int, terms: Array[F32]) -> None:
    """The reverse of sum_rows: add each bag's term to all the rows that it names."""
    for bag in range(count):
        for place in range(bag * size, (bag + 1) * size):
            if bags[place] < 0:
                break
            for column in range(0, width, LANES):
                row = shifted(table, bags[place] * width + column)
                add_scaled(row, shifted(terms, bag * width + column), single(1))


@inline
def _match_slopes(values: Array[F32], weights: Array[F32], slopes: Array[F32], size: int, matches: Array[F32]) -> None:
    """Carry the slopes of one head's output back through its softmax."""
    for candidate in range(size):
        shares, row, mean = shifted(weights, candidate * _SHARES), shifted(matches, candidate * size), single(0)
        for other in range(size):
            row[other] = dot(shifted(slopes, candidate * WIDTH), shifted(values, other * TOKEN))
            mean += shares[other] * row[other]
        for other in range(size):
            row[other] = shares[other] * (row[other] - mean) * single(SHARPNESS)


@kernel
def attend_backwards(
    tokens: Array[F32], weights: Array[F32], starts: Array[I32], count: int, slopes: Array[F32], out: Array[F32]
) -> None:
    """From the slopes of attend's output, those of its queries, keys and values."""
    matches = Grid().cells
    for position in range(count):
        first, size = starts[position], starts[position + 1] - starts[position]
        for head in range(HEADS):
            start, incoming = first * TOKEN + head * LANES, shifted(slopes, first * WIDTH + head * LANES)
            shares = shifted(weights, first * _SHARES + head * MOST_CANDIDATES)
            _match_slopes(shifted(tokens, start + 2 * WIDTH), shares, incoming, size, matches)
            for own in range(size):
                target = shifted(out, start + own * TOKEN)
                blend(target, shifted(tokens, start + WIDTH), TOKEN, shifted(matches, own * size), 1, size)
                blend(shifted(target, WIDTH), shifted(tokens, start), TOKEN, shifted(matches, own), size, size)
                blend(shifted(target, 2 * WIDTH), incoming, WIDTH, shifted(shares, own), _SHARES, size)


def flat(tensor: Tensor) -> Array[F32]:
    """A tensor as kernels take it. One that is contiguous float32 already shares its memory."""
    return as_array(tensor.detach().float().contiguous().view(-1).numpy())


class _SumRows(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, bags: NDArray[np.int32]) -> Tensor:
        ctx.table, ctx.bags = table, bags
        sums = torch.empty(len(bags), table.shape[1])
        sum_rows(flat(table), table.shape[1], as_array(bags.ravel()), len(bags), bags.shape[1], flat(sums))
        return sums.bfloat16() if torch.is_autocast_enabled("cpu") else sums

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor | None, None]:
        table, bags = ctx.table, ctx.bags
        # Adding straight into a weight's gradient spares a pass over the whole table for every batch.
        kept = isinstance(table, nn.Parameter) and table.grad is not None
        total = table.grad if kept else torch.zeros(table.shape)
        spread_rows(flat(total), table.shape[1], as_array(bags.ravel()), len(bags), bags.shape[1], flat(slopes[0]))
        return None if kept else total, None


class _Attention(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, tokens: Tensor, starts: NDArray[np.int32]) -> Tensor:
        ctx.tokens, ctx.weights, ctx.starts = tokens.float(), torch.empty(len(tokens), _SHARES), starts
        mixed = torch.empty(len(tokens), WIDTH)
        attend(flat(ctx.tokens), as_array(starts), len(starts) - 1, flat(ctx.weights), flat(mixed))
        return mixed.to(tokens.dtype)

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor, None]:
        out, starts = torch.empty_like(ctx.tokens), ctx.starts
        attend_backwards(
            flat(ctx.tokens), flat(ctx.weights), as_array(starts), len(starts) - 1, flat(slopes[0]), flat(out)
        )
        return out, None


def summed(table: Tensor, bags: NDArray[np.int32]) -> Tensor:
    """For each bag, the sum of the rows of `table` that it names."""
    return torch.as_tensor(_SumRows.apply(table, bags))  # type: ignore[no-untyped-call]


def attention(tokens: Tensor, starts: NDArray[np.int32]) -> Tensor:
    """Mix each position's candidates."""
    return torch.as_tensor(_Attention.apply(tokens, starts))  # type: ignore[no-untyped-call]


def normed(rows: Tensor) -> Tensor:
    return nn.functional.layer_norm(rows, rows.shape[1:])
