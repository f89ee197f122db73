"""What a search has found out about the moves of one node."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.native import F32, I16, I32, U16, Array, Struct, as_array, kernel
from kibitz.search.mcts.selection import Scores, complete, improved_logit
from kibitz.search.mcts.tree import NO_CHILD, UNPROVEN, Tree

_LONGEST_MATE = 10_000


class Choice(Struct):
    move: U16
    prior: F32
    child: I32
    visits: int
    value: float
    logit: float
    mate: I16
    proof: I16


@dataclass(frozen=True)
class Choices:
    """As the node's mover sees them."""

    moves: NDArray[np.uint16]
    priors: NDArray[np.float32]
    children: NDArray[np.int32]
    visits: NDArray[np.int64]
    values: NDArray[np.float64]
    """Estimated for a move without visits."""
    logits: NDArray[np.float64]
    """Of Gumbel's improved policy."""
    mates: NDArray[np.int16]
    """Of the position after each."""
    proofs: NDArray[np.int16]
    """Highest for the fastest mate, lowest for the fastest loss, and 0 where nothing is proven."""

    def ranked(self, *merits: NDArray[Any]) -> NDArray[np.intp]:
        """Best first: the fastest mates, then by the first of `merits` that differs, then the slowest losses."""
        return np.lexsort((self.priors, *merits[::-1], self.proofs))[::-1]


@kernel
def list_choices(tree: Tree, index: int, choices: Array[Choice]) -> None:
    node, scores = tree.nodes[index], Scores()
    complete(tree, index, scores)
    for offset in range(node.count):
        edge, choice = tree.edges[node.first + offset], choices[offset]
        choice.move, choice.prior, choice.child = edge.move, edge.prior, edge.child
        choice.value, choice.logit = scores.values[offset], improved_logit(edge, scores.gains[offset])
        choice.visits, choice.mate, choice.proof = 0, UNPROVEN, 0
        if edge.child != NO_CHILD:
            choice.visits, choice.mate = tree.nodes[edge.child].visits, tree.nodes[edge.child].mate
        if choice.mate != UNPROVEN:
            choice.proof = choice.mate - _LONGEST_MATE if choice.mate & 1 else _LONGEST_MATE - choice.mate


def choices_of(tree: Tree, index: int, count: int) -> Choices:
    """For a node with `count` moves."""
    rows = np.empty(count, Choice.dtype)
    list_choices(tree, index, as_array(rows))
    return Choices(*(rows[name] for name in rows.dtype.names or ()))
