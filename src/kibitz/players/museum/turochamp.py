"""Turochamp, by Turing's rules of 1953."""

import math
from collections.abc import Iterator

from kibitz.native import U16, Array, bit, inline, kernel, lowest, popcount, without_lowest
from kibitz.players.museum.program import Program
from kibitz.rules.attacks import piece_attacks
from kibitz.rules.draws import has_legal_move
from kibitz.rules.making import make, pass_turn
from kibitz.rules.movegen import legal_moves
from kibitz.rules.moves import CASTLING, NO_MOVE, MoveList, flag_of, origin_of, target_of
from kibitz.rules.pieces import KING, KNIGHT, NO_KIND, PAWN, QUEEN, ROOK, kind_of, relative
from kibitz.rules.position import Position, attackers, king_square, occupancy, pieces, victim_of
from kibitz.search.period.alphabeta import evaluate, may_stand, select_lively
from kibitz.search.period.root import Found, Root, sweep
from kibitz.search.period.tree import Candidates, Tree

HALF_PAWNS = 2, 6, 7, 10, 20, 2000
RATIO_SCALE = 4000
"""A ratio's logarithm orders positions as the ratio does, and is the same for both sides but for its sign."""


@inline
def _material(position: Position, colour: int) -> int:
    total = 1  # so that a bare king has a ratio
    for kind in range(KING):
        total += HALF_PAWNS[kind] * popcount(pieces(position, kind, colour))
    return total


@kernel
def _ratio(tree: Tree, ply: int, alpha: int, beta: int) -> int:
    position = tree.positions[ply]
    return int(RATIO_SCALE * math.log(_material(position, position.side) / _material(position, position.side ^ 1)))


@kernel
def _mates(position: Position, move: int) -> bool:
    after = Position()
    make(position, move, after)
    return bool(after.checkers) and not has_legal_move(after)


@kernel
def _is_considerable(tree: Tree, ply: int, move: int) -> bool:
    position, target, last = tree.positions[ply], target_of(move), tree.frames[ply].last_move
    victim = victim_of(position, move)
    if victim != NO_KIND:
        is_recapture = last != NO_MOVE and target == target_of(last)
        is_recapture = is_recapture and victim_of(tree.positions[ply - 1], last) != NO_KIND
        is_undefended = not attackers(position, target, position.side ^ 1, occupancy(position) ^ bit(origin_of(move)))
        if is_recapture or is_undefended or HALF_PAWNS[victim] > HALF_PAWNS[kind_of(position.board[origin_of(move)])]:
            return True
    return _mates(position, move)


@kernel
def _select_considerable(tree: Tree, ply: int, candidates: Candidates) -> None:
    moves, candidates.count = candidates.moves, 0
    for index in range(legal_moves(tree.positions[ply], moves)):
        if _is_considerable(tree, ply, moves[index]):
            moves[candidates.count] = moves[index]
            candidates.count += 1


@kernel
def _has_other_move(tree: Tree, ply: int) -> bool:
    moves = MoveList().moves
    for index in range(legal_moves(tree.positions[ply], moves)):
        if not _is_considerable(tree, ply, moves[index]):
            return True
    return False


@inline
def _tenths_of_root(count: int) -> int:
    return int(10 * math.sqrt(count) + 0.5)


@kernel
def _mobility(position: Position, square: int, moves: Array[U16], count: int) -> int:
    """Captures count twice, and castling not at all."""
    total = 0
    for index in range(count):
        if origin_of(moves[index]) == square and flag_of(moves[index]) != CASTLING:
            total += 1 + int(victim_of(position, moves[index]) != NO_KIND)
    return _tenths_of_root(total)


@kernel
def position_play(before: Position, move: int) -> int:
    """In tenths, for the side that has just made `move`."""
    after, position, moves, side = Position(), Position(), MoveList().moves, before.side
    make(before, move, after)
    pass_turn(after, position)
    own, occupied, count = position.colours[side], occupancy(position), legal_moves(position, moves)
    exposed = piece_attacks(QUEEN, king_square(position, side), occupied) & ~own
    total, rest = -_tenths_of_root(popcount(exposed) + popcount(exposed & occupied)), own
    while rest:
        square = lowest(rest)
        rest, kind, guards = (
            without_lowest(rest),
            kind_of(position.board[square]),
            attackers(position, square, side, occupied),
        )
        if kind == PAWN:
            total += 2 * ((relative(square, side) >> 3) - 1) + (3 if guards & ~position.kinds[PAWN] else 0)
        else:
            total += _mobility(position, square, moves, count)
        if KNIGHT <= kind <= ROOK and guards:
            total += 15 if without_lowest(guards) else 10
    may_castle = threatens_mate = False
    for index in range(count):
        may_castle = may_castle or flag_of(moves[index]) == CASTLING
        threatens_mate = threatens_mate or (not after.checkers and _mates(position, moves[index]))
    total += 30 if flag_of(move) == CASTLING else 20 if may_castle else 10 if position.castling & own else 0
    return total + (5 if after.checkers else 10 if threatens_mate else 0)


def _think(root: Root) -> Iterator[Found]:
    """Position play only breaks ties, so in its order a later move must be strictly better in material."""
    return sweep(root, sorted(root.moves, key=lambda move: -position_play(root.position, move)), 2)


PROGRAM = Program(
    {evaluate: _ratio, select_lively: _select_considerable, may_stand: _has_other_move},
    lambda *_: None,
    _think,
    entries=3,
    kernels=(position_play,),
)
