"""A net's first layer, kept up to date: for each view, the sum of the rows of all the men."""

from typing import Annotated

from kibitz.evaluation.evaluator import Evaluator
from kibitz.evaluation.features import feature_of, view_of, zone_of
from kibitz.native import (
    I16,
    U64,
    Array,
    Struct,
    inline,
    kernel,
    lowest,
    popcount,
    prefetch_short,
    shifted,
    without_lowest,
)
from kibitz.native.tiles import TILE, Tile, add, copy, subtract
from kibitz.native.vectors import LANES, add_subtract, add_subtract_two
from kibitz.rules.making import copy_position
from kibitz.rules.position import Position, king_square, occupancy

_FETCHED = 4 * LANES


class _Rows(Struct):
    starts: Annotated[Array[int], 32]


@inline
def view_in(evaluator: Evaluator, position: Position, colour: int) -> int:
    return view_of(king_square(position, colour), colour, evaluator.zone_map)


@inline
def sums_at(evaluator: Evaluator, ply: int, colour: int) -> Array[I16]:
    return shifted(evaluator.sums, (2 * ply + colour) * evaluator.width)


@inline
def _start(evaluator: Evaluator, position: Position, squares: U64, view: int) -> int:
    """Of the row of the man on the first of `squares`."""
    return feature_of(position.board[lowest(squares)], lowest(squares), view) * evaluator.width


@inline
def _list_rows(evaluator: Evaluator, position: Position, squares: U64, view: int, rows: _Rows) -> int:
    count = popcount(squares)
    for index in range(count):
        rows.starts[index] = _start(evaluator, position, squares, view)
        squares = without_lowest(squares)
    return count


@inline
def _changed(before: Position, after: Position) -> U64:
    squares = before.colours[0] ^ after.colours[0]
    for kind in range(6):
        squares |= before.kinds[kind] ^ after.kinds[kind]
    return squares


@kernel
def _update(
    evaluator: Evaluator, before: Position, after: Position, view: int, old: Array[I16], new: Array[I16]
) -> None:
    """Between any two positions."""
    changed, come, gone, tile = _changed(before, after), _Rows(), _Rows(), Tile().lanes
    arrivals = _list_rows(evaluator, after, changed & occupancy(after), view, come)
    departures = _list_rows(evaluator, before, changed & occupancy(before), view, gone)
    for lane in range(0, evaluator.width, TILE):
        weights = shifted(evaluator.weights, lane)
        copy(tile, shifted(old, lane))
        for index in range(arrivals):
            add(tile, shifted(weights, come.starts[index]))
        for index in range(departures):
            subtract(tile, shifted(weights, gone.starts[index]))
        copy(shifted(new, lane), tile)


@kernel
def _refresh(evaluator: Evaluator, position: Position, colour: int, sums: Array[I16]) -> None:
    """From the last position that had this view, which is nearer than an empty board."""
    view = view_in(evaluator, position, colour)
    slot = 4 * zone_of(view) + 2 * colour + (view & 1)
    cached = shifted(evaluator.cached_sums, slot * evaluator.width)
    _update(evaluator, evaluator.cached[slot], position, view, cached, cached)
    copy_position(position, evaluator.cached[slot])
    for lane in range(0, evaluator.width, TILE):
        copy(shifted(sums, lane), shifted(cached, lane))


@inline
def _follow(evaluator: Evaluator, before: Position, after: Position, ply: int) -> None:
    changed, weights, width = _changed(before, after), evaluator.weights, evaluator.width
    gone, come = changed & occupancy(before), changed & occupancy(after)
    for colour in range(2):
        view = view_in(evaluator, after, colour)
        old, new = sums_at(evaluator, ply - 1, colour), sums_at(evaluator, ply, colour)
        if view != view_in(evaluator, before, colour):
            _refresh(evaluator, after, colour, new)
        elif popcount(come) == 1 and 0 < popcount(gone) <= 2:
            plus = shifted(weights, _start(evaluator, after, come, view))
            minus = shifted(weights, _start(evaluator, before, gone, view))
            if without_lowest(gone):
                taken = shifted(weights, _start(evaluator, before, without_lowest(gone), view))
                add_subtract_two(width, new, old, plus, minus, taken)
            else:
                add_subtract(width, new, old, plus, minus)
        else:
            _update(evaluator, before, after, view, old, new)


@inline
def fetch_rows(evaluator: Evaluator, before: Position, after: Position) -> None:
    """The beginnings of those that a move needs. The processor finds the rest."""
    changed = _changed(before, after)
    come, gone = changed & occupancy(after), changed & before.colours[before.side]
    if come and gone:
        for colour in range(2):
            view = view_in(evaluator, after, colour)
            plus, minus = _start(evaluator, after, come, view), _start(evaluator, before, gone, view)
            for lane in range(0, _FETCHED, LANES):
                prefetch_short(evaluator.weights, plus + lane)
                prefetch_short(evaluator.weights, minus + lane)


@inline
def accumulate(evaluator: Evaluator, line: Array[Position], ply: int) -> None:
    """Bring the sums up to `line[ply]`. Moves whose positions are never evaluated cost nothing."""
    known = ply
    while known > 0 and evaluator.summed[known] != line[known].key:
        known -= 1
    if evaluator.summed[known] != line[known].key:
        for colour in range(2):
            _refresh(evaluator, line[0], colour, sums_at(evaluator, 0, colour))
        evaluator.summed[0] = line[0].key
    for later in range(known + 1, ply + 1):
        _follow(evaluator, line[later - 1], line[later], later)
        evaluator.summed[later] = line[later].key
