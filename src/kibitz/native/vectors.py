"""Loops over 16-bit lanes, as vector IR that LLVM maps to AVX-512, AVX2, SSE or NEON.

Every `count` is a positive multiple of LANES.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from llvmlite import ir

from kibitz.native.bits import WORD, call_llvm
from kibitz.native.kernels import primitive
from kibitz.native.layout import I16, I32, Array, as_numpy
from kibitz.native.machine import FEATURES, WIDE_REGISTERS

LANES = 32
GROUPS, GROUP_SHIFT = LANES // 2, 12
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


def pick(builder: Any, vector: Any, lanes: Iterable[int], other: Any = None) -> Any:
    """Emit a vector of these lanes, counting on from `vector` into `other`."""
    chosen = list(lanes)
    return builder.shuffle_vector(vector, other or vector, ir.VectorType(ir.IntType(32), len(chosen))(chosen))


def _pair_products(builder: Any, *factors: Any) -> Any:
    """The sums of neighbouring products."""
    if FEATURES.get("avx2") and not WIDE_REGISTERS:  # LLVM does not always find this instruction by itself
        halves = ([pick(builder, each, range(first, first + GROUPS)) for each in factors] for first in (0, GROUPS))
        result = ir.VectorType(_SUMS.element, GROUPS // 2)
        low, high = (call_llvm(builder, "llvm.x86.avx2.pmadd.wd", result, *half) for half in halves)
        return pick(builder, low, range(GROUPS), high)
    products = builder.mul(*(builder.sext(each, _PRODUCTS) for each in factors))
    return builder.add(*(pick(builder, products, range(first, LANES, 2)) for first in (0, 1)))


def _clipped_squares(builder: Any, count: Any, *arrays: Any) -> Any:
    def step(total: Any, values: Any, weights: Any) -> Any:
        clipped = call_llvm(builder, f"llvm.smax.v{LANES}i16", _SHORTS, builder.load(values, align=2), _SHORTS(None))
        clipped = call_llvm(builder, f"llvm.smin.v{LANES}i16", _SHORTS, clipped, _SHORTS([CLIP] * LANES))
        weighted = builder.mul(clipped, builder.load(weights, align=2))
        return builder.add(total, _pair_products(builder, weighted, clipped))

    return _loop(builder, count, arrays, step)


def _emit_clipped_square_dot(builder: Any, count: Any, *arrays: Any) -> Any:
    sums = builder.sext(_clipped_squares(builder, count, *arrays), ir.VectorType(WORD, LANES // 2))
    return call_llvm(builder, f"llvm.vector.reduce.add.v{LANES // 2}i64", WORD, sums)


@primitive(_emit_clipped_square_dot)
def clipped_square_dot(count: int, values: Array[I16], weights: Array[I16]) -> int:
    """The sum of clip(value, 0, CLIP)² times weight. Weights lie within ±127, and `count` is at most 2048."""
    return int(np.clip(as_numpy(values)[:count].astype(np.int64), 0, CLIP) ** 2 @ as_numpy(weights)[:count])


def _emit_add_groups(builder: Any, count: Any, groups: Any, *arrays: Any) -> None:
    sums, address = _clipped_squares(builder, count, *arrays), builder.bitcast(groups, _SUMS.as_pointer())
    builder.store(builder.add(builder.load(address, align=4), sums), address, align=4)


@primitive(_emit_add_groups)
def add_groups(count: int, groups: Array[I32], values: Array[I16], weights: Array[I16]) -> None:
    """Add the terms of `clipped_square_dot` to GROUPS sums, two to each in turn."""
    terms = np.clip(as_numpy(values)[:count].astype(np.int64), 0, CLIP) ** 2 * as_numpy(weights)[:count]
    as_numpy(groups)[:GROUPS] += terms.reshape(-1, GROUPS, 2).sum((0, 2))


def _emit_weigh_groups(builder: Any, target: Any, groups: Any, weights: Any, biases: Any) -> None:
    def load(array: Any, vector: Any, index: int = 0) -> Any:
        return builder.load(builder.gep(builder.bitcast(array, vector.as_pointer()), [WORD(index)]), align=2)

    def shortened(values: Any) -> Any:
        values = builder.ashr(values, _PRODUCTS([GROUP_SHIFT] * LANES))
        values = call_llvm(builder, f"llvm.smax.v{LANES}i32", _PRODUCTS, values, _PRODUCTS([-32_768] * LANES))
        values = call_llvm(builder, f"llvm.smin.v{LANES}i32", _PRODUCTS, values, _PRODUCTS([32_767] * LANES))
        return builder.trunc(values, _SHORTS)

    pairs, sums = builder.bitcast(shortened(load(groups, _PRODUCTS)), _SUMS), [_SUMS(None)] * 2
    for index in range(GROUPS):
        pair = builder.bitcast(pick(builder, pairs, [index] * GROUPS), _SHORTS)
        terms = (_pair_products(builder, pair, load(weights, _SHORTS, 2 * index + half)) for half in range(2))
        sums = list(map(builder.add, sums, terms))
    result = builder.add(shortened(pick(builder, sums[0], range(LANES), sums[1])), load(biases, _SHORTS))
    builder.store(result, builder.bitcast(target, _SHORTS.as_pointer()), align=2)


@primitive(_emit_weigh_groups)
def weigh_groups(target: Array[I16], groups: Array[I32], weights: Array[I16], biases: Array[I16]) -> None:
    """A layer of LANES inputs and outputs, each cut by GROUP_SHIFT bits. Weights go by pair of inputs, then output."""
    inputs = (as_numpy(groups)[:LANES].astype(np.int64) >> GROUP_SHIFT).clip(-32_768, 32_767).reshape(-1, 1, 2)
    sums = (inputs * as_numpy(weights)[: LANES * LANES].reshape(-1, LANES, 2)).sum((0, 2))
    as_numpy(target)[:LANES] = (sums >> GROUP_SHIFT).clip(-32_768, 32_767) + as_numpy(biases)[:LANES]


def _emit_sum_groups(builder: Any, groups: Any) -> Any:
    sums = builder.load(builder.bitcast(groups, _PRODUCTS.as_pointer()), align=4)
    return call_llvm(
        builder, f"llvm.vector.reduce.add.v{LANES}i64", WORD, builder.sext(sums, ir.VectorType(WORD, LANES))
    )


@primitive(_emit_sum_groups)
def sum_groups(groups: Array[I32]) -> int:
    """Of LANES of them."""
    return int(as_numpy(groups)[:LANES].sum(dtype=np.int64))
