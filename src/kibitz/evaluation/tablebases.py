"""Syzygy tablebases at the root: which moves keep the best result, within the fifty-move rule."""

import os
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import chess
import chess.syzygy

from kibitz.errors import FormatError
from kibitz.rules.draws import FIFTY_MOVES

_CERTAIN, _MOST_MEN = 1000, 7


@dataclass(frozen=True)
class Verdict:
    moves: tuple[chess.Move, ...]
    result: int
    """1, 0 or -1 for the mover."""
    probes: int


class Tablebases:
    """The tables in `folders`, which are separated as in PATH. Raises FormatError."""

    def __init__(self, folders: str) -> None:
        self._tables, found = chess.syzygy.Tablebase(), 0
        self.paths: list[Path] = []
        for folder in filter(None, folders.split(os.pathsep)):
            try:
                found += self._tables.add_directory(path := Path(folder.strip()).expanduser())
                self.paths += sorted(path.iterdir())
            except OSError:  # xboard drops an engine that says "No such file" or "Permission denied"
                raise FormatError(f"there is no readable folder of tablebases at {folder}") from None
        if not found:
            raise FormatError(f"there are no Syzygy tables in {folders}")

    def close(self) -> None:
        self._tables.close()

    def _rank(self, board: chess.Board, move: chess.Move) -> int:
        """Beyond ±_CERTAIN for a win or a loss, and the further the sooner a capture or pawn move comes."""
        board.push(move)
        try:
            if board.is_checkmate():
                return 3 * _CERTAIN
            if board.is_repetition(3):
                return 0
            dtz = -self._tables.probe_dtz(board)
            plies = abs(dtz) if board.halfmove_clock else 0
            sign = (dtz > 0) - (dtz < 0)
            in_time = abs(dtz) + board.halfmove_clock <= FIFTY_MOVES
            return sign * (2 * _CERTAIN - plies if in_time else 1)
        finally:
            board.pop()

    def judge(self, board: chess.Board, moves: Sequence[chess.Move]) -> Verdict | None:
        """None where no table applies. Raises FormatError for a damaged table."""
        if board.occupied.bit_count() > _MOST_MEN or board.castling_rights:
            return None
        try:
            ranks = {move: self._rank(board, move) for move in moves}
        except chess.syzygy.MissingTableError:
            return None
        except (OSError, IndexError, KeyError, ValueError, struct.error) as error:
            raise FormatError(f"a table for {chess.syzygy.calc_key(board)} is damaged: {error}") from None
        best = max(ranks.values())
        return Verdict(
            tuple(move for move in moves if ranks[move] == best), (best > _CERTAIN) - (best < -_CERTAIN), len(moves)
        )
