"""A net's inputs: each man on his square, as one side views him.

A view has the board turned so that its side plays up, and mirrored so that its king is on the queen's side. The
king's zone chooses among several sets of weights.
"""

import numpy as np
from numpy.typing import NDArray

from kibitz.native import U8, Array, inline

FEATURES = 12 * 64
_TURN_BITS = 7


def _zone_map(*ranks: str) -> NDArray[np.uint8]:
    """From the zones of the files a to d, rank by rank. The last rank given stands for the rest."""
    rows = [[int(zone) for zone in ranks[min(rank, len(ranks) - 1)]] for rank in range(8)]
    return np.array([row + row[::-1] for row in rows], np.uint8).ravel()


ZONE_MAPS = {
    1: _zone_map("0000"),
    4: _zone_map("0011", "2222", "3333"),
    10: _zone_map("0123", "4455", "6677", "8899"),
    32: (_zone_map("0123") + np.arange(64) // 8 * 4).astype(np.uint8),
}
"""By the number of zones, that of each square."""


@inline
def view_of(king: int, colour: int, zone_map: Array[U8]) -> int:
    """How `colour` sees features with its king on `king`: its zone, over the bits that turn the board."""
    turn = colour * (64 | 56) ^ (7 if king & 4 else 0)
    return zone_map[(king ^ turn) & 63] << _TURN_BITS | turn


@inline
def zone_of(view: int) -> int:
    return view >> _TURN_BITS


@inline
def turn_of(view: int) -> int:
    """XOR with this gives `piece << 6 | square` as the view has it."""
    return view & (1 << _TURN_BITS) - 1


@inline
def feature_of(piece: int, square: int, view: int) -> int:
    return zone_of(view) * FEATURES + ((piece << 6 | square) ^ turn_of(view))


@inline
def bucket_of(men: int, buckets: int) -> int:
    return (men - 2) * buckets >> 5
