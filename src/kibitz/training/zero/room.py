"""Many games side by side. Each makes a move in every round, so that Python's share of the work is small."""

import math
from typing import Annotated, Any

import chess
import numpy as np
from numpy.typing import NDArray

from kibitz.native import F32, U16, Array, Struct, as_array, inline, kernel
from kibitz.rules.conversion import position_of
from kibitz.rules.draws import FIFTY_MOVES, has_legal_move, is_dead
from kibitz.rules.moves import MAX_MOVES
from kibitz.rules.recent import position_at, repeats_at
from kibitz.search.mcts.choices import Choice, list_choices
from kibitz.search.mcts.forest import Forest, Judge
from kibitz.search.mcts.tree import ROOT, UNPROVEN, Tree, Tuning, advance_root, begin_search, clear_tree
from kibitz.training.zero.buffer import TAUGHT_MOVES
from kibitz.training.zero.recipe import Recipe

DIRICHLET, NOISE_SHARE, SAMPLED_PLIES = 0.3, 0.25, 30
"""PUCT's exploration, as published."""
MATED, DRAWN, GOES_ON = -1, 0, 1
_START = position_of(chess.Board())


class Conclusion(Struct):
    """The fields of a PLY, with the search's own value."""

    number: U16
    move: U16
    value: F32
    moves: Annotated[Array[U16], TAUGHT_MOVES]
    shares: Annotated[Array[F32], TAUGHT_MOVES]


class _Root(Struct):
    choices: Annotated[Array[Choice], MAX_MOVES]
    shares: Annotated[Array[float], MAX_MOVES]


@kernel
def _begin(trees: Array[Tree], games: Array[int], count: int, simulations: int) -> None:
    for index in range(count):
        tree = trees[games[index]]
        if tree.node_count > 6 * simulations:
            clear_tree(tree)
        begin_search(tree, simulations + (tree.nodes[ROOT].visits == 0))


@inline
def _merit(tree: Tree, choice: Choice, offset: int, is_gumbel: bool) -> tuple[int, int, float]:
    """In the order of `Search.ranking`."""
    if is_gumbel:
        return choice.proof, tree.tries[offset], choice.logit + tree.noise[offset]
    return choice.proof, choice.visits, choice.value


@kernel
def _teach(root: _Root, count: int, conclusion: Conclusion) -> None:
    """The largest shares, and the value of them all."""
    total, value = 0.0, 0.0
    for offset in range(count):
        total, value = total + root.shares[offset], value + root.shares[offset] * root.choices[offset].value
    conclusion.value = value / total
    for offset in range(count):
        slot = offset
        if offset >= TAUGHT_MOVES:
            slot = 0
            for other in range(TAUGHT_MOVES):
                slot = other if conclusion.shares[other] < conclusion.shares[slot] else slot
        if root.shares[offset] / total > conclusion.shares[slot]:
            conclusion.moves[slot], conclusion.shares[slot] = root.choices[offset].move, root.shares[offset] / total


@kernel
def _conclude(tree: Tree, is_gumbel: bool, draw: float, conclusion: Conclusion) -> None:
    """A `draw` between 0 and 1 picks one of PUCT's early moves by its visits. With 0, the best is played."""
    root, node, best, top, visits = _Root(), tree.nodes[ROOT], 0, -math.inf, 0
    choices = root.choices
    list_choices(tree, ROOT, choices)
    for offset in range(node.count):
        if _merit(tree, choices[offset], offset, is_gumbel) > _merit(tree, choices[best], best, is_gumbel):
            best = offset
        top, visits = max(top, choices[offset].logit), visits + choices[offset].visits
    due = draw * visits if tree.ply < SAMPLED_PLIES else 0.0
    for offset in range(node.count):
        if node.mate != UNPROVEN:
            root.shares[offset] = offset == best
        elif is_gumbel:
            root.shares[offset] = math.exp(choices[offset].logit - top)
        else:
            root.shares[offset] = choices[offset].visits
            best, due = offset if due > 0 else best, due - choices[offset].visits
    conclusion.number, conclusion.move = tree.ply, choices[best].move
    _teach(root, node.count, conclusion)


@kernel
def _conclude_each(
    trees: Array[Tree], games: Array[int], count: int, is_gumbel: bool, draws: Array[float], out: Array[Conclusion]
) -> None:
    for index in range(count):
        _conclude(trees[games[index]], is_gumbel, draws[index], out[index])


@kernel
def _play(trees: Array[Tree], games: Array[int], count: int, moves: Array[U16], standings: Array[int]) -> None:
    for index in range(count):
        tree = trees[games[index]]
        advance_root(tree, moves[index])
        position = position_at(tree.trail, tree.ply)
        if not has_legal_move(position):
            standings[index] = MATED if position.checkers else DRAWN
        elif position.halfmoves >= FIFTY_MOVES or repeats_at(tree.trail, tree.ply) == 2 or is_dead(position):
            standings[index] = DRAWN


class Room:
    """A forest with a game in each tree. `games` are arrays of their numbers."""

    def __init__(self, recipe: Recipe, count: int, dice: np.random.Generator) -> None:
        tuning = Tuning()
        tuning.considered = recipe.considered
        self.forest = Forest(count, 8 * recipe.simulations + 64, tuning, selection=recipe.selection)
        self._simulations, self._dice = recipe.simulations, dice
        for game in range(count):
            self.set_up(game)

    def set_up(self, game: int) -> None:
        self.forest.searches[game].set_up(_START)

    def think(self, games: NDArray[np.int64], judge: Judge, explores: bool = True) -> NDArray[Any]:
        """Search each game's position, and return the Conclusions."""
        trees, shape, is_gumbel = self.forest.trees, (len(games), MAX_MOVES), self.forest.selection == "Gumbel"
        # The logarithm is far quicker than NumPy's own gumbel.
        noise = -np.log(self._dice.standard_exponential(shape)) if is_gumbel else self._dice.gamma(DIRICHLET, 1, shape)
        trees["noise"][games], trees["tuning"]["noise_share"] = noise * explores, NOISE_SHARE * explores
        chosen = as_array(trees), as_array(games), len(games)
        _begin(*chosen, self._simulations)
        self.forest.finish(judge)
        conclusions = np.zeros(len(games), Conclusion.dtype)
        _conclude_each(*chosen, is_gumbel, as_array(self._dice.random(len(games)) * explores), as_array(conclusions))
        return conclusions

    def play(self, games: NDArray[np.int64], moves: NDArray[np.uint16]) -> NDArray[np.int64]:
        """Returns how each game stands for the side that is then to move."""
        standings = np.full(len(games), GOES_ON)
        _play(as_array(self.forest.trees), as_array(games), len(games), as_array(moves.copy()), as_array(standings))
        return standings
