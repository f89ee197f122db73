"""The positions that an event's games start from."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import chess

from kibitz.errors import FormatError
from kibitz.formats.epd import read_epd
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.text import members

MOST = 200_000
"""Of a larger file, this many are drawn at random."""


@dataclass(frozen=True)
class Start:
    fen: str = chess.STARTING_FEN
    moves: str = ""
    chess960: bool = False

    def board(self) -> chess.Board:
        board = chess.Board(self.fen, chess960=self.chess960)
        for word in self.moves.split():
            board.push_uci(word)
        return board


def _is_epd(path: Path) -> bool:
    for _, blocks in members(path, (".pgn", ".epd", ".fen", ".txt")):
        head = next(blocks)[:4096]
        return bool(re.search(rb"(?:\w+/){7}", head)) and not re.search(rb'(?i)\[\s*FEN\s*"', head)
    return False


def read_starts(
    path: Path | None, seed: int, *, chess960: bool, plies: int | None, on_fault: Callable[[FormatError], None]
) -> list[Start]:
    """Shuffled, from PGN or EPD. With no file, the usual start or all 960. Raises FormatError."""
    dice, starts = random.Random(seed), list[Start]()
    if path is None:
        found = (
            Start(chess.Board.from_chess960_pos(n).fen(), "", True) if chess960 else Start()
            for n in range(960 if chess960 else 1)
        )
    elif _is_epd(path):
        boards = (record.board for record in read_epd(path, on_fault, chess960=chess960))
        found = (Start(board.fen(), "", board.chess960) for board in boards)
    else:
        games = ((game.start(), game.moves[:plies]) for game in read_games(path, on_fault))
        found = (
            Start(board.fen(), " ".join(map(str, moves)), board.chess960 or chess960)
            for board, moves in games
            if all(moves)
        )
    for count, start in enumerate(found):
        if count < MOST:
            starts.append(start)
        elif (place := dice.randrange(count + 1)) < MOST:
            starts[place] = start
    if not starts:
        raise FormatError(f"{path} holds no opening")
    dice.shuffle(starts)
    return starts
