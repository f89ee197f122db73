"""Operations on a band of floats: as many as leave room in the registers for four sums and their factors."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.native.bits import WORD
from kibitz.native.floats import Emitter
from kibitz.native.kernels import primitive
from kibitz.native.layout import F32, Array, as_numpy
from kibitz.native.machine import WIDE_REGISTERS

BAND = 32 if WIDE_REGISTERS else 16
_EMIT = Emitter(BAND)

# Winograd's F(4, 3), as Lavin and Gray give it: six products make four outputs of a filter of three.
_SPREAD = np.array(
    [
        [4, 0, -5, 0, 1, 0],
        [0, -4, -4, 1, 1, 0],
        [0, 4, -4, -1, 1, 0],
        [0, -2, -1, 2, 1, 0],
        [0, 2, -1, -2, 1, 0],
        [0, 4, 0, -5, 0, 1],
    ]
)
_GATHER = np.array([[1, 1, 1, 1, 1, 0], [0, 1, -1, 2, -2, 0], [0, 1, 1, 4, 4, 0], [0, 1, -1, 8, -8, 1]])
FILTER_TRANSFORM = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]]) / 24


@primitive(_EMIT.clear)
def clear(target: Array[F32]) -> None:
    as_numpy(target)[:BAND] = 0


@primitive(_EMIT.copy)
def copy(target: Array[F32], source: Array[F32]) -> None:
    as_numpy(target)[:BAND] = as_numpy(source)[:BAND]


@primitive(_EMIT.add_scaled)
def add_scaled(target: Array[F32], terms: Array[F32], weight: F32) -> None:
    as_numpy(target)[:BAND] += weight * as_numpy(terms)[:BAND]


def _emit_raised(builder: Any, target: Any, source: Any, floor: Any) -> None:
    values, floors = _EMIT.load(builder, source), _EMIT.everywhere(builder, floor)
    _EMIT.store(builder, builder.select(builder.fcmp_ordered(">", values, floors), values, floors), target)


@primitive(_emit_raised)
def copy_raised(target: Array[F32], source: Array[F32], floor: F32) -> None:
    as_numpy(target)[:BAND] = np.maximum(as_numpy(source)[:BAND], floor)


def _emit_mix(matrix: NDArray[Any], builder: Any, target: Any, target_step: Any, source: Any, source_step: Any) -> None:
    bands = [_EMIT.load(builder, source, builder.mul(source_step, WORD(index))) for index in range(matrix.shape[1])]
    for index, row in enumerate(matrix.tolist()):
        total = bands[first := row.index(1)]
        for column, factor in enumerate(row):
            if factor and column != first:
                total = _EMIT.multiply_add(builder, bands[column], _EMIT.constant(factor), total)
        _EMIT.store(builder, total, target, builder.mul(target_step, WORD(index)))


def _mix(matrix: NDArray[Any], target: Array[F32], target_step: int, source: Array[F32], source_step: int) -> None:
    rows, lanes = np.ogrid[:6, :BAND]
    mixed = matrix @ as_numpy(source)[source_step * rows[: matrix.shape[1]] + lanes]
    as_numpy(target)[target_step * rows[: len(matrix)] + lanes] = mixed


@primitive(partial(_emit_mix, _SPREAD))
def spread_six(target: Array[F32], target_step: int, source: Array[F32], source_step: int) -> None:
    """Six neighbouring inputs become six factors."""
    _mix(_SPREAD, target, target_step, source, source_step)


@primitive(partial(_emit_mix, _GATHER))
def gather_four(target: Array[F32], target_step: int, source: Array[F32], source_step: int) -> None:
    """Six products become four neighbouring outputs."""
    _mix(_GATHER, target, target_step, source, source_step)


@primitive(partial(_emit_mix, _GATHER.T))
def spread_four(target: Array[F32], target_step: int, source: Array[F32], source_step: int) -> None:
    """`gather_four` backwards: the slopes of four outputs become those of six products."""
    _mix(_GATHER.T, target, target_step, source, source_step)
