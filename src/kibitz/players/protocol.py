"""What every player is given, and what it answers."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

import chess
from chess.engine import Score, Wdl

from kibitz.errors import PositionError, SpecError
from kibitz.players.control import Control
from kibitz.players.options import Option, Value, option_key
from kibitz.rules.copying import copy_of
from kibitz.rules.validation import validate


@dataclass(frozen=True, kw_only=True)
class Limits:
    """When to stop thinking: at the first limit met. With none, a searching player goes on until it is stopped."""

    depth: int | None = None
    nodes: int | None = None
    mate: int | None = None
    """Stop at a mate in this many moves."""
    movetime: float | None = None
    """Seconds for this move."""
    clock: float | None = None
    """Seconds on the mover's running clock, which the player must budget."""
    increment: float = 0.0
    moves_to_go: int | None = None
    searchmoves: tuple[chess.Move, ...] = ()
    """Choose among these only."""


@dataclass(frozen=True, kw_only=True)
class Context:
    """What the mover knows of the game besides the board. None is unknown; a player's options fill the gaps."""

    rating: int | None = None
    opponent_rating: int | None = None
    pool: str | None = None
    """Whose ratings these are: `lichess.org`, `chess.com` or `fide`."""
    time_control: str | None = None
    """As in PGN's TimeControl tag, such as `300+3`."""
    clock: float | None = None
    """Seconds that the mover has before this move. Unlike Limits.clock it only describes the game."""
    opponent_clock: float | None = None


@dataclass(frozen=True, kw_only=True)
class Line:
    """A line of play, with its worth to the side that moves first."""

    moves: tuple[chess.Move, ...]
    score: Score | None = None
    wdl: Wdl | None = None
    depth: int | None = None
    seldepth: int | None = None
    visits: int | None = None
    """Simulations of a tree search that took the first move."""
    prior: float | None = None
    """The probability that a net gave the first move, before any search."""


@dataclass(frozen=True, kw_only=True)
class Decision:
    """A player's move, with whatever else it knows."""

    move: chess.Move
    lines: tuple[Line, ...] = ()
    """Best first."""
    nodes: int | None = None
    hashfull: int | None = None
    """Thousandths of the hash table in use."""
    tbhits: int | None = None
    probabilities: Mapping[chess.Move, float] | None = None
    """Of every legal move, likeliest first."""
    resigns: bool = False
    """A wish: a caller that knows no resignation plays `move`."""
    offers_draw: bool = False
    warnings: tuple[str, ...] = ()
    """Faults that did not keep the player from moving, such as a damaged tablebase."""

    @property
    def score(self) -> Score | None:
        return self.lines[0].score if self.lines else None

    @property
    def ponder(self) -> chess.Move | None:
        """The reply that the player expects."""
        line = self.lines[0].moves if self.lines else ()
        return line[1] if len(line) > 1 and line[0] == self.move else None


Report = Callable[[Decision], None]
"""Told, on the thinking thread, what the player would decide if it were stopped now."""


def unheard(_: Decision) -> None:
    """The report of a turn that nobody follows. A player may spare itself the work of making reports."""


@dataclass(frozen=True)
class Turn:
    """One request for a move. The position is legal, is the player's own copy, and `moves` is not empty."""

    board: chess.Board
    moves: tuple[chess.Move, ...]
    """The legal moves that the limits allow."""
    limits: Limits
    context: Context
    control: Control
    report: Report


def existing_files(texts: Iterable[str], folder: str = "") -> list[Path]:
    """The texts that are paths of files. Path's own methods would raise for some that are not."""
    paths = (Path(folder, os.path.expanduser(text)) for text in texts)  # noqa: PTH111
    return list(filter(os.path.isfile, paths))


class Player(ABC):
    """Anything that picks a move. One thread uses it at a time; others signal it through a Control.

    Making a player and setting its options are quick. Compiling and loading wait until `prepare`.
    """

    OPTIONS: ClassVar[tuple[Option, ...]] = ()
    ARGUMENT: ClassVar[str | None] = None
    """The option that a spec's `:ARGUMENT` sets."""

    def __init__(self) -> None:
        self.name = type(self).__name__
        self.settings: dict[str, Value] = {option.name: option.default for option in self.OPTIONS}

    def option(self, name: str) -> Option:
        """Find an option whatever its letter case and spacing; `UCI_` may be left out. Raises SpecError."""
        for option in self.OPTIONS:
            if option_key(name) in (option_key(option.name), option_key(option.name.removeprefix("UCI_"))):
                return option
        known = ", ".join(option.name for option in self.OPTIONS) or "none"
        raise SpecError(f"{self.name} has no option {name!r} (it has: {known})")

    def set_option(self, name: str, value: Value = "") -> None:
        """Change a setting. It takes effect at the next `prepare` or `play`. Raises SpecError."""
        option = self.option(name)
        self.settings[option.name] = option.parse(value)

    def files(self) -> list[Path]:
        """Those that its settings name, such as a net or a book. A run's journal knows them by content."""
        return existing_files(value for value in self.settings.values() if isinstance(value, str))

    def prepare(self) -> None:  # noqa: B027 (most players have nothing to do)
        """Compile and load what the settings need, so that the next move comes at full speed. Quick when repeated."""

    def admit(self, board: chess.Board) -> None:  # noqa: B027
        """Raise PositionError for a legal position that this player cannot play."""

    def new_game(self) -> None:  # noqa: B027
        """Forget the last game."""

    def close(self) -> None:  # noqa: B027
        """Free threads, processes and files."""

    def play(
        self,
        board: chess.Board,
        limits: Limits | None = None,
        context: Context | None = None,
        *,
        control: Control | None = None,
        report: Report | None = None,
    ) -> Decision:
        """Choose a move. `board` carries the game's moves so far, and is left unchanged.

        Raises PositionError if the position is illegal or has no move, and PlayerError if the player fails.
        """
        limits = limits or Limits()
        validate(board)
        legal = tuple(board.legal_moves)
        if not legal:
            raise PositionError(f"there is no move to play: {'checkmate' if board.is_check() else 'stalemate'}")
        moves = tuple(move for move in legal if move in limits.searchmoves) if limits.searchmoves else legal
        if not moves:
            raise PositionError("none of the moves to search is legal")
        self.admit(board)
        self.prepare()
        return self.decide(
            Turn(copy_of(board), moves, limits, context or Context(), control or Control(), report or unheard)
        )

    @abstractmethod
    def decide(self, turn: Turn) -> Decision:
        """What a player implements: return one of `turn.moves`, promptly once `turn.control` is stopped."""

    def accepts_draw(self, board: chess.Board, colour: chess.Color, context: Context | None = None) -> bool:
        """Answer an offer of a draw, playing `colour`."""
        return False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
