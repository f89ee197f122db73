"""The positions that an event's games start from."""

import csv
import random
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import chess

from kibitz.errors import FormatError
from kibitz.formats.epd import read_epd
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.text import DETECTED, Decoding, members
from kibitz.formats.unpacking import Source, rereadable

MOST = 200_000
"""Of a larger file, this many are drawn at random."""
INITIAL = "startpos"
"""In place of a file of openings: every game from the initial position."""
_BOOK_PLIES = range(4, 15)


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


def _named_openings(plies: int | None) -> list[Start]:
    """Lines of the catalogue of openings that end with equal material and no check."""
    with (files("ocn") / "data" / "ocn-1.positions.tsv").open(encoding="utf-8") as file:
        rows = {row["fen_key"]: row["moves_uci"].split() for row in csv.DictReader(file, delimiter="\t")}
    lines = (
        " ".join(moves[:plies])
        for fen, moves in rows.items()
        if len(moves) in _BOOK_PLIES and _is_level(chess.Board(fen))
    )
    return [Start(moves=line) for line in sorted(set(lines))]


def _is_level(board: chess.Board) -> bool:
    groups = board.pawns, board.knights | board.bishops, board.rooks, board.queens
    white = board.occupied_co[chess.WHITE]
    return not board.is_check() and all(2 * (men & white).bit_count() == men.bit_count() for men in groups)


def _is_epd(source: Source, name: str, encoding: str | None) -> bool:
    for _, blocks in members(source, (".pgn", ".epd", ".fen", ".txt"), name, Decoding(encoding, lambda _: None)):
        head = next(blocks, b"")[:4096]
        return bool(re.search(rb"(?:\w+/){7}", head)) and not re.search(rb'(?i)\[\s*FEN\s*"', head)
    return False


def _starts_in(
    path: Path, chess960: bool, plies: int | None, on_fault: Callable[[FormatError], None], decoding: Decoding
) -> Iterator[Start]:
    source, name = rereadable(path), str(path)
    if _is_epd(source, name, decoding.encoding):
        for record in read_epd(source, on_fault, chess960=chess960, name=name, decoding=decoding):
            yield Start(record.board.fen(), "", record.board.chess960)
        return
    for game in read_games(source, on_fault, name=name, decoding=decoding):
        board, moves = game.start(), game.moves[:plies]
        if all(moves):
            yield Start(board.fen(), " ".join(map(str, moves)), board.chess960 or chess960)


def read_starts(
    path: Path | None,
    seed: int,
    *,
    chess960: bool,
    plies: int | None,
    on_fault: Callable[[FormatError], None],
    decoding: Decoding = DETECTED,
) -> list[Start]:
    """Shuffled, from PGN or EPD. With no file, named openings or all 960 starts. Raises FormatError."""
    dice, starts = random.Random(seed), list[Start]()
    found: Iterable[Start]
    if path is None and chess960:
        found = (Start(chess.Board.from_chess960_pos(number).fen(), "", True) for number in range(960))
    elif path is None:
        found = _named_openings(plies)
    elif str(path) == INITIAL and not path.exists():
        found = [Start(chess960=chess960)]
    else:
        found = _starts_in(path, chess960, plies, on_fault, decoding)
    for count, start in enumerate(found):
        if count < MOST:
            starts.append(start)
        elif (place := dice.randrange(count + 1)) < MOST:
            starts[place] = start
    if not starts:
        raise FormatError(f"{path} holds no opening")
    dice.shuffle(starts)
    return starts
