"""The names of openings, from the catalogue in the `ocn-chess` package."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import islice

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.native import U16, U64, Array, as_array, as_numpy, kernel
from kibitz.rules.conversion import encode, position_of
from kibitz.rules.keys import KEYS
from kibitz.rules.making import copy_position, make, pass_turn, toggle_castling
from kibitz.rules.moves import NO_MOVE
from kibitz.rules.pieces import NO_SQUARE, piece_of
from kibitz.rules.position import Position

DEEPEST = 36
"""No named line is longer, in plies."""


@dataclass(frozen=True)
class Opening:
    eco: str
    name: str

    @property
    def family(self) -> str:
        """Such as `Sicilian Defense`."""
        return self.name.partition(":")[0].partition(",")[0]


def _table(name: str) -> list[dict[str, str]]:
    with (files("ocn") / "data" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@cache
def _piece_keys() -> dict[str, list[int]]:
    keys = as_numpy(KEYS.piece).tolist()
    return {letter: keys[piece_of("pnbrqk".index(letter.lower()), int(letter.islower()))] for letter in "pnbrqkPNBRQK"}


def _placement_key(fen: str) -> int:
    """The Zobrist key of the pieces and the side to move. A name outlives the right to castle."""
    placement, side, *_ = fen.split()
    key, square, keys = int(KEYS.black_to_move) if side == "b" else 0, 0, _piece_keys()
    for letter in placement.replace("/", ""):
        if letter in keys:
            key, square = key ^ keys[letter][square ^ 56], square + 1
        else:
            square += int(letter)
    return key


@kernel
def _placement_keys(start: Position, codes: Array[U16], count: int, keys: Array[U64]) -> None:
    """The same, of `start` and after each move."""
    now, after = Position(), Position()
    copy_position(start, now)
    for ply in range(count + 1):
        copy_position(now, after)
        toggle_castling(after, after.castling)
        keys[ply] = after.key if now.en_passant == NO_SQUARE else after.key ^ KEYS.en_passant[now.en_passant]
        if ply < count:
            if codes[ply] == NO_MOVE:
                pass_turn(now, after)
            else:
                make(now, codes[ply], after)
            copy_position(after, now)


def placement_keys(start: Position, codes: NDArray[np.uint16]) -> list[int]:
    """Those of a line, as far as it could have a name."""
    count = min(len(codes), DEEPEST)
    keys = np.empty(count + 1, np.uint64)
    _placement_keys(start, as_array(codes), count, as_array(keys))
    found: list[int] = keys.tolist()
    return found


@cache
def _catalogue() -> dict[int, Opening]:
    """Lines that have a name on Lichess, which is the one that most players know."""
    named = {row["ocn1"]: row for row in _table("ocn-1.lichess-xref.tsv") if row["match_kind"] == "exact"}
    rows = ((row, named[row["ocn1"]]) for row in _table("ocn-1.positions.tsv") if row["ocn1"] in named)
    return {_placement_key(row["fen"]): Opening(name["lichess_eco"], name["lichess_name"]) for row, name in rows}


def opening_at(board: chess.Board) -> Opening | None:
    """The name of this very position."""
    return _catalogue().get(_placement_key(board.fen()))


def opening_along(start: Position, codes: NDArray[np.uint16]) -> Opening | None:
    """The last named position that a game passes through, by whatever order of moves."""
    return next(filter(None, map(_catalogue().get, reversed(placement_keys(start, codes)))), None)


def opening_of(start: chess.Board, moves: Iterable[chess.Move]) -> Opening | None:
    """`opening_along`, for legal moves of python-chess."""
    board, codes = start.copy(stack=False), []
    for move in islice(moves, DEEPEST):
        codes.append(encode(board, move) if move else NO_MOVE)
        board.push(move)
    return opening_along(position_of(start), np.array(codes, np.uint16))
