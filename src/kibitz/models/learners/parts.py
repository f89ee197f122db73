"""What both learners' nets are made of, from weights that are named as in the trainers' modules."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

import chess
import numpy as np

from kibitz.errors import FormatError
from kibitz.formats.weights import SHIPPED, Tensors, load_weights
from kibitz.models.activations import Floats
from kibitz.models.layers import Affine
from kibitz.models.learners.encoding import MOVE_PLANES, TARGETS
from kibitz.models.opinion import BoardNet
from kibitz.models.planes import Planes
from kibitz.native import F32, I32, Array, Struct, aligned_zeros, bit, flat, has, kernel, shifted
from kibitz.native.floats import LANES, add_scaled, copy, dot
from kibitz.rules.pieces import NOWHERE

VERSION = 1
Net = TypeVar("Net", bound=BoardNet)


def affine(tensors: Tensors, name: str) -> Affine:
    return Affine(tensors[f"{name}.weight"], tensors[f"{name}.bias"])


class Scorer(Struct):
    """A move's logit is a query by its origin times its target, plus its plane's weights times its origin."""

    matrix: Array[F32]  # from an origin to its query, with a last row of biases
    steps: Array[F32]  # by plane
    queries: Array[F32]  # room, by origin
    constant: F32
    width: int


class _Sum(Struct):
    lanes: Annotated[Array[F32], LANES]


@kernel
def affine_map(matrix: Array[F32], width: int, source: Array[F32], target: Array[F32]) -> None:
    """By a square matrix with a last row of biases."""
    sums = _Sum().lanes
    for column in range(0, width, LANES):
        copy(sums, shifted(matrix, width * width + column))
        for row in range(width):
            add_scaled(sums, shifted(matrix, row * width + column), source[row])
        copy(shifted(target, column), sums)


@kernel
def score_moves(scorer: Scorer, places: Array[I32], count: int, rows: Array[F32], logits: Array[F32]) -> None:
    """For the `count` moves of one position."""
    width, asked = scorer.width, NOWHERE
    for slot in range(count):
        origin = places[slot] & 63
        own, query = shifted(rows, origin * width), shifted(scorer.queries, origin * width)
        if not has(asked, origin):
            affine_map(scorer.matrix, width, own, query)
            asked |= bit(origin)
        target, step = (
            shifted(rows, int(TARGETS[places[slot]]) * width),
            shifted(scorer.steps, (places[slot] >> 6) * width),
        )
        logits[slot] = scorer.constant
        for column in range(0, width, LANES):
            logits[slot] += dot(shifted(query, column), shifted(target, column))
            logits[slot] += dot(shifted(own, column), shifted(step, column))


class MoveHead:
    """A move's logit is its plane's at its origin, plus how well its origin and its target match. Raises ValueError.

    The match is a product of two affine maps. Multiplied out, it needs one map, and that only of the origins.
    """

    def __init__(self, tensors: Tensors, name: str) -> None:
        ends, steps = affine(tensors, f"{name}.ends"), tensors[f"{name}.steps.weight"]
        width, self.scorer = steps.shape[1], Scorer()
        if (steps.shape, ends.weights.shape) != ((MOVE_PLANES, width, 1, 1), (2 * LANES, width, 1, 1)) or width % LANES:
            raise ValueError("the layers do not fit together")
        of_origin, of_target = np.split(np.column_stack([ends.weights[..., 0, 0], ends.biases]), 2)
        both = of_origin.T @ of_target
        self.scorer.matrix, self.scorer.steps = flat(both[:, :-1].copy()), flat(steps[..., 0, 0] + both[:-1, -1])
        self.scorer.constant, self.scorer.width = both[-1, -1], width
        self.scorer.queries = flat(aligned_zeros(64 * width, np.float32))

    def __call__(self, rows: Floats, planes: Planes) -> Floats:
        logits = np.zeros(planes.places.shape, np.float32)
        if rows.shape[1:] != (64, self.scorer.width):
            raise ValueError("the layers do not fit together")
        for places, own, out in zip(planes.places, rows, logits, strict=True):
            score_moves(self.scorer, flat(places), int((places >= 0).sum()), flat(own), flat(out))
        return logits


def load_net(path: Path | None, kind: str, make: Callable[[Tensors], Net]) -> Net:
    """By default, the shipped one. Raises FormatError."""
    path = path or SHIPPED / f"{kind}.safetensors"
    tensors, _ = load_weights(path, kind, VERSION)
    try:
        net = make({name: each.astype(np.float32) for name, each in tensors.items()})
        opinion = net.judge(chess.Board())
        is_sound = all(map(math.isfinite, [*opinion.moves.values(), *opinion.wdl]))
    except (KeyError, ValueError, IndexError):
        is_sound = False
    if not is_sound:
        raise FormatError(f"{path} is damaged: its layers do not fit together")
    return net
