"""Flounder's learnt evaluation: the poster's features, a linear term and one hidden layer. All is the mover's view."""

from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from kibitz.errors import FormatError
from kibitz.evaluation.scores import LOGIT, PAWN_SCORE
from kibitz.formats.weights import SHIPPED, load_weights
from kibitz.native import (
    F32,
    U64,
    Array,
    Struct,
    has,
    inline,
    kernel,
    lowest,
    popcount,
    shifted,
    swap_bytes,
    without_lowest,
)
from kibitz.native.floats import LANES, add_scaled, clear, single
from kibitz.rules.attacks import pawns_attack, pieces_attack
from kibitz.rules.pieces import KING, PAWN, relative
from kibitz.rules.position import Position, occupancy, pieces

KIND, VERSION = "flounder", 1
SLOTS = (8, 2, 2, 2, 1, 1)
"""By kind. A promoted piece that finds no slot is still counted."""
CONSTANT, WHITE_MOVES, COUNTS, FIRST_SLOT = 0, 1, 2, 14
FEATURES = FIRST_SLOT + 32 * 4
SHAPE = FEATURES + 1, LANES
"""A row of weights for each feature, then the output's. Column 0 is the linear term, and the rest are ReLUs."""
CENTIPAWNS = 100 * LOGIT / PAWN_SCORE


class _Work(Struct):
    features: Annotated[Array[F32], FEATURES]
    sums: Annotated[Array[F32], LANES]
    attacks: Annotated[Array[U64], 6]


@inline
def _attacks_of(position: Position, kind: int, colour: int) -> U64:
    men = pieces(position, kind, colour)
    return pawns_attack(men, colour) if kind == PAWN else pieces_attack(kind, men, occupancy(position))


@kernel
def describe(position: Position, features: Array[F32]) -> None:
    """A slot holds: present, file, rank, and how cheap its least valuable attacker is (0 for none)."""
    attacks, slot = _Work().attacks, FIRST_SLOT
    for index in range(FEATURES):
        features[index] = 0
    features[CONSTANT], features[WHITE_MOVES] = 1, 1 - position.side
    for other in range(2):
        colour = position.side ^ other
        for kind in range(KING + 1):
            attacks[kind] = _attacks_of(position, kind, colour ^ 1)
        for kind in range(KING + 1):
            own = pieces(position, kind, colour)
            features[COUNTS + 6 * other + kind] = popcount(own) - SLOTS[kind]
            rest = swap_bytes(own) if colour else own
            for _ in range(SLOTS[kind]):
                if rest:
                    square, attacker = lowest(rest), PAWN
                    while attacker <= KING and not has(attacks[attacker], relative(square, colour)):
                        attacker += 1
                    features[slot], features[slot + 3] = 0.25, (KING + 1 - attacker) / 6
                    features[slot + 1], features[slot + 2] = (square & 7) / 3.5 - 1, (square >> 3) / 3.5
                    rest = without_lowest(rest)
                slot += 4


@kernel
def log_odds(net: Array[F32], position: Position) -> float:
    work = _Work()
    describe(position, work.features)
    clear(work.sums)
    for index in range(FEATURES):
        add_scaled(work.sums, shifted(net, LANES * index), work.features[index])
    total = work.sums[0]
    for unit in range(1, LANES):
        total += max(work.sums[unit], single(0)) * net[LANES * FEATURES + unit]
    return total


def load_slots(path: Path | None = None) -> NDArray[np.float32]:
    """The weights in a file, or the shipped ones. Raises FormatError."""
    path = path or SHIPPED / "flounder.safetensors"
    net = load_weights(path, KIND, VERSION)[0].get("net", np.zeros(0))
    if net.shape != SHAPE or not np.isfinite(net).all():
        raise FormatError(f"{path} is damaged: it does not hold {SHAPE[0]} rows of {SHAPE[1]} numbers")
    return net.astype(np.float32)
