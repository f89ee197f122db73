"""What the model is told of a case as a whole."""

import math

from kibitz.models.human.cases import Case
from kibitz.models.human.scene import Scene, ago
from kibitz.models.human.tactics import material
from kibitz.models.human.writing import Numbering, Pen, any_of, count_of, flag, gain, prospects, put
from kibitz.native import I8, I32, U64, Array, bit, inline, kernel, lowest, without_lowest
from kibitz.rules.pieces import KING, NO_KIND, PAWN, relative
from kibitz.rules.position import Position, king_square, occupancy, pieces

POSITION_NUMBERS, POSITION_ROWS = 52, 80

_TABLE = Numbering()
_MEN, _HANGING = _TABLE.reserve(12 * 64), _TABLE.reserve(12 * 64)
_CAME_TO, _CAME_FROM, _TOOK = _TABLE.reserve(4 * 6 * 64), _TABLE.reserve(4 * 64), _TABLE.reserve(2 * 6 * 7)
POSITION_TABLE = _TABLE.size


@inline
def _the_players(pen: Pen, case: Case) -> None:
    level = (min(max(case.rating, 400), 2900) - 1600) / 500
    put(pen, level)
    put(pen, level * level / 3)
    put(pen, (case.opponent - case.rating) / 300)
    for pool in range(4):
        flag(pen, case.pool == pool)
    is_timed, has_clocks = not math.isnan(case.base), not math.isnan(case.clock + case.opponent_clock)
    flag(pen, is_timed)
    put(pen, 0.6 * math.log((case.base + 40 * case.increment + 10) / 600) if is_timed else 0.0)
    put(pen, 0.6 * math.log(1 + case.increment))
    flag(pen, has_clocks)
    put(pen, 0.7 * math.log((case.clock + 5) / 300) if has_clocks else 0.0)
    put(pen, 0.7 * math.log((case.opponent_clock + 5) / 300) if has_clocks else 0.0)
    put(pen, 2 * case.clock / (case.base + 1) - 1 if has_clocks and is_timed else 0.0)
    put(pen, 30 / (case.clock + 10) if has_clocks else 0.0)
    put(pen, math.log(case.number + 1) - 3.5)


@inline
def _the_board(pen: Pen, scene: Scene) -> None:
    position = ago(scene, 0)
    flag(pen, position.side == 1)
    flag(pen, scene.known == 0)
    put(pen, position.halfmoves / 15)
    put(pen, scene.count / 20)
    any_of(pen, position.checkers)
    flag(pen, scene.their_mates > 0)
    for lead in (scene.lead, scene.best_material, scene.best_material - scene.lead, scene.danger, scene.them.threat):
        gain(pen, lead)
    gain(pen, scene.lead - material(ago(scene, 2)))
    gain(pen, scene.lead - material(ago(scene, 4)))
    put(pen, 2 * prospects(scene.static))
    put(pen, 2 * prospects(scene.best_settled))
    gain(pen, scene.best_settled - scene.passing)
    put(pen, 0.3 * math.log(1 + scene.players[0]))
    put(pen, 0.3 * math.log(1 + scene.players[1]))
    for other in range(2):
        colour, side = position.side ^ other, scene.them if other else scene.us
        for kind in range(KING):
            count_of(pen, pieces(position, kind, colour), 0.2 if kind == PAWN else 0.7)
        rooks, below = position.castling & position.colours[colour], bit(king_square(position, colour)) - bit(0)
        any_of(pen, rooks & below)
        any_of(pen, rooks & ~below)
        put(pen, side.pressure / 4)
        put(pen, side.mobility / 20)


@inline
def _name_men(rows: Array[I32], count: int, first: int, position: Position, squares: U64) -> int:
    while squares:
        square = lowest(squares)
        rows[count] = first + 64 * (position.board[square] ^ position.side) + relative(square, position.side)
        count, squares = count + 1, without_lowest(squares)
    return count


@kernel
def describe_position(scene: Scene, case: Case, numbers: Array[I8], rows: Array[I32]) -> int:
    """Returns how many numbers it wrote."""
    pen, position, count = Pen(), ago(scene, 0), 0
    pen.row, pen.column = numbers, 0
    _the_players(pen, case)
    _the_board(pen, scene)
    for back in range(4):
        move = scene.recent[back]
        if move.kind != NO_KIND:
            rows[count] = _CAME_TO + 64 * (6 * back + move.kind) + relative(move.target, position.side)
            rows[count + 1] = _CAME_FROM + 64 * back + relative(move.origin, position.side)
            rows[count + 2] = _TOOK + 7 * (6 * (back & 1) + move.kind) + move.victim
            count += 3 if back < 2 else 2
    count = _name_men(rows, count, _MEN, position, occupancy(position))
    rows[_name_men(rows, count, _HANGING, position, scene.us.prey | scene.them.prey)] = -1
    return pen.column
