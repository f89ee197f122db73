"""The layers that array libraries are slow at, shared by the trainer and by inference. Arrays come flattened."""

import math
from typing import Annotated

from kibitz.native import F32, I32, Array, Struct, inline, kernel, shifted
from kibitz.native.floats import LANES, add_scaled, clear, copy, dot, single

CANDIDATES = 8
"""How many moves of a position get a closer look."""
WIDTH = 128
HEADS = WIDTH // LANES
"""An attention head is LANES wide, and the width of every table is a multiple of that."""
TOKEN = 3 * WIDTH
"""A candidate's query, key and value, side by side."""
SHARPNESS = LANES**-0.5


class Lanes(Struct):
    """A running sum. On the stack it cannot overlap its terms, which lets it live in vector registers."""

    sums: Annotated[Array[F32], LANES]


@kernel
def sum_rows(table: Array[F32], width: int, bags: Array[I32], count: int, size: int, sums: Array[F32]) -> None:
    """Add up the rows of `table` that each of `count` bags names. A bag ends after `size` rows, or at a -1."""
    lanes = Lanes().sums
    for bag in range(count):
        for column in range(0, width, LANES):
            clear(lanes)
            for place in range(bag * size, (bag + 1) * size):
                if bags[place] < 0:
                    break
                add_scaled(lanes, shifted(table, bags[place] * width + column), single(1))
            copy(shifted(sums, bag * width + column), lanes)


@kernel
def pick_candidates(scores: Array[F32], starts: Array[I32], count: int, chosen: Array[I32]) -> None:
    """For each position, the indices of its best-scored moves, best first. With too few moves, the last repeats."""
    for position in range(count):
        best, filled = shifted(chosen, position * CANDIDATES), 0
        for move in range(starts[position], starts[position + 1]):
            place = filled
            while place > 0 and scores[best[place - 1]] < scores[move]:
                if place < CANDIDATES:
                    best[place] = best[place - 1]
                place -= 1
            if place < CANDIDATES:
                best[place] = move
            filled = min(filled + 1, CANDIDATES)
        for place in range(filled, CANDIDATES):
            best[place] = best[filled - 1]


@inline
def blend(target: Array[F32], rows: Array[F32], stride: int, weights: Array[F32], step: int) -> None:
    """One head's weighted sum over the candidates, whose rows lie `stride` apart and whose weights `step` apart."""
    lanes = Lanes().sums
    clear(lanes)
    for candidate in range(CANDIDATES):
        add_scaled(lanes, shifted(rows, candidate * stride), weights[candidate * step])
    copy(target, lanes)


@inline
def weigh(query: Array[F32], keys: Array[F32], real: int, weights: Array[F32]) -> None:
    """A softmax over the `real` candidates and one empty key, which lets a head attend to nothing."""
    total = single(1)
    for candidate in range(CANDIDATES):
        match = dot(query, shifted(keys, candidate * TOKEN)) * single(SHARPNESS)
        weights[candidate] = math.exp(min(max(match, single(-30)), single(30))) if candidate < real else single(0)
        total += weights[candidate]
    for candidate in range(CANDIDATES):
        weights[candidate] /= total


@kernel
def attend(tokens: Array[F32], real: Array[I32], count: int, weights: Array[F32], mixed: Array[F32]) -> None:
    """Self-attention among each position's candidates. `weights` gets [position][head][candidate][other]."""
    for position in range(count):
        for head in range(HEADS):
            queries = shifted(tokens, position * CANDIDATES * TOKEN + head * LANES)
            for candidate in range(CANDIDATES):
                shares = shifted(weights, ((position * HEADS + head) * CANDIDATES + candidate) * CANDIDATES)
                weigh(shifted(queries, candidate * TOKEN), shifted(queries, WIDTH), real[position], shares)
                target = shifted(mixed, (position * CANDIDATES + candidate) * WIDTH + head * LANES)
                blend(target, shifted(queries, 2 * WIDTH), TOKEN, shares, 1)
