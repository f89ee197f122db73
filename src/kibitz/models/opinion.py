"""A net that judges boards: in batches for the tree search, or one at a time."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.models.activations import Floats, softmax
from kibitz.models.past import Past
from kibitz.models.planes import recents_of
from kibitz.rules.conversion import decode
from kibitz.rules.recent import Question


@dataclass(frozen=True)
class Opinion:
    moves: dict[chess.Move, float]
    """Likeliest first."""
    wdl: tuple[float, float, float]


def undrawn(values: Floats) -> Floats:
    """A column of values from -1 to 1, as chances to win, draw and lose."""
    return np.asarray(np.hstack([1 + values, 0 * values, 1 - values]) / 2, np.float32)


class BoardNet(ABC):
    def __init__(self) -> None:
        self._past = Past()

    @abstractmethod
    def __call__(self, recents: NDArray[Any]) -> tuple[Floats, Floats]:
        """As the tree search's Judge."""

    def judge(self, board: chess.Board) -> Opinion:
        """For a board that has passed `validate` and has a legal move."""
        past = self._past
        past.follow(board)
        question = np.array([(0, 0, len(past.codes), past.root.ply())], Question.dtype)
        recents = recents_of(question, past.starts, np.array(past.codes, np.uint16))
        logits, chances = self(recents)
        shares = softmax(logits[0, : recents["count"][0]])
        order = np.argsort(-shares, kind="stable")
        moves = (decode(code, board.chess960) for code in recents["moves"][0, order].tolist())
        return Opinion(dict(zip(moves, shares[order].tolist(), strict=True)), tuple(chances[0].tolist()))
