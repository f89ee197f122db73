"""From python-chess's boards and moves to ours, and back."""

from functools import lru_cache

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.native import U64, Array, as_array, as_numpy, has, kernel
from kibitz.rules.copying import copy_of
from kibitz.rules.keys import KEYS
from kibitz.rules.making import MAX_HALFMOVES, allow_en_passant, checkers_and_pinned, put, toggle_castling
from kibitz.rules.moves import CASTLING, EN_PASSANT, NORMAL, PROMOTION
from kibitz.rules.pieces import BLACK, EMPTY, NO_SQUARE, NOWHERE, WHITE, piece_of
from kibitz.rules.position import Position


@kernel
def set_up(position: Position, kinds: Array[U64], black: U64, side: int, castling: U64, en_passant: int) -> None:
    """Work out a whole position, but for its halfmove clock, from the squares of each kind and Black's."""
    position.colours[WHITE] = position.colours[BLACK] = position.castling = NOWHERE
    position.key = KEYS.black_to_move if side == BLACK else NOWHERE
    position.side, position.en_passant = side, NO_SQUARE
    for square in range(64):
        position.board[square] = EMPTY
    for kind in range(6):
        position.kinds[kind] = NOWHERE
        for square in range(64):
            if has(kinds[kind], square):
                put(position, piece_of(kind, int(has(black, square))), square)
    toggle_castling(position, castling)
    if en_passant != NO_SQUARE:
        allow_en_passant(position, en_passant)
    position.checkers, position.pinned = checkers_and_pinned(position, side)


def _summary(board: chess.Board) -> tuple[int, ...]:
    """The squares of each kind, then the rest of what `set_up` takes."""
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    side, castling = int(not board.turn), board.clean_castling_rights()
    return *kinds, board.occupied_co[chess.BLACK], side, castling, board.ep_square or NO_SQUARE


def _set_up_from(summary: tuple[int, ...], position: Position) -> Position:
    black, side, castling, en_passant = summary[6:]
    set_up(position, as_array(np.array(summary[:6], np.uint64)), black, side, castling, en_passant)
    return position


@lru_cache(1024)
def _key_of(summary: tuple[int, ...]) -> int:
    """Each move of a long ending asks again for up to a hundred keys, which would outlast a fast game's increment."""
    return _set_up_from(summary, Position()).key


def position_of(board: chess.Board, into: Position | None = None) -> Position:
    """The position on a board that has passed `validate`, in a new struct unless one is given."""
    position = _set_up_from(_summary(board), into or Position())
    position.halfmoves = min(board.halfmove_clock, MAX_HALFMOVES)
    return position


def board_of(position: Position, *, chess960: bool = False, fullmove_number: int = 1) -> chess.Board:
    board = chess.Board(None, chess960=chess960)
    board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings = as_numpy(
        position.kinds
    ).tolist()
    board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK] = as_numpy(position.colours).tolist()
    board.occupied = board.occupied_co[chess.WHITE] | board.occupied_co[chess.BLACK]
    board.turn, board.castling_rights = position.side == WHITE, position.castling
    board.ep_square = None if position.en_passant == NO_SQUARE else position.en_passant
    board.halfmove_clock, board.fullmove_number = position.halfmoves, fullmove_number
    return board


def encode(board: chess.Board, move: chess.Move) -> int:
    """The 16 bits of a move that is legal on `board`."""
    target, flag = move.to_square, NORMAL
    if move.promotion:
        flag = PROMOTION + move.promotion - chess.KNIGHT
    elif board.is_en_passant(move):
        flag = EN_PASSANT
    elif board.is_castling(move):
        flag = CASTLING
        if not board.rooks & chess.BB_SQUARES[target]:
            target = target + 1 if target > move.from_square else target - 2
    return move.from_square | target << 6 | flag << 12


def decode(code: int, chess960: bool = False) -> chess.Move:
    """The move as python-chess writes it on a standard or a Chess960 board."""
    origin, target, flag = code & 63, code >> 6 & 63, code >> 12
    if flag == CASTLING and not chess960:
        target = origin + 2 if target > origin else origin - 2
    return chess.Move(origin, target, flag - PROMOTION + chess.KNIGHT if flag >= PROMOTION else None)


def keys_before(board: chess.Board, most: int) -> NDArray[np.uint64]:
    """The keys of the last positions that could still be repeated, oldest first, without the present one."""
    earlier, keys = copy_of(board), []
    for _ in range(min(board.halfmove_clock, len(board.move_stack), most)):
        if not earlier.pop():  # nothing repeats across a null move
            break
        keys.append(_key_of(_summary(earlier)))
    return np.array(keys[::-1], np.uint64)
