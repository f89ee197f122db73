"""Making the opening book from the training games."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kibitz.formats.time_control import POOLS
from kibitz.models.human.book import Entry, book_key
from kibitz.models.human.cases import Corpus
from kibitz.native import U16, U64, Array, as_array, kernel, unsigned
from kibitz.rules.making import advance, copy_position
from kibitz.rules.position import Position

PLIES, MOST_ENTRIES = 30, 450_000
FOLDS = 16
"""In training a player is shown a book without their fold of the accounts, which would give their move away."""


@kernel
def _name_moves(
    starts: Array[Position], origins: Array[int], moves: Array[U16], plies: Array[int], count: int, names: Array[U64]
) -> None:
    """For the first moves of games, one game after another."""
    position = Position()
    for index in range(count):
        if plies[index] == 0:
            copy_position(starts[origins[index]], position)
        names[index] = unsigned(book_key(position) << 16 | moves[index])
        advance(position, moves[index])


def _entries(names: NDArray[np.uint64], counts: NDArray[Any]) -> NDArray[Any]:
    counts = np.where(counts < 2, 0, counts)
    kept = counts.any(1)
    entries = np.zeros(int(kept.sum()), Entry.dtype)
    entries["key"], entries["move"] = names[kept] >> 16, names[kept] & 0xFFFF
    entries["online"], entries["over_the_board"] = np.minimum(16 * np.log1p(counts[kept]), 255).round().T
    return entries


def make_books(corpus: Corpus, chosen: NDArray[np.bool_]) -> list[NDArray[Any]]:
    """From the `chosen` games' sides: a book without each fold, and then the whole one. Each account counts once."""
    games, plies = corpus.all_cases()
    early = plies < PLIES
    games, plies = games[early], plies[early].astype(np.int64)
    names, origins = np.zeros(len(games), np.uint64), corpus.games["start"][games].astype(np.int64)
    _name_moves(
        as_array(corpus.starts),
        as_array(origins),
        as_array(corpus.played(games, plies)),
        as_array(plies),
        len(games),
        as_array(names),
    )
    is_chosen = chosen[games, corpus.sides(games, plies)]
    games, plies = games[is_chosen], plies[is_chosen]
    names, entries, times = np.unique(names[is_chosen], return_inverse=True, return_counts=True)
    is_repeated, accounts = times[entries] > 1, corpus.games["accounts"][games, corpus.sides(games, plies)]
    is_fide = corpus.games["pool"][games] == POOLS.index("fide")
    votes = np.unique(((2 * entries + is_fide) << 32 | accounts)[is_repeated])
    voted, cells = np.unique(votes >> 33, return_inverse=True)
    cells = (2 * cells + (votes >> 32 & 1)) * FOLDS + votes % FOLDS
    by_fold = np.bincount(cells, minlength=2 * FOLDS * len(voted)).reshape(len(voted), 2, FOLDS)
    names, totals = names[voted], by_fold.sum(2)
    # A size limit must not let a fold's own vote decide what is in its book, so it is a threshold on the rest.
    least = next(least for least in range(2, 1 << 20) if (_weight(totals) >= least).sum() <= MOST_ENTRIES)
    folds = [totals - by_fold[:, :, fold] for fold in range(FOLDS)]
    return [_entries(names, counts * (_weight(counts) >= least)[:, None]) for counts in [*folds, totals]]


def _weight(counts: NDArray[Any]) -> NDArray[Any]:
    """Online games are those that the model is mostly asked about."""
    return np.asarray(np.where(counts < 2, 0, counts) @ [2, 1])
