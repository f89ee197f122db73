import math
import os
import random
import subprocess
import sys
from typing import Annotated

import numpy as np
import pytest

from kibitz.native import (
    F32,
    I8,
    I16,
    U8,
    U64,
    Array,
    Pointer,
    Struct,
    bind,
    bit,
    exported,
    fastmath,
    has,
    highest,
    inline,
    kernel,
    lowest,
    popcount,
    scale,
    shifted,
    signed,
    swap_bytes,
    unsigned,
    without_lowest,
)
from kibitz.native.vectors import add_subtract, add_subtract_two, clipped_square_dot


class Pair(Struct):
    small: I8
    wide: U64
    flag: bool


class Nest(Struct):
    byte: U8
    grid: Annotated[Array[Array[I16]], 3, 32]
    pairs: Annotated[Array[Pair], 2]
    outside: Array[F32]
    other: Pointer[Pair]


class Constants(Struct):
    primes: Annotated[Array[U8], 4]


CONSTANTS = exported(Constants())
CONSTANTS.primes = [2, 3, 5, 7]


@kernel
def rearrange(nest: Nest) -> int:
    local = Pair()
    local.small, local.wide, local.flag = -3, bit(63), True
    nest.pairs[1] = local
    nest.grid[2][31] = nest.byte - 300
    shifted(nest.outside, 1)[1] = 0.5
    return nest.other.small * CONSTANTS.primes[3]


def test_python_and_kernels_share_a_struct():
    nest, other = Nest(), Pair()
    nest.byte, nest.outside, nest.other, other.small = 200, np.zeros(3, np.float32), other, -2
    assert rearrange(nest) == -14
    assert (nest.pairs[1].small, nest.pairs[1].wide, nest.pairs[1].flag) == (-3, 2**63, True)
    assert nest.grid[2][31] == -100
    assert nest.grid.ctypes.data % 64 == 0
    assert nest.outside.tolist() == [0, 0, 0.5]


@fastmath
def sum_of_exponentials(values: Array[F32], count: int) -> F32:
    total = np.float32(0)
    for index in range(count):
        total += math.exp(values[index])
    return total


def test_arrays_are_checked_at_the_call():
    values = np.arange(4, dtype=np.float32)
    assert sum_of_exponentials(values, 4) == pytest.approx(np.exp(values).sum())
    for wrong in (values.astype(np.int32), values[::2], [1.0], values.reshape(2, 2)):
        with pytest.raises(TypeError, match="contiguous array"):
            sum_of_exponentials(wrong, 1)
    with pytest.raises(TypeError, match="expected a Nest"):
        rearrange(Pair())


@inline
def leaf(number: int) -> int:
    return 1


@inline
def other_leaf(number: int) -> int:
    return 10


@kernel
def even(number: int) -> int:
    return leaf(number) if number == 0 else odd(number - 1, twice=True)


@kernel
def odd(number: int, twice: bool) -> int:
    return odd(number, False) * 2 if twice else even(number - 1)


def test_recursion_and_binding():
    assert bind(even, {leaf: other_leaf})(6) == 80
    assert even(6) == 8
    with pytest.raises(TypeError, match="signature"):
        bind(even, {leaf: odd})


@kernel
def subtracts_an_int(bits: U64) -> U64:
    return (bits & (bits - 1)) >> 60


@kernel
def merges_to_a_float(bits: U64, keep: bool) -> int:
    chosen = 0
    if keep:
        chosen = bits
    return int(chosen)


def test_mixed_signs_are_refused():
    with pytest.raises(TypeError, match="U64 is mixed"):
        subtracts_an_int(5)
    with pytest.raises(TypeError, match="U64 is mixed"):
        merges_to_a_float(5, True)


@kernel
def every_bit_operation(bits: U64, results: Array[int]) -> None:
    results[0], results[1], results[2] = popcount(bits), lowest(bits), highest(bits)
    results[3], results[4] = signed(without_lowest(bits)), signed(swap_bytes(bits))
    results[5], results[6], results[7] = has(bits, 63), scale(bits, 1000), signed(unsigned(-1) ^ bit(63))


@kernel
def every_vector_operation(rows: Array[Annotated[Array[I16], 96]]) -> int:
    add_subtract(96, rows[7], rows[0], rows[1], rows[2])
    add_subtract_two(96, rows[8], rows[0], rows[1], rows[2], rows[3])
    return clipped_square_dot(96, rows[8], rows[0])


def test_primitives_agree_with_their_python_bodies():
    dice = random.Random(1)
    for _ in range(200):
        bits, compiled, plain = dice.getrandbits(64) | 1 << 40, np.zeros(8, np.int64), [0] * 8
        every_bit_operation(bits, compiled)
        every_bit_operation.function(bits, plain)
        assert compiled.tolist() == plain
    rows = np.random.default_rng(1).integers(-127, 128, (9, 96), np.int16)
    plain = rows.copy()
    assert every_vector_operation(rows) == every_vector_operation.function(plain)
    assert (rows == plain).all()


def test_the_cache_follows_edits_and_survives_damage(tmp_path):
    (tmp_path / "caller.py").write_text(
        "import sys\nfrom callee import step\nfrom kibitz.native import kernel\n"
        "@kernel\ndef total(n: int) -> int:\n    return total(n - 1) + step() if n else 0\n"
        "print(total(3), 'numba' in sys.modules)"
    )

    def run(step):
        source = f"from kibitz.native import kernel\nSTEP = {step}\n@kernel\ndef step() -> int:\n    return STEP"
        (tmp_path / "callee.py").write_text(source)
        environment = {**os.environ, "KIBITZ_CACHE": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, "-B", tmp_path / "caller.py"], env=environment, text=True)

    assert run(1).split() == ["3", "True"]
    assert run(1).split() == ["3", "False"]
    assert run(2).split() == ["6", "True"]
    for path in tmp_path.glob("cache/*/*.o"):
        path.write_bytes(path.read_bytes()[:200])
    assert run(2).split()[0] == "6"
