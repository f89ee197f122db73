"""Games that a worker plays many at a time, so that the net gets batches: against itself, or against an older net."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.formats.weights import Tensors
from kibitz.models.learners.zero import ZeroNet
from kibitz.parallel import borrowed
from kibitz.search.mcts.forest import Judge
from kibitz.training.zero.buffer import PLY
from kibitz.training.zero.recipe import Recipe
from kibitz.training.zero.room import GOES_ON, Conclusion, Room

RATING_PLIES = 8
"""A rated game wanders for so long, and has no exploration after that."""
_TEMPERATURE = 4
PLAYED_OUT = 0.25
"""The share of games in which nobody resigns, so that the net goes on learning to mate."""
_ROUNDS = 32
"""Of a task."""


def value_targets(values: list[float], last: float, fading: float, discount: float) -> NDArray[np.float64]:
    """The TD(lambda) return of each ply for its mover, from the searches' `values` and the final position's."""
    targets, following = np.empty(len(values)), last
    for ply in reversed(range(len(values))):
        following = targets[ply] = discount * ((1 - fading) * values[ply] - fading * following)
    return targets


def wander(plies: NDArray[Any], dice: np.random.Generator) -> NDArray[np.uint16]:
    """A move for each Conclusion, drawn from its flattened policy. A net's own choices repeat a few openings."""
    weights = plies["shares"] ** (1 / _TEMPERATURE)
    return np.asarray(plies["moves"][np.arange(len(plies)), (weights / dice.exponential(size=weights.shape)).argmax(1)])


class SelfPlay:
    """Its games go on from one task to the next, each time with the newest net."""

    def __init__(self, recipe: Recipe, seed: list[int]) -> None:
        self._recipe, self._dice = recipe, np.random.default_rng(seed)
        self._room = Room(recipe, recipe.games_at_once, self._dice)
        self._plies = np.zeros((recipe.games_at_once, recipe.longest), Conclusion.dtype)
        self._may_resign = self._dice.random(recipe.games_at_once) >= PLAYED_OUT
        self._wandering = self._dice.integers(recipe.wandering + 1, size=recipe.games_at_once)

    def _labelled(self, plies: NDArray[Any], standing: int, wandered: int) -> NDArray[Any]:
        game, recipe = plies.astype(PLY), self._recipe
        # A game that is given up is worth what the last search thought; but the paper calls an overlong one drawn.
        is_drawn = recipe.fading == 1 and len(game) == recipe.longest
        last = standing if standing != GOES_ON else 0 if is_drawn else -float(plies["value"][-1])
        game["value"] = value_targets(plies["value"].tolist(), last, recipe.fading, recipe.discount)
        game["value"][:wandered] = plies["value"][:wandered]  # what followed was not the search's choice
        return game

    def play(self, judge: Judge, moves: int) -> list[NDArray[Any]]:
        """Make about so many moves, and return the games that ended."""
        room, games, sure, ended = self._room, np.arange(len(self._plies)), self._recipe.resignation, []
        room.forest.forget()
        for _ in range(0, moves, len(games)):
            plies = room.think(games, judge)
            numbers = plies["number"].astype(int)
            wanders = numbers < self._wandering
            plies["move"][wanders] = wander(plies[wanders], self._dice)
            self._plies[games, numbers], standings = plies, room.play(games, plies["move"])
            both_agree = (numbers > 0) & (self._plies["value"][games, numbers - 1] < -sure) & (plies["value"] > sure)
            is_given_up = (numbers + 1 == self._recipe.longest) | (both_agree & self._may_resign & (sure > 0))
            for game in games[(standings != GOES_ON) | is_given_up]:
                played = self._plies[game, : numbers[game] + 1]
                ended.append(self._labelled(played, standings[game], self._wandering[game]))
                self._wandering[game] = self._dice.integers(self._recipe.wandering + 1)
                self._may_resign[game] = self._dice.random() >= PLAYED_OUT
                room.set_up(game)
        return ended

    def close(self) -> None:
        del self._room, self._plies


@dataclass(frozen=True)
class Task:
    recipe: Recipe
    number: int
    weights: Tensors
    rival: Tensors | None
    """The net to rate `weights` against. With none, the task is self-play."""
    uses_gpu: bool
    """If the worker has one."""

    def judge(self, weights: Tensors) -> Judge:
        if self.uses_gpu:
            from kibitz.training.zero.module import TorchJudge, best_device

            if (device := best_device()).type != "cpu":
                return TorchJudge(self.recipe, weights, device)
        return ZeroNet(weights)


def _rate(task: Task, rival: Tensors) -> list[int]:
    """The losses, draws and wins of `task.weights`."""
    recipe, judges, dice = (
        task.recipe,
        (task.judge(task.weights), task.judge(rival)),
        np.random.default_rng([task.recipe.seed, task.number]),
    )
    rooms = [Room(recipe, recipe.rating_games, dice) for _ in judges]
    games, results = np.arange(recipe.rating_games), np.zeros(recipe.rating_games, int)
    for ply in range(recipe.longest):
        sides, moves = (games + ply) % 2, np.zeros(len(games), np.uint16)
        for side, (room, judge) in enumerate(zip(rooms, judges, strict=True)):
            plies = room.think(games[sides == side], judge, ply < RATING_PLIES)
            moves[sides == side] = wander(plies, dice) if ply < RATING_PLIES else plies["move"]
        standings, _ = (room.play(games, moves) for room in rooms)
        results[games] = np.where(standings == GOES_ON, 0, np.where(sides, standings, -standings))
        games = games[standings == GOES_ON]
    return list(np.bincount(results + 1, minlength=3).tolist())


def perform(task: Task) -> list[Any]:
    """For `Workers`: the games of self-play that ended, or the score against a rival."""
    recipe = task.recipe
    if task.rival is not None:
        return _rate(task, task.rival)
    with borrowed(recipe, partial(SelfPlay, recipe, [recipe.seed, task.number])) as self_play:
        return self_play.play(task.judge(task.weights), _ROUNDS * recipe.games_at_once)
