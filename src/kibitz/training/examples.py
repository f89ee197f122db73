"""People's moves, as examples for the nets that look at the board."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from kibitz.models.human.cases import Corpus
from kibitz.models.planes import recents_of
from kibitz.rules.recent import Question


def examples(corpus: Corpus, games: NDArray[Any], plies: NDArray[Any]) -> tuple[NDArray[Any], Tensor]:
    """An array of Recent, and which of each one's moves was played."""
    rows, questions = corpus.games[games], np.zeros(len(games), Question.dtype)
    questions["start"], questions["first"], questions["plies"] = rows["start"], rows["first"], plies
    recents = recents_of(questions, corpus.starts, corpus.moves)
    return recents, torch.from_numpy((recents["moves"] == corpus.played(games, plies)[:, None]).argmax(1))
