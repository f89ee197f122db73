"""A game in progress as a page shows it. The page knows the rules, so it gets the moves and little more."""

from dataclasses import dataclass
from typing import Literal

import chess

from kibitz.coach.reason import Arrow
from kibitz.coach.reviewed import MoveReview
from kibitz.coach.wording import Part
from kibitz.formats.openings import opening_of
from kibitz.services.live.game import LiveGame
from kibitz.services.live.record import Terms

Colour = Literal["white", "black"]


@dataclass(frozen=True)
class Seat:
    name: str
    rating: str | None
    seconds: float | None


@dataclass(frozen=True)
class GameOver:
    result: str
    reason: str
    winner: Colour | None
    saved: int | None
    """The game's number in the library."""


@dataclass(frozen=True)
class CoachWarning:
    summary: list[Part]
    """Its lines start from the position before the move."""
    arrows: list[Arrow]
    squares: list[str]
    """These two are for the position after the move."""


@dataclass(frozen=True)
class GameInPlay:
    id: int
    step: int
    terms: Terms
    start: str
    chess960: bool
    moves: list[str]
    fen: str
    user: Colour
    white: Seat
    black: Seat
    date: str
    opening: str | None
    ticking: bool
    back_to: int | None
    offer: Colour | None
    declined: bool
    claim: str | None
    """The rule by which a draw can be claimed."""
    checking: bool
    warning: CoachWarning | None
    over: GameOver | None
    trouble: str | None


def _colour(colour: chess.Color | None) -> Colour | None:
    return None if colour is None else "white" if colour else "black"


def _warning(review: MoveReview) -> CoachWarning:
    """It says what is wrong with the move, and leaves the better one to be found."""
    allowed = [reason for reason in review.reasons if not reason.missed]
    if allowed:
        summary = allowed[0].parts(you=True)
    elif review.reasons:
        summary = [Part("You had something much stronger. Look at the checks, captures and threats again.")]
    else:
        summary = review.told(you=True).summary
    drawn = allowed[0] if allowed and allowed[0].shown == 1 else None
    return CoachWarning(summary, drawn.arrows if drawn else [], drawn.squares if drawn else [])


def view_of(game: LiveGame, trouble: str | None = None) -> GameInPlay:
    record, ending, claim = game.record, game.record.ending, game.claim
    white, black = (
        Seat(record.tags[side], record.tags.get(f"{side}Elo"), game.left(side == "White"))
        for side in ("White", "Black")
    )
    opening = opening_of(game.board.root(), game.board.move_stack)
    return GameInPlay(
        id=game.number,
        step=record.step,
        terms=game.terms,
        start=record.path.fen,
        chess960=record.path.chess960,
        moves=record.path.moves,
        fen=game.board.fen(),
        user="white" if game.user else "black",
        white=white,
        black=black,
        date=record.tags.get("Date", "").replace(".", "-"),
        opening=opening.name if opening else None,
        ticking=game.is_ticking and not trouble,
        back_to=game.back_to,
        offer=_colour(record.offer),
        declined=record.declined,
        claim=claim.cause if claim else None,
        checking=record.unchecked,
        warning=_warning(MoveReview.from_stored(record.blunder)) if record.blunder else None,
        over=GameOver(ending.result, ending.reason, _colour(ending.winner), record.saved) if ending else None,
        trouble=trouble,
    )
