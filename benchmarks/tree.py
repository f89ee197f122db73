"""The tree search's speed, beside a plain tree on python-chess, and the net's share of the time in self-play."""

import math
import time

import numpy as np

from kibitz.arena.series import random_starts
from kibitz.models.learners.zero import load_zero
from kibitz.rules.conversion import position_of
from kibitz.rules.moves import MAX_MOVES
from kibitz.search.mcts.forest import Forest
from kibitz.search.mcts.tree import Tuning
from kibitz.training.zero.recipe import PRESETS
from kibitz.training.zero.selfplay import SelfPlay

SIMULATIONS, BATCH = 10_000, 64
BOARDS = [start.board() for start in random_starts(8, 16, 1)]
UNIFORM, LEVEL = np.zeros((BATCH, MAX_MOVES), np.float32), np.full((BATCH, 3), 1 / 3, np.float32)


class Node:
    def __init__(self, prior):
        self.prior, self.visits, self.total, self.children = prior, 0, 0.0, {}


def plain_simulation(root, board):
    path = [root]
    while (node := path[-1]).children:
        bonus = (1.25 + math.log((node.visits + 19_653) / 19_652)) * math.sqrt(node.visits)
        move, child = max(
            node.children.items(),
            key=lambda item: (
                (item[1].total / item[1].visits if item[1].visits else 0.5)
                + bonus * item[1].prior / (1 + item[1].visits)
            ),
        )
        board.push(move)
        path.append(child)
    value = 0.5
    if outcome := board.outcome():
        value = 0.5 if outcome.winner is None else 1.0
    else:
        moves = list(board.legal_moves)
        node.children = {move: Node(1 / len(moves)) for move in moves}
    for node in reversed(path):
        node.visits, node.total, value = node.visits + 1, node.total + value, 1 - value
    for _ in path[1:]:
        board.pop()


def plain():
    began = time.perf_counter()
    for board in BOARDS:
        root = Node(1)
        for _ in range(SIMULATIONS):
            plain_simulation(root, board)
    return len(BOARDS) * SIMULATIONS / (time.perf_counter() - began)


def compiled():
    tuning, done = Tuning(), 0
    tuning.caution = 0
    forest = Forest(1, 2 * SIMULATIONS, tuning, BATCH)
    (search,), began = forest.searches, time.perf_counter()
    for board in BOARDS:
        search.set_up(position_of(board))
        search.begin(SIMULATIONS)
        while search.tree.left:
            forest.step(lambda _: (UNIFORM, LEVEL), BATCH)
        done += search.root.visits
    return done / (time.perf_counter() - began)


def share_of_the_net():
    net, self_play, spent = load_zero(), SelfPlay(PRESETS["laptop"], [0]), []

    def timed(recents):
        began, answer = time.perf_counter(), net(recents)
        spent.append(time.perf_counter() - began)
        return answer

    self_play.play(net, 1000)
    began = time.perf_counter()
    self_play.play(timed, 4000)
    return sum(spent) / (time.perf_counter() - began)


if __name__ == "__main__":
    compiled()
    ours, theirs = np.median([compiled() for _ in range(5)]), plain()
    print(f"Uniform priors, {SIMULATIONS:,} simulations in each of {len(BOARDS)} positions")
    print(f"Compiled: {ours:,.0f} a second. On python-chess: {theirs:,.0f}. Ratio: {ours / theirs:.0f}")
    print(f"The net takes {share_of_the_net():.0%} of self-play")
