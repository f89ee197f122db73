"""A position's result with perfect play, if its clock for the fifty-move rule has just been reset."""

from typing import Annotated

from kibitz.evaluation.syzygy.file import Table
from kibitz.evaluation.syzygy.numbering import MOST_MEN, PAWN_PLACES, number_of
from kibitz.evaluation.syzygy.unpacking import value_at
from kibitz.native import U16, U64, Array, Struct, bit, inline, kernel, lowest, popcount, without_lowest
from kibitz.rules.making import make
from kibitz.rules.movegen import legal_moves
from kibitz.rules.moves import EN_PASSANT, MAX_MOVES, flag_of, target_of
from kibitz.rules.pieces import EMPTY, KING, PAWN, colour_of, kind_of, piece_of
from kibitz.rules.position import Position, occupancy, pieces

LOSS, BLESSED_LOSS, DRAW, CURSED_WIN, WIN = range(-2, 3)
"""The two between are drawn by the fifty-move rule."""
UNKNOWN = 9
_ABSENT = -1


class Shelf(Struct):
    """Tables, in the order of their material's keys. With none, `most_men` is 0."""

    most_men: int
    count: int
    keys: Array[int]
    tables: Array[Table]


class _Scratch(Struct):
    squares: Annotated[Array[int], MOST_MEN]
    moves: Annotated[Array[U16], MAX_MOVES]


@inline
def key_of_man(piece: int) -> int:
    """Material's key is the sum of these."""
    return 1 << 4 * piece


@kernel
def _find(shelf: Shelf, position: Position, swapped: int) -> int:
    key, low, high = 0, 0, shelf.count
    for kind in range(KING + 1):
        for colour in range(2):
            key += popcount(pieces(position, kind, colour)) * key_of_man(piece_of(kind, colour ^ swapped))
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if shelf.keys[middle] < key else (low, middle)
    return low if low < shelf.count and shelf.keys[low] == key else _ABSENT


@inline
def _leading_pawn(pawns: U64, turned: int) -> int:
    leader = lowest(pawns)
    while pawns:
        if PAWN_PLACES[lowest(pawns) ^ turned] > PAWN_PLACES[leader ^ turned]:
            leader = lowest(pawns)
        pawns = without_lowest(pawns)
    return leader


@kernel
def _stored(shelf: Shelf, position: Position) -> int:
    """What the table says, which may be too low where a capture is best. It knows nothing of en passant."""
    if popcount(occupancy(position)) == 2:
        return DRAW
    swapped = int(_find(shelf, position, 0) == _ABSENT)
    found = _find(shelf, position, swapped)
    if found == _ABSENT or shelf.tables[found].is_damaged:
        return UNKNOWN
    table, squares, left, first = shelf.tables[found], _Scratch().squares, occupancy(position), 0
    swapped = position.side if table.is_symmetric else swapped
    part, turned, leader = position.side ^ swapped, 56 * swapped, table.layouts[0].men[0]
    if kind_of(leader) == PAWN:
        square = _leading_pawn(pieces(position, PAWN, colour_of(leader) ^ swapped), turned)
        squares[0], left, first = square ^ turned, left ^ bit(square), 1
        part += 2 * min(square & 7, 7 - (square & 7))
    layout = table.layouts[part]
    for index in range(first, layout.count):
        man = layout.men[index]
        square = lowest(left & pieces(position, kind_of(man), colour_of(man) ^ swapped))
        squares[index], left = square ^ turned, left ^ bit(square)
    result = value_at(table.packings[part], number_of(layout, squares)) + LOSS
    if not LOSS <= result <= WIN:
        table.is_damaged = True
        return UNKNOWN
    return result


@kernel
def probe_result(shelf: Shelf, position: Position) -> int:
    """For a position without castling rights. UNKNOWN if a table that it needs is missing or damaged."""
    moves, after, best = _Scratch().moves, Position(), LOSS
    count, passing = legal_moves(position, moves), 0
    for index in range(count):
        move = moves[index]
        passing += flag_of(move) == EN_PASSANT
        if flag_of(move) == EN_PASSANT or position.board[target_of(move)] != EMPTY:
            make(position, move, after)
            result = probe_result(shelf, after)
            if result == UNKNOWN:
                return UNKNOWN
            best = max(best, -result)
            if best == WIN:
                return WIN
    if 0 < passing == count:  # which the table takes for stalemate
        return best
    stored = _stored(shelf, position)
    return stored if stored == UNKNOWN else max(best, stored)
