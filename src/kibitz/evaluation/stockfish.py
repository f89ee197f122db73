"""Evaluating with one of Stockfish's nets. Its first layer is rearranged as ours is, with a zone for each king square.

`layers` holds each stack's weights. `offsets` holds each stack's biases, and then each feature's material by stack.
"""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.accumulators import accumulate, sums_at, view_in
from kibitz.evaluation.evaluator import Evaluation, Evaluator
from kibitz.evaluation.features import FEATURES, feature_of
from kibitz.evaluation.scores import PAWN_SCORE, Scale
from kibitz.formats.stockfish_net import (
    FIRST_OUTPUTS,
    KING_SQUARES,
    MAX_WIDTH,
    PLANES,
    SECOND_OUTPUTS,
    STACKS,
    Layer,
    read_net,
)
from kibitz.native import (
    I8,
    I32,
    U8,
    Array,
    Struct,
    aligned_zeros,
    inline,
    kernel,
    lowest,
    popcount,
    shifted,
    without_lowest,
)
from kibitz.native.tiles import QUAD_OUTPUTS, TILE, add_quad, nonzero_quads, pair
from kibitz.rules.position import Position, occupancy

UNIT = 0.55
"""One of Stockfish's units as a score of ours, by regression. With it the search's margins fit both kinds of net."""
SCALE = Scale(PAWN_SCORE, 377 * UNIT, 71 * UNIT)
"""Stockfish's own model of its results, in the middlegame."""
_BIASES = 64
_HIDDEN = FIRST_OUTPUTS - 1
"""The first layer's last output skips the other layers."""
_LATER_WEIGHTS = SECOND_OUTPUTS * 32 + TILE


class _Inputs(Struct):
    values: Annotated[Array[U8], MAX_WIDTH]


class _Sums(Struct):
    values: Annotated[Array[I32], QUAD_OUTPUTS]


@inline
def _divided(value: int, divisor: int) -> int:
    """Towards zero, as in C."""
    return value // divisor if value >= 0 else -(-value // divisor)


@inline
def _material(evaluator: Evaluator, position: Position, stack: int) -> int:
    table, rest, total = shifted(evaluator.offsets, STACKS * _BIASES + stack), occupancy(position), 0
    own, other = view_in(evaluator, position, position.side), view_in(evaluator, position, position.side ^ 1)
    while rest:
        piece, square = position.board[lowest(rest)], lowest(rest)
        total += table[STACKS * feature_of(piece, square, own)] - table[STACKS * feature_of(piece, square, other)]
        rest = without_lowest(rest)
    return _divided(total, 2)


@inline
def _weigh(inputs: Array[U8], count: int, weights: Array[I8], outputs: Array[I32]) -> None:
    """QUAD_OUTPUTS sums. Most inputs are zero, and are passed over in fours."""
    sums = _Sums().values
    for output in range(QUAD_OUTPUTS):
        sums[output] = 0
    for first in range(0, count, 4 * TILE):
        quads = nonzero_quads(shifted(inputs, first))
        while quads and first + 4 * lowest(quads) < count:
            index = first + 4 * lowest(quads)
            add_quad(sums, shifted(inputs, index), shifted(weights, index * QUAD_OUTPUTS))
            quads = without_lowest(quads)
    for output in range(QUAD_OUTPUTS):
        outputs[output] = sums[output]


@inline
def _positional(evaluator: Evaluator, inputs: Array[U8], stack: int) -> int:
    sums, biases = _Sums().values, shifted(evaluator.offsets, stack * _BIASES)
    weights = shifted(evaluator.layers, stack * (evaluator.width * FIRST_OUTPUTS + _LATER_WEIGHTS))
    _weigh(inputs, evaluator.width, weights, sums)
    for index in range(_HIDDEN):
        value = sums[index] + biases[index]
        inputs[index], inputs[_HIDDEN + index] = min(value * value >> 19, 127), min(max(value >> 6, 0), 127)
    inputs[2 * _HIDDEN] = inputs[2 * _HIDDEN + 1] = 0
    total = _divided((sums[_HIDDEN] + biases[_HIDDEN]) * 600 * 16, 127 * 64) + biases[FIRST_OUTPUTS + SECOND_OUTPUTS]
    weights = shifted(weights, evaluator.width * FIRST_OUTPUTS)
    for first in range(0, SECOND_OUTPUTS, QUAD_OUTPUTS):
        _weigh(inputs, 32, shifted(weights, first * 32), sums)
        for index in range(QUAD_OUTPUTS):
            value = min(max(sums[index] + biases[FIRST_OUTPUTS + first + index] >> 6, 0), 127)
            total += value * weights[SECOND_OUTPUTS * 32 + first + index]
    return total


@kernel
def raw_value(evaluator: Evaluator, line: Array[Position], ply: int) -> int:
    """The sum of the net's two outputs, in Stockfish's units, which its `eval` calls the NNUE evaluation."""
    accumulate(evaluator, line, ply)
    position, inputs, half = line[ply], _Inputs().values, evaluator.width >> 1
    for other in range(2):
        sums, products = sums_at(evaluator, ply, position.side ^ other), shifted(inputs, other * half)
        for lane in range(0, half, TILE):
            pair(shifted(products, lane), shifted(sums, lane), shifted(sums, half + lane))
    stack = popcount(occupancy(position)) - 1 >> 2
    return _divided(_material(evaluator, position, stack), 16) + _divided(_positional(evaluator, inputs, stack), 16)


@kernel
def evaluate_stockfish(evaluator: Evaluator, line: Array[Position], ply: int) -> int:
    return int(UNIT * raw_value(evaluator, line, ply))


def _rearrange(table: NDArray[Any], rows: NDArray[Any]) -> None:
    """Stockfish counts king squares from the far end, mirrors the king to the other wing, and merges the kings."""
    planes, squares = np.minimum(np.arange(12), PLANES - 1), np.arange(64) ^ 7
    for zone, features in enumerate(rows.reshape(KING_SQUARES, 12, 64, -1)):
        features[:] = table[zone ^ 28][planes[:, None], squares]


def _in_quads(layer: Layer) -> NDArray[np.int8]:
    """As `add_quad` reads them."""
    outputs, inputs = layer.weights.shape
    return layer.weights.reshape(outputs // QUAD_OUTPUTS, QUAD_OUTPUTS, inputs // 4, 4).swapaxes(1, 2).ravel()


def load_net(path: Path) -> Evaluation:
    """Raises FormatError."""
    net = read_net(path)
    width, features = len(net.biases), KING_SQUARES * FEATURES
    weights, offsets = (
        aligned_zeros((features + 1) * width, np.int16),
        np.zeros(STACKS * (_BIASES + features), np.int32),
    )
    _rearrange(net.weights, weights[:-width])
    weights[-width:] = net.biases
    _rearrange(net.material, offsets[STACKS * _BIASES :])
    layers = aligned_zeros(STACKS * (width * FIRST_OUTPUTS + _LATER_WEIGHTS), np.int8)
    for number, (first, second, third) in enumerate(net.stacks):
        biases = np.concatenate([first.biases, second.biases, third.biases])
        offsets[number * _BIASES :][: len(biases)] = biases
        stack = np.concatenate([_in_quads(first), _in_quads(second), third.weights[0]])
        layers.reshape(STACKS, -1)[number, : len(stack)] = stack
    return Evaluation(evaluate_stockfish, SCALE, weights, offsets, width, STACKS, KING_SQUARES, layers=layers)
