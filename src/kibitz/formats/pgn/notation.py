"""One word of movetext as a move: SAN, long algebraic or UCI, in several languages."""

from typing import Annotated

import numpy as np

from kibitz.formats.pgn.symbols import (
    COLON,
    DASH,
    EIGHT,
    EQUALS,
    FIGURINE,
    LETTER_A,
    LETTER_H,
    LETTER_O,
    LETTER_X,
    LETTER_Z,
    ONE,
    SLASH,
    ZERO,
    is_digit,
    is_letter,
    lower,
)
from kibitz.native import U8, U64, Array, Struct, bit, has, inline, kernel, lowest, without_lowest
from kibitz.rules.attacks import pawn_attacks, piece_attacks
from kibitz.rules.movegen import is_legal
from kibitz.rules.moves import CASTLING, EN_PASSANT, NO_MOVE, NORMAL, move_of, promotion_flag
from kibitz.rules.pieces import BISHOP, EVERYWHERE, FILE_A, KING, NO_KIND, NOWHERE, PAWN, QUEEN, RANK_1, ROOK
from kibitz.rules.position import Position, king_square, occupancy, pieces

UNREADABLE, ILLEGAL, AMBIGUOUS = -1, -2, -3
LONGEST_WORD = 16

# English, German and the Nordic languages, French, Spanish and Italian, Dutch, and English in lower case.
_ALPHABETS = "PNBRQK", "BSLTDK", "PCFTDR", "PCATDR", "-PLTDK", "pnbrqk"
ALPHABETS = len(_ALPHABETS)
_KINDS = np.full((ALPHABETS, 256), NO_KIND, np.int64)
for _row, _letters in zip(_KINDS, _ALPHABETS, strict=True):
    _row[list(_letters.encode())] = _row[FIGURINE : FIGURINE + 6] = range(6)


class Word(Struct):
    """The letters and digits of a word, without its signs for capture, check and promotion."""

    length: int
    symbols: Annotated[Array[U8], LONGEST_WORD]


@inline
def add_symbol(word: Word, symbol: int) -> None:
    is_sign = symbol in (DASH, COLON, EQUALS, SLASH) or lower(symbol) == LETTER_X
    if not is_sign and (is_letter(symbol) or is_digit(symbol) or symbol < FIGURINE + 6) and word.length < LONGEST_WORD:
        word.symbols[word.length] = symbol
        word.length += 1


@inline
def _is_file(symbol: int) -> bool:
    return LETTER_A <= lower(symbol) <= LETTER_H


@inline
def _is_rank(symbol: int) -> bool:
    return ONE <= symbol <= EIGHT


@inline
def _castle(position: Position, long: bool) -> int:
    king = king_square(position, position.side)
    below = bit(king) - bit(0)
    rooks = position.castling & position.colours[position.side] & (below if long else ~below)
    move = move_of(king, lowest(rooks), CASTLING) if rooks else NO_MOVE
    return move if rooks and is_legal(position, move) else ILLEGAL


@kernel
def _only_move(position: Position, origins: U64, target: int, promotion: int) -> int:
    found = ILLEGAL
    while origins:
        origin = lowest(origins)
        origins = without_lowest(origins)
        flag = NORMAL if promotion == NO_KIND else promotion_flag(promotion)
        if flag == NORMAL and target == position.en_passant and has(position.kinds[PAWN], origin):
            flag = EN_PASSANT
        if is_legal(position, move_of(origin, target, flag)):
            found = move_of(origin, target, flag) if found == ILLEGAL else AMBIGUOUS
    return found


@inline
def _movers(position: Position, kind: int, target: int, named: U64) -> U64:
    """The pieces of a kind, on `named` squares, that might reach `target`. A pawn with no file named goes straight."""
    if kind != PAWN:
        return pieces(position, kind, position.side) & piece_attacks(kind, target, occupancy(position)) & named
    slanting = NOWHERE if named == EVERYWHERE else pawn_attacks(target, position.side ^ 1)
    return pieces(position, PAWN, position.side) & (FILE_A << (target & 7) | slanting) & named


@inline
def _by_squares(position: Position, origin: int, target: int, promotion: int) -> int:
    """A king castles by going two squares, or onto its rook."""
    if origin == king_square(position, position.side) and origin >> 3 == target >> 3:
        onto_rook = has(pieces(position, ROOK, position.side), target)
        if onto_rook or (abs(origin - target) == 2 and target & 7 in (2, 6)):
            move = _castle(position, target < origin)
            return ILLEGAL if onto_rook and move != move_of(origin, target, CASTLING) else move
    return _only_move(position, bit(origin), target, promotion)


@kernel
def read_move(position: Position, word: Word, alphabet: int) -> int:
    """The move, NO_MOVE for a null move, or why there is none: UNREADABLE, ILLEGAL or AMBIGUOUS."""
    symbols, first, end, promotion = word.symbols, 0, word.length, NO_KIND
    zeros = 0
    while zeros < end and (symbols[zeros] == ZERO or lower(symbols[zeros]) == LETTER_O):
        zeros += 1
    if zeros == end and end in (2, 3):
        return _castle(position, end == 3)
    if (zeros == end and end in (0, 4)) or (end == 2 and lower(symbols[0]) == LETTER_Z and symbols[1] == ZERO):
        return ILLEGAL if position.checkers else NO_MOVE
    if end > 2 and not is_digit(symbols[end - 1]):
        end -= 1
        promotion = min(_KINDS[alphabet, symbols[end]], _KINDS[ALPHABETS - 1, lower(symbols[end])])
        if not PAWN < promotion <= QUEEN:
            return UNREADABLE
    if end < 2 or not _is_file(symbols[end - 2]) or not _is_rank(symbols[end - 1]):
        return UNREADABLE
    end -= 2
    target = 8 * (symbols[end + 1] - ONE) + lower(symbols[end]) - LETTER_A
    is_shouted = symbols[end] < LETTER_A
    kind, named = _KINDS[alphabet, symbols[0]] if end else NO_KIND, EVERYWHERE
    # Where letter case says nothing, a leading b may be a file as well as a bishop.
    is_doubtful = kind == BISHOP and _is_file(symbols[0]) and (is_shouted or symbols[0] >= LETTER_A)
    if is_doubtful and end == 2 and _is_rank(symbols[1]):
        origin = 8 * (symbols[1] - ONE) + 1
        kind = NO_KIND if has(position.colours[position.side], origin) else kind
    first += int(kind != NO_KIND)
    squares = end - first
    if first < end and _is_file(symbols[first]) and (is_shouted or symbols[first] >= LETTER_A):
        named, first = FILE_A << (lower(symbols[first]) - LETTER_A), first + 1
    if first < end and _is_rank(symbols[first]):
        named, first = named & RANK_1 << 8 * (symbols[first] - ONE), first + 1
    if first < end:
        return UNREADABLE
    if squares == 2 and (kind == NO_KIND or (kind == KING and named & position.kinds[KING])):
        return _by_squares(position, lowest(named), target, promotion)
    origins = _movers(position, PAWN if kind == NO_KIND else kind, target, named)
    if is_doubtful and end == 1 and target & 7 != 1:
        origins |= _movers(position, PAWN, target, FILE_A << 1)
    return _only_move(position, origins, target, promotion)
