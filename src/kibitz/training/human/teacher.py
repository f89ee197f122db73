"""Maia's nets as a teacher: they say how likely every move is, where a game shows only one."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.models.activations import Floats
from kibitz.models.human.batch import Batch
from kibitz.models.human.cases import Corpus
from kibitz.models.human.network import log_softmax
from kibitz.models.lc0.network import load_residual_net
from kibitz.rules.moves import MAX_MOVES

_AT_ONCE = 32
"""Positions whose activations fit the processor's cache."""


def nets_in(folder: Path) -> dict[int, Path]:
    """By the lowest rating that each is for. Raises FormatError."""
    named = ((re.fullmatch(r"(?i)maia-(\d{3,4})\.pb(\.gz)?", path.name), path) for path in folder.glob("*"))
    if nets := {int(found[1]): path for found, path in named if found}:
        return dict(sorted(nets.items()))
    raise FormatError(f"{folder} holds no net with a name such as maia-1500.pb.gz")


class Teacher:
    """Raises FormatError."""

    def __init__(self, folder: Path) -> None:
        nets = nets_in(folder)
        self.ratings, self._nets = list(nets), [load_residual_net(path) for path in nets.values()]

    def logits(self, corpus: Corpus, cases: NDArray[Any]) -> Floats:
        """As [case, move], by the net nearest each mover's rating."""
        logits = np.zeros((len(cases), MAX_MOVES), np.float32)
        bands = (np.searchsorted(self.ratings, cases["rating"], "right") - 1).clip(0)
        for band, net in enumerate(self._nets):
            own = np.flatnonzero(bands == band)
            for start in range(0, len(own), _AT_ONCE):
                some = own[start : start + _AT_ONCE]
                logits[some] = net(corpus.recents_along(cases[some], cases["plies"][some]))[0]
        return logits


def shares_of(logits: Floats, batch: Batch) -> Floats:
    """A teacher's `logits` as the probability of each of a batch's moves. Both have the move generator's order."""
    return np.exp(log_softmax(logits[np.arange(MAX_MOVES) < np.diff(batch.starts)[:, None]], batch.starts))
