"""Finishing the forecasts of blunders and of thinking time.

Few games have evaluations or clocks, and the layers that the forecasts share are shaped by the moves. So a small net
learns to correct both from those games alone, while the rest of the model stays as it is.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from kibitz.errors import FormatError
from kibitz.models.human import network
from kibitz.models.human.cases import BLUNDER, Corpus
from kibitz.models.human.file import amend_model
from kibitz.models.human.model import BATCH, HumanModel
from kibitz.models.human.network import COLUMNS, EVIDENCE
from kibitz.training.human.lessons import Syllabus
from kibitz.training.human.losses import time_loss
from kibitz.training.human.module import silent
from kibitz.training.optimisers import Optimiser, annealed

_WIDTH, _EPOCHS, _STEP, _RATE, _DECAY = 256, 3, 512, 0.002, 0.1
_SEARCHED_EVERY = 4
"""Of so many batches, the engine searches one."""


class _Correction(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = nn.Linear(EVIDENCE, _WIDTH), nn.Linear(_WIDTH, _WIDTH // 2)
        self.last = silent(_WIDTH // 2, COLUMNS)

    def forward(self, evidence: Tensor) -> Tensor:
        return torch.add(evidence[:, -COLUMNS:], self.last(self.second(self.first(evidence).relu()).relu()))


@dataclass(frozen=True)
class _Sample:
    """Each case teaches one thing, and has NaN for the other."""

    games: NDArray[Any]
    plies: NDArray[Any]
    seconds: NDArray[Any]
    blunders: NDArray[Any]
    excess: float
    """What the sample adds to the log-odds of a blunder, by having as many of them as of other moves."""


def _sample(syllabus: Syllabus, positions: int, dice: np.random.Generator) -> _Sample:
    """Raises FormatError."""
    corpus, (games, plies) = syllabus.corpus, syllabus.draw(0)
    seconds, lost = corpus.seconds_spent(games, plies), corpus.chances_lost(games, plies)
    timed, bad, good = map(np.flatnonzero, (~np.isnan(seconds), lost >= BLUNDER, lost < BLUNDER))
    timed, each = timed[: positions // 2], min(positions // 4, len(bad), len(good))
    # Both are needed, since the new correction replaces the whole of an earlier one.
    if not len(timed):
        raise FormatError("the games have no clocks, as in [%clk 0:03:00]")
    if not each:
        raise FormatError("the games have no evaluations, as in [%eval 0.17], or none that shows a blunder")
    taken = np.concatenate([timed, bad[:each], good[:each]])
    order = dice.permutation(len(taken))
    taken, is_timed = taken[order], order < len(timed)
    labels = np.where(is_timed, seconds[taken], np.nan), np.where(is_timed, np.nan, lost[taken] >= BLUNDER)
    return _Sample(games[taken], plies[taken], *labels, np.log(len(good) / len(bad)))


class Finisher:
    """Raises FormatError."""

    def __init__(self, weights: Path, corpus: Corpus, positions: int, most_games: int | None, seed: int) -> None:
        torch.manual_seed(seed)
        self._weights, self._model, self._dice = weights, HumanModel(weights), np.random.default_rng(seed)
        self._syllabus, self._correction = Syllabus(corpus, seed, most_games), _Correction()
        self._sample = _sample(self._syllabus, positions, self._dice)
        self._evidence = np.empty((len(self._sample.games), EVIDENCE), np.float16)
        self._recipe = {
            "games": len(corpus.games),
            "positions": len(self._evidence),
            "most_games": most_games,
            "seed": seed,
        }

    def observe(self) -> Iterator[float]:
        """Run the model once over the sample. Yields the share that is done."""
        corpus, sample = self._syllabus.corpus, self._sample
        for number, start in enumerate(range(0, len(sample.games), BATCH)):
            own = slice(start, start + BATCH)
            cases = self._syllabus.lesson(sample.games[own], sample.plies[own], self._dice).cases
            cases["book"] = 0  # the model has only its own
            output = self._model.run_lines(cases, corpus.starts, corpus.moves, searches=number % _SEARCHED_EVERY == 0)
            self._evidence[own] = output.evidence
            yield start / len(sample.games)

    def learn(self) -> Iterator[float]:
        """Yields the share that is done."""
        sample, optimiser = self._sample, Optimiser(self._correction, _RATE, _DECAY)
        order = np.concatenate([self._dice.permutation(len(self._evidence)) for _ in range(_EPOCHS)])
        for start in range(0, len(order), _STEP):
            own, done = order[start : start + _STEP], (start + _STEP) / (len(order) + 2 * _STEP)
            outlook = self._correction(torch.from_numpy(self._evidence[own]).float())
            blunders = torch.from_numpy(sample.blunders[own]).float()
            loss = time_loss(outlook, sample.seconds[own]) + binary_cross_entropy_with_logits(
                outlook[:, network.BLUNDER] + sample.excess, blunders.nan_to_num(), ~blunders.isnan(), reduction="sum"
            )
            torch.autograd.backward(loss / _STEP)
            optimiser.step(annealed(done))
            yield done

    def write(self, path: Path) -> None:
        layers = self._correction.state_dict(prefix="model/correction.")
        tensors = {name: each.half().numpy() for name, each in layers.items()}
        amend_model(self._weights, tensors, {"outlook": json.dumps(self._recipe)}, path)
