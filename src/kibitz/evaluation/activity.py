"""Inputs that depend on what the men attack: threats, mobility, passed pawns and the kings' danger.

One layer learns these badly from squares alone. Each is a man on his square in some state, numbered
`state * FEATURES + (piece << 6 | square)`.
"""

from typing import Annotated

from kibitz.evaluation.features import FEATURES
from kibitz.evaluation.terms import passed_pawns
from kibitz.native import U16, U64, Array, Struct, has, inline, lowest, popcount, without_lowest
from kibitz.rules.attacks import bishop_attacks, king_attacks, knight_attacks, pawns_attack, piece_attacks, rook_attacks
from kibitz.rules.pieces import BISHOP, KING, KNIGHT, NOWHERE, PAWN, QUEEN, ROOK, forward, piece_of
from kibitz.rules.position import Position, king_square, occupancy, pieces

# A piece's states. Passed pawns and kings, which have no use for some, give them their own meanings.
_MOBILITY, _THREATENED, _AT_KING, _LOOSE, _STATES = 0, 8, 16, 19, 20
_PASSED, _FLIGHTS, _WEAK_SQUARES, _SAFE_CHECKS = 0, 0, 4, 8
ACTIVITIES = _STATES * FEATURES


class Activity(Struct):
    count: int
    features: Annotated[Array[U16], 100]  # three for each man, and one that is written but not counted


class _Attacks(Struct):
    by_kind: Annotated[Array[Array[U64]], 2, 6]  # a king's entry is for all the other men


@inline
def _note(activity: Activity, count: int, state: int, piece: int, square: int) -> int:
    activity.features[count] = state * FEATURES + (piece << 6 | square)
    return count + 1


@inline
def _pieces(
    position: Position, colour: int, kind: int, step: int, attacks: _Attacks, activity: Activity, count: int
) -> int:
    """Each safe square adds `step` sixteenths to a piece's mobility."""
    safe = ~position.colours[colour] & ~attacks.by_kind[colour ^ 1][PAWN]
    ring, piece = king_attacks(king_square(position, colour ^ 1)), piece_of(kind, colour)
    rest, seen = pieces(position, kind, colour), NOWHERE
    while rest:
        square = lowest(rest)
        squares = piece_attacks(kind, square, occupancy(position))
        count = _note(activity, count, _MOBILITY + min(popcount(squares & safe) * step + 8 >> 4, 7), piece, square)
        _note(activity, count, _AT_KING - 1 + min(popcount(squares & ring), 3), piece, square)
        count += int(squares & ring != NOWHERE)
        rest, seen = without_lowest(rest), seen | squares
    attacks.by_kind[colour][kind] = seen
    attacks.by_kind[colour][KING] |= seen
    return count


@inline
def _mobility(position: Position, colour: int, attacks: _Attacks, activity: Activity, count: int) -> int:
    count = _pieces(position, colour, KNIGHT, 16, attacks, activity, count)
    count = _pieces(position, colour, BISHOP, 12, attacks, activity, count)
    count = _pieces(position, colour, ROOK, 10, attacks, activity, count)
    return _pieces(position, colour, QUEEN, 6, attacks, activity, count)


@inline
def _covered(position: Position, colour: int, attacks: _Attacks) -> U64:
    return attacks.by_kind[colour][KING] | king_attacks(king_square(position, colour))


@inline
def _threats(position: Position, colour: int, attacks: _Attacks, activity: Activity, count: int) -> int:
    """Men who are attacked, by their least attacker and whether they are defended; and other loose pieces."""
    enemy, defended = attacks.by_kind[colour ^ 1], _covered(position, colour, attacks)
    attacked, by_minor = _covered(position, colour ^ 1, attacks), enemy[PAWN] | enemy[KNIGHT] | enemy[BISHOP]
    rest = position.colours[colour] & ~position.kinds[KING] & (attacked | (~defended & ~position.kinds[PAWN]))
    while rest:
        square = lowest(rest)
        cheapness = int(has(enemy[PAWN], square)) + int(has(by_minor, square))
        cheapness += int(has(by_minor | enemy[ROOK], square))
        state = _THREATENED + 2 * cheapness + int(has(defended, square)) if has(attacked, square) else _LOOSE
        count, rest = _note(activity, count, state, position.board[square], square), without_lowest(rest)
    rest = passed_pawns(position, colour)
    while rest:
        stop = lowest(rest) + forward(colour)
        state = _PASSED + 4 * int(has(occupancy(position), stop)) + 2 * int(has(attacked, stop))
        count = _note(activity, count, state + int(has(defended, stop)), piece_of(PAWN, colour), lowest(rest))
        rest = without_lowest(rest)
    return count


@inline
def _king(position: Position, colour: int, attacks: _Attacks, activity: Activity, count: int) -> int:
    king, piece, enemy = king_square(position, colour), piece_of(KING, colour), attacks.by_kind[colour ^ 1]
    ring, attacked = king_attacks(king), _covered(position, colour ^ 1, attacks)
    flights = popcount(ring & ~position.colours[colour] & ~attacked)
    count = _note(activity, count, _FLIGHTS + min(flights, 3), piece, king)
    weak = popcount(ring & attacked & ~attacks.by_kind[colour][KING])
    count = _note(activity, count, _WEAK_SQUARES + min(weak, 3), piece, king)
    safe = ~position.colours[colour ^ 1] & ~_covered(position, colour, attacks)
    diagonal, straight = bishop_attacks(king, occupancy(position)), rook_attacks(king, occupancy(position))
    checks = int(((knight_attacks(king) & enemy[KNIGHT]) | (diagonal & enemy[BISHOP])) & safe != NOWHERE)
    checks += 2 * int(straight & enemy[ROOK] & safe != NOWHERE)
    checks += 4 * int((diagonal | straight) & enemy[QUEEN] & safe != NOWHERE)
    _note(activity, count, _SAFE_CHECKS + checks, piece, king)
    return count + int(checks > 0)


@inline
def list_activity(position: Position, activity: Activity) -> None:
    attacks, count = _Attacks(), 0
    for colour in range(2):
        by_pawns = pawns_attack(pieces(position, PAWN, colour), colour)
        attacks.by_kind[colour][PAWN] = attacks.by_kind[colour][KING] = by_pawns
    for colour in range(2):
        count = _mobility(position, colour, attacks, activity, count)
    for colour in range(2):
        count = _king(position, colour, attacks, activity, _threats(position, colour, attacks, activity, count))
    activity.count = count
