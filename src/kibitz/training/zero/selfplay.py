"""Games that a worker plays many at a time, so that the net gets batches: against itself, or against an older net."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.formats.weights import Tensors
from kibitz.models.activations import softmax
from kibitz.models.learners.zero import ZeroNet
from kibitz.native import kernel
from kibitz.parallel import borrowed
from kibitz.rules.conversion import position_of
from kibitz.rules.draws import FIFTY_MOVES, has_legal_move, is_dead
from kibitz.rules.moves import MAX_MOVES
from kibitz.rules.recent import position_at, repeats_at
from kibitz.search.mcts.forest import Forest, Judge, Search
from kibitz.search.mcts.tree import UNPROVEN, Tree, Tuning
from kibitz.training.zero.buffer import PLY, TAUGHT_MOVES
from kibitz.training.zero.recipe import Recipe

DIRICHLET, NOISE_SHARE, SAMPLED_PLIES = 0.3, 0.25, 30
"""PUCT's exploration, as published."""
RATING_PLIES = 8
"""A rated game has exploration only for so long, to vary its opening."""
PLAYED_OUT = 0.25
"""The share of games in which nobody resigns, so that the net goes on learning to mate."""
_MATED, _DRAWN, _GOES_ON = -1, 0, 1
_START = position_of(chess.Board())


@kernel
def _standing(tree: Tree) -> int:
    position = position_at(tree.trail, tree.ply)
    if not has_legal_move(position):
        return _MATED if position.checkers else _DRAWN
    is_drawn = position.halfmoves >= FIFTY_MOVES or repeats_at(tree.trail, tree.ply) == 2 or is_dead(position)
    return _DRAWN if is_drawn else _GOES_ON


def value_targets(values: NDArray[Any], last: float, fading: float, discount: float) -> NDArray[np.float64]:
    """The TD(lambda) return of each ply for its mover, from the searches' `values` and the final position's."""
    targets, following = np.empty(len(values)), last
    for ply in reversed(range(len(values))):
        following = targets[ply] = discount * ((1 - fading) * values[ply] - fading * following)
    return targets


class Room:
    """A forest with a game in each tree."""

    def __init__(self, recipe: Recipe, games: int, seed: list[int]) -> None:
        tuning = Tuning()
        tuning.considered, tuning.noise_share = recipe.considered, NOISE_SHARE
        self.forest = Forest(games, 8 * recipe.simulations + 64, tuning, selection=recipe.selection)
        self._recipe, self._dice = recipe, np.random.default_rng(seed)
        for search in self.forest.searches:
            search.set_up(_START)

    def begin(self, search: Search, explores: bool = True) -> None:
        if self._recipe.selection == "Gumbel":
            noise = -np.log(self._dice.standard_exponential(MAX_MOVES))  # far quicker than NumPy's own gumbel
        else:
            noise = self._dice.gamma(DIRICHLET, size=MAX_MOVES)
            search.tree.tuning.noise_share = NOISE_SHARE * explores
        if search.tree.node_count > 6 * self._recipe.simulations:
            search.clear()
        search.begin(self._recipe.simulations + (not search.root.visits), noise * explores)

    def conclude(self, search: Search, explores: bool = True) -> NDArray[Any]:
        """The PLY of a finished search, with the search's own value."""
        root, ply = search.choices(), np.zeros((), PLY)
        best = search.ranking(root, self._recipe.selection)[0]
        if search.root.mate != UNPROVEN:
            shares = np.eye(1, len(root.moves), best)[0]
        elif self._recipe.selection == "Gumbel":
            shares = softmax(root.logits.astype(np.float32))
        else:
            shares = root.visits / root.visits.sum()
            if explores and search.tree.ply < SAMPLED_PLIES:
                best = self._dice.choice(len(shares), p=shares)
        taught = (-shares).argsort()[:TAUGHT_MOVES]
        ply["number"], ply["move"], ply["value"] = search.tree.ply, root.moves[best], shares.dot(root.values)
        ply["moves"][: len(taught)], ply["shares"][: len(taught)] = root.moves[taught], shares[taught]
        return ply


class SelfPlay(Room):
    """Its games go on from one task to the next, each time with the newest net."""

    def __init__(self, recipe: Recipe, seed: list[int]) -> None:
        super().__init__(recipe, recipe.games_at_once, seed)
        self._games: list[list[NDArray[Any]]] = [[] for _ in self.forest.searches]
        self._may_resign = self._dice.random(recipe.games_at_once) >= PLAYED_OUT
        for search in self.forest.searches:
            self.begin(search)

    def _is_given_up(self, index: int) -> bool:
        game, sure = self._games[index], self._recipe.resignation
        if len(game) == self._recipe.longest:
            return True
        if not (sure and self._may_resign[index] and len(game) > 1):
            return False
        before, last = float(game[-2]["value"]), float(game[-1]["value"])
        return before < -sure and last > sure  # both sides agree

    def _labelled(self, plies: list[NDArray[Any]], standing: int) -> NDArray[Any]:
        game, recipe = np.stack(plies), self._recipe
        # A game that is given up is worth what the last search thought; but the paper calls an overlong one drawn.
        is_drawn = recipe.fading == 1 and len(game) == recipe.longest
        last = standing if standing != _GOES_ON else 0 if is_drawn else -float(game["value"][-1])
        game["value"] = value_targets(game["value"].astype(float), last, recipe.fading, recipe.discount)
        return game

    def play(self, judge: Judge, moves: int) -> list[NDArray[Any]]:
        """Make about so many moves, and return the games that ended."""
        self.forest.forget()
        ended = []
        while moves > 0:
            self.forest.step(judge)
            for index in self.forest.finished():
                search, game = self.forest.searches[index], self._games[index]
                game.append(self.conclude(search))
                search.play([int(game[-1]["move"])])
                if (standing := _standing(search.tree)) != _GOES_ON or self._is_given_up(index):
                    ended.append(self._labelled(game, standing))
                    game.clear()
                    self._may_resign[index] = self._dice.random() >= PLAYED_OUT
                    search.set_up(_START)
                self.begin(search)
                moves -= 1
        return ended

    def close(self) -> None:
        self._games.clear()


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
    recipe, judges, counts = task.recipe, (task.judge(task.weights), task.judge(rival)), [0, 0, 0]
    rooms = [Room(recipe, recipe.rating_games, [recipe.seed, task.number, side]) for side in range(2)]
    games = set(range(recipe.rating_games))
    for ply in range(recipe.longest):
        for side, (room, judge) in enumerate(zip(rooms, judges, strict=True)):
            searches = {game: room.forest.searches[game] for game in sorted(games) if (game + ply) % 2 == side}
            for search in searches.values():
                room.begin(search, ply < RATING_PLIES)
            while len(room.forest.finished()) < recipe.rating_games:
                room.forest.step(judge)
            for game, search in searches.items():
                move = int(room.conclude(search, ply < RATING_PLIES)["move"])
                for each in rooms:
                    each.forest.searches[game].play([move])
                if (standing := _standing(search.tree)) != _GOES_ON:
                    counts[1 + (standing if side else -standing)] += 1
                    games.remove(game)
    return [counts[0], counts[1] + len(games), counts[2]]


def perform(task: Task) -> list[Any]:
    """For `Workers`: the games of self-play that ended, or the score against a rival."""
    recipe = task.recipe
    if task.rival is not None:
        return _rate(task, task.rival)
    with borrowed(recipe, partial(SelfPlay, recipe, [recipe.seed, task.number])) as self_play:
        return self_play.play(task.judge(task.weights), 16 * recipe.games_at_once)
