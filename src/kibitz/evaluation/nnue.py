"""The neural evaluation: each side's view of the pieces is summed, clipped, squared and weighted.

A view has the board turned so that its side plays up, and mirrored so that its king is on the queen's side.
The weights are rows of `width`: one for each feature in each zone that the king can be in, the biases, then the
mover's and the other's for each bucket. A net has one zone, or all of ZONES.
"""

from pathlib import Path

import numpy as np

from kibitz.errors import FormatError
from kibitz.evaluation.evaluator import Evaluation, Evaluator
from kibitz.evaluation.scores import LOGIT, Scale
from kibitz.formats.weights import SHIPPED, Tensors, load_weights
from kibitz.native import (
    I16,
    U64,
    Array,
    aligned_zeros,
    inline,
    kernel,
    lowest,
    popcount,
    shifted,
    without_lowest,
)
from kibitz.native.vectors import CLIP, LANES, add, add_subtract, add_subtract_two, clipped_square_dot, copy, subtract
from kibitz.rules.pieces import KING
from kibitz.rules.position import Position, king_square, occupancy

KIND, VERSION = "nnue", 1
FEATURES, ZONES = 12 * 64, 4
OUTPUT_UNIT, MAX_OUTPUT = 64, 127
"""An output weight of 1 is stored as OUTPUT_UNIT; an input weight of 1 as CLIP."""
MAX_WIDTH = 2048
_TURN_BITS = 7


@inline
def _zone_of(king: int) -> int:
    """In a view: the corner of the first rank, the middle of it, the second rank, or further up."""
    return king >> 1 if king < 8 else 2 if king < 16 else 3


@inline
def view_of(king: int, colour: int, zones: int) -> int:
    """How `colour` sees features with its king on `king`: its zone's first row, over the bits that turn the board."""
    turn = colour * (64 | 56) ^ (7 if king & 4 else 0)
    return min(_zone_of((king ^ turn) & 63), zones - 1) * FEATURES << _TURN_BITS | turn


@inline
def feature_of(piece: int, square: int, view: int) -> int:
    return (view >> _TURN_BITS) + ((piece << 6 | square) ^ view & (1 << _TURN_BITS) - 1)


@inline
def bucket_of(men: int, buckets: int) -> int:
    return (men - 2) * buckets >> 5


@inline
def _view(evaluator: Evaluator, position: Position, colour: int) -> int:
    return view_of(king_square(position, colour), colour, evaluator.zones)


@inline
def _row(evaluator: Evaluator, index: int) -> Array[I16]:
    return shifted(evaluator.weights, index * evaluator.width)


@inline
def _piece_row(evaluator: Evaluator, position: Position, squares: U64, view: int) -> Array[I16]:
    """The row of the piece on the first of `squares`."""
    return _row(evaluator, feature_of(position.board[lowest(squares)], lowest(squares), view))


@inline
def _sums(evaluator: Evaluator, ply: int, colour: int) -> Array[I16]:
    return shifted(evaluator.sums, (2 * ply + colour) * evaluator.width)


@kernel
def _add_pieces(evaluator: Evaluator, position: Position, squares: U64, view: int, sums: Array[I16]) -> None:
    while squares:
        add(evaluator.width, sums, sums, _piece_row(evaluator, position, squares, view))
        squares = without_lowest(squares)


@inline
def _refresh(evaluator: Evaluator, position: Position, view: int, sums: Array[I16]) -> None:
    copy(evaluator.width, sums, _row(evaluator, evaluator.zones * FEATURES))
    _add_pieces(evaluator, position, occupancy(position), view, sums)


@inline
def _follow(evaluator: Evaluator, before: Position, after: Position, ply: int) -> None:
    """Bring the sums from `before` to `after`, one ply later."""
    changed = (before.colours[0] ^ after.colours[0]) | (before.colours[1] ^ after.colours[1])
    changed |= before.kinds[KING] ^ after.kinds[KING]  # in Chess960, king and rook may trade places
    gone, come, width = changed & occupancy(before), changed & occupancy(after), evaluator.width
    for colour in range(2):
        view = _view(evaluator, after, colour)
        old, new = _sums(evaluator, ply - 1, colour), _sums(evaluator, ply, colour)
        if view != _view(evaluator, before, colour):
            _refresh(evaluator, after, view, new)
        elif popcount(come) == 1:
            plus, minus = _piece_row(evaluator, after, come, view), _piece_row(evaluator, before, gone, view)
            if without_lowest(gone):
                add_subtract_two(
                    width, new, old, plus, minus, _piece_row(evaluator, before, without_lowest(gone), view)
                )
            else:
                add_subtract(width, new, old, plus, minus)
        else:  # castling, or a null move
            copy(width, new, old)
            _add_pieces(evaluator, after, come, view, new)
            rest = gone
            while rest:
                subtract(width, new, new, _piece_row(evaluator, before, rest, view))
                rest = without_lowest(rest)


@kernel
def evaluate_net(evaluator: Evaluator, line: Array[Position], ply: int) -> int:
    """Sums are brought up to date only here, so moves whose positions are never evaluated cost nothing."""
    known = ply
    while known > 0 and evaluator.summed[known] != line[known].key:
        known -= 1
    if evaluator.summed[known] != line[known].key:
        for colour in range(2):
            _refresh(evaluator, line[0], _view(evaluator, line[0], colour), _sums(evaluator, 0, colour))
        evaluator.summed[0] = line[0].key
    for later in range(known + 1, ply + 1):
        _follow(evaluator, line[later - 1], line[later], later)
        evaluator.summed[later] = line[later].key
    side, bucket = line[ply].side, bucket_of(popcount(occupancy(line[ply])), evaluator.buckets)
    total = evaluator.offsets[bucket] * CLIP
    for other in range(2):
        weights = _row(evaluator, evaluator.zones * FEATURES + 1 + 2 * bucket + other)
        total += clipped_square_dot(evaluator.width, _sums(evaluator, ply, side ^ other), weights)
    return int(total * (LOGIT / (CLIP * CLIP * OUTPUT_UNIT)))


def load_net(path: Path | None = None) -> Evaluation:
    """The net in a file, or the shipped one. Raises FormatError."""
    path = path or SHIPPED / "nnue.safetensors"
    return net_of(load_weights(path, KIND, VERSION)[0], path)


def net_of(tensors: Tensors, path: Path) -> Evaluation:
    """Raises FormatError."""
    try:
        rows, offsets, scale = tensors["rows"], tensors["offsets"], Scale(*tensors["scale"].tolist())
        (count, width), (buckets,) = rows.shape, offsets.shape
        zones, rest = divmod(count - 1 - 2 * buckets, FEATURES)
        if not (0 < width <= MAX_WIDTH and width % LANES == 0 and buckets and zones in (1, ZONES) and not rest):
            raise ValueError
        if rows.dtype != np.int16 or min(scale.pawn, scale.even_odds, scale.spread) <= 0:
            raise ValueError
    except (KeyError, TypeError, ValueError):
        raise FormatError(f"{path} is damaged: its tensors do not make a net") from None
    weights = aligned_zeros(rows.size, np.int16)
    weights[:] = rows.ravel()
    return Evaluation(evaluate_net, scale, weights, offsets.astype(np.int32), width, buckets, zones)
