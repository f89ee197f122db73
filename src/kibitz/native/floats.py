"""Operations on LANES floats at once. LLVM would unroll loops this short before it thought of vectorising them."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir

from kibitz.native.bits import call_llvm
from kibitz.native.kernels import primitive
from kibitz.native.layout import F32, Array, as_numpy

LANES = 32
single = cast(Callable[[float], F32], np.float32)
"""A float of 32 bits, where a literal would widen the arithmetic to 64."""
_INDEX = ir.IntType(32)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)


def _load(builder: Any, array: Any) -> Any:
    return builder.load(builder.bitcast(array, _FLOATS.as_pointer()), align=4)


def _store(builder: Any, vector: Any, array: Any) -> None:
    builder.store(vector, builder.bitcast(array, vector.type.as_pointer()), align=4)


@primitive(lambda builder, target: _store(builder, _FLOATS(None), target))
def clear(target: Array[F32]) -> None:
    as_numpy(target)[:LANES] = 0


@primitive(lambda builder, target, source: _store(builder, _load(builder, source), target))
def copy(target: Array[F32], source: Array[F32]) -> None:
    as_numpy(target)[:LANES] = as_numpy(source)[:LANES]


def _emit_add_scaled(builder: Any, target: Any, terms: Any, weight: Any) -> None:
    first = builder.insert_element(_FLOATS(None), weight, _INDEX(0))
    weights = builder.shuffle_vector(first, first, ir.VectorType(_INDEX, LANES)(None))
    operands = _load(builder, terms), weights, _load(builder, target)
    _store(builder, call_llvm(builder, f"llvm.fmuladd.v{LANES}f32", _FLOATS, *operands), target)


@primitive(_emit_add_scaled)
def add_scaled(target: Array[F32], terms: Array[F32], weight: F32) -> None:
    as_numpy(target)[:LANES] += weight * as_numpy(terms)[:LANES]


def _emit_dot(builder: Any, first: Any, second: Any) -> Any:
    products = builder.fmul(_load(builder, first), _load(builder, second))
    name = f"llvm.vector.reduce.fadd.v{LANES}f32"
    total = call_llvm(builder, name, ir.FloatType(), ir.FloatType()(-0.0), products)
    total.fastmath.add("reassoc")
    return total


@primitive(_emit_dot)
def dot(first: Array[F32], second: Array[F32]) -> F32:
    return float(as_numpy(first)[:LANES] @ as_numpy(second)[:LANES])
