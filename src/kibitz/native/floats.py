"""Operations on LANES floats at once. LLVM would unroll loops this short before it thought of vectorising them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from llvmlite import ir

from kibitz.native.bits import WORD, call_llvm
from kibitz.native.kernels import primitive
from kibitz.native.layout import F32, Array, as_numpy

LANES = 32
single = cast(Callable[[float], F32], np.float32)
"""A float of 32 bits, where a literal would widen the arithmetic to 64."""
_INDEX = ir.IntType(32)


@dataclass(frozen=True)
class Emitter:
    """Writes the code for vectors of `width` floats."""

    width: int

    def constant(self, value: float) -> Any:
        return ir.VectorType(ir.FloatType(), self.width)([float(value)] * self.width)

    def _address(self, builder: Any, array: Any, index: Any) -> Any:
        first = builder.gep(builder.bitcast(array, ir.FloatType().as_pointer()), [index or WORD(0)])
        return builder.bitcast(first, self.constant(0).type.as_pointer())

    def load(self, builder: Any, array: Any, index: Any = None) -> Any:
        return builder.load(self._address(builder, array, index), align=4)

    def store(self, builder: Any, vector: Any, array: Any, index: Any = None) -> None:
        builder.store(vector, self._address(builder, array, index), align=4)

    def everywhere(self, builder: Any, value: Any) -> Any:
        first = builder.insert_element(self.constant(0), value, _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, self.width)(None))

    def multiply_add(self, builder: Any, *operands: Any) -> Any:
        return call_llvm(builder, f"llvm.fmuladd.v{self.width}f32", operands[0].type, *operands)

    def clear(self, builder: Any, target: Any) -> None:
        self.store(builder, self.constant(0), target)

    def copy(self, builder: Any, target: Any, source: Any) -> None:
        self.store(builder, self.load(builder, source), target)

    def add_scaled(self, builder: Any, target: Any, terms: Any, weight: Any) -> None:
        operands = self.load(builder, terms), self.everywhere(builder, weight), self.load(builder, target)
        self.store(builder, self.multiply_add(builder, *operands), target)


_EMIT = Emitter(LANES)


@primitive(_EMIT.clear)
def clear(target: Array[F32]) -> None:
    as_numpy(target)[:LANES] = 0


@primitive(_EMIT.copy)
def copy(target: Array[F32], source: Array[F32]) -> None:
    as_numpy(target)[:LANES] = as_numpy(source)[:LANES]


@primitive(_EMIT.add_scaled)
def add_scaled(target: Array[F32], terms: Array[F32], weight: F32) -> None:
    as_numpy(target)[:LANES] += weight * as_numpy(terms)[:LANES]


def _emit_dot(builder: Any, first: Any, second: Any) -> Any:
    products = builder.fmul(_EMIT.load(builder, first), _EMIT.load(builder, second))
    name = f"llvm.vector.reduce.fadd.v{LANES}f32"
    total = call_llvm(builder, name, ir.FloatType(), ir.FloatType()(-0.0), products)
    total.fastmath.add("reassoc")
    return total


@primitive(_emit_dot)
def dot(first: Array[F32], second: Array[F32]) -> F32:
    return float(as_numpy(first)[:LANES] @ as_numpy(second)[:LANES])
