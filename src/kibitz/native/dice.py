"""Seeded random numbers for kernels (SplitMix64)."""

from kibitz.native.bits import scale, unsigned
from kibitz.native.kernels import inline
from kibitz.native.layout import U64, Struct

_STEP = unsigned(0x9E37_79B9_7F4A_7C15)
_FIRST, _SECOND = unsigned(0xBF58_476D_1CE4_E5B9), unsigned(0x94D0_49BB_1331_11EB)


class Dice(Struct):
    state: U64


@inline
def scramble(bits: U64) -> U64:
    """A hash in which every bit depends on every bit of `bits`."""
    bits = (bits ^ bits >> 30) * _FIRST
    bits = (bits ^ bits >> 27) * _SECOND
    return bits ^ bits >> 31


@inline
def roll(dice: Dice, sides: int) -> int:
    """A number in range(sides)."""
    dice.state += _STEP
    return scale(scramble(dice.state), sides)
