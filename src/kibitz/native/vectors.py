"""Loops over 16-bit lanes, as vector IR that LLVM maps to AVX-512, AVX2, SSE or NEON.

Every `count` is a positive multiple of LANES.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir

from kibitz.native.bits import WORD, call_llvm
from kibitz.native.kernels import primitive
from kibitz.native.layout import I16, Array, as_numpy

LANES = 32
_SHORTS = ir.VectorType(ir.IntType(16), LANES)
_PRODUCTS = ir.VectorType(ir.IntType(32), LANES)
_SUMS = ir.VectorType(ir.IntType(32), LANES // 2)


def _loop(builder: Any, count: Any, arrays: tuple[Any, ...], step: Callable[..., Any]) -> Any:
    """Emit `total = step(total, *addresses)` for each vector of the arrays, and return the last total."""
    before, body, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(body)
    builder.position_at_end(body)
    index, total = builder.phi(WORD), builder.phi(_SUMS)
    offset = builder.shl(index, WORD(1))
    result = step(total, *(builder.bitcast(builder.gep(array, [offset]), _SHORTS.as_pointer()) for array in arrays))
    following = builder.add(index, WORD(LANES), flags=["nuw", "nsw"])
    for phi, first, then in ((index, WORD(0), following), (total, _SUMS(None), result)):
        phi.add_incoming(first, before)
        phi.add_incoming(then, body)
    builder.cbranch(builder.icmp_signed("<", following, count), body, after)
    builder.position_at_end(after)
    return result


def _signed_sum(*signs: int) -> Callable[..., None]:
    def emit(builder: Any, count: Any, *arrays: Any) -> None:
        def step(total: Any, target: Any, *terms: Any) -> Any:
            value = _SHORTS(None)
            for sign, term in zip(signs, terms, strict=True):
                value = (builder.add if sign > 0 else builder.sub)(value, builder.load(term, align=2))
            builder.store(value, target, align=2)
            return total

        _loop(builder, count, arrays, step)

    return emit


@primitive(_signed_sum(1, 1, -1))
def add_subtract(count: int, target: Array[I16], source: Array[I16], plus: Array[I16], minus: Array[I16]) -> None:
    as_numpy(target)[:count] = (as_numpy(source) + as_numpy(plus) - as_numpy(minus))[:count]


@primitive(_signed_sum(1, 1, -1, -1))
def add_subtract_two(
    count: int, target: Array[I16], source: Array[I16], plus: Array[I16], minus: Array[I16], also_minus: Array[I16]
) -> None:
    as_numpy(target)[:count] = (as_numpy(source) + as_numpy(plus) - as_numpy(minus) - as_numpy(also_minus))[:count]


CLIP = 255


def _emit_clipped_square_dot(builder: Any, count: Any, *arrays: Any) -> Any:
    def step(total: Any, values: Any, weights: Any) -> Any:
        clipped = call_llvm(builder, f"llvm.smax.v{LANES}i16", _SHORTS, builder.load(values, align=2), _SHORTS(None))
        clipped = call_llvm(builder, f"llvm.smin.v{LANES}i16", _SHORTS, clipped, _SHORTS([CLIP] * LANES))
        weighted = builder.mul(clipped, builder.load(weights, align=2))
        products = builder.mul(builder.sext(weighted, _PRODUCTS), builder.sext(clipped, _PRODUCTS))
        # Adding neighbouring products is the pattern that becomes one multiply-add instruction.
        even, odd = (builder.shuffle_vector(products, products, _SUMS(list(range(i, LANES, 2)))) for i in (0, 1))
        return builder.add(total, builder.add(even, odd))

    sums = builder.sext(_loop(builder, count, arrays, step), ir.VectorType(WORD, LANES // 2))
    return call_llvm(builder, f"llvm.vector.reduce.add.v{LANES // 2}i64", WORD, sums)


@primitive(_emit_clipped_square_dot)
def clipped_square_dot(count: int, values: Array[I16], weights: Array[I16]) -> int:
    """The sum of clip(value, 0, CLIP)² times weight. Weights lie within ±127, and `count` is at most 2048."""
    return int(np.clip(as_numpy(values)[:count].astype(np.int64), 0, CLIP) ** 2 @ as_numpy(weights)[:count])
