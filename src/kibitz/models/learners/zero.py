"""The forward pass of `zero`'s residual net: one kernel, which takes a few positions at a time through every layer."""

import math
from itertools import count, takewhile
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kibitz.formats.weights import Tensors
from kibitz.models.activations import Floats
from kibitz.models.convolving import GROUP, Filters, apply_filters, room_for
from kibitz.models.layers import Convolution, folded, normalising
from kibitz.models.learners.encoding import PLANES, paint
from kibitz.models.learners.parts import MoveHead, Scorer, affine, affine_map, load_net, score_moves
from kibitz.models.opinion import BoardNet
from kibitz.models.sparse import SparseConvolution, Spread, spread_planes
from kibitz.native import F32, I32, U64, Array, Pointer, Struct, aligned_zeros, as_array, flat, kernel, shifted
from kibitz.native.bands import BAND, add_scaled, copy, copy_raised
from kibitz.native.floats import single
from kibitz.rules.moves import MAX_MOVES
from kibitz.rules.pieces import NOWHERE
from kibitz.rules.recent import Recent

KIND = "zero"


class _Net(Struct):
    width: int
    squares: Array[F32]  # the first layer's biases
    stem: Array[Spread]
    stem_count: int
    tower: Array[Filters]  # two for each block
    blocks: int
    policy: Pointer[Filters]
    moves: Pointer[Scorer]
    value: Pointer[Filters]
    hidden: Array[F32]  # for `affine_map`, from the sum over the squares
    result: Array[F32]  # weights, then the bias
    rows: Array[F32]  # room for a group's activations
    others: Array[F32]  # as much again
    factors: Array[F32]


class _Inputs(Struct):
    masks: Annotated[Array[U64], PLANES]
    values: Annotated[Array[F32], PLANES]
    places: Annotated[Array[Array[I32]], GROUP, MAX_MOVES]


@kernel
def _stem(net: _Net, recent: Recent, inputs: _Inputs, places: Array[I32], rows: Array[F32]) -> None:
    for plane in range(PLANES):
        inputs.masks[plane], inputs.values[plane] = NOWHERE, 1
    paint(recent, inputs.masks, inputs.values, places)
    for band in range(0, 64 * net.width, BAND):
        copy(shifted(rows, band), shifted(net.squares, band))
    for index in range(net.stem_count):
        spread_planes(net.stem[index], inputs.masks, inputs.values, rows, False)
    for band in range(0, 64 * net.width, BAND):
        copy_raised(shifted(rows, band), shifted(rows, band), single(0))


@kernel
def _value(net: _Net, rows: Array[F32]) -> float:
    """Overwrites `rows`."""
    width, hidden = net.width, shifted(rows, net.width)
    for square in range(1, 64):
        for band in range(0, width, BAND):
            add_scaled(shifted(rows, band), shifted(rows, square * width + band), single(1))
    affine_map(net.hidden, width, rows, hidden)
    total = net.result[width]
    for channel in range(width):
        total += max(hidden[channel], single(0)) * net.result[channel]
    return math.tanh(total)


@kernel
def _judge(net: _Net, recents: Array[Recent], count: int, logits: Array[F32], chances: Array[F32]) -> None:
    inputs, size = _Inputs(), 64 * net.width
    for first in range(0, count, GROUP):
        group = min(count - first, GROUP)
        for index in range(group):
            _stem(net, recents[first + index], inputs, inputs.places[index], shifted(net.rows, index * size))
        for block in range(net.blocks):
            apply_filters(net.tower[2 * block], net.rows, group, net.others, False, net.factors)
            apply_filters(net.tower[2 * block + 1], net.others, group, net.rows, True, net.factors)
        for index in range(group):
            number, rows = first + index, shifted(net.rows, index * size)
            apply_filters(net.policy, rows, 1, net.others, False, net.factors)
            own = shifted(logits, number * MAX_MOVES)
            score_moves(net.moves, inputs.places[index], recents[number].count, net.others, own)
            apply_filters(net.value, rows, 1, net.others, False, net.factors)
            value = _value(net, net.others)
            chances[3 * number], chances[3 * number + 2] = (1 + value) / 2, (1 - value) / 2


def _array_of(structs: list[Any], kind: type[Struct]) -> Array[Any]:
    """Copies, which do not keep alive what they point to."""
    array = aligned_zeros(len(structs), kind.dtype)
    for index, each in enumerate(structs):
        array[index : index + 1] = each.memory
    return as_array(array)


class ZeroNet(BoardNet):
    """Raises KeyError or ValueError if the tensors do not make a net."""

    def __init__(self, tensors: Tensors) -> None:
        super().__init__()
        scales, shifts = normalising(tensors, "stem.norm")
        filters = (tensors[name] for name in ("stem.near.weight", "stem.far.weight") if name in tensors)
        stem = [SparseConvolution(each * scales[:, None, None, None]).spread for each in filters]
        blocks = takewhile(
            lambda name: f"{name}.first.filters.weight" in tensors, (f"tower.{each}" for each in count())
        )
        names = ["policy", "value", *(f"{block}.{half}" for block in blocks for half in ("first", "second"))]
        layers = [folded(tensors, f"{name}.") for name in names]
        hidden, result, moves = affine(tensors, "hidden"), affine(tensors, "result"), MoveHead(tensors, "moves").scorer
        width, net = moves.width, _Net()
        if (
            any(each.weights.shape[:2] + each.biases.shape != (width,) * 3 for each in (*layers, hidden))
            or any(each.outputs != width or each.planes > PLANES for each in stem)
            or (tensors["stem.squares"].shape, result.weights.shape) != ((width, 8, 8), (1, width))
        ):
            raise ValueError("the layers do not fit together")
        net.policy, net.value, *tower = (Convolution(each).filters for each in layers)
        net.width, net.moves, net.squares = (
            width,
            moves,
            flat(tensors["stem.squares"].reshape(-1, 64).T * scales + shifts),
        )
        net.stem, net.stem_count = _array_of(stem, Spread), len(stem)
        net.tower, net.blocks = _array_of(tower, Filters), len(tower) // 2
        net.hidden = flat(np.vstack([hidden.weights.T / 64, hidden.biases]))
        net.result = flat(np.append(result.weights, result.biases[0]))
        net.rows, net.others = map(as_array, aligned_zeros(2 * GROUP * 64 * width, np.float32).reshape(2, -1))
        net.factors = room_for(2 * width)
        self._net, self._pointed_to = net, (stem, tower)

    def __call__(self, recents: NDArray[Any]) -> tuple[Floats, Floats]:
        logits, chances = np.zeros((len(recents), MAX_MOVES), np.float32), np.zeros((len(recents), 3), np.float32)
        _judge(self._net, as_array(recents), len(recents), flat(logits), flat(chances))
        return logits, chances


def load_zero(path: Path | None = None) -> ZeroNet:
    return load_net(path, KIND, ZeroNet)
