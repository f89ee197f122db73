"""Puzzles as PGN and EPD, the forms in which books and coaches pass them on."""

import re
from collections.abc import Iterator

import chess
import chess.pgn

from kibitz.errors import FormatError
from kibitz.formats.epd import Record, parse_move, read_epd
from kibitz.formats.pgn.game import Game
from kibitz.formats.pgn.reading import read_games
from kibitz.formats.pgn.writing import pgn_text, tag_text
from kibitz.formats.puzzles import MOST_PLIES, OnFault, Puzzle
from kibitz.formats.text import DETECTED, Decoding, Source

_COMMAND = re.compile(r"\[%[^]]*]")


def _solution(moves: list[chess.Move]) -> tuple[chess.Move, ...]:
    """Up to a null move, and ending with a move of the solver."""
    line = moves[: min(moves.index(chess.Move.null()) if not all(moves) else len(moves), MOST_PLIES - 1)]
    return tuple(line if len(line) % 2 else line[:-1])


def _starts_with_opponent(game: Game) -> bool:
    """Files made from Lichess's puzzles begin one move early. The other side then has the last word, and wins."""
    if not game.moves or len(game.moves) % 2:
        return False
    loses = game.result == ("0-1" if game.start().turn else "1-0")
    return loses or "PuzzleId" in game.tags or game.end().is_checkmate()


def puzzle_of_game(game: Game) -> Puzzle:
    """The main line is the solution, which may be empty. The note is the comment before it."""
    board, moves, tags = game.start(), game.moves, game.tags
    if _starts_with_opponent(game) and moves[0]:
        board.push(moves[0])
        moves = moves[1:]
    rating = tags.get("PuzzleRating", tags.get("Rating", "")).strip()
    return Puzzle(
        tags.get("PuzzleId", "").strip() or str(game.number),
        board,
        _solution(moves),
        int(rating) if re.fullmatch(r"[0-9]{3,4}", rating) else None,
        tuple(tags.get("Themes", "").replace(",", " ").split()),
        note=" ".join(_COMMAND.sub("", " ".join(game.to_game().comments)).split()),
    )


def pgn_puzzles(source: Source, on_fault: OnFault, name: str = "", decoding: Decoding = DETECTED) -> Iterator[Puzzle]:
    """A whole game is no puzzle, and goes to `on_fault`."""
    for game in read_games(source, on_fault, name=name, decoding=decoding):
        if game.start() == chess.Board():
            on_fault(
                FormatError(f"{name}: game {game.number} has no position set up; `kibitz puzzles mine` takes games")
            )
        else:
            yield puzzle_of_game(game)


def _line_of(record: Record) -> tuple[chess.Move, ...]:
    board = record.board.copy(stack=False)
    try:
        for word in record.operations.get("pv", "").split():
            board.push(parse_move(board, word))
    except FormatError:
        return record.best[:1]
    return _solution(board.move_stack) or record.best[:1]


def epd_puzzles(source: Source, on_fault: OnFault, decoding: Decoding = DETECTED) -> Iterator[Puzzle]:
    """The solution is `pv`, or else the first move of `bm`, or else empty."""
    for number, record in enumerate(read_epd(source, on_fault, decoding=decoding), 1):
        yield Puzzle(record.operations.get("id") or str(number), record.board, _line_of(record))


def puzzle_pgn(puzzle: Puzzle, event: str = "Puzzle") -> str:
    """From the solver's position, with the solution as its main line."""
    game = chess.pgn.Game()
    game.setup(puzzle.board.copy(stack=False))
    tags = {"Event": event, "Site": puzzle.url, "PuzzleId": puzzle.id, "PuzzleRating": puzzle.rating}
    game.headers.update(
        {name: tag_text(value) for name, value in (tags | {"Themes": " ".join(puzzle.themes)}).items() if value}
    )
    game.comments = [puzzle.note] if puzzle.note else []
    game.add_line(puzzle.line)
    return pgn_text(game)
