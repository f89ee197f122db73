"""How well and how fast both sides have played so far."""

import math

from kibitz.models.human.cases import TIMED_PLIES, Case
from kibitz.models.human.scene import RING, Scene, ago, settled
from kibitz.models.human.tactics import Lookahead
from kibitz.models.human.writing import Pen, flag, prospects, put
from kibitz.native import I8, Array, inline, kernel
from kibitz.rules.making import copy_position

FORM_NUMBERS = 7 + 2 * TIMED_PLIES


@inline
def _standing(scene: Scene, look: Lookahead, back: int) -> float:
    copy_position(ago(scene, back), look.line[0])
    return prospects(settled(look, 0, True))


@inline
def _slips(pen: Pen, scene: Scene, look: Lookahead) -> None:
    """What each side's last move gave away, and its recent moves on average."""
    later, plies, own, other = _standing(scene, look, 0), min(scene.known, RING - 4), 0.0, 0.0
    for back in range(1, RING - 3):
        before = _standing(scene, look, back) if back <= plies else -later
        lost, later = before + later, before
        if back <= 2:
            put(pen, 4 * lost)
        if back & 1:
            other += max(lost, 0.0)
        else:
            own += max(lost, 0.0)
    put(pen, 30 * own / (plies + 4))
    put(pen, 30 * other / (plies + 4))


@kernel
def describe_form(scene: Scene, look: Lookahead, case: Case, numbers: Array[I8]) -> int:
    """Returns how many numbers it wrote. It leaves another position in `look.line[0]`."""
    pen, moves = Pen(), case.number // 2
    pen.row, pen.column = numbers, 0
    _slips(pen, scene, look)
    allowed = case.base + moves * case.increment
    has_pace = moves > 1 and not math.isnan(allowed + case.clock + case.opponent_clock)
    flag(pen, has_pace)
    put(pen, math.log(1 + max(allowed - case.clock, 0) / moves) - 1.5 if has_pace else 0.0)
    put(pen, math.log(1 + max(allowed - case.opponent_clock, 0) / moves) - 1.5 if has_pace else 0.0)
    for back in range(TIMED_PLIES):
        is_known = not math.isnan(case.seconds[back])
        flag(pen, is_known)
        put(pen, math.log(1 + case.seconds[back]) - 1.5 if is_known else 0.0)
    return pen.column
