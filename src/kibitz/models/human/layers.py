"""The layers that array libraries are slow at, shared by the trainer and by inference. Arrays come flattened."""

import math
from typing import Annotated

from kibitz.native import F32, I32, Array, Struct, fastmath, inline, kernel, shifted
from kibitz.native.floats import LANES, add_scaled, clear, copy, dot, single

MOST_CANDIDATES = 14
"""Of the moves of a position that get a closer look."""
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


@fastmath
def normalise(rows: Array[F32], count: int, normed: Array[F32]) -> None:
    """Each row of WIDTH to a mean of 0 and a variance of 1."""
    for index in range(count):
        row, mean, variance = shifted(rows, index * WIDTH), single(0), single(1e-5)
        for column in range(WIDTH):
            mean += row[column] / single(WIDTH)
        for column in range(WIDTH):
            variance += (row[column] - mean) * (row[column] - mean) / single(WIDTH)
        for column in range(WIDTH):
            normed[index * WIDTH + column] = (row[column] - mean) / math.sqrt(variance)


@inline
def blend(target: Array[F32], rows: Array[F32], stride: int, weights: Array[F32], step: int, count: int) -> None:
    """One head's weighted sum over `count` candidates, whose rows lie `stride` apart and whose weights `step` apart."""
    lanes = Lanes().sums
    clear(lanes)
    for candidate in range(count):
        add_scaled(lanes, shifted(rows, candidate * stride), weights[candidate * step])
    copy(target, lanes)


@inline
def weigh(query: Array[F32], keys: Array[F32], count: int, weights: Array[F32]) -> None:
    """A softmax over the candidates and one empty key, which lets a head attend to nothing."""
    total = single(1)
    for candidate in range(count):
        match = dot(query, shifted(keys, candidate * TOKEN)) * single(SHARPNESS)
        weights[candidate] = math.exp(min(max(match, single(-30)), single(30)))
        total += weights[candidate]
    for candidate in range(count):
        weights[candidate] /= total


@kernel
def attend(tokens: Array[F32], starts: Array[I32], count: int, weights: Array[F32], mixed: Array[F32]) -> None:
    """Self-attention among each position's candidates. `weights` gets [candidate][head][other]."""
    for position in range(count):
        first, size = starts[position], starts[position + 1] - starts[position]
        for head in range(HEADS):
            keys = shifted(tokens, first * TOKEN + WIDTH + head * LANES)
            for own in range(first, first + size):
                shares = shifted(weights, (own * HEADS + head) * MOST_CANDIDATES)
                weigh(shifted(tokens, own * TOKEN + head * LANES), keys, size, shares)
                blend(shifted(mixed, own * WIDTH + head * LANES), shifted(keys, WIDTH), TOKEN, shares, 1, size)
