"""Replaying a puzzle in machine code, because python-chess would need a quarter of an hour for Lichess's file.

It only vouches for puzzles. One that it doubts goes to `puzzles.checked`, which accepts it or names the fault.
"""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kibitz.formats.puzzles import MOST_PLIES, Row
from kibitz.native import U8, U64, Array, Struct, as_array, bit, has, kernel, popcount
from kibitz.rules.conversion import set_up
from kibitz.rules.making import advance, checkers_and_pinned
from kibitz.rules.movegen import legal_moves
from kibitz.rules.moves import (
    CASTLING,
    MoveList,
    castled_squares,
    flag_of,
    is_promotion,
    origin_of,
    promoted_to,
    target_of,
)
from kibitz.rules.pieces import BACK_RANKS, BLACK, KING, NO_KIND, NO_SQUARE, NOWHERE, PAWN, ROOK, WHITE, forward
from kibitz.rules.position import Position, occupancy, pieces

_BLANK, _SLASH, _DASH, _END, _COMMA = b" /-\n,"
_ONE, _EIGHT, _ZERO, _NINE, _A, _H, _B, _W, _K, _Q = b"1809ahbwkq"
_LOWER = 32
_KINDS = np.array([b"pnbrqk".find(byte) % (NO_KIND + 1) for byte in range(256)], np.uint8)
_DOUBT = -1


class _Men(Struct):
    kinds: Annotated[Array[U64], 6]
    black: U64


@kernel
def _square(text: Array[U8], at: int) -> int:
    if _A <= text[at] <= _H and _ONE <= text[at + 1] <= _EIGHT:
        return text[at] - _A + 8 * (text[at + 1] - _ONE)
    return NO_SQUARE


@kernel
def _read_men(text: Array[U8], at: int, men: _Men) -> int:
    """Like the other readers, it returns where the next field begins."""
    men.black = NOWHERE
    for kind in range(6):
        men.kinds[kind] = NOWHERE
    for rank in range(7, -1, -1):
        file = 0
        while file < 8:
            letter = text[at]
            if _ONE <= letter <= _EIGHT and not _ONE <= text[at + 1] <= _EIGHT:
                file += letter - _ZERO
            elif _KINDS[letter | _LOWER] != NO_KIND:
                men.kinds[_KINDS[letter | _LOWER]] |= bit(8 * rank + file)
                men.black |= bit(8 * rank + file) if letter & _LOWER else NOWHERE
                file += 1
            else:
                return _DOUBT
            at += 1
        if file > 8 or text[at] != (_SLASH if rank else _BLANK):
            return _DOUBT
        at += 1
    return at


@kernel
def _are_possible(men: _Men) -> bool:
    everyone = NOWHERE
    for kind in range(6):
        everyone |= men.kinds[kind]
    for colour in range(2):
        own = men.black if colour == BLACK else everyone & ~men.black
        if popcount(own & men.kinds[KING]) != 1 or popcount(own & men.kinds[PAWN]) > 8 or popcount(own) > 16:
            return False
    return not men.kinds[PAWN] & BACK_RANKS


@kernel
def _read_position(text: Array[U8], at: int, position: Position) -> int:
    men = _Men()
    at = _read_men(text, at, men)
    if at == _DOUBT or not _are_possible(men) or (text[at] != _W and text[at] != _B) or text[at + 1] != _BLANK:
        return _DOUBT
    side, castling = WHITE if text[at] == _W else BLACK, NOWHERE
    at += 2
    while text[at] | _LOWER == _K or text[at] | _LOWER == _Q:
        home = 56 if text[at] & _LOWER else 0
        rook, own = home + 7 if text[at] | _LOWER == _K else home, men.black if home else ~men.black
        if has(castling, rook) or not has(men.kinds[KING] & own, home + 4) or not has(men.kinds[ROOK] & own, rook):
            return _DOUBT
        castling |= bit(rook)
        at += 1
    if not castling and text[at] != _DASH:
        return _DOUBT
    at += 0 if castling else 1
    if text[at] != _BLANK:
        return _DOUBT
    passed = _square(text, at + 1)
    if passed == NO_SQUARE and text[at + 1] != _DASH:
        return _DOUBT
    set_up(position, men.kinds, men.black, side, castling, NO_SQUARE)
    if passed != NO_SQUARE:
        if passed >> 3 != (5 if side == WHITE else 2) or not has(
            pieces(position, PAWN, side ^ 1), passed - forward(side)
        ):
            return _DOUBT
        if has(occupancy(position), passed) or has(occupancy(position), passed + forward(side)):
            return _DOUBT
        set_up(position, men.kinds, men.black, side, castling, passed)
    at += 2 if passed == NO_SQUARE else 3
    for _ in range(2):  # the counters
        digits = 0
        while text[at] == _BLANK and _ZERO <= text[at + 1 + digits] <= _NINE:
            digits += 1
        if not 0 < digits < 5:
            return _DOUBT
        at += 1 + digits
    return at + 1 if text[at] == _COMMA and not checkers_and_pinned(position, side ^ 1)[0] else _DOUBT


@kernel
def _play(text: Array[U8], at: int, position: Position) -> int:
    origin = _square(text, at)
    target = NO_SQUARE if origin == NO_SQUARE else _square(text, at + 2)
    if target == NO_SQUARE:
        return _DOUBT
    promotion, moves = _KINDS[text[at + 4]], MoveList().moves
    for index in range(legal_moves(position, moves)):
        move = moves[index]
        end = castled_squares(move)[0] if flag_of(move) == CASTLING else target_of(move)
        if (
            origin_of(move) == origin
            and end == target
            and promotion == (promoted_to(move) if is_promotion(move) else NO_KIND)
        ):
            advance(position, move)
            return at + (4 if promotion == NO_KIND else 5)
    return _DOUBT


@kernel
def _is_sound(text: Array[U8], at: int) -> bool:
    position = Position()
    position.halfmoves = 0
    at = _read_position(text, at, position)
    for ply in range(MOST_PLIES):
        at = _DOUBT if at == _DOUBT else _play(text, at, position)
        if at == _DOUBT or text[at] != _BLANK:
            return at != _DOUBT and text[at] == _END and ply > 0
        at += 1
    return False


@kernel
def _screen(text: Array[U8], count: int, sound: Array[U8]) -> None:
    at = 0
    for index in range(count):
        sound[index] = int(_is_sound(text, at))
        while text[at] != _END:
            at += 1
        at += 1


def vouched_for(rows: Sequence[Row]) -> NDArray[Any]:
    """For each row, whether it surely holds a legal position and legal moves."""
    text = "".join([f"{row.fen},{row.moves}\n" for row in rows]).encode()
    sound = np.zeros(len(rows), np.uint8)
    if rows:
        _screen(as_array(np.frombuffer(text + bytes(8), np.uint8)), len(rows), as_array(sound))
    return sound.astype(bool)
