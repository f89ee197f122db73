"""Training Maia's net on the games of one rating band, with the paper's filters."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy

from kibitz.arena.move_matching import LEAST_SECONDS, SKIPPED_PLIES
from kibitz.errors import FormatError
from kibitz.models.human.cases import UNKNOWN, Corpus
from kibitz.models.lc0.encoding import encode_positions
from kibitz.models.lc0.file import write_weights
from kibitz.training.checkpoint import Checkpoint
from kibitz.training.examples import examples
from kibitz.training.layers import legal_places
from kibitz.training.maia.module import Module
from kibitz.training.optimisers import Optimiser, annealed, autocast

BATCH, HELD_OUT, VALIDATED = 256, 50, 5120
BULLET = 180
"""Games with fewer seconds than this, at forty moves, are left out."""
RESULT = 0.1
"""The weight of the result's loss: small, as the net could learn the results of few games by heart."""


@dataclass(frozen=True)
class Recipe:
    low: int
    high: int
    """Both players are rated from `low` up to, and not including, `high`."""
    positions: int = 2_000_000
    blocks: int = 6
    width: int = 64
    rate: float = 0.004
    seed: int = 0


def eligible(corpus: Corpus, low: int, high: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """The games and plies that pass the paper's filters."""
    rows, (games, plies) = corpus.games, corpus.all_cases()
    is_wanted = ((low <= rows["ratings"]) & (rows["ratings"] < high)).all(1) & ~(
        rows["base"] + 40 * rows["increment"] < BULLET
    )
    hurried = np.full(len(rows), np.iinfo(np.int32).max)
    short = corpus.clocks < LEAST_SECONDS
    np.minimum.at(hurried, games[short], plies[short] + 2)
    kept = is_wanted[games] & (plies >= SKIPPED_PLIES) & (plies < hurried[games])
    return games[kept], plies[kept]


class Trainer:
    """One run, which goes on from `checkpoint` if that exists. Raises FormatError."""

    def __init__(self, corpus: Corpus, recipe: Recipe, checkpoint: Path) -> None:
        torch.manual_seed(recipe.seed)
        self._corpus, self._recipe = corpus, recipe
        self._games, self._plies = eligible(corpus, recipe.low, recipe.high)
        is_held = self._games % HELD_OUT == HELD_OUT // 2
        self._training, self._validation = np.flatnonzero(~is_held), np.flatnonzero(is_held)[:VALIDATED]
        if not len(self._training):
            raise FormatError(f"no game between players of {recipe.low} to {recipe.high - 1} passes the filters")
        self.module = Module(recipe.blocks, recipe.width).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._optimiser = Optimiser(self.module, recipe.rate, 0.02)
        identity = {**asdict(recipe), "cases": len(self._games)}
        self._checkpoint = Checkpoint(checkpoint, "maia", identity, self.module, self._optimiser)
        self.seen = int((self._checkpoint.resume() or {}).get("seen", 0))

    def _run(self, chosen: NDArray[Any]) -> tuple[Tensor, Tensor, Tensor]:
        """The logits of the legal moves, which of them was played, and the loss on the result."""
        corpus, games, plies = self._corpus, self._games[chosen], self._plies[chosen]
        recents, played = examples(corpus, games, plies)
        planes = encode_positions(recents)
        with autocast():
            policy, outlook = self.module(torch.from_numpy(planes.dense()))
        places = legal_places(planes)
        logits = policy.gather(1, places.clamp(min=0)).float().masked_fill(places < 0, -1e4)
        results = torch.from_numpy(corpus.results(games, plies)).long()
        return (
            logits,
            played,
            cross_entropy(outlook.float(), results, ignore_index=UNKNOWN, reduction="sum") / len(chosen),
        )

    def train(self) -> Iterator[float]:
        """Yields each batch's log-loss."""
        order = np.random.default_rng(self._recipe.seed).permutation(self._training)
        while self.seen < self._recipe.positions:
            self.module.train()
            logits, played, result_loss = self._run(order.take(range(self.seen, self.seen + BATCH), mode="wrap"))
            loss = cross_entropy(logits, played)
            torch.autograd.backward(loss + RESULT * result_loss)
            self.seen += BATCH
            self._optimiser.step(annealed(self.seen / (self._recipe.positions + BATCH)))
            yield loss.item()

    def save(self) -> None:
        self._checkpoint.save({"seen": self.seen})

    @torch.no_grad()
    def validate(self) -> tuple[float, float] | None:
        """Top-1 and log-loss on the held-out games, if there are any."""
        self.module.eval()
        hits, loss, count = 0, 0.0, len(self._validation)
        for start in range(0, count, BATCH):
            logits, played, _ = self._run(self._validation[start : start + BATCH])
            hits, loss = (
                hits + int((logits.argmax(1) == played).sum()),
                loss + cross_entropy(logits, played, reduction="sum").item(),
            )
        return (hits / count, loss / count) if count else None

    def export(self, path: Path) -> None:
        write_weights(path, self.module.folded())
