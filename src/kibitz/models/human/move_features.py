"""What the model is told of one legal move. The order of the features is part of the format of its weights."""

import math

from kibitz.evaluation.terms import front_span
from kibitz.models.human.scene import Option, Scene, ago, repetitions
from kibitz.models.human.survey import Side, safe_checks, survey
from kibitz.models.human.tactics import MATE
from kibitz.models.human.writing import (
    OFFSETS,
    Numbering,
    Pen,
    any_of,
    count_of,
    flag,
    gain,
    holds,
    offset,
    prospects,
    put,
    steps,
)
from kibitz.native import I8, I32, U64, Array, Struct, bit, has, inline, kernel, lowest, popcount, without_lowest
from kibitz.rules.attacks import ahead, king_attacks, pawn_attacks, pawns_attack, piece_attacks
from kibitz.rules.exchange import exchange_value, threat_on
from kibitz.rules.making import make, pass_turn
from kibitz.rules.movegen import is_legal
from kibitz.rules.moves import CASTLING, castled_squares, flag_of, is_promotion, origin_of, promoted_to, target_of
from kibitz.rules.pieces import (
    BISHOP,
    FILE_A,
    KNIGHT,
    NO_KIND,
    NO_SQUARE,
    NOWHERE,
    PAWN,
    QUEEN,
    ROOK,
    distance,
    kind_of,
    relative,
)
from kibitz.rules.position import Position, attackers, king_square, occupancy, pieces, victim_of

MOVE_NUMBERS, MOVE_ROWS = 124, 10
_TABLE = Numbering()
_ARRIVAL, _DEPARTURE, _PATH = _TABLE.reserve(12 * 64), _TABLE.reserve(6 * 64), _TABLE.reserve(64 * 64)
_TO_KING, _TO_LAST, _TO_HOME = _TABLE.reserve(6 * OFFSETS), _TABLE.reserve(6 * OFFSETS), _TABLE.reserve(6 * OFFSETS)
_ANSWER, _TARGETS, _GUARDS = _TABLE.reserve(6 * 7**3), _TABLE.reserve(6 * 64), _TABLE.reserve(6 * 64)
_REPLY = _TABLE.reserve(6 * 7 * 7)
MOVE_TABLE = _TABLE.size


class _Step(Struct):
    """A move and the position after it."""

    move: int
    origin: int
    target: int  # the king's, for castling
    kind: int
    victim: int
    reach_before: U64
    reach: U64
    guards: U64  # enemy men that attack the target afterwards
    after: Position
    us: Side
    them: Side


@kernel
def _reach(kind: int, square: int, side: int, occupied: U64) -> U64:
    return pawn_attacks(square, side) if kind == PAWN else piece_attacks(kind, square, occupied)


@inline
def _take_step(step: _Step, position: Position, move: int) -> None:
    side, after = position.side, step.after
    make(position, move, after)
    step.move, step.origin, step.victim = move, origin_of(move), victim_of(position, move)
    step.target = castled_squares(move)[0] if flag_of(move) == CASTLING else target_of(move)
    step.kind = kind_of(position.board[step.origin])
    step.reach_before = _reach(step.kind, step.origin, side, occupancy(position))
    step.reach = _reach(kind_of(after.board[step.target]), step.target, side, occupancy(after))
    step.guards = attackers(after, step.target, side ^ 1, occupancy(after))
    survey(after, side, step.us)
    survey(after, side ^ 1, step.them)


@inline
def _the_move(pen: Pen, position: Position, step: _Step) -> None:
    for kind in range(6):
        flag(pen, step.kind == kind)
    for kind in range(5):
        flag(pen, step.victim == kind)
    flag(pen, is_promotion(step.move) and promoted_to(step.move) == QUEEN)
    flag(pen, is_promotion(step.move) and promoted_to(step.move) != QUEEN)
    flag(pen, flag_of(step.move) == CASTLING)
    any_of(pen, step.after.checkers)
    any_of(pen, step.after.checkers & ~bit(step.target))
    put(pen, ((step.target >> 3) - (step.origin >> 3)) * (1 - 2 * position.side) / 3)
    steps(pen, step.origin, step.target)
    exchange = exchange_value(position, step.move)
    gain(pen, exchange)
    flag(pen, exchange < 0)
    flag(pen, exchange > 0)


@inline
def _its_squares(pen: Pen, scene: Scene, step: _Step) -> None:
    position, after = ago(scene, 0), step.after
    side, kinds = position.side, after.kinds
    own, enemy, minors = after.colours[side], after.colours[side ^ 1], kinds[KNIGHT] | kinds[BISHOP]
    chasers = attackers(position, step.origin, side ^ 1, occupancy(position))
    any_of(pen, chasers & position.kinds[PAWN])
    any_of(pen, chasers & (position.kinds[KNIGHT] | position.kinds[BISHOP]))
    count_of(pen, chasers, 0.7)
    count_of(pen, attackers(position, step.origin, side, occupancy(position)), 0.5)
    gain(pen, threat_on(position, step.origin, side ^ 1) if has(scene.them.prey, step.origin) else 0)
    supporters, their_pawns = attackers(after, step.target, side, occupancy(after)), kinds[PAWN] & enemy
    any_of(pen, step.guards & kinds[PAWN])
    any_of(pen, step.guards & minors)
    any_of(pen, step.guards & (kinds[ROOK] | kinds[QUEEN]))
    count_of(pen, step.guards, 0.7)
    count_of(pen, supporters, 0.5)
    any_of(pen, supporters & kinds[PAWN])
    flag(pen, holds(supporters, scene.recent[1].target))
    flag(pen, holds(chasers, scene.recent[0].target))
    flag(pen, has(pawns_attack(ahead(their_pawns, side ^ 1) & ~occupancy(after), side ^ 1), step.target))
    flag(pen, has(pawns_attack(their_pawns | front_span(their_pawns, side ^ 1), side ^ 1), step.target))
    for kind in range(5):
        any_of(pen, step.reach & enemy & kinds[kind])
    count_of(pen, step.reach & step.us.prey, 1.0)
    any_of(pen, step.reach & scene.them.prey & own)
    count_of(pen, step.reach & own & step.them.attacks, 1.0)
    count_of(pen, step.reach_before & enemy, 0.7)
    any_of(pen, FILE_A << (step.target & 7) & pieces(position, PAWN, side))
    any_of(pen, FILE_A << (step.target & 7) & their_pawns)


@inline
def _changes(pen: Pen, before: Side, after: Side) -> None:
    gain(pen, after.threat)
    gain(pen, after.second_threat)
    put(pen, popcount(after.prey) - popcount(before.prey))
    put(pen, (after.mobility - before.mobility) / 4)
    put(pen, 0.7 * (after.pressure - before.pressure))
    put(pen, after.pins - before.pins)
    put(pen, after.doubled - before.doubled)
    put(pen, after.isolated - before.isolated)
    put(pen, popcount(after.passed) - popcount(before.passed))


@inline
def _next_reach(step: _Step, side: int) -> U64:
    """What the piece could attack after one more safe move."""
    occupied, found = occupancy(step.after) ^ bit(step.target), NOWHERE
    rest = NOWHERE if step.kind == PAWN else step.reach & ~occupied & ~step.them.attacks
    while rest:
        found |= _reach(step.kind, lowest(rest), side, occupied)
        rest = without_lowest(rest)
    return found


@inline
def _its_effects(pen: Pen, scene: Scene, step: _Step) -> None:
    position, after = ago(scene, 0), step.after
    side = position.side
    own, enemy, king = after.colours[side], after.colours[side ^ 1], king_square(after, side ^ 1)
    _changes(pen, scene.us, step.us)
    _changes(pen, scene.them, step.them)
    any_of(pen, step.us.prey & ~scene.us.prey & ~step.reach)
    any_of(pen, step.them.prey & ~scene.them.prey & ~bit(step.target))
    count_of(pen, step.reach_before & ~own, 1 / 6)
    count_of(pen, step.reach & ~own, 1 / 6)
    count_of(pen, step.reach & ~own & ~step.them.attacks, 1 / 4)
    flag(pen, has(step.us.passed, step.target))
    flag(pen, has(front_span(step.them.passed, side ^ 1), step.target))
    put(pen, distance(step.target, king) - distance(step.origin, king))
    home = king_square(position, side)
    put(pen, (distance(step.target, home) - distance(step.origin, home)) / 2)
    put(pen, popcount(own & ~step.us.attacks) - popcount(position.colours[side] & ~scene.us.attacks))
    count_of(pen, king_attacks(king) & ~enemy & ~step.us.attacks, 0.5)
    count_of(pen, step.reach & king_attacks(king), 0.7)
    later = _next_reach(step, side)
    count_of(pen, later & ~step.reach & enemy & ~step.them.attacks, 0.7)
    flag(pen, has(later, king))


@inline
def _was_possible(scene: Scene, step: _Step, back: int) -> bool:
    earlier = ago(scene, back)
    return back <= scene.known and kind_of(earlier.board[step.origin]) == step.kind and is_legal(earlier, step.move)


@inline
def _its_past(pen: Pen, scene: Scene, step: _Step) -> None:
    recent = scene.recent
    for turn in range(3):
        flag(pen, step.target == recent[2 * turn].target)
        flag(pen, step.origin == recent[2 * turn + 1].target)
    flag(pen, step.target == recent[0].origin)
    flag(pen, step.target == recent[1].origin)
    flag(pen, step.target == recent[3].origin)
    flag(pen, step.origin == recent[3].origin and step.target == recent[3].target)
    steps(pen, step.target, recent[0].target)
    steps(pen, step.origin, recent[0].target)
    steps(pen, step.target, recent[1].target)
    flag(pen, holds(step.reach, recent[0].target))
    any_of(pen, scene.them.prey & ~scene.earlier_them.prey & ~step.them.prey)
    flag(pen, has(scene.earlier_us.prey, step.target))
    waited, victim_waited = scene.arrived[step.origin], scene.arrived[step.target] if step.victim != NO_KIND else 0
    put(pen, 2 / math.sqrt(waited) if waited else 0.0)
    put(pen, 2 / math.sqrt(victim_waited + 1) if victim_waited else 0.0)
    was_possible = _was_possible(scene, step, 2)
    flag(pen, was_possible)
    gain(pen, exchange_value(ago(scene, 2), step.move) if was_possible else 0)
    flag(pen, _was_possible(scene, step, 4))
    put(pen, repetitions(scene, step.after.key))


@inline
def _its_tactics(pen: Pen, scene: Scene, step: _Step, option: Option) -> None:
    gain(pen, option.material - scene.lead)
    gain(pen, option.material - scene.best_material)
    flag(pen, option.material == scene.best_material)
    passed, our_checks, our_mates = Position(), 0, 0
    if not step.after.checkers:
        pass_turn(step.after, passed)
        our_checks, our_mates = safe_checks(passed, step.them.attacks)
    their_checks, their_mates = safe_checks(step.after, step.us.attacks)
    put(pen, 0.7 * (our_checks - scene.our_checks))
    put(pen, 0.7 * (their_checks - scene.their_checks))
    flag(pen, our_mates > 0)
    flag(pen, their_mates > 0)
    origin, target = (origin_of(option.reply), target_of(option.reply)) if option.reply else (NO_SQUARE, NO_SQUARE)
    flag(pen, target == step.target)
    flag(pen, option.reply != 0 and origin == scene.recent[0].target)
    steps(pen, origin, target)
    flag(pen, ((target >> 3) - (origin >> 3)) * (2 * step.after.side - 1) > 0)


@inline
def _its_worth(pen: Pen, scene: Scene, option: Option) -> None:
    """By the net, and by the book."""
    better = 0
    for index in range(scene.count):
        better += int(scene.options[index].settled > option.settled)
    flag(pen, option.settled == MATE)
    put(pen, 2 / (1 + better / 2))
    gain(pen, option.settled - scene.best_settled)
    gain(pen, option.settled - scene.passing)
    put(pen, 5 * (prospects(option.settled) - prospects(scene.best_settled)))
    put(pen, (option.static - scene.static) / 150)
    for pool in range(2):
        put(pen, 0.6 * math.log(1 + option.players[pool]) if option.players[pool] > 0 else 0.0)
        put(pen, 3 * option.players[pool] / (scene.players[pool] + 2))
        put(pen, 0.3 * math.log(1 + scene.players[pool]) if scene.players[pool] > 0 else 0.0)


@inline
def _kinds_among(position: Position, squares: U64) -> int:
    kinds = 0
    for kind in range(6):
        kinds |= int(squares & position.kinds[kind] != NOWHERE) << kind
    return kinds


@inline
def _name_rows(rows: Array[I32], scene: Scene, step: _Step, reply: int) -> None:
    after, side, kind, last = step.after, step.after.side ^ 1, step.kind, scene.recent[0]
    origin, target = relative(step.origin, side), relative(step.target, side)
    rows[0], rows[1] = _ARRIVAL + 64 * (2 * kind + side) + target, _DEPARTURE + 64 * kind + origin
    rows[2] = _PATH + 64 * origin + target
    rows[3] = _TO_KING + OFFSETS * kind + offset(step.target, king_square(after, side ^ 1), side)
    rows[4] = _TO_HOME + OFFSETS * kind + offset(step.target, king_square(ago(scene, 0), side), side)
    rows[5] = _ANSWER + 7 * (7 * (7 * kind + step.victim) + last.kind) + last.victim
    rows[6] = _TARGETS + 64 * kind + _kinds_among(after, step.reach & after.colours[side ^ 1])
    rows[7] = _GUARDS + 64 * kind + _kinds_among(after, step.guards)
    replier = kind_of(after.board[origin_of(reply)]) if reply else NO_KIND
    rows[8] = _REPLY + 7 * (7 * kind + replier) + (victim_of(after, reply) if reply else NO_KIND)
    rows[9] = -1 if last.kind == NO_KIND else _TO_LAST + OFFSETS * kind + offset(step.target, last.target, side)


@kernel
def describe_move(scene: Scene, index: int, numbers: Array[I8], rows: Array[I32]) -> int:
    """Returns how many numbers it wrote."""
    pen, step, option = Pen(), _Step(), scene.options[index]
    pen.row, pen.column = numbers, 0
    _take_step(step, ago(scene, 0), scene.moves[index])
    _the_move(pen, ago(scene, 0), step)
    _its_squares(pen, scene, step)
    _its_effects(pen, scene, step)
    _its_past(pen, scene, step)
    _its_tactics(pen, scene, step, option)
    _its_worth(pen, scene, option)
    _name_rows(rows, scene, step, option.reply)
    return pen.column
