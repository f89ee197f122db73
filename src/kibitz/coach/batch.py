"""Reviewing many games, on all cores."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

import chess

from kibitz.coach.review import NODES, Reviewer
from kibitz.coach.reviewed import Review
from kibitz.formats.pgn.game import Game
from kibitz.parallel import Workers, borrowed, cores

Key = TypeVar("Key")
Ratings = Mapping[chess.Color, int]


@dataclass(frozen=True)
class _Task:
    index: int
    game: Game
    nodes: int
    ratings: Ratings | None


def _review(task: _Task) -> Review:
    with borrowed(("reviewer", task.nodes), lambda: Reviewer(task.nodes)) as reviewer:
        return reviewer.review(task.game, ratings=task.ratings)


def review_many(
    games: Iterable[tuple[Key, Game, Ratings | None]],
    nodes: int = NODES,
    concurrency: int | None = None,
    progress: Callable[[float], None] = lambda _: None,
) -> Iterator[tuple[Key, Review]]:
    """Each game's review with its key, in the order given, whatever the number of processes.

    With one core or one game, the work is done in this process, and `progress` is told how far each game has come.
    """
    waiting = ((key, game.detached(), ratings) for key, game, ratings in games)
    first = list(islice(waiting, concurrency or cores()))
    if len(first) <= 1:
        with closing(Reviewer(nodes)) as reviewer:
            for key, game, ratings in chain(first, waiting):
                yield key, reviewer.review(game, progress, ratings=ratings)
        return
    keys: dict[int, Key] = {}
    done: dict[int, Review] = {}

    def tasks() -> Iterator[_Task]:
        for index, (key, game, ratings) in enumerate(chain(first, waiting)):
            keys[index] = key
            yield _Task(index, game, nodes, ratings)

    with closing(Reviewer(nodes)) as reviewer:
        reviewer.threat(chess.Board())  # compiles here, once, rather than in every worker
    with Workers(len(first)) as workers:
        due = 0
        for task, review in workers.run(_review, tasks()):
            done[task.index] = review
            while due in done:
                yield keys.pop(due), done.pop(due)
                due += 1
