"""Training the NNUE on a stream of a larger net's scores, a round at a time: fill the pool, learn from it, forget."""

import zlib
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from kibitz.evaluation.evaluator import Evaluation
from kibitz.evaluation.nnue import load_net
from kibitz.training.nnue.batches import BATCH
from kibitz.training.nnue.lessons import Games, Lessons
from kibitz.training.nnue.pool import Pool
from kibitz.training.nnue.runs import RATE, Run, digest

ROUND = 8_000_000
"""Positions from one checkpoint to the next."""
FOCUS = 250
"""The score of one logit in the loss. Engines' games are decided at far smaller leads than people's."""


@dataclass(frozen=True)
class Course:
    positions: int
    width: int = 256
    seed: int = 0
    rate: float = RATE
    pool: int = 32_000_000
    """Positions that are shuffled together, at 32 bytes each."""


class Distiller:
    """Keeps its state in `checkpoint` after every round, and goes on from there. Raises FormatError."""

    def __init__(
        self,
        teacher: Evaluation,
        games: Games,
        course: Course,
        checkpoint: Path,
        start: Evaluation | None = None,
        threads: int = 1,
    ) -> None:
        settings = {"width": course.width, "seed": course.seed, "teacher": digest(teacher)}
        self.run = Run(settings | {"games": zlib.crc32(games.moves.data)}, checkpoint, start, course.rate, threads)
        guide = load_net()
        self._course, self._threads, self._scale = course, threads, (start or guide).scale
        self._lessons = Lessons(teacher, guide, games, course.positions, course.seed)
        self._pool = Pool(min(course.pool, course.positions), course.seed)
        self.loss = 0.0
        """The last round's mean squared error. Each position is new when it is scored, so none need be held out."""

    @property
    def seen(self) -> int:
        return self.run.progress.get("positions", 0)

    @property
    def waiting(self) -> int:
        return self._pool.count

    def _fill(self, wanted: int, chunk: int) -> Generator[int, None, int]:
        """Bring the pool up to `wanted` samples, yielding as `train_round`. Returns the number of the next chunk."""
        self._pool.add(b"")
        with ThreadPoolExecutor(self._threads) as threads:
            while self._pool.count < wanted:
                self._pool.add(b"".join(threads.map(self._lessons.chunk, range(chunk, chunk + self._threads))))
                chunk += self._threads
                yield self.seen
        return chunk

    def train_round(self) -> Iterator[int]:
        """Yields how many positions have been learnt in all."""
        seen, positions, error = self.seen, self._course.positions, 0.0
        chunk = yield from self._fill(min(self._course.pool, positions - seen), self.run.progress.get("chunk", 0))
        samples = self._pool.take(min(ROUND, positions - seen))
        for batch in np.array_split(samples, -(-len(samples) // BATCH)):
            error += self.run.learn(batch, 0, seen / positions, FOCUS) * len(batch)
            seen += len(batch)
            yield seen
        self.loss = error / len(samples)
        self.run.save(positions=seen, chunk=chunk)

    def export(self, path: Path) -> None:
        """A teacher's scores come with no results, so what they mean is taken from the net that came before."""
        self.run.export(path, self._scale)
