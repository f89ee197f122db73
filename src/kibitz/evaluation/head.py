"""A net's small hidden layer, which lets one judgement scale another: a pawn up counts for less in a drawish ending.

Its inputs cost nothing, since they are the partial sums of the output: each view's neurons fall into GROUPS groups.
The weights are rows of HIDDEN: one for each input, then the biases and the outputs' for each bucket.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kibitz.native import I16, I32, Array, Struct, inline, shifted
from kibitz.native.vectors import GROUPS, LANES, clipped_square_dot, weigh_groups

INPUTS, HIDDEN, BUCKETS = 2 * GROUPS, LANES, 8
BIASES, OUTPUTS, HEAD_ROWS = INPUTS, INPUTS + BUCKETS, INPUTS + 2 * BUCKETS


class Head(Struct):
    """One position's. The mover's groups come first."""

    groups: Annotated[Array[I32], INPUTS]
    hidden: Annotated[Array[I16], HIDDEN]


def in_pairs(rows: NDArray[Any]) -> NDArray[np.int16]:
    """As `respond` reads them. A net may have none."""
    pairs = rows[:INPUTS].reshape(-1, 2, HIDDEN).swapaxes(1, 2)
    return np.concatenate([pairs.ravel(), rows[INPUTS:].ravel()]).astype(np.int16)


@inline
def respond(head: Head, weights: Array[I16], bucket: int) -> int:
    """What the hidden layer adds to the sum of the groups."""
    weigh_groups(head.hidden, head.groups, weights, shifted(weights, (BIASES + bucket) * HIDDEN))
    return clipped_square_dot(HIDDEN, head.hidden, shifted(weights, (OUTPUTS + bucket) * HIDDEN))
