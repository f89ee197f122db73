"""What players of one rating do, by the human model."""

from collections.abc import Callable, Sequence

import chess

from kibitz.library.positions import key_of
from kibitz.models.human.model import HumanModel, Setting

Shares = dict[chess.Move, float]
"""Of every legal move, likeliest first."""
Forecast = Callable[[chess.Board], Shares]

_REMEMBERED = 10_000
_shares: dict[tuple[object, ...], Shares] = {}
"""Every change to a repertoire asks about all of its positions again."""


class Peers:
    """A Forecast. One thread uses it at a time, as it does the model."""

    def __init__(self, model: HumanModel, setting: Setting) -> None:
        self._model, self.setting = model, setting

    def _question(self, board: chess.Board) -> tuple[object, ...]:
        past = ((move.from_square, move.to_square) for move in board.move_stack)
        return id(self._model), self.setting, key_of(board), board.chess960, *past

    def many(self, boards: Sequence[chess.Board]) -> list[Shares]:
        questions = [self._question(board) for board in boards]
        known = [_shares.get(question) for question in questions]
        new = [index for index, shares in enumerate(known) if shares is None and any(boards[index].legal_moves)]
        if len(_shares) >= _REMEMBERED:
            _shares.clear()
        for index, found in zip(
            new, self._model.predict_many([boards[index] for index in new], self.setting), strict=True
        ):
            known[index] = _shares[questions[index]] = found.moves
        return [shares or {} for shares in known]

    def __call__(self, board: chess.Board) -> Shares:
        return self.many([board])[0]
