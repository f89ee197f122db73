"""Teaching `cnn` the moves of the strongest players."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import cross_entropy

from kibitz.arena.plots import drawing
from kibitz.errors import FormatError
from kibitz.formats.weights import save_weights
from kibitz.models.human.cases import Corpus
from kibitz.models.learners.cnn import KIND
from kibitz.models.learners.encoding import encode_positions
from kibitz.models.learners.parts import VERSION
from kibitz.training.checkpoint import Checkpoint
from kibitz.training.cnn.module import Module
from kibitz.training.examples import examples
from kibitz.training.layers import weights_of
from kibitz.training.optimisers import Optimiser, annealed, autocast

BATCH, HELD_OUT, VALIDATED = 256, 20, 20_000
LAST_MOVES = 12
"""Of a game that ends in mate."""


def essay_loss(logits: Tensor, played: Tensor) -> Tensor:
    """(1 - p)² of the master's move, plus 2p² of the move that the net draws, if that is another. As its mean."""
    shares = logits.softmax(1)
    right = shares.gather(1, played[:, None])[:, 0]
    drawn = shares.detach().scatter(1, played[:, None], 0)
    return torch.mean((1 - right) ** 2 + 2 * (drawn * shares**2).sum(1))


LOSSES: dict[str, Callable[[Tensor, Tensor], Tensor]] = {"cross-entropy": cross_entropy, "essay": essay_loss}


@dataclass(frozen=True)
class Recipe:
    moves: int = 500_000
    """Those of the highest-rated players are taken."""
    mates: int = 0
    """Games that were played out to mate, whose winners' last moves are added: again of the highest-rated."""
    epochs: int = 4
    loss: str = "cross-entropy"
    width: int = 32
    rate: float = 0.004
    seed: int = 0


def mating_moves(corpus: Corpus, count: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """The games and plies of the winner's last moves, in the `count` games that the highest-rated won by mate."""
    games, lengths = np.arange(len(corpus.games)), corpus.games["plies"]
    ratings = corpus.games["ratings"][games, corpus.sides(games, lengths - 1)]
    won = games[(corpus.results(games, lengths - 1) == 0) & (lengths >= 2 * LAST_MOVES)]
    won, mated = won[np.argsort(-ratings[won], kind="stable")], games[:0]
    for start in range(0, len(won), 16 * BATCH):
        if len(mated) < count:
            part = won[start : start + 16 * BATCH]
            mated = np.append(mated, part[corpus.recents(part, lengths[part])["count"] == 0])
    plies = lengths[mated[:count], None] - 1 - 2 * np.arange(LAST_MOVES)
    return mated[:count].repeat(LAST_MOVES), plies.ravel()


class Trainer:
    """One run, which goes on from `checkpoint` if that exists. Raises FormatError."""

    def __init__(self, corpus: Corpus, recipe: Recipe, checkpoint: Path) -> None:
        if not len(corpus.games):
            raise FormatError("no game has both players' ratings")
        torch.manual_seed(recipe.seed)
        self._corpus, self._recipe = corpus, recipe
        games, plies = corpus.all_cases()
        ratings = corpus.games["ratings"][games, corpus.sides(games, plies)]
        strongest = np.argsort(-ratings, kind="stable")[: recipe.moves]
        self.least_rating = int(ratings[strongest[-1]])
        strongest = np.random.default_rng(recipe.seed).permutation(strongest)
        masters = games[strongest], plies[strongest]
        self._games, self._plies = map(np.concatenate, zip(masters, mating_moves(corpus, recipe.mates), strict=True))
        is_held = self._games % HELD_OUT == HELD_OUT // 2
        self._training, self._validation = (
            np.flatnonzero(~is_held),
            np.flatnonzero(is_held[: len(strongest)])[:VALIDATED],
        )
        self.positions = recipe.epochs * len(self._training)
        self.module = Module(recipe.width)
        self._optimiser = Optimiser(self.module, recipe.rate, 0.02)
        self._identity = {**asdict(recipe), "games": len(corpus.games), "least rating": self.least_rating}
        if not recipe.mates:
            del self._identity["mates"]  # as in the checkpoints of runs from before that setting
        self._checkpoint = Checkpoint(checkpoint, KIND, self._identity, self.module, self._optimiser)
        progress = self._checkpoint.resume() or {}
        self.seen, self._sum = int(progress.get("seen", 0)), float(progress.get("sum", 0))
        self.epochs: list[list[float]] = progress.get("epochs", [])
        """The loss in training and on the held-out games, for each finished epoch."""

    def _run(self, chosen: NDArray[Any]) -> tuple[Tensor, Tensor]:
        recents, played = examples(self._corpus, self._games[chosen], self._plies[chosen])
        with autocast():
            return self.module(encode_positions(recents)), played

    def train(self) -> Iterator[float]:
        """Yields each batch's log-loss, whichever loss it descends."""
        count = len(self._training)
        while self.seen < self.positions:
            order = np.random.default_rng([self._recipe.seed, len(self.epochs)]).permutation(self._training)
            for start in range(self.seen % count, count, BATCH):
                logits, played = self._run(order[start : start + BATCH])
                loss = LOSSES[self._recipe.loss](logits, played)
                torch.autograd.backward(loss)
                self.seen, self._sum = self.seen + len(played), self._sum + len(played) * loss.item()
                self._optimiser.step(annealed(self.seen / (self.positions + BATCH)))
                if self.seen % count == 0:
                    self.epochs.append([self._sum / count, *self._held_out()[2:]])
                    self._sum = 0.0
                yield cross_entropy(logits, played).item()

    @torch.no_grad()
    def _held_out(self) -> list[float]:
        """Top-1, log-loss and the loss that is descended; or nothing, with too few games to hold any out."""
        sums, count = np.zeros(3), len(self._validation)
        for start in range(0, count, BATCH):
            logits, played = self._run(self._validation[start : start + BATCH])
            losses = (each(logits, played) for each in (LOSSES["cross-entropy"], LOSSES[self._recipe.loss]))
            sums += [len(played) * each.item() for each in ((logits.argmax(1) == played).float().mean(), *losses)]
        return list((sums / count).tolist()) if count else []

    def validate(self) -> tuple[float, float] | None:
        figures = self._held_out()
        return (figures[0], figures[1]) if figures else None

    def save(self) -> None:
        self._checkpoint.save({"seen": self.seen, "sum": self._sum, "epochs": self.epochs})

    def export(self, path: Path) -> None:
        save_weights(path, KIND, VERSION, weights_of(self.module), {"recipe": json.dumps(self._identity)})

    def plot(self, path: Path) -> None:
        numbers = range(1, len(self.epochs) + 1)
        with drawing(path) as axes:
            for losses, label in zip(
                zip(*self.epochs, strict=True), ("In training", "On held-out games"), strict=False
            ):
                axes.plot(numbers, losses, "o-", label=label)
            axes.set(xlabel="Epoch", ylabel=f"Loss ({self._recipe.loss})")
            axes.locator_params("x", integer=True)
            axes.legend(frameon=False)
