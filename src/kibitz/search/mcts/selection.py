"""Which move a simulation takes from a node, as an offset among its edges."""

import math
from typing import Annotated

from kibitz.native import Array, Struct, inline, kernel
from kibitz.rules.moves import MAX_MOVES
from kibitz.search.mcts.tree import NO_CHILD, ROOT, UNPROVEN, Edge, Tree, worth

_LEAST_PRIOR, _LEAST_SPREAD = 1e-30, 1e-8
_WORST = -1e30


class Scores(Struct):
    values: Annotated[Array[float], MAX_MOVES]  # estimated for a move without visits
    gains: Annotated[Array[float], MAX_MOVES]  # what the search adds to a move's logit
    most: float  # of the gains
    untried: float  # the gain of every move without visits


@kernel
def select(tree: Tree, index: int) -> int:
    """The placeholder for `puct` or `gumbel`."""
    return 0


@kernel
def puct(tree: Tree, index: int) -> int:
    """AlphaZero's rule, with values from 0 to 1. A pending simulation counts as a loss, so that a batch spreads out."""
    node, tuning = tree.nodes[index], tree.tuning
    visits = node.visits + node.pending - 1
    rate = tuning.exploration + math.log((visits + tuning.exploration_base + 1) / tuning.exploration_base)
    bonus, untried = rate * math.sqrt(visits), max((1 + worth(node)) / 2 - tuning.caution, 0.0)
    share, noise = tuning.noise_share if index == ROOT else 0.0, _LEAST_PRIOR
    if share:
        for offset in range(node.count):
            noise += tree.noise[offset]
    best, chosen = _WORST, 0
    for offset in range(node.count):
        edge = tree.edges[node.first + offset]
        prior = (1 - share) * edge.prior + share * tree.noise[offset] / noise if share else edge.prior
        score = untried + bonus * prior
        if edge.child != NO_CHILD:
            child = tree.nodes[edge.child]
            tries = child.visits + child.pending
            score = (child.visits - child.total) / (2 * tries) + bonus * prior / (1 + tries)
            if child.mate != UNPROVEN:  # it loses, or the node would be proven
                continue
        if score > best:
            best, chosen = score, offset
    return chosen


@inline
def _visits(tree: Tree, edge: Edge) -> int:
    return 0 if edge.child == NO_CHILD else tree.nodes[edge.child].visits


@kernel
def complete(tree: Tree, index: int, scores: Scores) -> int:
    """Score each move of a node, and return their visits."""
    node, values = tree.nodes[index], scores.values
    visits, most, weights, weighted = 0, 0, _LEAST_PRIOR, 0.0
    for offset in range(node.count):
        edge = tree.edges[node.first + offset]
        if _visits(tree, edge):
            values[offset] = -worth(tree.nodes[edge.child])
            visits, most = visits + _visits(tree, edge), max(most, _visits(tree, edge))
            weights, weighted = weights + edge.prior, weighted + edge.prior * values[offset]
    mixed, low, high = (node.value + visits * weighted / weights) / (1 + visits), 1.0, -1.0
    for offset in range(node.count):
        if not _visits(tree, tree.edges[node.first + offset]):
            values[offset] = mixed
        low, high = min(low, values[offset]), max(high, values[offset])
    scale = tree.tuning.value_scale * (tree.tuning.visit_offset + most) / max(high - low, _LEAST_SPREAD)
    for offset in range(node.count):
        scores.gains[offset] = scale * (values[offset] - low)
    scores.most, scores.untried = scale * (high - low), scale * (mixed - low)
    return visits


@inline
def improved_logit(edge: Edge, gain: float) -> float:
    return math.log(max(edge.prior, _LEAST_PRIOR)) + gain


@kernel
def tries_due(considered: int, simulations: int, number: int) -> int:
    """Sequential halving: how often the move that simulation `number` takes has been tried before."""
    rounds, tries = 1, 0
    while 1 << rounds < considered:
        rounds += 1
    while True:
        each = max(simulations // (rounds * considered), 1)
        if number < each * considered:
            return tries + number // considered
        number, tries = number - each * considered, tries + each
        considered = max(considered // 2, min(considered, 2))


@kernel
def gumbel(tree: Tree, index: int) -> int:
    """Sequential halving at the root. Below it, the move whose visits lag most behind the improved policy."""
    node, scores = tree.nodes[index], Scores()
    visits, odds = complete(tree, index, scores), scores.values
    best, chosen = _WORST, 0
    if index == ROOT:
        due = tries_due(min(tree.tuning.considered, node.count), tree.tried + tree.left, tree.tried)
        for offset in range(node.count):
            if tree.tries[offset] == due:
                score = improved_logit(tree.edges[node.first + offset], scores.gains[offset]) + tree.noise[offset]
                if score > best:
                    best, chosen = score, offset
        return chosen
    untried, total = math.exp(scores.untried - scores.most), 0.0  # most moves share this power
    for offset in range(node.count):
        edge = tree.edges[node.first + offset]
        factor = math.exp(scores.gains[offset] - scores.most) if _visits(tree, edge) else untried
        odds[offset] = max(edge.prior, _LEAST_PRIOR) * factor
        total += odds[offset]
    for offset in range(node.count):
        lag = odds[offset] / total - _visits(tree, tree.edges[node.first + offset]) / (1 + visits)
        if lag > best:
            best, chosen = lag, offset
    return chosen
