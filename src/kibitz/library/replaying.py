"""Finding a position by replaying main lines, which takes a thirtieth of the room of an index of positions.

A stored line is little-endian 16-bit words: the game's id in two, its plies, its flags, its start if that is not the
usual one, and its moves. It repeats what `games` knows, so that a search reads one column of one table.
"""

import struct
from functools import cache
from typing import Annotated, Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.native import I32, U8, U16, U64, Array, Struct, as_array, inline, kernel, popcount, unsigned
from kibitz.rules.conversion import position_of, set_up
from kibitz.rules.making import copy_position, make, pass_turn
from kibitz.rules.moves import NO_MOVE
from kibitz.rules.pieces import BLACK, NO_SQUARE, PAWN, WHITE
from kibitz.rules.position import Position, pieces

RESULTS = "*", "1-0", "0-1", "1/2-1/2"
_RESULT_BITS, _OWN_START, _ANALYSIS = 3, 4, 8
_HEADER, _START = 4, 34
"""In words. A start is eight bitboards, the side to move and the en passant square."""
_WHITE_HOME, _BLACK_HOME = chess.BB_RANK_2, chess.BB_RANK_7


class Hit(Struct):
    game: I32
    ply: I32
    code: U16  # the move played next
    result: U8
    is_analysis: U8


class _Replay(Struct):
    positions: Annotated[Array[Position], 2]
    boards: Annotated[Array[U64], 8]  # the six kinds, Black's pieces, the rooks that may castle


@cache
def usual_start() -> Position:
    return position_of(chess.Board())


def pack_start(start: chess.Board) -> bytes:
    kinds = start.pawns, start.knights, start.bishops, start.rooks, start.queens, start.kings
    rest = start.occupied_co[chess.BLACK], start.clean_castling_rights(), not start.turn, start.ep_square or NO_SQUARE
    return struct.pack("<8Q2H", *kinds, *rest)


def pack_line(number: int, start: bytes, moves: bytes, result: str, *, is_analysis: bool) -> bytes:
    """`start` is empty for the usual one."""
    flags = RESULTS.index(result) | (_OWN_START if start else 0) | (_ANALYSIS if is_analysis else 0)
    return struct.pack("<IHH", number, len(moves) // 2, flags) + start + moves


def moves_in(line: bytes) -> NDArray[np.uint16]:
    words = np.frombuffer(line, "<u2")
    return words[len(words) - int(words[2]) :]


@inline
def _step(before: Position, move: int, after: Position) -> None:
    if move == NO_MOVE:
        pass_turn(before, after)
    else:
        make(before, move, after)


@inline
def _is_past(position: Position, target: Position) -> bool:
    """Whether something that never comes back is gone: a pawn from its first square, a right to castle, a piece."""
    moved = pieces(target, PAWN, WHITE) & ~pieces(position, PAWN, WHITE) & unsigned(_WHITE_HOME)
    moved |= pieces(target, PAWN, BLACK) & ~pieces(position, PAWN, BLACK) & unsigned(_BLACK_HOME)
    if moved | (target.castling & ~position.castling):
        return True
    is_short = popcount(position.colours[WHITE]) < popcount(target.colours[WHITE])
    return is_short or popcount(position.colours[BLACK]) < popcount(target.colours[BLACK])


@inline
def _unpack_start(words: Array[U16], at: int, replay: _Replay) -> None:
    for board in range(8):
        replay.boards[board] = unsigned(0)
        for part in range(4):
            replay.boards[board] |= unsigned(words[at + 4 * board + part] << 16 * part)
    set_up(replay.positions[0], replay.boards, replay.boards[6], words[at + 32], replay.boards[7], words[at + 33])
    replay.positions[0].halfmoves = 0


@kernel
def _find(words: Array[U16], length: int, usual: Position, target: Position, hits: Array[Hit]) -> int:
    replay, at, count = _Replay(), 0, 0
    while at < length:
        plies, flags, first = words[at + 2], words[at + 3], at + _HEADER
        if flags & _OWN_START:
            _unpack_start(words, first, replay)
            first += _START
        else:
            copy_position(usual, replay.positions[0])
        for ply in range(plies + 1):
            position = replay.positions[ply & 1]
            if position.key == target.key:
                hit = hits[count]
                hit.game, hit.ply = words[at] | words[at + 1] << 16, ply
                hit.code = words[first + ply] if ply < plies else NO_MOVE
                hit.result, hit.is_analysis = flags & _RESULT_BITS, flags & _ANALYSIS
                count += 1
                break
            if ply == plies or _is_past(position, target):
                break
            _step(position, words[first + ply], replay.positions[~ply & 1])
        at = first + plies
    return count


def find_in(lines: list[bytes], board: chess.Board) -> NDArray[Any]:
    """A `Hit` for each line that reaches the position, at the first time that it does."""
    words, hits = np.frombuffer(b"".join(lines), np.uint16), np.empty(len(lines), Hit.dtype)
    return hits[: _find(as_array(words), len(words), usual_start(), position_of(board), as_array(hits))]


@kernel
def _keys(start: Position, codes: Array[U16], count: int, keys: Array[U64]) -> None:
    replay = _Replay()
    copy_position(start, replay.positions[0])
    keys[0] = start.key
    for ply in range(count):
        _step(replay.positions[ply & 1], codes[ply], replay.positions[~ply & 1])
        keys[ply + 1] = replay.positions[~ply & 1].key


@kernel
def _next_keys(position: Position, codes: Array[U16], count: int, keys: Array[U64]) -> None:
    later = Position()
    for index in range(count):
        make(position, codes[index], later)
        keys[index] = later.key


def keys_next(position: Position, codes: NDArray[np.uint16]) -> NDArray[np.uint64]:
    """After each of a position's own moves."""
    keys = np.empty(len(codes), np.uint64)
    _next_keys(position, as_array(codes), len(codes), as_array(keys))
    return keys


def keys_along(start: Position, codes: NDArray[np.uint16]) -> NDArray[np.uint64]:
    keys = np.empty(len(codes) + 1, np.uint64)
    _keys(start, as_array(np.ascontiguousarray(codes, np.uint16)), len(codes), as_array(keys))
    return keys
