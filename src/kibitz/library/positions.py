"""The games that reached a position, by any order of moves, and what was played next."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.library.database import Library, row_id
from kibitz.library.filters import COLOURS, EVERYTHING, NEWEST, Colour, Filter, Selection, among, selection_of
from kibitz.library.replaying import find_in, keys_along, keys_next, moves_in
from kibitz.rules.conversion import decode, encode, position_of

UNFINISHED, WHITE_WINS, BLACK_WINS, DRAW = range(4)
EXAMPLES = 5
_AT_ONCE = 20_000


@dataclass(frozen=True)
class Reached:
    """Each game once, at the first time that it got there, in the order of their ids."""

    games: NDArray[Any]
    plies: NDArray[Any]
    codes: NDArray[Any]
    """The next move, in the 16 bits of `kibitz.rules.moves`; 0 if there was none."""
    results: NDArray[Any]
    sides: NDArray[Any]
    """1 where the filter's person had Black, and else 0."""


@dataclass(frozen=True)
class Continuation:
    """The results are the person's, or with no person White's. An unfinished game counts only in `games`."""

    move: chess.Move | None
    """None for the games that ended here."""
    games: int
    wins: int
    draws: int
    losses: int
    examples: list[int]
    """The ids of the games last added."""


@dataclass(frozen=True)
class Line:
    """A game's main line, which is read much faster than its PGN."""

    id: int
    moment: str
    result: str
    colour: Colour | None
    """The person's."""
    fen: str | None
    """None for the usual start."""
    codes: NDArray[np.uint16]


def key_of(board: chess.Board) -> int:
    """Signed, to fit SQLite. It is the same in every release."""
    return int(np.uint64(position_of(board).key).astype(np.int64))


def keys(start: chess.Board, codes: NDArray[np.uint16]) -> NDArray[np.uint64]:
    """Of `start`, and after each move."""
    return keys_along(position_of(start), codes)


def keys_after(board: chess.Board, moves: Collection[chess.Move]) -> list[int]:
    """What `key_of` gives after each of some legal moves, but many times faster."""
    codes = np.array([encode(board, move) for move in moves], np.uint16)
    return list(keys_next(position_of(board), codes).view(np.int64).tolist()) if moves else []


def _hits(library: Library, board: chess.Board, wanted: Filter) -> NDArray[Any]:
    chosen = selection_of(library, replace(wanted, kind=None))
    cursor = library.database.cursor()
    cursor.row_factory = None
    source = "lines" if chosen.sql == "1" else f"games CROSS JOIN lines ON game = id WHERE {chosen.sql}"
    cursor.execute(f"SELECT line FROM {source}", chosen.values)
    found = [find_in([], board)]
    while some := cursor.fetchmany(_AT_ONCE):
        found.append(find_in([line for (line,) in some], board))
    hits = np.concatenate(found)
    return hits[(hits["is_analysis"] > 0) == (wanted.kind == "analysis")] if wanted.kind else hits


def select(library: Library, wanted: Filter) -> tuple[Selection, NDArray[Any] | None]:
    """For the whole filter. If it has a board, there is also a `Hit` for each game."""
    if wanted.board is None:
        return selection_of(library, wanted), None
    hits = _hits(library, wanted.board, wanted)
    return among(hits["game"]), hits


def reached(library: Library, board: chess.Board, wanted: Filter = EVERYTHING) -> Reached:
    """Analyses are left out, unless the filter asks for them."""
    wanted = replace(wanted, kind=wanted.kind or "game")
    colours = [colour for colour in COLOURS if wanted.colour in (None, colour)] if wanted.person is not None else []
    found = [_hits(library, board, replace(wanted, colour=colour)) for colour in colours]
    hits = np.concatenate(found or [_hits(library, board, wanted)])
    sides = np.zeros(len(hits), np.uint8)
    if "black" in colours:
        sides[len(hits) - len(found[-1]) :] = 1
    _, order = np.unique(hits["game"], return_index=True)  # somebody may have had both sides of a game
    hits = hits[order]
    return Reached(hits["game"], hits["ply"], hits["code"], hits["result"], sides[order])


def continuations(library: Library, board: chess.Board, wanted: Filter = EVERYTHING) -> list[Continuation]:
    """The most played first."""
    found, moves = reached(library, board, wanted), []
    wins, losses = found.results == WHITE_WINS + found.sides, found.results == BLACK_WINS - found.sides
    for code in np.unique(found.codes).tolist():
        played = np.flatnonzero(found.codes == code)
        counts = (int(np.count_nonzero(each[played])) for each in (wins, found.results == DRAW, losses))
        won, drawn, lost = counts
        examples = found.games[played[: -EXAMPLES - 1 : -1]].tolist()
        moves.append(
            Continuation(decode(code, board.chess960) if code else None, len(played), won, drawn, lost, examples)
        )
    return sorted(moves, key=lambda each: -each.games)


def lines(library: Library, wanted: Filter = EVERYTHING, limit: int | None = None) -> list[Line]:
    """Newest first. Analyses are left out, unless the filter asks for them."""
    chosen, _ = select(library, replace(wanted, kind=wanted.kind or "game"))
    colour = "CASE ? WHEN white_person THEN 'white' WHEN black_person THEN 'black' END"
    query = f"""SELECT id, moment, result, {colour}, fen, line FROM games JOIN lines ON game = id
        WHERE {chosen.sql} {NEWEST} LIMIT ?"""
    rows = library.database.execute(query, [row_id(wanted.person or 0), *chosen.values, -1 if limit is None else limit])
    return [
        Line(number, moment, result, side and (wanted.colour or side), fen, moves_in(line))
        for number, moment, result, side, fen, line in rows
    ]
