"""One search tree, in arrays of a fixed size. Node 0 is the root, and a child always comes after its parent."""

from typing import Annotated

from kibitz.native import F32, I16, I32, U16, Array, Struct, inline, kernel
from kibitz.rules.moves import MAX_MOVES
from kibitz.rules.recent import Trail, extend_trail

ROOT = NO_CHILD = 0
UNPROVEN = -1
_DROPPED = -1


class Node(Struct):
    """Values run from -1 to 1, for the side to move. A node with visits and no edges ends the game."""

    visits: int
    total: float
    draws: float  # the sum of the chances of a draw
    value: F32  # the net's
    parent: I32
    first: I32  # among the edges
    count: I16
    pending: I16  # simulations through here that wait for the net
    mate: I16  # in plies, or UNPROVEN: odd if the mover mates, even if the mover is mated


class Edge(Struct):
    prior: F32
    child: I32
    move: U16


class Tuning(Struct):
    """The defaults are the published ones: AlphaZero's for PUCT, and those of DeepMind's mctx for Gumbel."""

    exploration: float = 1.25
    exploration_base: float = 19_652
    caution: float = 1  # an untried move counts as this much less than its parent's value, from 0 to 1
    noise_share: float = 0  # 0.25 in self-play
    considered: int = 16
    visit_offset: float = 50
    value_scale: float = 0.1


class Tree(Struct):
    nodes: Array[Node]
    edges: Array[Edge]
    new_places: Array[I32]  # for `advance_root`
    node_room: int
    edge_room: int
    node_count: int
    edge_count: int
    trail: Trail
    ply: int  # of the root, on the trail
    tuning: Tuning
    left: int  # simulations still to begin
    tried: int  # those begun in this search that took a move
    deepest: int
    tries: Annotated[Array[I32], MAX_MOVES]  # `tried` by root move: unlike visits, they begin at zero
    noise: Annotated[Array[F32], MAX_MOVES]  # by root move


@inline
def is_full(tree: Tree) -> bool:
    return tree.node_count + 2 > tree.node_room or tree.edge_count + MAX_MOVES > tree.edge_room


@inline
def new_node(tree: Tree, parent: int) -> int:
    node = tree.nodes[tree.node_count]
    node.visits = node.count = node.pending = node.first = 0
    node.total = node.draws = node.value = 0.0
    node.parent, node.mate = parent, UNPROVEN
    tree.node_count += 1
    return tree.node_count - 1


@inline
def worth(node: Node) -> float:
    if node.mate != UNPROVEN:
        return 1.0 if node.mate & 1 else -1.0
    return node.total / max(node.visits, 1)


@kernel
def _prove(tree: Tree, node: Node) -> bool:
    """A node is won if one move wins, and lost if all lose."""
    fastest, slowest, is_open = 1 << 14, 0, False
    for place in range(node.first, node.first + node.count):
        child = tree.edges[place].child
        mate = UNPROVEN if child == NO_CHILD else tree.nodes[child].mate
        if mate == UNPROVEN:
            is_open = True
        elif mate & 1:
            slowest = max(slowest, mate)
        else:
            fastest = min(fastest, mate)
    if fastest < 1 << 14:
        node.mate = fastest + 1
    elif not is_open:
        node.mate = slowest + 1
    return node.mate != UNPROVEN


@kernel
def back_up(tree: Tree, index: int, value: float, draw: float) -> None:
    """End a simulation at a node that is worth `value` to its mover."""
    is_proven = tree.nodes[index].mate != UNPROVEN
    while True:
        node = tree.nodes[index]
        node.visits += 1
        node.pending -= 1
        node.total += value
        node.draws += draw
        if index == ROOT:
            return
        index, value = node.parent, -value
        is_proven = is_proven and _prove(tree, tree.nodes[index])


@kernel
def clear_tree(tree: Tree) -> None:
    tree.node_count = tree.edge_count = 0
    new_node(tree, ROOT)


@kernel
def begin_search(tree: Tree, simulations: int) -> None:
    tree.left, tree.tried, tree.deepest = simulations, 0, 0
    for offset in range(MAX_MOVES):
        tree.tries[offset] = 0


@kernel
def _keep_subtree(tree: Tree, top: int) -> None:
    """Slide what lies under `top` to the front. Draws are dropped, as a repetition depends on where the root is."""
    places, kept = tree.new_places, 0
    for index in range(top, tree.node_count):
        node = tree.nodes[index]
        is_under = index == top or (node.parent >= top and places[node.parent] != _DROPPED)
        places[index] = _DROPPED
        if is_under and (node.count or node.mate != UNPROVEN):
            places[index] = kept
            kept += 1
    tree.edge_count = 0
    for index in range(top, tree.node_count):
        if places[index] != _DROPPED:
            tree.nodes[places[index]] = tree.nodes[index]
            node = tree.nodes[places[index]]
            for offset in range(node.count):
                old, new = tree.edges[node.first + offset], tree.edges[tree.edge_count + offset]
                child = NO_CHILD if old.child == NO_CHILD else max(places[old.child], NO_CHILD)
                new.prior, new.move, new.child = old.prior, old.move, child
            node.parent, node.first = ROOT if index == top else places[node.parent], tree.edge_count
            tree.edge_count += node.count
    tree.node_count = kept


@kernel
def advance_root(tree: Tree, move: int) -> None:
    """Play a legal move, and keep what was searched after it."""
    root, top = tree.nodes[ROOT], NO_CHILD
    for place in range(root.first, root.first + root.count):
        if tree.edges[place].move == move:
            top = tree.edges[place].child
    if top != NO_CHILD and tree.nodes[top].count:
        _keep_subtree(tree, top)
    else:
        clear_tree(tree)
    extend_trail(tree.trail, tree.ply, move)
    tree.ply += 1
