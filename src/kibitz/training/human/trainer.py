"""Training the human model."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.evaluation import nnue
from kibitz.formats.weights import Tensors, load_weights
from kibitz.models.activations import Floats
from kibitz.models.human.batch import Batch, Breadth, Candidates, Describer
from kibitz.models.human.cases import Corpus
from kibitz.models.human.file import Contents, read_model, write_model
from kibitz.models.human.network import BREADTH
from kibitz.models.human.searching import Seeker
from kibitz.training.checkpoint import Checkpoint
from kibitz.training.human.books import FOLDS
from kibitz.training.human.lessons import Lesson, Syllabus
from kibitz.training.human.losses import people_loss, teacher_loss
from kibitz.training.human.module import Mimic, Module, Verdicts
from kibitz.training.human.teacher import Teacher, shares_of
from kibitz.training.optimisers import Optimiser, annealed, autocast

PART, PARTS = 256, 4
"""A batch is worked in parts that fit the processor's cache."""
VALIDATED = 10_000
QUICK = Breadth(BREADTH.most, 3.6)
"""The rare candidates teach little for what they cost."""
SEARCHING_FROM, SEARCHED_EVERY = 0.3, 6
"""From this share of a run on, the engine searches the candidates in one part of so many."""
TEACHING = 2.5, 1.0
"""The weight of a teacher's loss beside that of people, at the start of a run and at its end."""
MIMIC_RATE, MIMIC_ALONE = 0.005, 50
"""The mimic is not saved. For so many batches of each sitting, it alone learns from the teacher."""


@dataclass(frozen=True)
class Recipe:
    positions: int = 12_000_000
    rate: float = 0.003
    decay: float = 0.03
    seed: int = 0
    start: Path | None = None
    """Weights to go on from, in place of random ones."""
    teacher: Path | None = None
    """A folder of Maia's nets."""
    most_games: int | None = None
    """The moves of accounts with more are left out."""


def _net_in(path: Path) -> Tensors:
    with suppress(FormatError):
        return read_model(path).net
    return load_weights(path, nnue.KIND, nnue.VERSION)[0]


class Trainer:
    """One run, which goes on from any `checkpoint`. Raises FormatError.

    The features use the NNUE in `net`, which may also be the weights of a human model, with theirs inside.
    """

    def __init__(self, corpus: Corpus, recipe: Recipe, net: Path, checkpoint: Path) -> None:
        torch.manual_seed(recipe.seed)
        torch.set_flush_denormal(True)
        self._teacher = Teacher(recipe.teacher) if recipe.teacher else None
        self._recipe, self._syllabus = recipe, Syllabus(corpus, recipe.seed, recipe.most_games)
        self._net, self._dial = _net_in(net), Tensors()
        self._describer, self._seeker = Describer(nnue.net_of(self._net, net), self._syllabus.books), Seeker()
        self.module, self._mimic = Module(len(self._syllabus.regulars)), Mimic()
        self._optimiser = Optimiser(self.module, recipe.rate, recipe.decay)
        self._mimic_optimiser = Optimiser(self._mimic, MIMIC_RATE, 0)
        self._identity = asdict(recipe) | {
            "start": self._start_from(recipe.start) if recipe.start else None,
            "teacher": self._teacher and [f"maia-{rating}" for rating in self._teacher.ratings],
            "games": len(corpus.games),
            "net": hashlib.sha256(self._net["rows"].tobytes()).hexdigest()[:8],
        }
        self._checkpoint = Checkpoint(checkpoint, "human", self._identity, self.module, self._optimiser, True)
        self.seen = int((self._checkpoint.resume() or {}).get("seen", 0))
        self._validation = [each[:VALIDATED] for each in self._syllabus.draw(0, validation=True)]

    def _start_from(self, path: Path) -> dict[str, Any]:
        """Returns how those weights were made."""
        contents = read_model(path)
        self._dial = contents.dial
        try:
            self.module.load_state_dict({name: torch.tensor(each) for name, each in contents.network.items()}, False)
            return {**json.loads(contents.notes["recipe"]), "seen": int(contents.notes["seen"])}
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

    def _run(self, lesson: Lesson, breadth: Breadth, *, searches: bool = False) -> tuple[Batch, Verdicts]:
        corpus = self._syllabus.corpus
        batch = self._describer.batch(lesson.cases, corpus.starts, corpus.moves)

        def choose(logits: Floats) -> tuple[Candidates, Floats | None]:
            chosen = self._describer.candidates(batch, logits, breadth)
            return chosen, self._seeker.search(batch, chosen).numbers if searches else None

        with autocast():
            return batch, self.module(batch, choose, lesson.regulars)

    def _taught(self, lessons: list[Lesson]) -> list[Floats]:
        """The teacher's logits for each lesson. It is asked once, so that each of its nets gets a batch."""
        if not self._teacher:
            return []
        logits = self._teacher.logits(self._syllabus.corpus, np.concatenate([each.cases for each in lessons]))
        return np.split(logits, np.cumsum([len(each.cases) for each in lessons[:-1]]))

    def _learn(self, lessons: list[Lesson], is_mimic_alone: bool) -> float:
        """Gather one batch's gradients, and return its log-loss."""
        done, total = self.seen / self._recipe.positions, 0.0
        # The teacher knows nothing of what a search finds, so the part that is searched goes without it.
        searches = done >= SEARCHING_FROM and self.seen // PART % SEARCHED_EVERY < PARTS
        taught = self._taught(lessons[: PARTS - searches])
        for index, lesson in enumerate(lessons):
            is_searched = searches and index == PARTS - 1
            batch, verdicts = self._run(lesson, BREADTH if is_searched else QUICK, searches=is_searched)
            played = batch.places(lesson.played)
            loss = people_loss(verdicts, lesson, played)
            if index < len(taught):
                with autocast():
                    first, final = self._mimic(verdicts, is_mimic_alone)
                weight = float(np.interp(done, (0, 1), TEACHING))
                loss = loss + weight * teacher_loss(first, final, shares_of(taught[index], batch))
            torch.autograd.backward(loss / (PART * PARTS))
            if is_mimic_alone:
                self._mimic_optimiser.step()
            total -= verdicts.final[torch.from_numpy(played)].mean().item() / PARTS
        return total

    def train(self) -> Iterator[float]:
        """Yields each batch's log-loss."""
        parts, first, positions = self._passes(), self.seen, self._recipe.positions
        while self.seen < positions:
            dice = np.random.default_rng([self._recipe.seed, self.seen])
            lessons = [self._syllabus.lesson(*part, dice) for part in islice(parts, PARTS)]
            loss = self._learn(lessons, self.seen < first + MIMIC_ALONE * PART * PARTS)
            self.seen += PART * PARTS
            share = annealed(self.seen / (positions + PART * PARTS), min(0.1, 100_000 / positions))
            self._optimiser.step(share)
            self._mimic_optimiser.step(share)
            yield loss

    def save(self) -> None:
        self._checkpoint.save({"seen": self.seen})

    @torch.no_grad()
    def validate(self) -> tuple[float, float] | None:
        """Top-1 and log-loss on the held-out games, if there are any."""
        (games, plies), hits, loss = self._validation, 0, 0.0
        for start in range(0, len(games), PART):
            lesson = self._syllabus.lesson(games[start : start + PART], plies[start : start + PART], None)
            batch, verdicts = self._run(lesson, BREADTH)
            logits, played = verdicts.final.numpy(), batch.places(lesson.played)
            hits += int((logits[played] == np.maximum.reduceat(logits, batch.starts[:-1])).sum())
            loss -= float(logits[played].sum())
        return (hits / len(games), loss / len(games)) if len(games) else None

    def export(self, path: Path) -> None:
        network = {name: each.numpy() for name, each in self.module.state_dict().items() if name != "habits"}
        notes = {"recipe": json.dumps(self._identity), "seen": str(self.seen)}
        write_model(path, Contents(network, self._net, self._syllabus.books[FOLDS].view(np.uint8), notes, self._dial))
