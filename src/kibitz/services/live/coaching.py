"""The coach beside the board."""

from kibitz.coach.hints import Hint
from kibitz.coach.judging import BLUNDER
from kibitz.coach.review import Reviewer
from kibitz.coach.reviewed import MoveReview
from kibitz.errors import KibitzError
from kibitz.formats.time_control import TimeControl
from kibitz.models.human.model import Setting
from kibitz.services.live.game import LiveGame
from kibitz.services.workshop import Workshop


def _setting(game: LiveGame) -> Setting:
    control = TimeControl(game.terms.base, game.terms.increment) if game.terms.base else None
    return Setting(rating=game.record.rating, pool=game.record.pool, time_control=control)


def blunder_in(shop: Workshop, game: LiveGame) -> MoveReview | None:
    """The review of the last move, if it was a blunder."""
    before = game.board.copy()
    move = before.pop()
    with shop.borrow(Reviewer) as reviewer:
        review = reviewer.explain(before, move, _setting(game))
    return review if review.judgement == BLUNDER else None


def hints_for(shop: Workshop, game: LiveGame) -> list[Hint]:
    """From the idea to the piece to the move. Raises KibitzError."""
    if game.record.ending or game.is_opponents_turn:
        raise KibitzError("it is not your move")
    with shop.borrow(Reviewer) as reviewer:
        return reviewer.hints(game.board, _setting(game))
