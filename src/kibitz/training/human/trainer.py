"""Training the human model."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from kibitz.errors import FormatError
from kibitz.evaluation import nnue
from kibitz.formats.weights import Tensors, load_weights, save_weights
from kibitz.models.human import model, network
from kibitz.models.human.batch import Batch, Describer
from kibitz.models.human.cases import BLUNDER, UNKNOWN, Corpus
from kibitz.models.human.layers import CANDIDATES
from kibitz.training.checkpoint import Checkpoint
from kibitz.training.human.books import FOLDS
from kibitz.training.human.lessons import Lesson, Syllabus
from kibitz.training.human.module import Module, Verdicts
from kibitz.training.optimisers import Optimiser, annealed, autocast

PART, PARTS = 256, 4
"""A batch is worked in parts that fit the processor's cache."""
VALIDATED = 20_000
FIRST_STAGE, RESULT, RISK, BLUNDERING, TIMING = 0.3, 0.1, 0.3, 0.3, 0.15
"""The weights of the other losses, beside that of the move."""


@dataclass(frozen=True)
class Recipe:
    positions: int = 12_000_000
    rate: float = 0.003
    decay: float = 0.03
    seed: int = 0
    start: Path | None = None
    """Weights to go on from, in place of random ones."""


def _side_losses(verdicts: Verdicts, lesson: Lesson, played: NDArray[np.intp]) -> Tensor:
    """Each is summed over the cases that have its label."""
    outlook, results = verdicts.outlook, torch.from_numpy(lesson.results).long()
    loss = RESULT * cross_entropy(
        outlook[:, network.WIN : network.LOSS + 1], results, ignore_index=UNKNOWN, reduction="sum"
    )
    is_judged, blunders = ~np.isnan(lesson.chances_lost), torch.from_numpy(lesson.chances_lost >= BLUNDER).float()
    is_chosen = (verdicts.places.reshape(-1, CANDIDATES) == played[:, None]) & is_judged[:, None]
    is_chosen[:, 1:] &= ~is_chosen[:, :-1]  # where moves are few, the last stands several times
    risks, chosen = verdicts.risks.view(-1, CANDIDATES), torch.from_numpy(is_chosen).float()
    loss += RISK * binary_cross_entropy_with_logits(risks, blunders[:, None].expand_as(risks), chosen, reduction="sum")
    judged = torch.from_numpy(is_judged).float()
    loss += BLUNDERING * binary_cross_entropy_with_logits(
        outlook[:, network.BLUNDER], blunders, judged, reduction="sum"
    )
    is_timed, spent = (
        torch.from_numpy(~np.isnan(lesson.seconds)),
        torch.from_numpy(np.log1p(np.nan_to_num(lesson.seconds))),
    )
    spread = outlook[:, network.TIME_SPREAD].clamp(min=-2)
    return loss + TIMING * (is_timed * (spread + ((spent - outlook[:, network.TIME]) / spread.exp()) ** 2 / 2)).sum()


def _net_in(path: Path) -> Tensors:
    with suppress(FormatError):
        tensors, _ = load_weights(path, model.KIND, model.VERSION)
        return {name.removeprefix("net/"): each for name, each in tensors.items() if name.startswith("net/")}
    return load_weights(path, nnue.KIND, nnue.VERSION)[0]


class Trainer:
    """One run, which goes on from any `checkpoint`. Raises FormatError.

    The features use the NNUE in `net`, which may also be the weights of a human model, with theirs inside.
    """

    def __init__(self, corpus: Corpus, recipe: Recipe, net: Path, checkpoint: Path) -> None:
        if not len(corpus.games):
            raise FormatError("no game has both players' ratings")
        torch.manual_seed(recipe.seed)
        torch.set_flush_denormal(True)
        self._recipe, self._syllabus = recipe, Syllabus(corpus, recipe.seed)
        self._net = _net_in(net)
        self.describer = Describer(nnue.net_of(self._net, net), self._syllabus.books)
        self.module = Module(len(self._syllabus.regulars))
        self._optimiser = Optimiser(self.module, recipe.rate, recipe.decay)
        digest = hashlib.sha256(self._net["rows"].tobytes()).hexdigest()[:8]
        earlier = self._start_from(recipe.start) if recipe.start else None
        self._identity = {**asdict(recipe), "start": earlier, "games": len(corpus.games), "net": digest}
        self._checkpoint = Checkpoint(checkpoint, "human", self._identity, self.module, self._optimiser)
        self.seen = int((self._checkpoint.resume() or {}).get("seen", 0))
        self._validation = [each[:VALIDATED] for each in self._syllabus.draw(0, validation=True)]

    def _start_from(self, path: Path) -> dict[str, Any]:
        """Returns how those weights were made."""
        tensors, notes = load_weights(path, model.KIND, model.VERSION)
        try:
            weights = {name: torch.tensor(each) for name, each in model.network_weights(tensors).items()}
            self.module.load_state_dict(weights | {"habits": self.module.habits})
            return {**json.loads(notes["recipe"]), "seen": int(notes["seen"])}
        except (KeyError, RuntimeError, ValueError):
            raise FormatError(f"{path} is damaged") from None

    def _passes(self) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
        """The games and plies of each part, from where the run stands."""
        skipped, number = self.seen // PART, 0
        while True:
            games, plies = self._syllabus.draw(number)
            starts = range(0, len(games), PART)
            yield from ((games[start : start + PART], plies[start : start + PART]) for start in starts[skipped:])
            skipped, number = max(skipped - len(starts), 0), number + 1

    def _run(self, lesson: Lesson) -> tuple[Batch, Verdicts, NDArray[np.intp]]:
        corpus = self._syllabus.corpus
        batch = self.describer.batch(lesson.cases, corpus.starts, corpus.moves)
        with autocast():
            return batch, self.module(self.describer, batch, lesson.regulars), batch.places(lesson.played)

    def train(self) -> Iterator[float]:
        """Yields each batch's log-loss."""
        parts = self._passes()
        while self.seen < self._recipe.positions:
            dice, total = np.random.default_rng([self._recipe.seed, self.seen]), 0.0
            for _ in range(PARTS):
                lesson = self._syllabus.lesson(*next(parts), dice)
                _, verdicts, played = self._run(lesson)
                final, first = (-each[torch.from_numpy(played)].sum() for each in (verdicts.final, verdicts.first))
                torch.autograd.backward(
                    (final + FIRST_STAGE * first + _side_losses(verdicts, lesson, played)) / (PART * PARTS)
                )
                total += final.item() / len(played) / PARTS
            self.seen += PART * PARTS
            self._optimiser.step(
                annealed(self.seen / (self._recipe.positions + PART * PARTS), min(0.1, 60_000 / self._recipe.positions))
            )
            yield total

    def save(self) -> None:
        self._checkpoint.save({"seen": self.seen})

    @torch.no_grad()
    def validate(self) -> tuple[float, float] | None:
        """Top-1 and log-loss on the held-out games, if there are any."""
        (games, plies), hits, loss = self._validation, 0, 0.0
        for start in range(0, len(games), PART):
            batch, verdicts, played = self._run(
                self._syllabus.lesson(games[start : start + PART], plies[start : start + PART], None)
            )
            logits = verdicts.final.numpy()
            hits += int((logits[played] == np.maximum.reduceat(logits, batch.starts[:-1])).sum())
            loss -= float(logits[played].sum())
        return (hits / len(games), loss / len(games)) if len(games) else None

    def export(self, path: Path) -> None:
        """Tables are stored as bytes, with a step for each row."""
        tensors = {f"net/{name}": each for name, each in self._net.items()} | {
            "book": self._syllabus.books[FOLDS].view(np.uint8)
        }
        for name, weight in self.module.state_dict().items():
            if name.endswith("_table"):
                steps = (weight.abs().amax(1, keepdim=True) / 127).clamp(min=1e-4).half()
                tensors[f"model/{name}"] = (weight / steps).round().clamp(-127, 127).to(torch.int8).numpy()
                tensors[f"steps/{name}"] = steps.numpy()
            elif name != "habits":
                tensors[f"model/{name}"] = weight.half().numpy()
        save_weights(
            path, model.KIND, model.VERSION, tensors, {"recipe": json.dumps(self._identity), "seen": str(self.seen)}
        )
