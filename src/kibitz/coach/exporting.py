"""Reviews as one HTML page that needs nothing else."""

import base64
import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

import chess
import chess.svg
import jinja2

from kibitz.coach.judging import BLUNDER, INACCURACY, MISTAKE
from kibitz.coach.reviewed import BRILLIANT, GREAT, Review
from kibitz.coach.showing import ShownMove, shown_move
from kibitz.coach.summary import Summary
from kibitz.formats.pgn.game import Game

GLYPHS = {INACCURACY: "?!", MISTAKE: "?", BLUNDER: "??", GREAT: "!", BRILLIANT: "!!"}
_COMMAND = re.compile(r"\[%[^][]*]")
"""Such as a clock, within a comment."""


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


def _numbered(board: chess.Board, line: list[str]) -> list[str]:
    plies = enumerate(line, board.ply())
    first = f"{board.fullmove_number}..." if board.turn == chess.BLACK else ""
    return [(first * (ply == board.ply()) if ply % 2 else f"{ply // 2 + 1}.") + san for ply, san in plies]


def _lesson(move: ShownMove, index: int, chess960: bool) -> dict[str, Any]:
    """The first diagram is the one on which the main reason draws its arrows."""
    board, reason = chess.Board(move.fen, chess960=chess960), next(iter(move.reasons), None)
    leading = reason.line[: reason.shown] if reason else [move.san]
    return {
        "move": move,
        "ply": index + 1,
        "diagram": [_Step(board.board_fen(), ""), *_steps(board, leading)][-1],
        "caption": f"After {' '.join(_numbered(board, leading))}" if leading else f"Before {move.label}",
        "reason": reason,
        "numbered": lambda line: _numbered(board, line),
        "after": lambda line: _steps(board, line)[-1],
    }


def _chapter(each: Exported) -> dict[str, Any]:
    start, moves = each.game.start(), [shown_move(move) for move in each.review.moves]
    notable = [index for index, move in enumerate(moves) if move.quality != INACCURACY and move.repeats is None]
    told = sorted({*each.review.key_moments, *(index for index in notable if moves[index].summary)})
    tree = each.game.to_game()
    return {
        "tags": each.game.tags,
        "result": each.game.result,
        "summary": each.summary,
        "flipped": each.side == "black",
        "moves": moves,
        "notes": [_COMMAND.sub("", " ".join(node.comments)).strip() for node in (tree, *tree.mainline())],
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
