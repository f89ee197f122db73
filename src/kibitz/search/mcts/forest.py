"""Trees that share one net, one batch and one cache: a single tree for a player, and many for self-play."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.native import aligned_zeros, as_array, as_numpy, bind, flat
from kibitz.rules.moves import MAX_MOVES
from kibitz.rules.position import Position
from kibitz.rules.recent import Recent, begin_trail
from kibitz.search.mcts.choices import Choices, choices_of
from kibitz.search.mcts.selection import gumbel, puct, select
from kibitz.search.mcts.simulation import Batch, Leaf, Memo, absorb, gather
from kibitz.search.mcts.tree import (
    NO_CHILD,
    ROOT,
    UNPROVEN,
    Edge,
    Node,
    Tree,
    Tuning,
    advance_root,
    begin_search,
    clear_tree,
)

Judge = Callable[[NDArray[Any]], tuple[NDArray[np.float32], NDArray[np.float32]]]
"""From an array of Recent: MAX_MOVES logits for each, in the order of its moves, and its chances to win, draw, lose."""

SELECTIONS = {"PUCT": bind(gather, {select: puct}), "Gumbel": bind(gather, {select: gumbel})}
_EDGES_A_NODE = 40
NODE_BYTES = Node.dtype.itemsize + 4 + _EDGES_A_NODE * Edge.dtype.itemsize + Memo.dtype.itemsize // 2
"""With its share of the cache."""
_LONGEST_RUN = 4096
"""Simulations that need no net before a step returns, so that a search can be stopped."""


class Search:
    """One tree."""

    def __init__(self, tree: Tree, nodes: int, tuning: Tuning) -> None:
        self.tree, self._is_restricted = tree, False
        self.nodes = np.zeros(nodes + 2, Node.dtype)
        self.edges = np.zeros(nodes * _EDGES_A_NODE + MAX_MOVES, Edge.dtype)
        tree.nodes, tree.edges = as_array(self.nodes), as_array(self.edges)
        tree.node_room, tree.edge_room = len(self.nodes), len(self.edges)
        tree.new_places, tree.tuning = as_array(np.zeros(len(self.nodes), np.int32)), tuning
        self._tries, self._noise = as_numpy(tree.tries), as_numpy(tree.noise)
        self.root = Node.at(self.nodes, ROOT)

    def set_up(self, start: Position, opening_ply: int = 0) -> None:
        begin_trail(self.tree.trail, start, opening_ply)
        self.tree.ply = 0
        self.clear()

    def clear(self) -> None:
        clear_tree(self.tree)
        self._is_restricted = False

    def play(self, moves: Iterable[int]) -> None:
        if self._is_restricted:
            self.clear()
        for move in moves:
            advance_root(self.tree, move)

    def begin(self, simulations: int, noise: NDArray[Any] | float = 0) -> None:
        """`noise` has MAX_MOVES numbers: of the gamma distribution for PUCT, and of Gumbel's for Gumbel."""
        begin_search(self.tree, simulations)
        self._noise[:] = noise

    def restrict(self, moves: Collection[int]) -> None:
        """Leave only these moves to a root that has had one visit."""
        edges = self.edges[: self.root.count]
        kept = edges[np.isin(edges["move"], list(moves))]
        kept["prior"] = (kept["prior"] + 1e-20) / (kept["prior"] + 1e-20).sum()
        edges[: len(kept)], self.root.count, self._is_restricted = kept, len(kept), True
        if not kept["child"].any():
            self.root.mate = UNPROVEN

    def choices(self, index: int = ROOT) -> Choices:
        return choices_of(self.tree, index, self.nodes["count"][index])

    def ranking(self, root: Choices, selection: str) -> NDArray[np.intp]:
        """The root's moves as the selection would play them: Gumbel's survivor first, or the most visited."""
        if selection == "Gumbel":
            return root.ranked(self._tries[: len(root.moves)], root.logits + self._noise[: len(root.moves)])
        return root.ranked(root.visits, root.values)

    def _main_line(self, index: int) -> Iterator[tuple[int, int]]:
        """The most visited moves from a node, each with the node that it leads to."""
        while self.nodes[index]["count"]:
            choices = self.choices(index)
            best = choices.ranked(choices.visits, choices.values)[0]
            if (index := int(choices.children[best])) == NO_CHILD:
                return
            yield int(choices.moves[best]), index

    def line(self, child: int) -> list[int]:
        return [] if child == NO_CHILD else [move for move, _ in self._main_line(child)]

    def reaches(self, depth: int) -> bool:
        """A tree has no even depth, so this asks whether the main line is so long, or ends the game sooner."""
        nodes = [index for _, index in self._main_line(ROOT)]
        return len(nodes) >= depth or bool(nodes and not self.nodes[nodes[-1]]["count"])


class Forest:
    """`count` trees of at most `nodes` each, of which each may have `most_leaves` waiting for the net."""

    def __init__(self, count: int, nodes: int, tuning: Tuning, most_leaves: int = 1, selection: str = "PUCT") -> None:
        self.trees, self.selection = aligned_zeros(count, Tree.dtype), selection
        self.searches = [Search(Tree.at(self.trees, index), nodes, tuning) for index in range(count)]
        self._recents = aligned_zeros(count * most_leaves, Recent.dtype)
        self._batch, self._memo_count = Batch(), max(count * nodes // 2, 1)
        self._batch.recents, self._batch.leaves = (
            as_array(self._recents),
            as_array(np.zeros(count * most_leaves, Leaf.dtype)),
        )
        self.forget()

    def forget(self) -> None:
        """Empty the cache, as another net needs."""
        self._batch.memos, self._batch.memo_count = as_array(np.zeros(self._memo_count, Memo.dtype)), self._memo_count

    def step(self, judge: Judge, leaves_each: int = 1) -> None:
        """One batch of simulations, in every tree that has some left."""
        trees = as_array(self.trees)
        SELECTIONS[self.selection](trees, len(self.trees), self._batch, leaves_each, _LONGEST_RUN)
        if count := self._batch.count:
            logits, chances = judge(self._recents[:count])
            absorb(trees, self._batch, flat(logits), flat(chances))

    def finish(self, judge: Judge, leaves_each: int = 1) -> None:
        while self.trees["left"].any():
            self.step(judge, leaves_each)
