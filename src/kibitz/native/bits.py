"""Operations on 64-bit sets, each one or two instructions."""

from typing import Any, cast

import numpy as np
from llvmlite import ir

from kibitz.native.kernels import primitive
from kibitz.native.layout import U64

WORD = ir.IntType(64)
_ZERO_IS_UNDEFINED = ir.IntType(1)(1)


def call_llvm(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    """Call one of LLVM's intrinsic functions."""
    function_type = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(builder.module.globals.get(name) or ir.Function(builder.module, function_type, name), arguments)


@primitive(lambda _, value: value)
def unsigned(value: int) -> U64:
    """The same 64 bits as a U64. This is also how to write a U64 constant."""
    return cast(int, np.uint64(int(value) % 2**64))


@primitive(lambda _, bits: bits)
def signed(bits: U64) -> int:
    """The same 64 bits as an int."""
    return (int(bits) + 2**63) % 2**64 - 2**63


@primitive(lambda builder, index: builder.shl(WORD(1), index))
def bit(index: int) -> U64:
    return unsigned(1 << index)


@primitive(lambda builder, bits, index: builder.trunc(builder.lshr(bits, index), ir.IntType(1)))
def has(bits: U64, index: int) -> bool:
    return bool(int(bits) >> index & 1)


@primitive(lambda builder, bits: builder.ctpop(bits))
def popcount(bits: U64) -> int:
    return int(bits).bit_count()


@primitive(lambda builder, bits: builder.cttz(bits, _ZERO_IS_UNDEFINED))
def lowest(bits: U64) -> int:
    """The index of the lowest set bit, which must exist."""
    return (int(bits) & -int(bits)).bit_length() - 1


@primitive(lambda builder, bits: builder.xor(builder.ctlz(bits, _ZERO_IS_UNDEFINED), WORD(63)))
def highest(bits: U64) -> int:
    """The index of the highest set bit, which must exist."""
    return int(bits).bit_length() - 1


@primitive(lambda builder, bits: builder.and_(bits, builder.sub(bits, WORD(1))))
def without_lowest(bits: U64) -> U64:
    return unsigned(int(bits) & (int(bits) - 1))


@primitive(lambda builder, bits: builder.bswap(bits))
def swap_bytes(bits: U64) -> U64:
    """For a bitboard, the board as the other side sees it: ranks reversed."""
    return unsigned(int.from_bytes(int(bits).to_bytes(8, "little"), "big"))


@primitive(lambda builder, bits, mask: call_llvm(builder, "llvm.x86.bmi.pext.64", WORD, bits, mask))
def extract(bits: U64, mask: U64) -> int:
    """PEXT: the bits under `mask`, packed together. Only for code under `if FAST_PEXT`."""
    indices = [index for index in range(64) if has(mask, index)]
    return sum(has(bits, index) << place for place, index in enumerate(indices))


def _emit_scale(builder: Any, fraction: Any, count: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(fraction, wide), builder.zext(count, wide))
    return builder.trunc(builder.lshr(product, wide(64)), WORD)


@primitive(_emit_scale)
def scale(fraction: U64, count: int) -> int:
    """Map a hash evenly to range(count), without a division."""
    return int(fraction) * count >> 64
