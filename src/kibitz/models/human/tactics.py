"""Small searches with no memory, so that a position's features never depend on what was searched before."""

from typing import Annotated

from kibitz.evaluation.evaluator import Evaluator
from kibitz.evaluation.nnue import evaluate_net
from kibitz.native import U16, Array, Struct, inline, kernel, popcount
from kibitz.rules.draws import is_dead
from kibitz.rules.exchange import exchange_at_least, value_of
from kibitz.rules.making import make
from kibitz.rules.movegen import add_noisy_moves, add_quiet_moves
from kibitz.rules.moves import NO_MOVE, MoveList, is_promotion, origin_of, promoted_to
from kibitz.rules.pieces import KING, QUEEN
from kibitz.rules.position import Position, pieces, victim_of

MATE, DEEPEST = 10_000, 10
_HOPE = 250
"""What a capture may gain for the net, beside thrice its victim's value."""


class Lookahead(Struct):
    evaluator: Evaluator
    line: Annotated[Array[Position], DEEPEST + 1]
    best: Annotated[Array[U16], DEEPEST + 1]  # the move that last raised alpha at each ply
    budget: int  # moves that may still be made


@kernel
def material(position: Position) -> int:
    """The mover's lead."""
    lead = 0
    for kind in range(KING):
        own, other = pieces(position, kind, position.side), pieces(position, kind, position.side ^ 1)
        lead += value_of(kind) * (popcount(own) - popcount(other))
    return lead


@kernel
def judgement(look: Lookahead, ply: int) -> int:
    """The net's evaluation."""
    if is_dead(look.line[ply]):
        return 0
    return min(max(evaluate_net(look.evaluator, look.line, ply), -MATE // 2), MATE // 2)


@inline
def _appeal(position: Position, move: int) -> int:
    return value_of(victim_of(position, move)) + 800 * int(is_promotion(move)) - position.board[origin_of(move)]


@kernel
def _sorted_noisy(position: Position, moves: Array[U16]) -> int:
    count = add_noisy_moves(position, moves, 0)
    for index in range(1, count):
        move, place = moves[index], index
        while place and _appeal(position, moves[place - 1]) < _appeal(position, move):
            moves[place], place = moves[place - 1], place - 1
        moves[place] = move
    return count


@inline
def _is_pointless(position: Position, move: int, shortfall: int, by_net: bool) -> bool:
    if is_promotion(move):
        return promoted_to(move) != QUEEN or not exchange_at_least(position, move, 0)
    gain = value_of(victim_of(position, move))
    return (3 * gain + _HOPE if by_net else gain) <= shortfall or not exchange_at_least(position, move, 0)


@kernel
def settle(look: Lookahead, ply: int, alpha: int, beta: int, by_net: bool) -> int:
    """Quiescence, by the net or by material alone."""
    position, moves = look.line[ply], MoveList().moves
    look.best[ply] = NO_MOVE
    is_last = ply == DEEPEST or look.budget <= 0
    stand = -MATE if position.checkers and not is_last else judgement(look, ply) if by_net else material(position)
    if stand >= beta or is_last:
        return stand
    best, count = stand, _sorted_noisy(position, moves)
    for index in range(add_quiet_moves(position, moves, count) if position.checkers else count):
        if position.checkers and index > count + 1 and best > -MATE:
            break
        if not position.checkers and _is_pointless(position, moves[index], max(alpha, best) - stand, by_net):
            continue
        make(position, moves[index], look.line[ply + 1])
        look.budget -= 1
        score = -settle(look, ply + 1, -beta, -max(alpha, best), by_net)
        if score > best:
            best, look.best[ply] = score, moves[index]
            if best >= beta:
                break
    return best


@kernel
def calculate(look: Lookahead, ply: int, depth: int, alpha: int, beta: int) -> int:
    """Alpha-beta by the net, over every move."""
    if depth == 0:
        return settle(look, ply, alpha, beta, True)
    position, moves, best, best_move = look.line[ply], MoveList().moves, -MATE, NO_MOVE
    noisy = _sorted_noisy(position, moves)
    count = add_quiet_moves(position, moves, noisy)
    if count == 0:
        return -MATE if position.checkers else 0
    for index in range(1, count):
        if moves[index] == look.best[ply]:  # what answered the last move often answers this one
            moves[0], moves[index] = moves[index], moves[0]
    for index in range(count):
        if look.budget <= 0 and index:
            break
        make(position, moves[index], look.line[ply + 1])
        look.budget -= 1
        score = -calculate(look, ply + 1, depth - 1, -beta, -max(alpha, best))
        if score > best:
            best, best_move = score, moves[index]
            if best >= beta:
                break
    look.best[ply] = best_move
    return best
