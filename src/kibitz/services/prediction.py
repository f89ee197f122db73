"""What people would play in a position."""

from collections.abc import Sequence

import chess

from kibitz.errors import PositionError
from kibitz.formats.ratings import within_range
from kibitz.formats.time_control import POOLS, TimeControl
from kibitz.models.human.model import Prediction, Setting
from kibitz.services.workshop import Workshop

RATINGS = (800, 1200, 1600, 2000, 2400)
TIME_CONTROL = TimeControl(300)


def predict(
    shop: Workshop,
    board: chess.Board,
    ratings: Sequence[int] = RATINGS,
    pool: str = POOLS[0],
    time_control: TimeControl = TIME_CONTROL,
) -> list[Prediction]:
    """One for each rating, between two players who both have it. Raises PositionError."""
    if not any(board.legal_moves):
        raise PositionError("there is no move to play")
    settings = [Setting(rating=within_range(each), pool=pool, time_control=time_control) for each in ratings]
    with shop.model() as model:
        return model.predict(board, settings, searches=True)
