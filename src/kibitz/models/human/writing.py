"""Writing features as bytes, one after another."""

import math

from kibitz.evaluation.scores import LOGIT
from kibitz.native import I8, U64, Array, Struct, has, inline, kernel, popcount
from kibitz.rules.pieces import NO_SQUARE, NOWHERE, distance

UNIT = 32
"""The byte that stands for 1."""


class Pen(Struct):
    row: Array[I8]
    column: int


@inline
def put(pen: Pen, value: float) -> None:
    pen.row[pen.column] = int(min(max(UNIT * value + 128.5, 1.0), 255.0)) - 128
    pen.column += 1


@inline
def flag(pen: Pen, value: bool) -> None:
    pen.row[pen.column] = UNIT * int(value)
    pen.column += 1


@inline
def any_of(pen: Pen, squares: U64) -> None:
    flag(pen, squares != NOWHERE)


@inline
def count_of(pen: Pen, squares: U64, weight: float) -> None:
    put(pen, weight * popcount(squares))


@kernel
def squashed(centipawns: int) -> float:
    """A pawn is 0.6, a piece 1.2, a queen 1.8, and mate 3."""
    size = abs(centipawns)
    return math.copysign(3.0 if size > 6000 else 2.4 * size / (size + 300), centipawns)


@inline
def gain(pen: Pen, centipawns: int) -> None:
    put(pen, squashed(centipawns))


@kernel
def prospects(score: int) -> float:
    """The net's score on a scale from -1 to 1, on which equal steps matter about equally to the result."""
    return score / math.sqrt(score * score + 4.0 * LOGIT * LOGIT)


@inline
def holds(squares: U64, square: int) -> bool:
    return square != NO_SQUARE and has(squares, square & 63)


@inline
def steps(pen: Pen, one: int, other: int) -> None:
    put(pen, 0.0 if other == NO_SQUARE else distance(one, other) / 3)


@inline
def offset(square: int, origin: int, side: int) -> int:
    """One of OFFSETS: where `square` lies from `origin`, as `side` sees the board."""
    return 15 * (((square >> 3) - (origin >> 3)) * (1 - 2 * side) + 7) + (square & 7) - (origin & 7) + 7


OFFSETS = 15 * 15


class Numbering:
    """Gives each kind of feature its own rows of a table."""

    def __init__(self) -> None:
        self.size = 0

    def reserve(self, rows: int) -> int:
        self.size += rows
        return self.size - rows
