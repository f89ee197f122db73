"""Training the NNUE on a stream of a larger net's scores, a round at a time: make positions, shuffle, learn, forget."""

import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.evaluator import Evaluation
from kibitz.evaluation.nnue import load_net
from kibitz.training.nnue.lessons import Games, Lessons
from kibitz.training.nnue.runs import RATE, Run, digest
from kibitz.training.nnue.samples import Sample
from kibitz.training.nnue.student import BATCH

ROUND = 8_000_000
"""Positions that are shuffled together. They come from about 100,000 games."""


@dataclass(frozen=True)
class Course:
    positions: int
    width: int = 256
    seed: int = 0
    rate: float = RATE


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
        self.loss = 0.0
        """The last round's mean squared error. Each position is new when it is scored, so none need be held out."""

    @property
    def seen(self) -> int:
        return self.run.progress.get("positions", 0)

    def _gather(self, wanted: int, chunk: int) -> tuple[NDArray[Any], int]:
        """At least `wanted` samples, and the number of the next chunk."""
        data = bytearray()
        with ThreadPoolExecutor(self._threads) as threads:
            while len(data) < wanted * Sample.dtype.itemsize:
                data += b"".join(threads.map(self._lessons.chunk, range(chunk, chunk + self._threads)))
                chunk += self._threads
        return np.frombuffer(data, Sample.dtype), chunk

    def train_round(self) -> Iterator[int]:
        """Yields how many positions have been learnt in all."""
        seen, positions = self.seen, self._course.positions
        samples, chunk = self._gather(min(ROUND, positions - seen), self.run.progress.get("chunk", 0))
        order, error = (
            np.random.default_rng([self._course.seed, chunk]).permutation(len(samples))[: positions - seen],
            0.0,
        )
        for indices in np.array_split(order, -(-len(order) // BATCH)):
            error += self.run.learn(samples.take(indices), 0, seen / positions) * len(indices)
            seen += len(indices)
            yield seen
        self.loss = error / len(order)
        self.run.save(positions=seen, chunk=chunk)

    def export(self, path: Path) -> None:
        """A teacher's scores come with no results, so what they mean is taken from the net that came before."""
        self.run.export(path, self._scale)
