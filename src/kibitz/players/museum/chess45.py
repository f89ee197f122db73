"""Chess 4.5: full width, one ply deeper at a time."""

import chess

from kibitz.native import bit, has, inline, kernel, lowest, popcount, without_lowest
from kibitz.players.museum.features import files_of, pawn_structure, trade_bonus
from kibitz.players.museum.program import Program
from kibitz.players.museum.squares import Table, fill, material, textbook
from kibitz.rules.attacks import bishop_attacks, king_attacks, knight_attacks, pawns_attack, piece_attacks, rook_attacks
from kibitz.rules.pieces import BISHOP, KNIGHT, PAWN, QUEEN, ROOK, relative
from kibitz.rules.position import Position, king_square, occupancy, pieces
from kibitz.search.period.alphabeta import evaluate
from kibitz.search.period.ideas import KILLERS, TRANSPOSITIONS
from kibitz.search.period.root import deepen, sweep
from kibitz.search.period.tree import Tree, for_mover

VALUES = 100, 325, 350, 500, 900


@inline
def _tropism(square: int, king: int) -> int:
    return min(abs((square & 7) - (king & 7)), abs((square >> 3) - (king >> 3)))


@kernel
def heavy_pieces(position: Position, colour: int) -> float:
    """The published terms for rooks and queens."""
    occupied, king, score = occupancy(position), king_square(position, colour ^ 1), 0.0
    rest = rooks = pieces(position, ROOK, colour)
    while rest:
        square = lowest(rest)
        rest, reach, file = without_lowest(rest), rook_attacks(square, occupied), files_of(bit(square))
        score += 1.6 * (popcount(reach) - _tropism(square, king)) + (8 if reach & rooks else 0)
        score += 0 if file & pieces(position, PAWN, colour) else 3 if file & position.kinds[PAWN] else 8
        score += 22 if relative(square, colour) >> 3 == 6 else 0
    queens, unsafe = pieces(position, QUEEN, colour), pawns_attack(pieces(position, PAWN, colour ^ 1), colour ^ 1)
    rest = (position.kinds[KNIGHT] | position.kinds[BISHOP]) & position.colours[colour ^ 1]
    while queens and rest:
        square = lowest(rest)
        unsafe |= knight_attacks(square) if has(position.kinds[KNIGHT], square) else bishop_attacks(square, occupied)
        rest = without_lowest(rest)
    while queens:
        square = lowest(queens)
        score += 0.8 * (popcount(piece_attacks(QUEEN, square, occupied) & ~unsafe) - _tropism(square, king))
        queens = without_lowest(queens)
    return score


@inline
def _mop_up(position: Position, loser: int) -> float:
    hunted, hunter = king_square(position, loser), king_square(position, loser ^ 1)
    file, rank = hunted & 7, hunted >> 3
    apart = abs(file - (hunter & 7)) + abs(rank - (hunter >> 3))
    return 4.7 * (max(3 - file, file - 4) + max(3 - rank, rank - 4)) + 1.6 * (14 - apart)


@inline
def _side(position: Position, colour: int) -> float:
    if not without_lowest(position.colours[colour ^ 1]):
        return _mop_up(position, colour ^ 1) + pawn_structure(position, colour)
    shelter = popcount(king_attacks(king_square(position, colour)) & pieces(position, PAWN, colour))
    return (
        heavy_pieces(position, colour)
        + pawn_structure(position, colour)
        + (6 * shelter if pieces(position, QUEEN, colour ^ 1) else 0)
    )


@kernel
def _evaluate(tree: Tree, ply: int, alpha: int, beta: int) -> int:
    position, lead = tree.positions[ply], tree.frames[ply].balance
    return for_mover(position, lead + trade_bonus(position, lead) + int(_side(position, 0) - _side(position, 1)))


def _table(board: chess.Board) -> Table:
    table = textbook(board, VALUES)
    table[ROOK : QUEEN + 1] = material(VALUES)[ROOK : QUEEN + 1]
    return table


PROGRAM = Program(
    {evaluate: _evaluate, **TRANSPOSITIONS, **KILLERS},
    lambda board, knowledge: fill(knowledge, board, _table),
    lambda root: deepen(root, sweep),
)
