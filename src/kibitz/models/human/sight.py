"""What a candidate's piece sees from its two squares, and what the move does for later forks and for passed pawns."""

from typing import Annotated

import numpy as np

from kibitz.evaluation.terms import front_span, passed_pawns
from kibitz.models.human.writing import OFFSETS, Numbering, Pen, any_of, count_of, flag, offset, put
from kibitz.native import (
    I8,
    I32,
    U64,
    Array,
    Struct,
    bit,
    has,
    highest,
    inline,
    kernel,
    lowest,
    popcount,
    without_lowest,
)
from kibitz.rules.attacks import (
    ahead,
    between,
    bishop_attacks,
    east,
    king_attacks,
    knight_attacks,
    pawns_attack,
    piece_attacks,
    west,
)
from kibitz.rules.exchange import value_of
from kibitz.rules.making import make
from kibitz.rules.moves import CASTLING, castled_squares, flag_of, origin_of, target_of
from kibitz.rules.pieces import (
    BISHOP,
    KING,
    KNIGHT,
    NO_KIND,
    NOWHERE,
    PAWN,
    QUEEN,
    distance,
    forward,
    kind_of,
    relative,
    relative_rank,
)
from kibitz.rules.position import Position, attackers, king_square, occupancy, pieces, victim_of

SIGHT_NUMBERS, SIGHT_ROWS = 61, 84
_BEARINGS, _STATES = 32, 9
_TABLE = Numbering()
_SEEN, _CONTESTED = _TABLE.reserve(12 * _BEARINGS * 12), _TABLE.reserve(12 * 3 * 12 * _STATES)
_BEHIND = _TABLE.reserve(12 * 2 * 12 * 12)
SIGHT_TABLE = _TABLE.size


def _bearings() -> np.ndarray[tuple[int], np.dtype[np.int64]]:
    """By offset: a knight's jump, or a line's direction and whether it is one step, two or more."""
    ranks, files = np.mgrid[-7:8, -7:8].reshape(2, OFFSETS)
    is_jump, far = abs(ranks * files) == 2, np.maximum(abs(ranks), abs(files))
    keys = np.where(is_jump, 100 + 5 * ranks + files, 3 * (3 * np.sign(ranks) + np.sign(files)) + np.minimum(far, 3))
    return np.unique(np.where(far, keys, keys[0]), return_inverse=True)[1]


_BEARING = _bearings()


class _Cover(Struct):
    """One side's attacks."""

    by_kind: Annotated[Array[U64], 6]
    once: U64
    twice: U64


class View(Struct):
    """A position's attacks, by colour."""

    covers: Annotated[Array[_Cover], 2]


@kernel
def take_view(position: Position, view: View) -> None:
    for colour in range(2):
        cover, steps = view.covers[colour], ahead(pieces(position, PAWN, colour), colour)
        cover.once = cover.by_kind[PAWN] = west(steps) | east(steps)
        cover.twice = west(steps) & east(steps)
        for kind in range(KNIGHT, KING + 1):
            rest, cover.by_kind[kind] = pieces(position, kind, colour), NOWHERE
            while rest:
                reach = piece_attacks(kind, lowest(rest), occupancy(position))
                cover.twice |= cover.once & reach
                cover.once |= reach
                cover.by_kind[kind] |= reach
                rest = without_lowest(rest)


@inline
def _times(cover: _Cover, square: int) -> int:
    return int(has(cover.once, square)) + int(has(cover.twice, square))


@kernel
def _name_seen(rows: Array[I32], count: int, position: Position, view: View, square: int, role: int, side: int) -> int:
    """The men a queen's or a knight's move away, how each is attacked and defended, and who stands behind them."""
    occupied = occupancy(position)
    diagonal, in_line = bishop_attacks(square, NOWHERE), piece_attacks(QUEEN, square, occupied) & occupied
    rest = in_line | knight_attacks(square) & occupied
    while rest:
        other = lowest(rest)
        piece, way = position.board[other] ^ side, int(has(diagonal, other)) if has(in_line, other) else 2
        state = 3 * _times(view.covers[side], other) + _times(view.covers[side ^ 1], other)
        rows[count] = _SEEN + 12 * (_BEARINGS * role + int(_BEARING[offset(other, square, side)])) + piece
        rows[count + 1] = _CONTESTED + _STATES * (12 * (3 * role + way) + piece) + state
        count, rest = count + 2, without_lowest(rest)
    rest = piece_attacks(QUEEN, square, occupied ^ in_line) & occupied & ~in_line
    while rest:
        other = lowest(rest)
        front = position.board[lowest(between(square, other) & occupied)] ^ side
        rows[count] = (
            _BEHIND + 12 * (12 * (2 * role + int(has(diagonal, other))) + front) + (position.board[other] ^ side)
        )
        count, rest = count + 1, without_lowest(rest)
    return count


@kernel
def _next_blows(position: Position, view: View, colour: int) -> tuple[int, int, int, int]:
    """Safe squares from which `colour` could fork, kick with a pawn or hit the queen; and men that it has trapped."""
    own, other, occupied = view.covers[colour], view.covers[colour ^ 1], occupancy(position)
    enemy, forks, hits, trapped = position.colours[colour ^ 1], NOWHERE, NOWHERE, 0
    queens = position.kinds[QUEEN] & enemy
    for kind in range(KNIGHT, KING):
        spots = own.by_kind[kind] & ~position.colours[colour] & ~other.once
        rest, once = enemy if spots else NOWHERE, NOWHERE
        while rest:
            victim = kind_of(position.board[lowest(rest)])
            if victim == KING or value_of(victim) > value_of(kind) or not has(other.once, lowest(rest)):
                reach = piece_attacks(kind, lowest(rest), occupied) & spots
                forks, once = forks | once & reach, once | reach
                hits |= reach if has(queens, lowest(rest)) and kind < QUEEN else NOWHERE
            rest = without_lowest(rest)
        rest = pieces(position, kind, colour ^ 1) & own.once
        while rest:
            trapped += int(piece_attacks(kind, lowest(rest), occupied) & ~enemy & ~own.once == NOWHERE)
            rest = without_lowest(rest)
    pushes = ahead(pieces(position, PAWN, colour), colour) & ~occupied
    pushes |= ahead(pushes & relative_rank(2, colour), colour) & ~occupied
    pushes &= own.once | ~other.once
    steps = ahead(enemy & ~position.kinds[PAWN], colour ^ 1)
    forks |= pushes & west(steps) & east(steps)
    return popcount(forks), popcount(pushes & (west(steps) | east(steps))), popcount(hits), trapped


@inline
def _blows(pen: Pen, position: Position, before: View, after: Position, view: View, colour: int) -> None:
    old, new = _next_blows(position, before, colour), _next_blows(after, view, colour)
    for earlier, later in ((old[0], new[0]), (old[1], new[1]), (old[2], new[2]), (old[3], new[3])):
        put(pen, later - earlier)
        put(pen, min(later, 2) / 2)
    king, cover = king_square(after, colour ^ 1), view.covers[colour]
    flights = king_attacks(king) & ~after.colours[colour ^ 1] & ~cover.once
    flights_before = king_attacks(king_square(position, colour ^ 1)) & ~position.colours[colour ^ 1]
    put(pen, (popcount(flights) - popcount(flights_before & ~before.covers[colour].once)) / 2)
    flag(pen, flights & ~relative_rank(0, colour ^ 1) == NOWHERE)
    count_of(pen, king_attacks(king) & cover.twice & ~view.covers[colour ^ 1].twice, 1.0)
    put(pen, (popcount(cover.once) - popcount(before.covers[colour].once)) / 4)
    put(
        pen,
        popcount(cover.twice & after.colours[colour ^ 1])
        - popcount(before.covers[colour].twice & position.colours[colour ^ 1]),
    )


@inline
def _runner(pen: Pen, after: Position, view: View, colour: int, origin: int, target: int) -> None:
    """Of the passed pawn of `colour` that is furthest on."""
    passed, last = passed_pawns(after, colour), pen.column + 8
    if passed:
        pawn = lowest(passed) if colour else highest(passed)
        path, rank, stop = front_span(bit(pawn), colour), relative(pawn, colour) >> 3, pawn + forward(colour)
        urgency, queening = rank / 4, relative(56 | pawn & 7, colour)
        mover = kind_of(after.board[target])
        reach = NOWHERE if mover == PAWN else piece_attacks(mover, target, occupancy(after))
        put(pen, urgency)
        put(pen, urgency * int(pawn == target))
        put(pen, urgency * (distance(target, stop) - distance(origin, stop)) / 2)
        put(pen, urgency * int((reach | bit(target)) & path != NOWHERE))
        put(pen, urgency * int(has(reach, pawn)))
        put(pen, urgency * int(path & (view.covers[colour ^ 1].once | occupancy(after)) == NOWHERE))
        flag(pen, distance(king_square(after, colour ^ 1), queening) - int(after.side != colour) > 7 - rank)
        flag(pen, has(view.covers[colour].once, stop))
    while pen.column < last:
        put(pen, 0.0)


@inline
def _nearest(square: int, squares: U64) -> int:
    least = 8
    while squares:
        least, squares = min(least, distance(square, lowest(squares))), without_lowest(squares)
    return least


@inline
def _the_capture(pen: Pen, position: Position, before: View, move: int, kind: int) -> None:
    """As one would count who overlooks pins."""
    side, victim, target = position.side, victim_of(position, move), target_of(move)
    takers = attackers(position, target, side, occupancy(position)) if victim != NO_KIND else NOWHERE
    cheaper = NOWHERE
    for lesser in range(kind):
        cheaper |= takers & position.kinds[lesser]
    count_of(pen, takers, 0.5)
    any_of(pen, cheaper)
    is_guarded = has(before.covers[side ^ 1].once, target)
    put(pen, (value_of(victim) - int(is_guarded) * value_of(kind)) / 400)
    its_reach = piece_attacks(victim, target, occupancy(position)) if PAWN < victim < KING else NOWHERE
    count_of(pen, its_reach & position.colours[side], 0.5)
    count_of(pen, its_reach & ~occupancy(position), 0.15)


@kernel
def describe_sight(position: Position, before: View, move: int, numbers: Array[I8], rows: Array[I32]) -> int:
    """Returns how many numbers it wrote."""
    pen, after, view, side, origin = Pen(), Position(), View(), position.side, origin_of(move)
    pen.row, pen.column = numbers, 0
    target = castled_squares(move)[0] if flag_of(move) == CASTLING else target_of(move)
    kind = kind_of(position.board[origin])
    make(position, move, after)
    take_view(after, view)
    rows[
        _name_seen(rows, _name_seen(rows, 0, position, before, origin, kind, side), after, view, target, 6 + kind, side)
    ] = -1
    for other in range(2):
        _blows(pen, position, before, after, view, side ^ other)
        _runner(pen, after, view, side ^ other, origin, target)
    _the_capture(pen, position, before, move, kind)
    own, enemy, their_king = view.covers[side], view.covers[side ^ 1], king_square(after, side ^ 1)
    flag(pen, has(enemy.by_kind[kind], target))  # offers a trade
    flag(pen, has(before.covers[side ^ 1].by_kind[kind], origin))  # declines one
    put(pen, _times(own, target) - _times(enemy, target))
    weak_pawns = pieces(after, PAWN, side ^ 1) & ~enemy.by_kind[PAWN]
    put(pen, (_nearest(target, weak_pawns) - _nearest(origin, weak_pawns)) / 2)
    own_pawns = pieces(after, PAWN, side) & ~bit(target)
    put(pen, (_nearest(target, own_pawns) - _nearest(origin, own_pawns)) / 2)
    files, ranks = abs((target & 7) - (their_king & 7)), abs((target >> 3) - (their_king >> 3))
    flag(pen, kind == KING and files + ranks == 2)  # the opposition
    flag(pen, kind == KING and files & 1 == 0 and ranks & 1 == 0)
    put(pen, popcount(position.castling) - popcount(after.castling))
    minors, home = after.kinds[KNIGHT] | after.kinds[BISHOP], relative_rank(0, side)
    count_of(pen, minors & after.colours[side] & home, 0.5)
    flag(pen, has(ahead(own_pawns, side), target))
    flag(pen, kind == PAWN and has(west(own_pawns) | east(own_pawns), target))
    count_of(pen, pawns_attack(bit(target), side) & own_pawns if kind == PAWN else NOWHERE, 1.0)
    put(pen, popcount(after.pinned) - popcount(position.pinned) * 0.5)
    flag(pen, has(position.pinned, origin))
    return pen.column
