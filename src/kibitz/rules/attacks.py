"""What a piece attacks."""

from kibitz.native import U64, inline, lowest, without_lowest
from kibitz.rules.pieces import BISHOP, FILE_A, FILE_H, KING, KNIGHT, NOWHERE, ROOK, WHITE
from kibitz.rules.tables import TABLES, slot_of


@inline
def pawn_attacks(square: int, colour: int) -> U64:
    return TABLES.pawn[colour][square]


@inline
def knight_attacks(square: int) -> U64:
    return TABLES.knight[square]


@inline
def bishop_attacks(square: int, occupied: U64) -> U64:
    slider = TABLES.bishop[square]
    return TABLES.slides[slider.start + slot_of(slider, occupied)]


@inline
def rook_attacks(square: int, occupied: U64) -> U64:
    slider = TABLES.rook[square]
    return TABLES.slides[slider.start + slot_of(slider, occupied)]


@inline
def king_attacks(square: int) -> U64:
    return TABLES.king[square]


@inline
def piece_attacks(kind: int, square: int, occupied: U64) -> U64:
    """For any kind but a pawn."""
    if kind == KNIGHT:
        return knight_attacks(square)
    if kind == BISHOP:
        return bishop_attacks(square, occupied)
    if kind == ROOK:
        return rook_attacks(square, occupied)
    if kind == KING:
        return king_attacks(square)
    return bishop_attacks(square, occupied) | rook_attacks(square, occupied)


@inline
def pieces_attack(kind: int, squares: U64, occupied: U64) -> U64:
    """All that a set of pieces of one kind attacks."""
    attacked = NOWHERE
    while squares:
        attacked, squares = attacked | piece_attacks(kind, lowest(squares), occupied), without_lowest(squares)
    return attacked


@inline
def between(one: int, other: int) -> U64:
    """The squares strictly between two on a line."""
    return TABLES.between[one][other]


@inline
def line(one: int, other: int) -> U64:
    """The whole line through two squares, if they share one."""
    return TABLES.line[one][other]


@inline
def ahead(squares: U64, colour: int) -> U64:
    return squares << 8 if colour == WHITE else squares >> 8


@inline
def west(squares: U64) -> U64:
    return (squares & ~FILE_A) >> 1


@inline
def east(squares: U64) -> U64:
    return (squares & ~FILE_H) << 1


@inline
def pawns_attack(pawns: U64, colour: int) -> U64:
    """All the squares that a set of pawns attacks."""
    return ahead(west(pawns) | east(pawns), colour)
