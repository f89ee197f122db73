"""Mac Hack VI: a search of fixed shape, over the moves that look plausible."""

import chess

from kibitz.native import U64, bit, inline, kernel, popcount, unsigned
from kibitz.players.museum.features import pawn_structure, trade_bonus
from kibitz.players.museum.program import Program
from kibitz.players.museum.squares import CENTRALITY, RANKS, Table, fill, material
from kibitz.rules.attacks import king_attacks, pawn_attacks, piece_attacks
from kibitz.rules.exchange import exchange_value, threat_on
from kibitz.rules.movegen import legal_moves
from kibitz.rules.moves import CASTLING, flag_of, origin_of, target_of
from kibitz.rules.pieces import KING, NO_KIND, PAWN, QUEEN, kind_of, relative
from kibitz.rules.position import Position, king_square, occupancy, victim_of
from kibitz.search.period.alphabeta import HINT_RANK, evaluate, select
from kibitz.search.period.ideas import TRANSPOSITIONS
from kibitz.search.period.root import sweep
from kibitz.search.period.tree import Candidates, Tree, for_mover, take_best

WIDTHS = 15, 15, 9, 9, 7
VALUES = 128, 416, 448, 640, 1248
CENTRE, WIDER_CENTRE = unsigned(int(chess.BB_CENTER)), unsigned(0x0000_3C3C_3C3C_0000)


@inline
def _attacks(position: Position, kind: int, square: int, occupied: U64) -> U64:
    return pawn_attacks(square, position.side) if kind == PAWN else piece_attacks(kind, square, occupied)


@inline
def _importance(position: Position, squares: U64) -> int:
    enemy = position.side ^ 1
    near_king, targets = king_attacks(king_square(position, enemy)), position.colours[enemy]
    central = popcount(squares & WIDER_CENTRE) + popcount(squares & CENTRE)
    return popcount(squares) + 2 * central + 4 * popcount(squares & near_king) + 5 * popcount(squares & targets)


@kernel
def _plausibility(position: Position, move: int) -> tuple[int, bool]:
    """And whether the move is a safe check."""
    if flag_of(move) == CASTLING:
        return 40, False
    origin, target, occupied = origin_of(move), target_of(move), occupancy(position)
    kind, won = kind_of(position.board[origin]), exchange_value(position, move)
    reach = _attacks(position, kind, target, occupied ^ bit(origin))
    gain = _importance(position, reach) - _importance(position, _attacks(position, kind, origin, occupied))
    if kind == PAWN:
        gain += 2 * (relative(target, position.side) >> 3) + 8 * popcount(bit(target) & CENTRE)
    elif kind >= QUEEN:  # or the queen would be out at once, and the king after her
        gain = gain // 3 - (10 if kind == KING and position.kinds[QUEEN] else 0)
    saved = 0 if kind == KING else threat_on(position, origin, position.side ^ 1)
    checks = reach & bit(king_square(position, position.side ^ 1))
    return gain + won + saved + (30 if victim_of(position, move) != NO_KIND else 0), bool(checks) and won >= 0


@kernel
def _select_plausible(tree: Tree, ply: int, candidates: Candidates) -> None:
    """Beyond the width go all safe checks, all evasions, and in the first two plies all captures."""
    position, moves, ranks = tree.positions[ply], candidates.moves, candidates.ranks
    candidates.count = legal_moves(position, moves)
    for index in range(candidates.count):
        worth, is_safe_check = _plausibility(position, moves[index])
        is_exempt = (
            is_safe_check or bool(position.checkers) or (ply < 2 and victim_of(position, moves[index]) != NO_KIND)
        )
        ranks[index] = 2 * (HINT_RANK if moves[index] == tree.frames[ply].hint else worth) + int(is_exempt)
    kept = min(WIDTHS[min(ply, len(WIDTHS) - 1)], candidates.count)
    for index in range(kept):
        take_best(candidates, index)
    for index in range(kept, candidates.count):
        if ranks[index] & 1:
            moves[kept], ranks[kept] = moves[index], ranks[index]
            kept += 1
    candidates.count = kept


@kernel
def _evaluate(tree: Tree, ply: int, alpha: int, beta: int) -> int:
    position, lead = tree.positions[ply], tree.frames[ply].balance
    return for_mover(
        position, lead + trade_bonus(position, lead) + pawn_structure(position, 0) - pawn_structure(position, 1)
    )


def _table(board: chess.Board) -> Table:
    table = material(VALUES)
    table[PAWN] += CENTRALITY == 6
    table[KING] -= 8 * RANKS * bool(board.pieces_mask(chess.QUEEN, chess.BLACK))
    return table


PROGRAM = Program(
    {select: _select_plausible, evaluate: _evaluate, **TRANSPOSITIONS},
    lambda board, knowledge: fill(knowledge, board, _table),
    lambda root: sweep(root, root.candidates(), len(WIDTHS)),
    VALUES[PAWN],
    entries=1 << 15,
)
