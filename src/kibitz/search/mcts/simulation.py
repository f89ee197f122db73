"""Simulations in two halves: down to the leaves that the net must judge, and back up with its answers."""

import math
from typing import Annotated

from kibitz.native import F32, I32, U16, U64, Array, Struct, inline, kernel, scale, shifted, unsigned
from kibitz.native.dice import scramble
from kibitz.rules.draws import FIFTY_MOVES, has_legal_move, is_dead
from kibitz.rules.making import make
from kibitz.rules.movegen import legal_moves
from kibitz.rules.moves import MAX_MOVES
from kibitz.rules.position import Position
from kibitz.rules.recent import Recent, extend_trail, position_at, recall_positions, repeats_at
from kibitz.search.mcts.selection import select
from kibitz.search.mcts.tree import NO_CHILD, ROOT, UNPROVEN, Node, Tree, back_up, is_full, new_node, worth

MAX_PLY = 128
"""A longer line counts as drawn. With the hundred plies that may repeat, it fits a Trail."""
_MEMO_MOVES = 60
_NO_MATE = -1


class Memo(Struct):
    """What the net said of a position. One with more moves than fit is not kept."""

    key: U64
    value: F32
    draw: F32
    priors: Annotated[Array[F32], _MEMO_MOVES]


class Leaf(Struct):
    key: U64
    tree: I32
    node: I32


class Batch(Struct):
    """The leaves that wait for the net, and the cache that all its trees share."""

    recents: Array[Recent]
    leaves: Array[Leaf]
    count: int
    memos: Array[Memo]
    memo_count: int


@inline
def _memo_key(tree: Tree, ply: int) -> U64:
    """The net also sees the positions before, but they matter too little to cost every transposition."""
    position = position_at(tree.trail, ply)
    return position.key ^ scramble(unsigned(position.halfmoves // 8 * 4 + repeats_at(tree.trail, ply)))


@kernel
def _find_mate(position: Position, moves: Array[U16], count: int) -> int:
    after = Position()
    for offset in range(count):
        make(position, moves[offset], after)
        if after.checkers and not has_legal_move(after):
            return offset
    return _NO_MATE


@inline
def _add_edges(tree: Tree, node: Node, moves: Array[U16], count: int) -> None:
    node.first, node.count = tree.edge_count, count
    tree.edge_count += count
    for offset in range(count):
        edge = tree.edges[node.first + offset]
        edge.move, edge.prior, edge.child = moves[offset], 1 / count, NO_CHILD


@kernel
def _open(tree: Tree, index: int, ply: int, is_repeated: bool, batch: Batch, owner: int) -> None:
    """The first visit to a node. The rules or the cache may settle it at once; else it joins the batch."""
    node, position, recent = tree.nodes[index], position_at(tree.trail, ply), batch.recents[batch.count]
    count = legal_moves(position, recent.moves)
    if not count and position.checkers:
        node.mate = 0
        back_up(tree, index, -1.0, 0.0)
        return
    is_drawn = is_repeated or position.halfmoves >= FIFTY_MOVES or is_dead(position) or ply - tree.ply >= MAX_PLY
    if not count or (is_drawn and index != ROOT):
        back_up(tree, index, 0.0, 1.0)
        return
    _add_edges(tree, node, recent.moves, count)
    mating = _find_mate(position, recent.moves, count)
    if mating != _NO_MATE:
        child = new_node(tree, index)
        mated = tree.nodes[child]
        mated.mate, mated.visits, mated.total = 0, 1, -1.0
        tree.edges[node.first + mating].child, node.mate = child, 1
        back_up(tree, index, 1.0, 0.0)
        return
    key = _memo_key(tree, ply)
    memo = batch.memos[scale(key, batch.memo_count)]
    if memo.key == key and count <= _MEMO_MOVES:
        for offset in range(count):
            tree.edges[node.first + offset].prior = memo.priors[offset]
        node.value = memo.value
        back_up(tree, index, memo.value, memo.draw)
        return
    leaf = batch.leaves[batch.count]
    leaf.key, leaf.tree, leaf.node, recent.count = key, owner, index, count
    recall_positions(tree.trail, ply, recent)
    batch.count += 1


@inline
def _withdraw(tree: Tree, index: int) -> None:
    while index != ROOT:
        index = tree.nodes[index].parent
        tree.nodes[index].pending -= 1


@kernel
def _descend(tree: Tree, batch: Batch, owner: int) -> bool:
    """Begin one simulation. Returns False, with nothing changed, if it met a leaf that waits already."""
    index, ply, is_repeated, first_move = ROOT, tree.ply, False, -1
    while True:
        node = tree.nodes[index]
        if not node.visits and node.pending:
            _withdraw(tree, index)
            return False
        node.pending += 1
        if not node.visits:
            _open(tree, index, ply, is_repeated, batch, owner)
            break
        if node.mate != UNPROVEN or not node.count:
            back_up(tree, index, worth(node), 1.0 if node.mate == UNPROVEN else 0.0)
            break
        offset = select(tree, index)
        edge, first_move = tree.edges[node.first + offset], offset if index == ROOT else first_move
        if edge.child == NO_CHILD:
            edge.child = new_node(tree, index)
        # A side that can repeat once within the search can do so again.
        is_repeated = extend_trail(tree.trail, ply, edge.move) > tree.ply or repeats_at(tree.trail, ply + 1) == 2
        index, ply = edge.child, ply + 1
    if first_move >= 0:
        tree.tries[first_move] += 1
        tree.tried += 1
    tree.left, tree.deepest = tree.left - 1, max(tree.deepest, ply - tree.ply)
    return True


@kernel
def gather(trees: Array[Tree], count: int, batch: Batch, leaves_each: int, most: int) -> None:
    """Begin simulations in each tree until `leaves_each` wait for the net, or `most` have been begun."""
    batch.count = 0
    for owner in range(count):
        tree, enough = trees[owner], batch.count + leaves_each
        for _ in range(most):
            if tree.nodes[ROOT].mate != UNPROVEN or is_full(tree):
                tree.left = 0
            if not tree.left or batch.count == enough or not _descend(tree, batch, owner):
                break


@kernel
def absorb(trees: Array[Tree], batch: Batch, logits: Array[F32], chances: Array[F32]) -> None:
    """End the waiting simulations. Each has MAX_MOVES logits, and the mover's chances to win, draw and lose."""
    for number in range(batch.count):
        leaf, own = batch.leaves[number], shifted(logits, number * MAX_MOVES)
        tree = trees[leaf.tree]
        node, top, total = tree.nodes[leaf.node], own[0], 0.0
        edges = shifted(tree.edges, node.first)
        for offset in range(node.count):
            top = max(top, own[offset])
        for offset in range(node.count):
            edges[offset].prior = math.exp(own[offset] - top)
            total += edges[offset].prior
        for offset in range(node.count):
            edges[offset].prior /= total
        node.value, draw = chances[3 * number] - chances[3 * number + 2], chances[3 * number + 1]
        if node.count <= _MEMO_MOVES:
            memo = batch.memos[scale(leaf.key, batch.memo_count)]
            memo.key, memo.value, memo.draw = leaf.key, node.value, draw
            for offset in range(node.count):
                memo.priors[offset] = edges[offset].prior
        back_up(tree, leaf.node, node.value, draw)
