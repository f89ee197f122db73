"""People's moves, as examples for the nets that look at the board."""

from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

from kibitz.models.human.cases import Corpus


def examples(corpus: Corpus, games: NDArray[Any], plies: NDArray[Any]) -> tuple[NDArray[Any], Tensor]:
    """An array of Recent, and which of each one's moves was played."""
    recents = corpus.recents(games, plies)
    return recents, torch.from_numpy((recents["moves"] == corpus.played(games, plies)[:, None]).argmax(1))
