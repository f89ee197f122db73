"""What both learners' nets are made of, from weights that are named as in the trainers' modules."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import chess
import numpy as np

from kibitz.errors import FormatError
from kibitz.formats.weights import SHIPPED, Tensors, load_weights
from kibitz.models.activations import Floats
from kibitz.models.layers import Affine, Convolution
from kibitz.models.learners.encoding import MOVE_PLANES, TARGETS
from kibitz.models.opinion import BoardNet
from kibitz.models.planes import Planes
from kibitz.native import F32, I32, Array, flat, kernel, shifted
from kibitz.native.floats import LANES, dot
from kibitz.rules.moves import MAX_MOVES

VERSION = 1
Net = TypeVar("Net", bound=BoardNet)


def affine(tensors: Tensors, name: str) -> Affine:
    return Affine(tensors[f"{name}.weight"], tensors[f"{name}.bias"])


@kernel
def _score_moves(
    places: Array[I32], count: int, rows: Array[F32], width: int, ends: Array[F32], steps: Array[F32], out: Array[F32]
) -> None:
    for index in range(count):
        for slot in range(index * MAX_MOVES, (index + 1) * MAX_MOVES):
            place = places[slot]
            if place < 0:
                break
            origin, target = 64 * index + (place & 63), 64 * index + int(TARGETS[place])
            logit = dot(shifted(ends, 2 * LANES * origin), shifted(ends, 2 * LANES * target + LANES))
            for column in range(0, width, LANES):
                logit += dot(shifted(rows, origin * width + column), shifted(steps, (place >> 6) * width + column))
            out[slot] = logit


class MoveHead:
    """A move's logit is its plane's at its origin, plus how well its origin and its target match."""

    def __init__(self, tensors: Tensors, name: str) -> None:
        self._ends, self._steps = (
            Convolution(affine(tensors, f"{name}.ends"), linear=True),
            tensors[f"{name}.steps.weight"],
        )

    def __call__(self, rows: Floats, planes: Planes) -> Floats:
        ends, width, logits = self._ends(rows), rows.shape[2], np.zeros(planes.places.shape, np.float32)
        if self._steps.shape != (MOVE_PLANES, width, 1, 1) or ends.shape[2] != 2 * LANES or width % LANES:
            raise ValueError("the layers do not fit together")
        places = flat(planes.places)
        _score_moves(places, len(rows), flat(rows), width, flat(ends), flat(self._steps), flat(logits))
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
