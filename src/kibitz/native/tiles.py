"""Operations on TILE small integers at once. A tile in a local struct lives in registers."""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from llvmlite import ir

from kibitz.native.bits import WORD, call_llvm
from kibitz.native.kernels import primitive
from kibitz.native.layout import I8, I16, I32, U8, U64, Array, Struct, as_numpy
from kibitz.native.machine import FEATURES
from kibitz.native.vectors import CLIP, GROUPS, pick

TILE = 64
QUAD_OUTPUTS = TILE // 4
_GROUP_OF = np.arange(TILE) // 2 % GROUPS
_BYTE, _SHORT, _INT = map(ir.IntType, (8, 16, 32))
_BYTES, _SHORTS, _INTS = (ir.VectorType(each, TILE) for each in (_BYTE, _SHORT, _INT))


class Tile(Struct):
    lanes: Annotated[Array[I16], TILE]


def _load(builder: Any, array: Any, vector: Any = _SHORTS) -> Any:
    return builder.load(builder.bitcast(array, vector.as_pointer()), align=1)


def _store(builder: Any, value: Any, array: Any) -> None:
    builder.store(value, builder.bitcast(array, value.type.as_pointer()), align=1)


def _spread(builder: Any, value: Any, count: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, count)(None), value, _INT(0))
    return pick(builder, first, [0] * count)


def _clipped(builder: Any, values: Any, top: int) -> Any:
    values = call_llvm(builder, f"llvm.smax.v{TILE}i16", _SHORTS, values, _SHORTS(None))
    return call_llvm(builder, f"llvm.smin.v{TILE}i16", _SHORTS, values, _SHORTS([top] * TILE))


def _lanewise(operation: Callable[..., Any]) -> Callable[..., None]:
    """Emit `target = operation(builder, target, *sources)`."""

    def emit(builder: Any, *arrays: Any) -> None:
        _store(builder, operation(builder, *(_load(builder, array) for array in arrays)), arrays[0])

    return emit


def _wide(array: Array[int]) -> Any:
    return as_numpy(array)[:TILE].astype(np.int64)


@primitive(_lanewise(lambda _, target, source: source))
def copy(target: Array[I16], source: Array[I16]) -> None:
    as_numpy(target)[:TILE] = _wide(source)


@primitive(_lanewise(lambda _, target: _SHORTS(None)))
def clear(target: Array[I16]) -> None:
    as_numpy(target)[:TILE] = 0


@primitive(_lanewise(lambda builder, target, terms: builder.add(target, terms)))
def add(target: Array[I16], terms: Array[I16]) -> None:
    as_numpy(target)[:TILE] = _wide(target) + _wide(terms)


@primitive(_lanewise(lambda builder, target, terms: builder.sub(target, terms)))
def subtract(target: Array[I16], terms: Array[I16]) -> None:
    as_numpy(target)[:TILE] = _wide(target) - _wide(terms)


@primitive(_lanewise(lambda builder, *terms: call_llvm(builder, f"llvm.sadd.sat.v{TILE}i16", _SHORTS, *terms)))
def add_saturated(target: Array[I16], terms: Array[I16]) -> None:
    as_numpy(target)[:TILE] = (_wide(target) + _wide(terms)).clip(-32_768, 32_767)


@primitive(_lanewise(lambda builder, _, values: builder.lshr(builder.mul(values, values), _SHORTS([1] * TILE))))
def half_square(target: Array[I16], values: Array[I16]) -> None:
    """Of values up to CLIP."""
    as_numpy(target)[:TILE] = _wide(values) ** 2 >> 1


def _unclipped_product(builder: Any, _: Any, values: Any, factors: Any) -> Any:
    is_inside = builder.icmp_signed("!=", values, _SHORTS([CLIP] * TILE))
    return builder.select(is_inside, builder.mul(values, factors), _SHORTS(None))


@primitive(_lanewise(_unclipped_product))
def unclipped_product(target: Array[I16], values: Array[I16], factors: Array[I16]) -> None:
    """The product, but 0 where a value is CLIP."""
    as_numpy(target)[:TILE] = _wide(values) * _wide(factors) * (_wide(values) != CLIP)


def _emit_scale(builder: Any, target: Any, factors: Any) -> None:
    by_group = _load(builder, factors, ir.VectorType(_SHORT, GROUPS))
    operands = _load(builder, target), pick(builder, by_group, _GROUP_OF.tolist())
    products = builder.mul(*(builder.sext(each, _INTS) for each in operands))
    high, one = builder.trunc(builder.lshr(products, _INTS([16] * TILE)), _SHORTS), _SHORTS([1] * TILE)
    _store(builder, builder.ashr(builder.add(high, one), one), target)


@primitive(_emit_scale)
def scale(target: Array[I16], factors: Array[I16]) -> None:
    """Multiply each lane by its group's factor over 2¹⁷, rounding to the nearest."""
    as_numpy(target)[:TILE] = _wide(target) * as_numpy(factors)[_GROUP_OF] + (1 << 16) >> 17


def _emit_narrow(builder: Any, target: Any, source: Any) -> None:
    _store(builder, builder.trunc(_clipped(builder, _load(builder, source), CLIP), _BYTES), target)


@primitive(_emit_narrow)
def narrow(target: Array[U8], source: Array[I16]) -> None:
    as_numpy(target)[:TILE] = _wide(source).clip(0, CLIP)


@primitive(lambda builder, to, source: _store(builder, builder.zext(_load(builder, source, _BYTES), _SHORTS), to))
def widen(target: Array[I16], source: Array[U8]) -> None:
    as_numpy(target)[:TILE] = _wide(source)


def _emit_pair(builder: Any, target: Any, *sources: Any) -> None:
    products = builder.mul(*(_clipped(builder, _load(builder, source), 127) for source in sources))
    _store(builder, builder.trunc(builder.lshr(products, _SHORTS([7] * TILE)), _BYTES), target)


@primitive(_emit_pair)
def pair(target: Array[U8], first: Array[I16], second: Array[I16]) -> None:
    """Products of values clipped to 0..127, over 128."""
    as_numpy(target)[:TILE] = _wide(first).clip(0, 127) * _wide(second).clip(0, 127) >> 7


def _emit_nonzero_quads(builder: Any, values: Any) -> Any:
    flags = builder.icmp_signed("!=", _load(builder, values, _INTS), _INTS(None))
    return builder.bitcast(flags, WORD)


@primitive(_emit_nonzero_quads)
def nonzero_quads(values: Array[U8]) -> U64:
    """Which of TILE groups of four bytes hold any but zeros."""
    return sum(1 << index for index in range(TILE) if as_numpy(values)[4 * index : 4 * index + 4].any())


def _quad_products(builder: Any, inputs: Any, weights: Any) -> Any:
    """Half a tile of bytes, multiplied and summed in fours."""
    shorts, ints = ir.VectorType(_SHORT, TILE // 4), ir.VectorType(_INT, TILE // 8)
    if FEATURES.get("avx2"):  # LLVM does not find these two instructions by itself
        pairs = call_llvm(builder, "llvm.x86.avx2.pmadd.ub.sw", shorts, inputs, weights)
        return call_llvm(builder, "llvm.x86.avx2.pmadd.wd", ints, pairs, shorts([1] * shorts.count))
    wide = ir.VectorType(_INT, TILE // 2)
    products = builder.mul(builder.zext(inputs, wide), builder.sext(weights, wide))
    one, two, three, four = (pick(builder, products, range(first, TILE // 2, 4)) for first in range(4))
    return builder.add(builder.add(one, two), builder.add(three, four))


def _emit_add_quad(builder: Any, sums: Any, quad: Any, weights: Any) -> None:
    inputs = builder.bitcast(_spread(builder, _load(builder, quad, _INT), TILE // 8), ir.VectorType(_BYTE, TILE // 2))
    row = _load(builder, weights, _BYTES)
    low, high = (
        _quad_products(builder, inputs, pick(builder, row, range(first, first + TILE // 2))) for first in (0, TILE // 2)
    )
    terms = pick(builder, low, range(QUAD_OUTPUTS), high)
    _store(builder, builder.add(_load(builder, sums, terms.type), terms), sums)


@primitive(_emit_add_quad)
def add_quad(sums: Array[I32], quad: Array[U8], weights: Array[I8]) -> None:
    """Add four inputs under 128 to each of QUAD_OUTPUTS sums, which have four weights each."""
    as_numpy(sums)[:QUAD_OUTPUTS] += _wide(weights).reshape(-1, 4) @ as_numpy(quad)[:4]
