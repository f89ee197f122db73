"""Positions and scores in a terminal."""

import chess
from chess.engine import Score


def diagram(board: chess.Board) -> str:
    """In letters, which every terminal has, with the mover at the bottom."""
    rows = [f" {rank}  {row}" for rank, row in zip("87654321", str(board).splitlines(), strict=True)]
    files = "a b c d e f g h"
    if board.turn == chess.BLACK:
        rows, files = [row[:4] + row[:3:-1] for row in reversed(rows)], files[::-1]
    return "\n".join([*rows, f"    {files}", f"{chess.COLOR_NAMES[board.turn].title()} to move: {board.fen()}", ""])


def score_text(score: Score | None) -> str:
    if score is None:
        return ""
    centipawns = score.score()
    return f"#{score.mate()}" if centipawns is None else f"{centipawns / 100:+.2f}"
