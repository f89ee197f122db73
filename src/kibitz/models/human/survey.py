"""What a player sees at a glance of one side: its attacks, threats, pins, pawns and checks."""

from kibitz.evaluation.terms import front_span, passed_pawns
from kibitz.native import U64, Struct, bit, has, inline, kernel, lowest, popcount, without_lowest
from kibitz.rules.attacks import east, king_attacks, pawns_attack, piece_attacks, west
from kibitz.rules.draws import has_legal_move
from kibitz.rules.exchange import exchange_at_least, threat_on
from kibitz.rules.making import make
from kibitz.rules.movegen import is_legal
from kibitz.rules.moves import NORMAL, move_of
from kibitz.rules.pieces import BISHOP, KING, KNIGHT, NOWHERE, PAWN, QUEEN, ROOK
from kibitz.rules.position import Position, king_square, occupancy, pieces


class Side(Struct):
    attacks: U64
    prey: U64  # enemy men that it would gain by capturing
    passed: U64
    threat: int  # the largest such gain
    second_threat: int
    mobility: int
    pressure: int  # attacks next to the enemy king
    pins: int  # and skewers
    doubled: int
    isolated: int


@inline
def _survey_pieces(position: Position, colour: int, side: Side) -> None:
    own, enemy, occupied = position.colours[colour], position.colours[colour ^ 1], occupancy(position)
    zone = king_attacks(king_square(position, colour ^ 1))
    safe = ~own & ~pawns_attack(position.kinds[PAWN] & enemy, colour ^ 1)
    attacks = pawns_attack(position.kinds[PAWN] & own, colour)
    mobility, pressure, pins, dearer = 0, popcount(attacks & zone), 0, position.kinds[KING]
    for kind in (QUEEN, ROOK, BISHOP, KNIGHT):
        rest = position.kinds[kind] & own
        while rest:
            reach = piece_attacks(kind, lowest(rest), occupied)
            attacks, mobility, pressure = (
                attacks | reach,
                mobility + popcount(reach & safe),
                pressure + popcount(reach & zone),
            )
            shields = reach & enemy & ~position.kinds[PAWN]
            if shields:
                pins += popcount(piece_attacks(kind, lowest(rest), occupied ^ shields) & ~reach & dearer & enemy)
            rest = without_lowest(rest)
        dearer |= position.kinds[kind]
    side.attacks = attacks | king_attacks(king_square(position, colour))
    side.mobility, side.pressure, side.pins = mobility, pressure, pins


@kernel
def survey(position: Position, colour: int, side: Side) -> None:
    _survey_pieces(position, colour, side)
    side.prey, side.threat, side.second_threat = NOWHERE, 0, 0
    targets = side.attacks & position.colours[colour ^ 1] & ~position.kinds[KING]
    while targets:
        gain = threat_on(position, lowest(targets), colour)
        if gain:
            side.prey |= bit(lowest(targets))
            side.threat, side.second_threat = max(side.threat, gain), max(side.second_threat, min(side.threat, gain))
        targets = without_lowest(targets)
    pawns = pieces(position, PAWN, colour)
    files = pawns | front_span(pawns, 0) | front_span(pawns, 1)
    side.passed, side.doubled = passed_pawns(position, colour), popcount(pawns & front_span(pawns, colour))
    side.isolated = popcount(pawns & ~west(files) & ~east(files))


@kernel
def safe_checks(position: Position, guarded: U64) -> tuple[int, int]:
    """How many direct checks by pieces the mover has that lose nothing, and how many of them mate."""
    side, occupied, after, checks, mates = position.side, occupancy(position), Position(), 0, 0
    for kind in range(KNIGHT, KING):
        spots = piece_attacks(kind, king_square(position, side ^ 1), occupied) & ~position.colours[side]
        rest = pieces(position, kind, side)
        while rest:
            targets = piece_attacks(kind, lowest(rest), occupied) & spots
            while targets:
                move = move_of(lowest(rest), lowest(targets), NORMAL)
                is_safe = not has(guarded, lowest(targets)) or exchange_at_least(position, move, 0)
                if is_safe and is_legal(position, move):
                    make(position, move, after)
                    checks, mates = checks + 1, mates + int(not has_legal_move(after))
                targets = without_lowest(targets)
            rest = without_lowest(rest)
    return checks, mates
