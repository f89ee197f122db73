"""A reviewed game from one player's side, and the places in it to which a report points."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from kibitz.coach.judging import BLUNDER, MISTAKE
from kibitz.coach.reviewed import MoveReview, Review
from kibitz.coach.showing import better_uci
from kibitz.coach.timing import Timing, timings
from kibitz.coach.wording import plain
from kibitz.formats.openings import Opening
from kibitz.formats.pgn.game import Game

Outcome = Literal["win", "draw", "loss"]
WINNING = 80
"""The win chance from which a position counts as won: about four pawns up."""


def is_mistake(move: MoveReview) -> bool:
    return move.judgement in (MISTAKE, BLUNDER)


def chance_of(colour: str, move: MoveReview) -> float:
    """After the move."""
    return move.chance if colour == "white" else 100 - move.chance


def outcome_of(colour: str, result: str) -> Outcome | None:
    if result in ("1-0", "0-1"):
        return "win" if (result == "1-0") == (colour == "white") else "loss"
    return "draw" if result == "1/2-1/2" else None


def opening_name(opening: str, colour: str) -> str:
    return f"{Opening('', opening).family or 'Unnamed'}, as {colour.title()}"


@dataclass(frozen=True, eq=False)
class Played:
    number: int
    """In the library."""
    colour: str
    date: str
    opening: str
    game: Game
    review: Review

    @property
    def outcome(self) -> Outcome | None:
        return outcome_of(self.colour, self.game.result)

    @cached_property
    def opening_name(self) -> str:
        return opening_name(self.opening, self.colour)

    @cached_property
    def timings(self) -> list[Timing | None]:
        return timings(self.game, self.review)

    @cached_property
    def turns(self) -> list["Turn"]:
        """The player's own."""
        return [Turn(self, ply, move) for ply, move in enumerate(self.review.moves) if move.colour == self.colour]


@dataclass(frozen=True)
class Spot:
    """A move to look at."""

    game: int
    ply: int
    """Plies played once the move is made."""
    fen: str
    """Before the move."""
    colour: str
    label: str
    uci: str
    better_uci: str | None
    judgement: str | None
    lost: float
    text: str
    opponent: str
    date: str


@dataclass(frozen=True)
class Turn:
    played: Played
    index: int
    move: MoveReview

    @property
    def pace(self) -> str | None:
        timing = self.played.timings[self.index]
        return timing.pace if timing else None

    def spot(self) -> Spot:
        move, played = self.move, self.played
        return Spot(
            game=played.number,
            ply=self.index + 1,
            fen=move.fen,
            colour=move.colour,
            label=move.label,
            uci=move.uci,
            better_uci=better_uci(move),
            judgement=move.judgement,
            lost=move.lost,
            text=plain(move.told(you=True).summary),
            opponent=played.game.tags.get("Black" if move.colour == "white" else "White", "?"),
            date=played.date,
        )
