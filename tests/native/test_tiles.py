from typing import Annotated

import numpy as np

from kibitz.native import I8, I16, I32, U8, Array, kernel, shifted, signed
from kibitz.native.tiles import (
    TILE,
    add,
    add_quad,
    add_saturated,
    clear,
    copy,
    half_square,
    narrow,
    nonzero_quads,
    pair,
    scale,
    subtract,
    unclipped_product,
    widen,
)


@kernel
def every_operation(
    rows: Array[Annotated[Array[I16], TILE]], bytes_: Array[U8], weights: Array[I8], sums: Array[I32]
) -> int:
    add(rows[2], rows[0])
    subtract(rows[3], rows[0])
    narrow(bytes_, rows[0])
    widen(rows[4], bytes_)
    half_square(rows[5], rows[4])
    unclipped_product(rows[6], rows[4], rows[1])
    copy(rows[7], rows[6])
    add_saturated(rows[7], rows[6])
    scale(rows[6], rows[7])
    clear(rows[8])
    pair(shifted(bytes_, TILE), rows[0], rows[1])
    for first in range(TILE, 2 * TILE, 4):
        add_quad(sums, shifted(bytes_, first), weights)
    return signed(nonzero_quads(bytes_))


def test_tiles_agree_with_their_python_bodies():
    dice = np.random.default_rng(1)
    rows, weights = dice.integers(-127, 128, (9, TILE), np.int16), dice.integers(-128, 128, TILE, np.int8)
    rows[0] *= 3
    compiled = [rows, np.zeros(4 * TILE, np.uint8), weights, np.zeros(TILE // 4, np.int32)]
    plain = [each.copy() for each in compiled]
    assert every_operation(*compiled) == every_operation.function(*plain) != 0
    assert all((one == other).all() for one, other in zip(compiled, plain, strict=True))
