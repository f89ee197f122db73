"""Pointer arithmetic, prefetching and flags shared between threads."""

from functools import partial
from typing import Any, TypeVar

from llvmlite import ir

from kibitz.native.bits import WORD, call_llvm
from kibitz.native.kernels import primitive
from kibitz.native.layout import I16, U64, Array, as_array, as_numpy

T = TypeVar("T")


def shifted(array: Array[T], items: int) -> Array[T]:
    """The rest of `array`, from index `items` on. In a kernel it works for any array, and costs one addition."""
    return as_array(as_numpy(array)[items:])


def _emit_prefetch(size: int, builder: Any, items: Any, index: Any) -> None:
    address = builder.gep(items, [builder.mul(index, WORD(size))])
    for_reading, keep_close, as_data = map(ir.IntType(32), (0, 3, 1))
    call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), address, for_reading, keep_close, as_data)


@primitive(partial(_emit_prefetch, 8))
def prefetch(words: Array[U64], index: int) -> None:
    """Start fetching `words[index]` into the cache."""


@primitive(partial(_emit_prefetch, 2))
def prefetch_short(shorts: Array[I16], index: int) -> None:
    """Likewise."""


@primitive(lambda builder, flag: builder.load_atomic(builder.bitcast(flag, WORD.as_pointer()), "monotonic", 8))
def read_shared(flag: Array[int]) -> int:
    """Read `flag[0]`, which another thread may write. A plain read would be hoisted out of its loop."""
    return flag[0]
