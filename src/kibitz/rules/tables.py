"""The attack tables, which are filled when the first kernel that reads them is loaded.

A slider's attacks are looked up by the pieces in its way: packed by PEXT where that is fast, else hashed by a
magic multiplier.
"""

from typing import Annotated

import chess

from kibitz.native import (
    FAST_PEXT,
    U32,
    U64,
    Array,
    Struct,
    bit,
    exported,
    extract,
    has,
    inline,
    kernel,
    popcount,
    signed,
    unsigned,
)
from kibitz.rules.pieces import BACK_RANKS, FILE_A, FILE_H, NOWHERE, RANK_1

MAGIC_SEED = unsigned(0x9E37_79B9_7F4A_7C15)
SCRAMBLE = unsigned(0x2545_F491_4F6C_DD1D)


class Slider(Struct):
    """Where the attacks of a bishop or a rook on one square are."""

    mask: U64  # the squares on which a piece can be in its way
    magic: U64
    shift: int
    start: int


class Tables(Struct):
    pawn: Annotated[Array[Array[U64]], 2, 64]
    knight: Annotated[Array[U64], 64]
    king: Annotated[Array[U64], 64]
    diagonals: Annotated[Array[U64], 64]  # a bishop's attacks on an empty board
    straights: Annotated[Array[U64], 64]  # a rook's
    between: Annotated[Array[Array[U64]], 64, 64]
    line: Annotated[Array[Array[U64]], 64, 64]  # from edge to edge; empty unless the squares share a line
    bishop: Annotated[Array[Slider], 64]
    rook: Annotated[Array[Slider], 64]
    slides: Annotated[Array[U64], 5248 + 102400]


class _Cases(Struct):
    """Every arrangement of pieces in one slider's way."""

    blockers: Annotated[Array[U64], 4096]
    attacks: Annotated[Array[U64], 4096]
    written_by: Annotated[Array[U32], 4096]  # the attempt that last used each slot


def _fill() -> None:
    TABLES.pawn[0], TABLES.pawn[1] = chess.BB_PAWN_ATTACKS[chess.WHITE], chess.BB_PAWN_ATTACKS[chess.BLACK]
    TABLES.knight, TABLES.king = chess.BB_KNIGHT_ATTACKS, chess.BB_KING_ATTACKS
    for square in chess.SQUARES:
        TABLES.line[square] = [chess.ray(square, other) for other in chess.SQUARES]
        TABLES.between[square] = [chess.between(square, other) for other in chess.SQUARES]
    _fill_sliders()


TABLES: Tables = exported(Tables(), _fill)


@inline
def slot_of(slider: Slider, occupied: U64) -> int:
    if FAST_PEXT:
        return extract(occupied, slider.mask)
    return signed((occupied & slider.mask) * slider.magic >> slider.shift)


@kernel
def _walk(square: int, occupied: U64, diagonal: bool) -> U64:
    """A slider's attacks, found step by step."""
    attacks = NOWHERE
    across, up = 1, int(diagonal)
    for _ in range(4):
        file, rank = (square & 7) + across, (square >> 3) + up
        while 0 <= file < 8 and 0 <= rank < 8:
            attacks |= bit(8 * rank + file)
            if has(occupied, 8 * rank + file):
                break
            file, rank = file + across, rank + up
        across, up = -up, across
    return attacks


@kernel
def _fits(slider: Slider, cases: _Cases, count: int, attempt: int) -> bool:
    """Store every case in its slot, unless two that differ collide."""
    for case in range(count):
        slot = slot_of(slider, cases.blockers[case])
        if cases.written_by[slot] == attempt and TABLES.slides[slider.start + slot] != cases.attacks[case]:
            return False
        cases.written_by[slot] = attempt
        TABLES.slides[slider.start + slot] = cases.attacks[case]
    return True


@kernel
def _fill_slider(slider: Slider, square: int, diagonal: bool, start: int) -> int:
    """Return how many slots it takes."""
    edges = (BACK_RANKS & ~(RANK_1 << (square & 56))) | ((FILE_A | FILE_H) & ~(FILE_A << (square & 7)))
    slider.mask = _walk(square, NOWHERE, diagonal) & ~edges
    slider.shift, slider.start, slider.magic = 64 - popcount(slider.mask), start, NOWHERE
    cases, count, blockers = _Cases(), 1 << popcount(slider.mask), NOWHERE
    for case in range(count):
        cases.blockers[case], cases.attacks[case] = blockers, _walk(square, blockers, diagonal)
        cases.written_by[case] = 0
        blockers = (blockers - slider.mask) & slider.mask  # the next subset
    attempt, state = 1, MAGIC_SEED
    while not _fits(slider, cases, count, attempt):  # with PEXT the first attempt fits
        attempt += 1
        slider.magic = NOWHERE
        while popcount(slider.mask * slider.magic >> 56) < 6:
            slider.magic = ~NOWHERE
            for _ in range(3):  # sparse numbers make the best magics
                state ^= state >> 12
                state ^= state << 25
                state ^= state >> 27
                slider.magic &= state * SCRAMBLE
    return count


@kernel
def _fill_sliders() -> None:
    start = 0
    for square in range(64):
        start += _fill_slider(TABLES.bishop[square], square, True, start)
        start += _fill_slider(TABLES.rook[square], square, False, start)
        TABLES.diagonals[square] = _walk(square, NOWHERE, True)
        TABLES.straights[square] = _walk(square, NOWHERE, False)
