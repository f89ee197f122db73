"""What is stored of a game in progress. Older records must go on opening, so a new field needs a default."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from kibitz.arena.endings import Ending
from kibitz.formats.ratings import STRONGEST, USUAL_RATING, WEAKEST
from kibitz.formats.time_control import POOLS
from kibitz.services.positions import MOST_PLIES

_Text = Annotated[str, Field(max_length=500)]


class Terms(BaseModel):
    """What the user chooses before a game."""

    opponent: _Text | None = "human"
    """An opponent's key. None is two people at one board."""
    rating: int = Field(default=USUAL_RATING, ge=WEAKEST, le=STRONGEST)
    """The sparring partner's."""
    colour: Literal["white", "black", "random"] = "white"
    other_name: _Text = ""
    """The second person's."""
    base: float = Field(default=0, ge=0, le=36_000)
    """Seconds. Zero is no clock."""
    increment: float = Field(default=0, ge=0, le=600)
    human_time: bool = True
    fen: _Text = ""
    moves: list[_Text] = Field(default=[], max_length=MOST_PLIES // 2)
    """Already played when the game begins, in UCI."""
    chess960: bool = False
    book: Literal["repertoire"] | None = None
    """What picks the opponent's opening moves."""
    coach: bool = False
    """Stop at the user's blunders."""


class Path(BaseModel):
    fen: str
    chess960: bool = False
    moves: list[str] = []


class Record(BaseModel):
    version: int = 2
    terms: Terms
    path: Path
    tags: dict[str, str]
    rating: int = USUAL_RATING
    """The user's."""
    pool: str = POOLS[0]
    step: int = 0
    """Counts changes, so that a page can tell which of two views is the later."""
    clocks: list[float] = []
    """After each move that was played here."""
    spent: float = 0.0
    """Seconds that the side to move has used on this move..."""
    counted: float = 0.0
    """...by this time of day."""
    offer: bool | None = None
    """The colour that has offered a draw."""
    declined: bool = False
    """The opponent has turned the user's offer down, since the user's last move."""
    unchecked: bool = False
    """The coach has yet to look at the last move."""
    blunder: dict[str, Any] | None = None
    """The coach's review of the last move. The game waits until the user has answered it."""
    set_aside: bool = False
    ending: Ending | None = None
    saved: int | None = None
    """Its number in the library, once it is over."""
