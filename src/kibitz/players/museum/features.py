"""Things on the board that several programs count."""

from kibitz.evaluation.terms import front_span, passed_pawns
from kibitz.native import U64, inline, kernel, popcount
from kibitz.rules.attacks import ahead, east, pawns_attack, west
from kibitz.rules.pieces import BISHOP, KNIGHT, PAWN, QUEEN, ROOK, relative_rank
from kibitz.rules.position import Position, pieces


@inline
def files_of(squares: U64) -> U64:
    return squares | front_span(squares, 0) | front_span(squares, 1)


@kernel
def pawn_structure(position: Position, colour: int) -> int:
    """In centipawns: isolated, doubled and backward pawns lose, and passed ones gain as they advance."""
    pawns, passed = pieces(position, PAWN, colour), passed_pawns(position, colour)
    files, guards = files_of(pawns), pawns_attack(pawns, colour)
    barred = pawns_attack(pieces(position, PAWN, colour ^ 1), colour ^ 1)
    score = -12 * popcount(pawns & ~west(files) & ~east(files)) - 10 * popcount(pawns & front_span(pawns, colour))
    score -= 6 * popcount(ahead(pawns, colour) & barred & ~guards & ~front_span(guards, colour))
    if passed:
        for rank in range(1, 7):
            score += 2 * rank * rank * popcount(passed & relative_rank(rank, colour))
    return score


@kernel
def trade_bonus(position: Position, lead: int) -> int:
    """For White, who leads by `lead`: the side ahead gains as pieces leave the board, and as it keeps its pawns."""
    minors = popcount(position.kinds[KNIGHT] | position.kinds[BISHOP])
    left = minors + 2 * popcount(position.kinds[ROOK]) + 4 * popcount(position.kinds[QUEEN])
    pawns = popcount(pieces(position, PAWN, int(lead < 0)))
    return int(min(max(lead, -500), 500) * max(24 - left, 0) * pawns / (pawns + 1) / 120)
