"""A position, and the questions that need no move to answer."""

from typing import Annotated

from kibitz.native import U8, U16, U64, Array, Struct, has, inline, kernel, lowest, without_lowest
from kibitz.rules.attacks import (
    bishop_attacks,
    king_attacks,
    knight_attacks,
    pawn_attacks,
    pawns_attack,
    piece_attacks,
    rook_attacks,
)
from kibitz.rules.moves import CASTLING, EN_PASSANT, flag_of, is_promotion, origin_of, target_of
from kibitz.rules.pieces import BISHOP, KING, KNIGHT, NO_KIND, NOWHERE, PAWN, QUEEN, ROOK, kind_of


class Position(Struct):
    """A move is made by writing the next position, so there is nothing to undo."""

    board: Annotated[Array[U8], 64]  # the piece on each square, or EMPTY
    kinds: Annotated[Array[U64], 6]
    colours: Annotated[Array[U64], 2]
    key: U64
    checkers: U64
    pinned: U64  # the mover's pieces that shield their king
    castling: U64  # the rooks that may still castle
    side: U8
    en_passant: U8  # NO_SQUARE unless the capture is legal, as the repetition rule requires
    halfmoves: U16  # since the last capture or pawn move


@inline
def pieces(position: Position, kind: int, colour: int) -> U64:
    return position.kinds[kind] & position.colours[colour]


@inline
def occupancy(position: Position) -> U64:
    return position.colours[0] | position.colours[1]


@inline
def king_square(position: Position, colour: int) -> int:
    return lowest(pieces(position, KING, colour))


@inline
def diagonal_sliders(position: Position) -> U64:
    return position.kinds[BISHOP] | position.kinds[QUEEN]


@inline
def straight_sliders(position: Position) -> U64:
    return position.kinds[ROOK] | position.kinds[QUEEN]


@inline
def sliders_to(position: Position, square: int, occupied: U64) -> U64:
    """The bishops, rooks and queens of both colours that see `square` when only `occupied` is in their way."""
    diagonal = bishop_attacks(square, occupied) & diagonal_sliders(position)
    return diagonal | (rook_attacks(square, occupied) & straight_sliders(position))


@inline
def attackers(position: Position, square: int, colour: int, occupied: U64) -> U64:
    """The pieces of `colour` that attack `square` when only `occupied` is in their way."""
    found = pawn_attacks(square, colour ^ 1) & position.kinds[PAWN]
    found |= knight_attacks(square) & position.kinds[KNIGHT]
    found |= king_attacks(square) & position.kinds[KING]
    return (found | sliders_to(position, square, occupied)) & position.colours[colour]


@kernel
def attacked(position: Position, colour: int, occupied: U64) -> U64:
    """Every square that `colour` attacks."""
    own = position.colours[colour]
    squares = pawns_attack(position.kinds[PAWN] & own, colour) | king_attacks(king_square(position, colour))
    rest = position.kinds[KNIGHT] & own
    while rest:
        squares |= knight_attacks(lowest(rest))
        rest = without_lowest(rest)
    rest = diagonal_sliders(position) & own
    while rest:
        squares |= bishop_attacks(lowest(rest), occupied)
        rest = without_lowest(rest)
    rest = straight_sliders(position) & own
    while rest:
        squares |= rook_attacks(lowest(rest), occupied)
        rest = without_lowest(rest)
    return squares


@inline
def victim_of(position: Position, move: int) -> int:
    """The kind that a move captures, or NO_KIND."""
    if flag_of(move) == EN_PASSANT:
        return PAWN
    return NO_KIND if flag_of(move) == CASTLING else kind_of(position.board[target_of(move)])


@inline
def is_noisy(position: Position, move: int) -> bool:
    """Whether a move captures or promotes."""
    return victim_of(position, move) != NO_KIND or is_promotion(move)


@inline
def checking_squares(position: Position, kind: int) -> U64:
    """Where a piece of the side to move would attack the other king, as the board stands."""
    king = king_square(position, position.side ^ 1)
    if kind == PAWN:
        return pawn_attacks(king, position.side ^ 1)
    return NOWHERE if kind == KING else piece_attacks(kind, king, occupancy(position))


@inline
def is_direct_check(position: Position, move: int) -> bool:
    """Checks by discovery, promotion or castling are left out, for speed."""
    return has(checking_squares(position, kind_of(position.board[origin_of(move)])), target_of(move))
