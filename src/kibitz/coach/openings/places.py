"""A position with the moves that lead to it, as commands and pages show it."""

import re
from dataclasses import dataclass

import chess

from kibitz.formats.openings import opening_of
from kibitz.formats.pgn.reading import read_games
from kibitz.library.positions import key_of
from kibitz.rules.copying import copy_of


@dataclass(frozen=True, kw_only=True)
class Place:
    start: str | None
    """A FEN, unless the moves begin at the usual start."""
    moves: list[str]
    """In SAN."""
    uci: list[str]
    line: str
    """Such as `1. e4 c5 2. Nf3`."""
    fen: str
    opening: str | None

    def board(self) -> chess.Board:
        board = chess.Board(self.start or chess.STARTING_FEN)
        for move in self.uci:
            board.push_uci(move)
        return board


def after(board: chess.Board, move: chess.Move) -> chess.Board:
    board = copy_of(board)
    board.push(move)
    return board


def key_after(board: chess.Board, move: chess.Move) -> int:
    board.push(move)
    key = key_of(board)
    board.pop()
    return key


def place_of(board: chess.Board) -> Place:
    start = board.root()
    replay, opening = start.copy(), opening_of(start, board.move_stack)
    return Place(
        start=None if start.fen() == chess.STARTING_FEN else start.fen(),
        moves=[replay.san_and_push(move) for move in board.move_stack],
        uci=[move.uci() for move in board.move_stack],
        line=start.variation_san(board.move_stack),
        fen=board.fen(),
        opening=opening.name if opening else None,
    )


def numbered(board: chess.Board, move: chess.Move) -> str:
    """Such as `3...Nf6`."""
    return board.variation_san([move])


def typed_moves(start: chess.Board, text: str) -> chess.Board:
    """After moves as people type them, with or without numbers and commas. Raises FormatError."""
    if not (words := re.sub(r"[\s,]+", " ", text).strip()):
        return start
    return next(read_games(f'[FEN "{start.fen()}"]\n\n{words}'.encode(), name="the moves")).end()


def one_in(share: float) -> str:
    """A share of games, as `1 game in 14`. Above a third that would round too coarsely."""
    return f"{share:.0%} of games" if share > 0.35 else f"1 game in {round(1 / max(share, 1e-9)):,}"
