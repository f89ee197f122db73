"""Solving a card in a terminal."""

import sys
from dataclasses import replace
from typing import Annotated

import chess
import typer

from kibitz.apps.cli.boards import diagram
from kibitz.apps.cli.console import out
from kibitz.errors import FormatError
from kibitz.formats.epd import parse_move
from kibitz.services import solving
from kibitz.services.positions import board_after
from kibitz.services.solving import Answer, Task, Try
from kibitz.services.workshop import Workshop

WholeLines = Annotated[
    bool | None,
    typer.Option(
        "--lines/--first-move",
        help="Whole solutions with further tries, as at a terminal; or one move, once, as from a pipe.",
    ),
]
_PROMPT = "Your move (h hints, ? shows it, d drops it, q stops): "


def _ask(board: chess.Board) -> chess.Move | str:
    """A move, or one of the prompt's letters. Raises EOFError when the user has had enough."""
    while (text := out.input(_PROMPT).strip()).lower() not in ("q", "quit"):
        if text.lower() in ("h", "?", "d"):
            return text.lower()
        try:
            return parse_move(board, text)
        except FormatError:
            out.print(f"{text!r} is not a legal move here.")
    raise EOFError


def _tell(*answers: Answer) -> None:
    words = ["Right." if answers[0].is_right else "No."]
    for answer in answers:
        words += [answer.why.text] if answer.why else []
        if solution := answer.solution:
            words += [f"The solution is {' '.join(solution.line)}.", *(each.text for each in solution.sayings)]
        if answer.recorded and answer.recorded.rating:
            words.append(f"Your puzzle rating is {answer.recorded.rating} ({answer.recorded.change:+}).")
    out.print(" ".join(words))


def solve(shop: Workshop, task: Task, whole_lines: bool | None) -> None:
    """Raises EOFError when the user has had enough."""
    whole_lines = sys.stdin.isatty() if whole_lines is None else whole_lines
    board, tried, hinted = board_after(task.fen, chess960=task.chess960), Try(task.attempts), 0
    out.print(f"\n{diagram(board)}{task.question} {task.note}".rstrip())
    while (typed := _ask(board)) != "?":
        if typed == "d":
            with shop.library() as library:
                solving.drop(library, task.card)
            return out.print("Dropped.")
        if isinstance(typed, str):
            hinted = min(hinted + 1, solving.GIVEN_AWAY)
            tried = replace(tried, hints=max(tried.hints, hinted))
            out.print(solving.hints(shop, task.card, tried.played)[hinted - 1].text)
            continue
        answer = solving.answer(shop, task.card, tried, typed.uci(), first_move_only=not whole_lines)
        if not answer.is_right and not whole_lines:
            return _tell(answer, solving.give_up(shop, task.card, tried))
        _tell(answer)
        if answer.solution:
            return None
        if answer.reply:
            board.push(typed)
            reply = board.san_and_push(board.parse_uci(answer.reply))
            tried, hinted = replace(tried, played=[*tried.played, typed.uci(), answer.reply]), 0
            out.print(f"The reply is {reply}.\n{diagram(board)}", end="")
    return _tell(solving.give_up(shop, task.card, tried))
