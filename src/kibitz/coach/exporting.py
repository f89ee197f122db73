"""Reviews as one HTML page that needs nothing else."""

import base64
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

import chess
import chess.svg
import jinja2

from kibitz.coach.reviewed import BRILLIANT, GREAT, Review
from kibitz.coach.showing import ShownMove, shown_move
from kibitz.coach.summary import Summary
from kibitz.formats.pgn.game import Game

GLYPHS = {"inaccuracy": "?!", "mistake": "?", "blunder": "??", GREAT: "!", BRILLIANT: "!!"}


@dataclass(frozen=True)
class Exported:
    game: Game
    review: Review
    summary: Summary
    side: str = "white"
    """The colour at the bottom of the boards."""


@dataclass(frozen=True)
class _Step:
    """A position, and the move that led to it."""

    placement: str
    uci: str


def _steps(board: chess.Board, line: Iterable[str]) -> list[_Step]:
    board = board.copy(stack=False)
    return [_Step(board.board_fen(), uci) for uci in (board.push_san(san).uci() for san in line)]


def _lesson(move: ShownMove, index: int, chess960: bool) -> dict[str, Any]:
    """The first diagram is the one on which the main reason draws its arrows."""
    board, reason = chess.Board(move.fen, chess960=chess960), next(iter(move.reasons), None)
    leading = reason.line[: reason.shown] if reason else [move.san]
    return {
        "move": move,
        "ply": index + 1,
        "diagram": [_Step(board.board_fen(), ""), *_steps(board, leading)][-1],
        "caption": f"After {' '.join(leading)}" if leading else f"Before {move.label}",
        "reason": reason,
        "after": lambda line: _steps(board, line)[-1],
    }


def _chapter(each: Exported) -> dict[str, Any]:
    start, moves = each.game.start(), [shown_move(move) for move in each.review.moves]
    told = [index for index, move in enumerate(moves) if move.summary and move.repeats is None]
    return {
        "tags": each.game.tags,
        "result": each.game.result,
        "summary": each.summary,
        "flipped": each.side == "black",
        "moves": moves,
        "start": _Step(start.board_fen(), ""),
        "steps": _steps(start, (move.san for move in moves)),
        "key": [index + 1 for index in each.review.key_moments],
        "lessons": [_lesson(moves[index], index, start.chess960) for index in told],
    }


def _corner(square: str, flipped: bool) -> tuple[int, int]:
    """In squares, from the top left of a diagram."""
    file, rank = chess.FILE_NAMES.index(square[0]), chess.RANK_NAMES.index(square[1])
    return (7 - file, rank) if flipped else (file, 7 - rank)


def _men(placement: str) -> list[tuple[str, str]]:
    pieces = chess.BaseBoard(placement).piece_map().items()
    return [
        (f"{chess.COLOR_NAMES[man.color]}-{chess.piece_name(man.piece_type)}", chess.square_name(at))
        for at, man in pieces
    ]


def _file(name: str) -> str:
    return (resources.files(__package__) / "page" / name).read_text("utf-8")


@cache
def _template() -> jinja2.Template:
    script = _file("review.js")
    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    shared = {
        "style": _file("review.css"),
        "script": script,
        "script_digest": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        "pieces": "".join(chess.svg.PIECES.values()),
        "glyphs": GLYPHS,
        "corner": _corner,
        "men": _men,
    }
    return environment.from_string(_file("review.html"), shared)


def review_page(games: Iterable[Exported]) -> str:
    """It reads without its script too, as in a mail program or on paper."""
    return _template().render(chapters=[_chapter(each) for each in games])
