"""A position's number within a table: the men stand in groups, and each group's placing is one digit."""

from itertools import product
from math import comb
from typing import Annotated

import chess
import numpy as np

from kibitz.native import U8, Array, Struct, inline, kernel
from kibitz.rules.pieces import PAWN, kind_of

MOST_MEN = 7
KING_PAIRS, TRIPLES = 462, 31_332
"""The ways to place the first two or three men, once the board's symmetries are used up."""

_CHOICES = np.array([[comb(squares, men) for men in range(MOST_MEN)] for squares in range(64)])
_UNDER = [square for square in chess.SQUARES if square >> 3 < square & 7]
"""The squares below the long diagonal."""
_TRIANGLE = [square for square in _UNDER if square & 7 < 4] + [chess.A1, chess.B2, chess.C3, chess.D4]
_PAWN_SQUARES = [8 * rank + side for file in range(4) for rank in range(1, 7) for side in (file, 7 - file)][::-1]
"""The leading pawn is the last in this order: nearest the edge, and then nearest its home."""


def _places(squares: list[int]) -> np.ndarray:
    return np.array([squares.index(square) if square in squares else 0 for square in chess.SQUARES])


def _king_pairs() -> np.ndarray:
    pairs = [
        (one, other)
        for one, other in product(_TRIANGLE, chess.SQUARES)
        if chess.square_distance(one, other) > 1 and (one in _UNDER or other >> 3 <= other & 7)
    ]
    numbers = np.zeros((64, 64), np.int64)
    for number, pair in enumerate(sorted(pairs, key=lambda pair: not set(pair) & set(_UNDER))):
        numbers[pair] = number
    return numbers


_UNDER_PLACES, _TRIANGLE_PLACES, PAWN_PLACES = _places(_UNDER), _places(_TRIANGLE), _places(_PAWN_SQUARES)
_KING_PAIRS = _king_pairs()


def pawn_placings(count: int, file: int, ranks: int = 7) -> int:
    """The ways to place a side's pawns, with the leading one on `file` and on one of the first `ranks`."""
    return sum(comb(int(PAWN_PLACES[8 * rank + file]), count - 1) for rank in range(1, ranks))


class Layout(Struct):
    men: Annotated[Array[U8], MOST_MEN]  # as pieces, in the table's order
    count: int
    group_count: int
    group_sizes: Annotated[Array[int], MOST_MEN]
    factors: Annotated[Array[int], MOST_MEN]


@inline
def _slant(square: int) -> int:
    """Negative below the long diagonal, and 0 on it."""
    return (square >> 3) - (square & 7)


@inline
def _flip(squares: Array[int], count: int, mask: int) -> None:
    for index in range(count):
        squares[index] ^= mask


@kernel
def _pawn_digit(squares: Array[int], size: int) -> int:
    digit = 0
    for nearer in range(8 + (squares[0] & 7), squares[0], 8):
        digit += _CHOICES[PAWN_PLACES[nearer], size - 1]
    for index in range(1, size):
        rank = 1
        for other in range(1, size):
            rank += PAWN_PLACES[squares[other]] < PAWN_PLACES[squares[index]]
        digit += _CHOICES[PAWN_PLACES[squares[index]], rank]
    return int(digit)


@kernel
def _piece_digit(squares: Array[int], size: int, count: int) -> int:
    """Turns the board so that the first man is in a1-d1-d4, and the first that is off the diagonal is under it."""
    _flip(squares, count, 56 if squares[0] & 32 else 0)
    slant = 0
    for index in range(size):
        slant = slant if slant else _slant(squares[index])
    if slant > 0:
        for index in range(count):
            squares[index] = (squares[index] & 7) << 3 | squares[index] >> 3
    first, second, third = squares[0], squares[1], squares[2]
    if size == 2:
        return int(_KING_PAIRS[first, second])
    skipped, skipped_again = int(second > first), int(third > first) + int(third > second)
    if _slant(first):
        return int((_TRIANGLE_PLACES[first] * 63 + second - skipped) * 62 + third - skipped_again)
    if _slant(second):
        return int((6 * 63 + (first >> 3) * 28 + _UNDER_PLACES[second]) * 62 + third - skipped_again)
    before, both = (6 * 63 + 4 * 28) * 62, (first >> 3) * 7 + (second >> 3) - skipped
    if _slant(third):
        return int(before + both * 28 + _UNDER_PLACES[third])
    return before + 4 * 7 * 28 + both * 6 + (third >> 3) - skipped_again


@kernel
def number_of(layout: Layout, squares: Array[int]) -> int:
    """`squares` are those of the layout's men, with any leading pawn first. They are overwritten."""
    _flip(squares, layout.count, 7 if squares[0] & 4 else 0)
    start = layout.group_sizes[0]
    is_pawn = kind_of(layout.men[0]) == PAWN
    number = layout.factors[0] * (
        _pawn_digit(squares, start) if is_pawn else _piece_digit(squares, start, layout.count)
    )
    for group in range(1, layout.group_count):
        end = start + layout.group_sizes[group]
        for index in range(start, end):
            place, rank = squares[index] - (8 if kind_of(layout.men[index]) == PAWN else 0), 1
            for other in range(end):
                if squares[other] < squares[index]:
                    place, rank = (place - 1, rank) if other < start else (place, rank + 1)
            number += layout.factors[group] * int(_CHOICES[place, rank])
        start = end
    return number
