"""Bounds on positions' values, of which the least recently used are forgotten."""

import numpy as np

from kibitz.native import I32, U64, Array, Struct, aligned_zeros, as_array, inline, kernel, scale

NOTHING = 0
"""The index of no note. The note there is the head of a ring that runs from the newest to the oldest."""


class Note(Struct):
    key: U64
    lower: float
    upper: float
    depth: I32
    move: I32
    newer: I32
    older: I32
    sharer: I32  # the next note in the same bucket


class Cache(Struct):
    notes: Array[Note]
    buckets: Array[I32]
    size: int
    used: int


def new_cache(size: int) -> Cache:
    cache = Cache()
    cache.notes, cache.size = as_array(aligned_zeros(size + 1, Note.dtype)), size
    cache.buckets = as_array(np.zeros(size, np.int32))
    return cache


@kernel
def clear(cache: Cache) -> None:
    for index in range(1, cache.used + 1):
        cache.buckets[scale(cache.notes[index].key, cache.size)] = NOTHING
    cache.used = cache.notes[NOTHING].newer = cache.notes[NOTHING].older = 0


@inline
def _leave_ring(cache: Cache, note: Note) -> None:
    cache.notes[note.newer].older, cache.notes[note.older].newer = note.older, note.newer


@inline
def _make_newest(cache: Cache, index: int) -> None:
    head, note = cache.notes[NOTHING], cache.notes[index]
    note.newer, note.older = NOTHING, head.older
    cache.notes[head.older].newer = index
    head.older = index


@kernel
def find(cache: Cache, key: U64) -> int:
    """The index of the note on `key`, which this counts as used, or NOTHING."""
    index = cache.buckets[scale(key, cache.size)]
    while index != NOTHING and cache.notes[index].key != key:
        index = cache.notes[index].sharer
    if index != NOTHING:
        _leave_ring(cache, cache.notes[index])
        _make_newest(cache, index)
    return index


@inline
def _evict(cache: Cache) -> int:
    index = cache.notes[NOTHING].newer
    note = cache.notes[index]
    _leave_ring(cache, note)
    bucket = scale(note.key, cache.size)
    before = cache.buckets[bucket]
    if before == index:
        cache.buckets[bucket] = note.sharer
    else:
        while cache.notes[before].sharer != index:
            before = cache.notes[before].sharer
        cache.notes[before].sharer = note.sharer
    return index


@kernel
def claim(cache: Cache, key: U64) -> int:
    """The index of the note on `key`. A new one has no move, and a depth that matches no search."""
    index = find(cache, key)
    if index == NOTHING:
        index = cache.used + 1 if cache.used < cache.size else _evict(cache)
        cache.used = max(cache.used, index)
        note, bucket = cache.notes[index], scale(key, cache.size)
        note.key, note.depth, note.move, note.sharer = key, -1, 0, cache.buckets[bucket]
        cache.buckets[bucket] = index
        _make_newest(cache, index)
    return index
