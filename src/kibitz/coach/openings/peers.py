"""What players of one rating do, by the human model."""

from collections.abc import Callable

import chess

from kibitz.library.positions import key_of
from kibitz.models.human.model import HumanModel, Setting

Shares = dict[chess.Move, float]
"""Of every legal move, likeliest first."""
Forecast = Callable[[chess.Board], Shares]

_REMEMBERED = 20_000
_shares: dict[tuple[object, ...], Shares] = {}
"""Every change to a repertoire asks about all of its positions again."""


class Peers:
    """A Forecast. One thread uses it at a time, as it does the model."""

    def __init__(self, model: HumanModel, setting: Setting) -> None:
        self._model, self.setting = model, setting

    def __call__(self, board: chess.Board) -> Shares:
        question = id(self._model), self.setting, key_of(board), *board.move_stack
        if (shares := _shares.get(question)) is None:
            if len(_shares) >= _REMEMBERED:
                _shares.clear()
            shares = self._model.predict(board, [self.setting])[0].moves if any(board.legal_moves) else {}
            _shares[question] = shares
        return shares
