"""The few moves of a position that get a closer look: choosing them, their neighbours, and two plies of search."""

from typing import Annotated

from kibitz.models.human.scene import settled
from kibitz.models.human.tactics import DEEPEST, MATE, Lookahead, calculate, material
from kibitz.models.human.writing import OFFSETS, Pen, any_of, flag, gain, offset, prospects, put
from kibitz.native import F32, I8, I32, U16, Array, Struct, bit, inline, kernel, lowest, shifted, without_lowest
from kibitz.rules.making import make, pass_turn
from kibitz.rules.moves import NO_MOVE, origin_of, target_of
from kibitz.rules.pieces import KNIGHT, PAWN, QUEEN, kind_of
from kibitz.rules.position import Position, is_noisy, occupancy

CANDIDATE_NUMBERS, CANDIDATE_ROWS = 16, 64
CALCULATED = 4
"""How many of the candidates are searched."""
_BUDGET, _MARGIN = 160, 350
_NEIGHBOURS = 6 * 12 * OFFSETS
CANDIDATE_TABLE = 2 * _NEIGHBOURS


@kernel
def pick_candidates(
    scores: Array[F32], starts: Array[I32], count: int, most: int, margin: float, chosen: Array[I32], firsts: Array[I32]
) -> None:
    """For each position, best first, the indices of its `most` best moves that score within `margin` of the best."""
    firsts[0] = 0
    for position in range(count):
        best, filled = shifted(chosen, firsts[position]), 0
        for move in range(starts[position], starts[position + 1]):
            place = filled
            while place > 0 and scores[best[place - 1]] < scores[move]:
                if place < most:
                    best[place] = best[place - 1]
                place -= 1
            if place < most:
                best[place] = move
            filled = min(filled + 1, most)
        while filled > 2 and scores[best[filled - 1]] < scores[best[0]] - margin:
            filled -= 1
        firsts[position + 1] = firsts[position] + filled


@inline
def _name_neighbours(rows: Array[I32], position: Position, move: int) -> None:
    """Every other man, by where it stands from the move's two squares."""
    origin, side, count = origin_of(move), position.side, 0
    rest, mover = occupancy(position) ^ bit(origin), kind_of(position.board[origin])
    while rest:
        square = lowest(rest)
        pair = OFFSETS * (12 * mover + (position.board[square] ^ side))
        rows[count], rows[count + 1] = (
            pair + offset(square, target_of(move), side),
            _NEIGHBOURS + pair + offset(square, origin, side),
        )
        count, rest = count + 2, without_lowest(rest)
    rows[count] = -1


@inline
def _calculate_candidate(pen: Pen, look: Lookahead, move: int, best: int) -> int:
    """Write what the move threatens and what refutes it. Returns its score, or a bound far below `best`."""
    after, threat, hope = look.line[1], 0, 0
    make(look.line[0], move, after)
    quick = -settled(look, 1, True)
    if not after.checkers:
        pass_turn(after, look.line[2])
        threat, hope = settled(look, 2, False) - material(look.line[2]), settled(look, 2, True) - quick
    look.budget = _BUDGET
    score = -calculate(look, 1, 2, -MATE - 1, min(_MARGIN - best, MATE + 1))
    reply, is_refuted = look.best[1], score < quick - _MARGIN // 2 and look.best[1] != NO_MOVE
    flag(pen, True)
    gain(pen, threat)
    gain(pen, hope)
    gain(pen, score - quick)
    put(pen, 2 * prospects(score))
    flag(pen, is_refuted)
    if is_refuted:
        make(after, reply, look.line[2])
        flag(pen, is_noisy(after, reply))
        any_of(pen, look.line[2].checkers)
        for kind in (PAWN, KNIGHT, QUEEN):
            flag(pen, kind_of(after.board[origin_of(reply)]) == kind)
    return score


class _Scores(Struct):
    values: Annotated[Array[int], CALCULATED]


@kernel
def describe_candidates(look: Lookahead, moves: Array[U16], count: int, numbers: Array[I8], rows: Array[I32]) -> None:
    """For `count` moves from `look.line[0]`. `numbers` start as zeros."""
    pen, scores, best = Pen(), _Scores().values, -MATE
    for ply in range(DEEPEST):
        look.best[ply] = NO_MOVE
    for index in range(count):
        _name_neighbours(shifted(rows, index * CANDIDATE_ROWS), look.line[0], moves[index])
    for index in range(min(count, CALCULATED)):
        pen.row, pen.column = shifted(numbers, index * CANDIDATE_NUMBERS), 3
        scores[index] = _calculate_candidate(pen, look, moves[index], best)
        best = max(best, scores[index])
    for index in range(min(count, CALCULATED)):
        pen.row, pen.column = shifted(numbers, index * CANDIDATE_NUMBERS), 0
        gain(pen, scores[index] - best)
        put(pen, 5 * (prospects(scores[index]) - prospects(best)))
        flag(pen, scores[index] == best)
