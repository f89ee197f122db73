"""The public functions, in python-chess's terms. Each imports its compiled parts only when it is called."""

from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import chess
import chess.pgn

from kibitz.errors import FormatError
from kibitz.players.protocol import Limits, Line
from kibitz.players.registry import make_player

if TYPE_CHECKING:
    from kibitz.coach.reviewed import Review


def analyse(board: chess.Board, limits: Limits | None = None, *, lines: int = 1) -> tuple[Line, ...]:
    """The engine's best lines, scored for the mover, by default after a second. Raises PositionError."""
    with make_player(f"engine,multipv={lines}") as engine:
        return engine.play(board, limits or Limits(movetime=1.0)).lines


def read_pgn(
    source: Path | str | bytes, on_fault: Callable[[FormatError], None] | None = None
) -> Iterator[chess.pgn.Game]:
    """The games in a file, given by its path or its bytes. A bad game goes to `on_fault`, or is a FormatError."""
    from kibitz.formats.pgn.reading import read_games

    return (game.to_game() for game in (read_games(source, on_fault) if on_fault else read_games(source)))


def review(game: chess.pgn.Game, *, nodes: int | None = None) -> "Review":
    """With the fields of `kibitz review --json`. `nodes` are for the whole game. Raises FormatError."""
    from kibitz.coach.review import NODES, Reviewer
    from kibitz.formats.pgn.reading import read_games
    from kibitz.formats.pgn.writing import pgn_text

    with closing(Reviewer(nodes or NODES)) as reviewer:
        return reviewer.review(next(read_games(pgn_text(game).encode())))
