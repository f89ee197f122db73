"""The hash table that all threads share. It has no locks: a torn entry is rare, and its move is checked before use."""

from typing import Annotated

import numpy as np

from kibitz.evaluation.scores import DECISIVE, MATE, TABLEBASE_WIN
from kibitz.native import (
    I16,
    U8,
    U16,
    U64,
    Array,
    Struct,
    aligned_zeros,
    as_array,
    as_numpy,
    inline,
    prefetch,
    scale,
    signed,
)
from kibitz.rules.draws import FIFTY_MOVES
from kibitz.rules.moves import NO_MOVE

NO_BOUND, UPPER, LOWER, EXACT = range(4)
_WAS_PRINCIPAL, _OCCUPIED, _AGE_SHIFT, AGES = 4, 8, 4, 16
_ENTRIES = 3


class Entry(Struct):
    check: U16
    move: U16
    score: I16
    evaluation: I16
    depth: U8
    flags: U8  # the bound, _WAS_PRINCIPAL, _OCCUPIED and the age


class Cluster(Struct):
    """Half a cache line."""

    entries: Annotated[Array[Entry], _ENTRIES]
    padding: U16


class Table(Struct):
    clusters: Array[Cluster]
    words: Array[U64]  # the same memory
    size: int
    age: int

    def resize(self, megabytes: int) -> None:
        self.hold((megabytes << 20) // Cluster.dtype.itemsize * _ENTRIES)

    def hold(self, entries: int) -> None:
        clusters = aligned_zeros(entries // _ENTRIES, Cluster.dtype)
        self.clusters, self.words, self.size = as_array(clusters), as_array(clusters.view(np.uint64)), len(clusters)
        self.clear()  # touches every page now, not during the first search

    def clear(self) -> None:
        as_numpy(self.words).fill(0)
        self.age = 0

    def permille(self) -> int:
        """How much of the table this search has written."""
        flags = as_numpy(self.clusters)["entries"]["flags"][:1000]
        return int(np.count_nonzero((flags >> _AGE_SHIFT == self.age) & (flags & _OCCUPIED > 0))) // _ENTRIES


@inline
def next_age(table: Table) -> None:
    table.age = (table.age + 1) % AGES


@inline
def fetch(table: Table, key: U64) -> None:
    prefetch(table.words, 4 * scale(key, table.size))


@inline
def holds(entry: Entry, key: U64) -> bool:
    return entry.check == signed(key) & 0xFFFF and entry.flags != 0


@inline
def bound_of(entry: Entry) -> int:
    return entry.flags & EXACT


@inline
def trusted_bound(entry: Entry, halfmoves: int) -> int:
    """A mate that the fifty-move rule may forestall proves nothing. Trusted, it could grow for ever round a cycle."""
    is_too_far = TABLEBASE_WIN < abs(entry.score) < MATE - (FIFTY_MOVES - halfmoves)
    return NO_BOUND if is_too_far else bound_of(entry)


@inline
def was_principal(entry: Entry) -> bool:
    return entry.flags & _WAS_PRINCIPAL != 0


@inline
def settles(bound: int, score: int, beta: int) -> bool:
    """Whether a stored bound shows on which side of `beta` the true score lies."""
    return bound & (LOWER if score >= beta else UPPER) != 0


@inline
def is_proof(score: int, beta: int) -> bool:
    """A bound that claims a mate, not the lack of a nearer one, holds at any depth."""
    return abs(score) > TABLEBASE_WIN and (score > 0) == (score >= beta)


@inline
def score_of(entry: Entry, ply: int) -> int:
    """A mate is stored by its distance from the entry's position, and used by its distance from the root."""
    score = entry.score
    return score - ply if score >= DECISIVE else score + ply if score <= -DECISIVE else score


@inline
def probe(table: Table, key: U64) -> Entry:
    """The entry for `key`, or else the one that is least worth keeping."""
    entries = table.clusters[scale(key, table.size)].entries
    worst, least = 0, 1 << 16
    for index in range(_ENTRIES):
        entry = entries[index]
        if entry.check == signed(key) & 0xFFFF or entry.flags == 0:
            return entry
        worth = entry.depth - 4 * ((table.age - (entry.flags >> _AGE_SHIFT)) & (AGES - 1))
        if worth < least:
            worst, least = index, worth
    return entries[worst]


@inline
def store(
    table: Table, entry: Entry, key: U64, ply: int, depth: int, move: int, score: int, evaluation: int, flags: int
) -> None:
    """`flags` come from `flags_of`. A much deeper result for the same position is kept."""
    same = holds(entry, key)
    if move != NO_MOVE or not same:
        entry.move = move
    if not same or flags & EXACT == EXACT or depth + 4 > entry.depth or entry.flags >> _AGE_SHIFT != table.age:
        entry.check, entry.evaluation, entry.depth = signed(key) & 0xFFFF, evaluation, depth
        entry.score = score + ply if score >= DECISIVE else score - ply if score <= -DECISIVE else score
        entry.flags = flags | _OCCUPIED | table.age << _AGE_SHIFT


@inline
def flags_of(bound: int, principal: bool) -> int:
    return bound | (_WAS_PRINCIPAL if principal else 0)
