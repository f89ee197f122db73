"""The neural evaluation: each side's view of the men is summed, clipped, squared and weighted.

The weights are rows of `width`: one for each feature in each zone that the king can be in, the biases, then the
mover's and the other's for each bucket. The first few neurons also sum rows for the men's activity, and
a small hidden layer, the head, adds to the output.
"""

import zlib
from dataclasses import astuple
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.evaluation import stockfish
from kibitz.evaluation.accumulators import accumulate, fetch_rows, sums_at, view_in
from kibitz.evaluation.activity import ACTIVITIES, Activity, list_activity
from kibitz.evaluation.evaluator import Evaluation, Evaluator
from kibitz.evaluation.features import FEATURES, ZONE_MAPS, bucket_of, turn_of
from kibitz.evaluation.head import BUCKETS, HEAD_ROWS, HIDDEN, INPUTS, Head, respond
from kibitz.evaluation.scores import LOGIT, Scale
from kibitz.formats.weights import SHIPPED, Tensors, load_weights
from kibitz.native import I16, Array, aligned_zeros, inline, kernel, popcount, shifted
from kibitz.native.tiles import TILE, Tile, add, copy
from kibitz.native.vectors import CLIP, GROUPS, add_groups, sum_groups
from kibitz.rules.position import Position, occupancy

KIND, VERSION = "nnue", 3
"""Version 2 had no head. Version 1 had no activity either, and did not pack its rows."""
OUTPUT_UNIT, MAX_OUTPUT = 64, 127
"""An output weight of 1 is stored as OUTPUT_UNIT; an input weight of 1 as CLIP."""
LOGIT_UNIT = CLIP * CLIP * OUTPUT_UNIT
MAX_WIDTH = 2048
_MAX_ROWS = max(ZONE_MAPS) * FEATURES + 100


@inline
def _add_active(
    evaluator: Evaluator, position: Position, ply: int, activity: Activity, weights: Array[I16], head: Head
) -> None:
    """Activity changes too much with each move to be worth updating."""
    own, other, side = Tile().lanes, Tile().lanes, position.side
    own_turn = turn_of(view_in(evaluator, position, side))
    other_turn = turn_of(view_in(evaluator, position, side ^ 1))
    for lane in range(0, evaluator.active_width, TILE):
        rows = shifted(evaluator.activity, lane)
        copy(own, shifted(sums_at(evaluator, ply, side), lane))
        copy(other, shifted(sums_at(evaluator, ply, side ^ 1), lane))
        for index in range(activity.count):
            add(own, shifted(rows, (activity.features[index] ^ own_turn) * evaluator.active_width))
            add(other, shifted(rows, (activity.features[index] ^ other_turn) * evaluator.active_width))
        add_groups(TILE, head.groups, own, shifted(weights, lane))
        add_groups(TILE, shifted(head.groups, GROUPS), other, shifted(weights, evaluator.width + lane))


@kernel
def evaluate_net(evaluator: Evaluator, line: Array[Position], ply: int) -> int:
    position, width, first, activity = line[ply], evaluator.width, evaluator.active_width, Activity()
    if first:
        fetch_rows(evaluator, line[max(ply - 1, 0)], position)  # they arrive while the activity is listed
        list_activity(position, activity)
    accumulate(evaluator, line, ply)
    bucket = bucket_of(popcount(occupancy(position)), evaluator.buckets)
    weights = shifted(evaluator.weights, (evaluator.zones * FEATURES + 1 + 2 * bucket) * width)
    head = Head()
    for group in range(INPUTS):
        head.groups[group] = 0
    if first:
        _add_active(evaluator, position, ply, activity, weights, head)
    if first < width:
        for other in range(2):
            sums = shifted(sums_at(evaluator, ply, position.side ^ other), first)
            groups = shifted(head.groups, other * GROUPS)
            add_groups(width - first, groups, sums, shifted(weights, other * width + first))
    total = evaluator.offsets[bucket] * CLIP + sum_groups(head.groups)
    if evaluator.has_head:
        total += respond(head, evaluator.head, bucket)
    return int(total * (LOGIT / LOGIT_UNIT))


def load_net(path: Path | None = None) -> Evaluation:
    """The net in a file of ours or a `.nnue` file of Stockfish's, or the shipped one. Raises FormatError."""
    path = path or SHIPPED / "nnue.safetensors"
    if path.suffix.lower() == ".nnue":
        return stockfish.load_net(path)
    return net_of(load_weights(path, KIND, VERSION)[0], path)


def _packed(rows: NDArray[Any]) -> NDArray[np.uint8]:
    """Most weights fit a byte. So all the low bytes come first, and then the high ones, which shrink to nothing."""
    planes = (rows.ravel() + 128).astype("<i2").view(np.uint8).reshape(-1, 2).T
    return np.frombuffer(zlib.compress(planes.tobytes()), np.uint8)


def _unpacked(packed: NDArray[Any], count: int, width: int) -> NDArray[np.int16]:
    if not (0 < count <= _MAX_ROWS and 0 <= width <= MAX_WIDTH):
        raise ValueError
    planes = zlib.decompressobj().decompress(packed.data, 2 * count * width + 1)
    low, high = np.frombuffer(planes, np.uint8).reshape(2, count, width)
    return (high.astype(np.int16) << 8 | low) - np.int16(128)


def tensors_of(rows: NDArray[Any], activity: NDArray[Any], offsets: NDArray[Any], scale: Scale) -> Tensors:
    return {
        "shape": np.array([*rows.shape, activity.shape[1]]),
        "rows": _packed(rows),
        "activity": _packed(activity),
        "offsets": offsets.astype(np.int32),
        "scale": np.array(astuple(scale)),
    }


def _in_tiles(rows: NDArray[np.int16]) -> NDArray[np.int16]:
    count, width = rows.shape
    padded = width + -width % TILE
    weights = aligned_zeros(count * padded, np.int16).reshape(count, padded)
    weights[:, :width] = rows
    return weights


def net_of(tensors: Tensors, path: Path) -> Evaluation:
    """Raises FormatError."""
    try:
        rows, activity = tensors["rows"], np.zeros((ACTIVITIES, 0), np.int16)
        if "shape" in tensors:
            count, width, active_width = tensors["shape"].tolist()
            rows, activity = _unpacked(rows, count, width), _unpacked(tensors["activity"], ACTIVITIES, active_width)
        offsets, scale = tensors["offsets"], Scale(*tensors["scale"].tolist())
        (count, width), (buckets,) = rows.shape, offsets.shape
        zones, rest = divmod(count - 1 - 2 * buckets, FEATURES)
        if not (max(activity.shape[1], 1) <= width <= MAX_WIDTH and buckets and zones in ZONE_MAPS and not rest):
            raise ValueError
        if rows.dtype != np.int16 or min(scale.pawn, scale.even_odds, scale.spread) <= 0:
            raise ValueError
        head = tensors.get("head", np.zeros((0, HIDDEN))).astype(np.int16)
        if "head" in tensors and (head.shape != (HEAD_ROWS, HIDDEN) or buckets != BUCKETS):
            raise ValueError
    except (KeyError, TypeError, ValueError, zlib.error):
        raise FormatError(f"{path} is damaged: its tensors do not make a net") from None
    rows, activity, offsets = _in_tiles(rows), _in_tiles(activity), offsets.astype(np.int32)
    return Evaluation(evaluate_net, scale, rows.ravel(), offsets, rows.shape[1], buckets, zones, activity, head=head)
