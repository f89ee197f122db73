"""Flounder: MTD(bi), over its tables or over the evaluation that it has learnt."""

import numpy as np
from numpy.typing import NDArray

from kibitz.evaluation.scores import MAX_EVALUATION
from kibitz.evaluation.slots import CENTIPAWNS, log_odds
from kibitz.native import compile_now, flat, inline
from kibitz.players.museum.program import Program
from kibitz.players.museum.squares import fill, textbook
from kibitz.rules.conversion import set_up
from kibitz.search.period.ideas import MVV_LVA
from kibitz.search.period.mtd import Bisector, appraise
from kibitz.search.period.root import Root
from kibitz.search.period.tree import Tree, plant


@inline
def _learnt(tree: Tree, ply: int) -> float:
    return min(max(CENTIPAWNS * log_odds(tree.knowledge.net, tree.positions[ply]), -MAX_EVALUATION), MAX_EVALUATION)


def assemble(net: NDArray[np.float32] | None, cache_size: int = 1 << 19) -> tuple[Program, Root]:
    """The search reads `net` in place, so a trainer may change it between games."""
    root = Root(MVV_LVA if net is None else {**MVV_LVA, appraise: _learnt}, entries=3)
    if net is not None:
        root.knowledge.net = flat(net)
    bisector = Bisector(root, cache_size)
    compile_now(plant, set_up)
    return Program(
        root.parts, lambda board, knowledge: fill(knowledge, board, textbook), lambda _: bisector.deepen()
    ), root
