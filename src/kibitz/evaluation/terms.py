"""The handcrafted terms: what is counted on the board. Each has a middlegame weight and an endgame weight."""

from kibitz.native import I32, U64, Array, Struct, bit, has, inline, kernel, lowest, popcount, without_lowest
from kibitz.rules.attacks import (
    ahead,
    bishop_attacks,
    east,
    king_attacks,
    knight_attacks,
    pawns_attack,
    piece_attacks,
    rook_attacks,
    west,
)
from kibitz.rules.pieces import (
    BISHOP,
    DARK_SQUARES,
    FILE_A,
    KING,
    KNIGHT,
    NOWHERE,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    distance,
    forward,
    kind_of,
    relative,
)
from kibitz.rules.position import Position, attacked, king_square, occupancy, pieces

TOPICS: list[str] = []
"""For each term, what a player would call its subject."""


def _terms(topic: str, count: int = 1) -> int:
    TOPICS.extend([topic] * count)
    return len(TOPICS) - count


MATERIAL = _terms("material", 5)  # by kind
BISHOP_PAIR = _terms("the bishop pair")
PLACEMENT = _terms("piece placement", 6 * 32)  # by kind, rank and distance from the edge
OUTPOST = _terms("piece placement", 2)
BAD_BISHOP = _terms("piece placement")
ROOK_FILE = _terms("piece placement", 2)  # half open, open
MOBILITY = _terms("piece activity", 4 * 28)  # by kind and safe squares
DOUBLED, ISOLATED = _terms("pawn structure"), _terms("pawn structure")
SUPPORTED, PHALANX = _terms("pawn structure", 8), _terms("pawn structure", 8)  # by rank, as are the next four
PASSED, PASSED_FREE = _terms("passed pawns", 8), _terms("passed pawns", 8)
PASSED_ESCORT, PASSED_PURSUER = _terms("passed pawns", 8), _terms("passed pawns", 8)
SHELTER, STORM = _terms("king safety", 16), _terms("king safety", 16)  # by own file or not, and the nearest pawn's rank
KING_ATTACKS, SAFE_CHECKS = _terms("king safety", 4), _terms("king safety", 4)  # by kind
KING_ATTACKERS = _terms("king safety", 2 * 5)  # by having a queen, and number
THREAT = _terms("threats", 4 * 6)  # by attacker, up to a rook, and victim
HANGING = _terms("threats")
TEMPO = _terms("the move")
TERMS = len(TOPICS)

OPENING_PHASE = 24


class Sheet(Struct):
    """Where terms are tallied. A weight holds the endgame's in its upper half and the middlegame's in its lower."""

    numbers: Array[I32]
    total: int
    sign: int


@inline
def tally(sheet: Sheet, term: int, count: int) -> None:
    """Add to the total, with `numbers` as the weights."""
    sheet.total += sheet.sign * count * sheet.numbers[term]


@inline
def record(sheet: Sheet, term: int, count: int) -> None:
    """Bound in place of `tally`, this leaves White's count of each term, less Black's, in `numbers`."""
    sheet.numbers[term] += sheet.sign * count


@inline
def phase_of(position: Position) -> int:
    """From OPENING_PHASE with all the pieces, to 0 with none."""
    minors = popcount(position.kinds[KNIGHT] | position.kinds[BISHOP])
    return min(minors + 2 * popcount(position.kinds[ROOK]) + 4 * popcount(position.kinds[QUEEN]), OPENING_PHASE)


@inline
def front_span(squares: U64, colour: int) -> U64:
    """All the squares ahead of these, as `colour` plays."""
    squares = ahead(squares, colour)
    for step in (8, 16, 32):
        squares |= squares << step if colour == WHITE else squares >> step
    return squares


@inline
def passed_pawns(position: Position, colour: int) -> U64:
    theirs = pieces(position, PAWN, colour ^ 1)
    return pieces(position, PAWN, colour) & ~front_span(theirs | west(theirs) | east(theirs), colour ^ 1)


@inline
def _place(sheet: Sheet, kind: int, square: int, colour: int) -> None:
    tally(sheet, PLACEMENT + 32 * kind + 4 * (relative(square, colour) >> 3) + min(square & 7, ~square & 7), 1)


@kernel
def _survey_pawns(sheet: Sheet, position: Position, colour: int, unsafe: U64) -> None:
    pawns, passed = pieces(position, PAWN, colour), passed_pawns(position, colour)
    files = pawns | front_span(pawns, 0) | front_span(pawns, 1)
    tally(sheet, DOUBLED, popcount(pawns & front_span(pawns, colour)))
    tally(sheet, ISOLATED, popcount(pawns & ~west(files) & ~east(files)))
    rest = pawns
    while rest:
        square = lowest(rest)
        rest = without_lowest(rest)
        rank, stop = relative(square, colour) >> 3, square + forward(colour)
        _place(sheet, PAWN, square, colour)
        tally(sheet, SUPPORTED + rank, int(has(pawns_attack(pawns, colour), square)))
        tally(sheet, PHALANX + rank, int(has(west(pawns), square)))
        if has(passed, square):
            tally(sheet, PASSED + rank, 1)
            tally(sheet, PASSED_FREE + rank, int(not has(occupancy(position) | unsafe, stop)))
            tally(sheet, PASSED_ESCORT + rank, distance(king_square(position, colour), stop))
            tally(sheet, PASSED_PURSUER + rank, distance(king_square(position, colour ^ 1), stop))


@inline
def _threaten(sheet: Sheet, position: Position, attacker: int, victims: U64) -> None:
    while victims:
        tally(sheet, THREAT + 6 * attacker + kind_of(position.board[lowest(victims)]), 1)
        victims = without_lowest(victims)


@kernel
def _survey_pieces(sheet: Sheet, position: Position, colour: int, unsafe: U64) -> None:
    own, enemy, occupied = position.colours[colour], position.colours[colour ^ 1], occupancy(position)
    pawns, their_pawns = position.kinds[PAWN] & own, position.kinds[PAWN] & enemy
    king, guarded = king_square(position, colour ^ 1), pawns_attack(their_pawns, colour ^ 1)
    outposts = pawns_attack(pawns, colour) & ~guarded & ~front_span(guarded, colour ^ 1)
    diagonals, straights, attackers = bishop_attacks(king, occupied), rook_attacks(king, occupied), 0
    checks = knight_attacks(king), diagonals, straights, diagonals | straights
    _threaten(sheet, position, PAWN, pawns_attack(pawns, colour) & enemy & ~their_pawns)
    for kind in range(KNIGHT, KING):
        rest, index = position.kinds[kind] & own, kind - KNIGHT
        while rest:
            square = lowest(rest)
            rest = without_lowest(rest)
            reach = piece_attacks(kind, square, occupied)
            _place(sheet, kind, square, colour)
            tally(sheet, MOBILITY + 28 * index + popcount(reach & ~guarded & ~pawns), 1)
            tally(sheet, KING_ATTACKS + index, popcount(reach & king_attacks(king)))
            tally(sheet, SAFE_CHECKS + index, popcount(reach & checks[index] & ~unsafe & ~own))
            attackers += int(reach & king_attacks(king) != NOWHERE)
            if kind <= BISHOP:
                tally(sheet, OUTPOST + index, int(has(outposts, square)))
            if kind == BISHOP:
                tally(
                    sheet, BAD_BISHOP, popcount(pawns & (DARK_SQUARES if has(DARK_SQUARES, square) else ~DARK_SQUARES))
                )
            if kind == ROOK and not pawns & FILE_A << (square & 7):
                tally(sheet, ROOK_FILE + int(not their_pawns & FILE_A << (square & 7)), 1)
            if kind <= ROOK:
                _threaten(sheet, position, kind, reach & enemy & ~guarded)
    tally(sheet, KING_ATTACKERS + (5 if position.kinds[QUEEN] & own else 0) + min(attackers, 4), 1)


@inline
def _nearest_rank(pawns: U64, colour: int) -> int:
    """The rank of the rearmost of `pawns` as `colour` counts, or 0 for none."""
    rank = 8
    while pawns:
        rank = min(rank, relative(lowest(pawns), colour) >> 3)
        pawns = without_lowest(pawns)
    return rank & 7


@kernel
def _survey_king(sheet: Sheet, position: Position, colour: int) -> None:
    king = king_square(position, colour)
    _place(sheet, KING, king, colour)
    centre = min(max(king & 7, 1), 6)
    for file in range(centre - 1, centre + 2):
        level = bit(king & 56 | file)
        pawns, own_file = position.kinds[PAWN] & (level | front_span(level, colour)), 8 * int(file == king & 7)
        tally(sheet, SHELTER + own_file + _nearest_rank(pawns & position.colours[colour], colour), 1)
        tally(sheet, STORM + own_file + _nearest_rank(pawns & position.colours[colour ^ 1], colour), 1)


@kernel
def survey(sheet: Sheet, position: Position) -> None:
    """Tally every term, White's for and Black's against."""
    control = attacked(position, 0, occupancy(position)), attacked(position, 1, occupancy(position))
    for colour in range(2):
        sheet.sign, unsafe = 1 - 2 * colour, control[colour ^ 1]
        for kind in range(KING):
            tally(sheet, MATERIAL + kind, popcount(pieces(position, kind, colour)))
        tally(sheet, BISHOP_PAIR, int(popcount(pieces(position, BISHOP, colour)) > 1))
        tally(sheet, HANGING, popcount(position.colours[colour ^ 1] & control[colour] & ~unsafe))
        tally(sheet, TEMPO, int(position.side == colour))
        _survey_pawns(sheet, position, colour, unsafe)
        _survey_pieces(sheet, position, colour, unsafe)
        _survey_king(sheet, position, colour)
