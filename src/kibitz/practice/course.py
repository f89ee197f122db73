"""The course of endings, which is written in course.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import chess

Aim = Literal["mate", "win", "draw"]


@dataclass(frozen=True)
class Lesson:
    key: str
    title: str
    rating: int
    goal: Aim
    text: str
    positions: list[str]

    def board(self, turn: int) -> chess.Board:
        """Another one for each turn: every position is also set mirrored, and with the colours changed."""
        board = chess.Board(f"{self.positions[turn % len(self.positions)]} w - - 0 1")
        rounds = turn // len(self.positions)
        board = board.transform(chess.flip_horizontal) if rounds % 2 else board
        return board.mirror() if rounds % 4 in (1, 2) else board


@cache
def lessons() -> dict[str, Lesson]:
    """Easiest first."""
    tables = tomllib.loads(Path(__file__).with_name("course.toml").read_text(encoding="utf-8"))
    return {key: Lesson(key, **table) for key, table in tables.items()}
