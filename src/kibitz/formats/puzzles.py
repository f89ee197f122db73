"""Puzzles in the columns of Lichess's puzzle file, also as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import chess

from kibitz.errors import FormatError, PositionError
from kibitz.formats.fen import parse_fen
from kibitz.formats.text import DETECTED, Decoding, Source, lines_of, members

COLUMNS = (
    "PuzzleId",
    "FEN",
    "Moves",
    "Rating",
    "RatingDeviation",
    "Popularity",
    "NbPlays",
    "Themes",
    "GameUrl",
    "OpeningTags",
)
MOST_PLIES = 100
_SEPARATORS = ",;\t|"
_TITLE_LINES = 50
"""How many lines may stand above the header."""
_FEN_SHAPE = re.compile(r"(?:[\w]{1,8}/){7}\w{1,8}\s")
# Ratings are whole numbers, so a mark before three digits can only group thousands.
_RATING = re.compile(r"(\d{1,2}[.,'\u2019\s]\d{3}|\d{1,4})(?:[.,]\d{1,2})?")
_SCIENTIFIC = re.compile(r"[1-9](?:[.,][0-9]+)?[eE]\+?0*[23]")
_FORMULA = "=", "+", "-", "@"

OnFault = Callable[[FormatError], None]


class Row(NamedTuple):
    """As the file has it: `checked` replays it."""

    line: int
    id: str
    fen: str
    moves: str
    rating: int | None
    themes: str
    url: str
    note: str = ""


@dataclass(frozen=True)
class Puzzle:
    id: str
    board: chess.Board
    """The solver is to move. The opponent's last move, where it is known, is on the stack."""
    line: tuple[chess.Move, ...]
    """The solution, with the opponent's replies."""
    rating: int | None = None
    themes: tuple[str, ...] = ()
    """In Lichess's spelling, such as `hangingPiece`."""
    url: str = ""
    note: str = ""


def replayed(fen: str, moves: str) -> tuple[chess.Board, tuple[chess.Move, ...]]:
    """The first move is the opponent's, or `0000` where `fen` is already the solver's. Raises FormatError."""
    try:
        board = parse_fen(fen)
    except PositionError as error:
        raise FormatError(str(error)) from None
    words = moves.lower().split()
    if not 2 <= len(words) <= MOST_PLIES:
        raise FormatError(f"a puzzle has from 2 to {MOST_PLIES} moves, not {len(words)}")
    later = board.copy()
    for word in words[words[0] == "0000" :]:
        try:
            if not later.push_uci(word):
                raise ValueError
        except ValueError:
            raise FormatError(f"{word[:10]} is not a legal move there") from None
    line = later.move_stack
    if words[0] != "0000":
        board.push(line.pop(0))
    return board, tuple(line if len(line) % 2 else line[:-1])


def checked(row: Row) -> Puzzle:
    """Raises FormatError."""
    return Puzzle(row.id, *replayed(row.fen, row.moves), row.rating, tuple(row.themes.split()), row.url, row.note)


def fen_and_moves(puzzle: Puzzle) -> tuple[str, str]:
    """The reverse of `replayed`."""
    board = puzzle.board.copy(stack=1)
    last = board.pop().uci() if board.move_stack and board.peek() else "0000"
    return board.fen(shredder=board.chess960), " ".join([last, *(move.uci() for move in puzzle.line)])


def row_of(puzzle: Puzzle) -> Row:
    return Row(0, puzzle.id, *fen_and_moves(puzzle), puzzle.rating, " ".join(puzzle.themes), puzzle.url, puzzle.note)


def _cells(line: str, separator: str) -> list[str]:
    """A row is one line, so that a stray quote spoils only its own."""
    try:
        return (
            next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            if '"' in line
            else line.split(separator)
        )
    except csv.Error:
        return []


def _key(heading: str) -> str:
    key = re.sub(r"[\W_]", "", heading).casefold()
    return "puzzleid" if key == "id" else key


def _layout(name: str, lines: Iterator[tuple[int, str]]) -> tuple[str, list[str], list[tuple[int, str]]]:
    """The separator, the columns, and the first row if the file has no header, as Lichess's had none before 2023."""
    for number, line in islice(lines, _TITLE_LINES):
        for separator in _SEPARATORS:
            cells = _cells(line, separator)
            keys = [_key(cell) for cell in cells]
            if "fen" in keys and "moves" in keys:
                return separator, keys, []
            if len(cells) > 2 and _FEN_SHAPE.match(cells[1]):
                return separator, [_key(column) for column in COLUMNS], [(number, line)]
    raise FormatError(f"{name} is not a file of puzzles: it has no columns named FEN and Moves")


def _rating(text: str) -> int | None:
    if text.isascii() and text.isdigit() and len(text) <= 4:
        return int(text)
    if found := _RATING.fullmatch(text):
        return int(re.sub(r"\D", "", found[1]))
    if _SCIENTIFIC.fullmatch(text):
        return round(float(text.replace(",", ".")))
    if text:
        raise FormatError(f"the rating {text[:20]!r} is not a number")
    return None


def _rows(name: str, lines: Iterator[tuple[int, str]], on_fault: OnFault) -> Iterator[Row]:
    separator, keys, first = _layout(name, lines)
    # A column that the file lacks is read from an empty cell behind the last.
    places = [
        keys.index(key) if key in keys else -1 for key in ("puzzleid", "fen", "moves", "rating", "themes", "gameurl")
    ]
    width = max(places) + 1
    needed = max(places[:4]) + 1
    for part in (first, lines):
        for number, line in part:
            cells = _cells(line, separator)
            count = len(cells)
            cells += [""] * max(width - count, 0) + [""]
            name_of_puzzle, fen, moves, rating, themes, url = [cells[place].strip() for place in places]
            try:
                if count >= needed and fen and moves and fen.casefold() != "fen":
                    identity = name_of_puzzle.removeprefix("'") or f"line-{number}"
                    yield Row(number, identity, fen, moves, _rating(rating), themes, url)
                elif line.strip(separator + '" \r\n') and fen.casefold() != "fen":  # not empty, nor the header again
                    raise FormatError("the row is cut short, or lacks its FEN or its moves")
            except FormatError as error:
                on_fault(FormatError(f"{name}, line {number}: {error}"))


def read_rows(
    source: Source, on_fault: OnFault, name: str = "", decoding: Decoding = DETECTED
) -> Iterator[tuple[str, Iterator[Row]]]:
    """The name and rows of a file, or of each member of a zip file. Raises FormatError if the file itself is bad."""
    for member, blocks in members(source, (".csv", ".tsv", ".txt"), name, decoding):
        yield member, _rows(member, lines_of(member, blocks), on_fault)


def read_puzzles(source: Source, on_fault: OnFault, name: str = "", decoding: Decoding = DETECTED) -> Iterator[Puzzle]:
    """Each with its moves checked. A damaged row goes to `on_fault`."""
    for member, rows in read_rows(source, on_fault, name, decoding):
        for row in rows:
            try:
                yield checked(row)
            except FormatError as error:
                on_fault(FormatError(f"{member}, line {row.line}: {error}"))


def _inert(cell: object) -> object:
    """A spreadsheet must not take text for a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA) else cell


def _line(cells: Iterable[object]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(map(_inert, cells))
    return text.getvalue()


def csv_lines(rows: Iterable[Row]) -> Iterator[str]:
    """The columns that only Lichess can fill are empty."""
    yield _line(COLUMNS)
    for row in rows:
        yield _line([row.id, row.fen, row.moves, row.rating, "", "", "", row.themes, row.url, ""])
