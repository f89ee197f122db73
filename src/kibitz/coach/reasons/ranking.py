"""Which of the true things that can be said of a quiet mistake is the point.

The factors come from a logistic regression on 1,900 remarks about 563 mistakes in training games, each model-labelled
as the main reason or not.
"""

from kibitz.coach import motifs
from kibitz.coach.reason import Reason
from kibitz.coach.reasons.concessions import Weighed
from kibitz.coach.reasons.inquiry import Inquiry

_EVEN_WORTH, _PAWN_WORTH = 165, 320
"""That of a remark which is the point as often as not, and that of a pawn which is won by force."""
_FACTORS = {
    2.0: ("forces mate", "cedes", "double attack", "immune", "costs material", "idle check", "comes out ahead"),
    1.6: ("queen trade", "first", "mate threat", "loosens", "storm", "grabs", "exposed king"),
    0.67: ("pawn runs", "left attacked", "attacks near king", "doubles own", "good trade", "hampers own"),
    0.6: ("centralises", "allows trade", "queenside space", "attacks", "isolates", "second", "open file", "passive"),
    0.4: ("frees", "new passer", "invades"),
}
_BY_FORM = {form: factor for factor, forms in _FACTORS.items() for form in forms}
_FADING = 0.7
"""For each move that a remark takes to show, up to two."""
_COSTLY = 2.6
"""For a tactic, where the lines differ in material."""
_LEAST, _PER_POINT, _MOST_POINTS = 0.12, 0.003, 40
"""A reason must have such odds, and so much more for each point of win chance that was lost."""
_LEAST_SECOND, _LEAST_IN_ONE_LINE = 0.25, 0.45
"""For a second reason. One in the same line as the first takes the place of what the better move does."""
_WINNING_A_PAWN = motifs.INITIATIVE, motifs.TEMPO, motifs.HANGING_PAWN, motifs.EXCHANGE, motifs.WEAKNESS


def _bearing(case: Inquiry, reason: Reason) -> float:
    """By which moves the searches show to matter."""
    if reason.missed:
        return (1.6 if case.has_key_move else 1) * (0.7 if case.has_key_reply else 1)
    with_key_reply, without = (1.65, 1) if reason.key else (0.55, 1.5)  # a key of 0 is a fault of the move itself
    return (1 if case.has_key_move else 1.6) * (with_key_reply if case.has_key_reply else without)


def _odds(case: Inquiry, worth: float, reason: Reason) -> float:
    moves = min(max(reason.key - (not reason.missed), 0) / 2, 2)
    cost = _COSTLY if case.shortfall > 0 and reason.motif in motifs.TACTICS else 1
    return float(worth / _EVEN_WORTH * _BY_FORM.get(reason.form, 1) * _FADING**moves * cost * _bearing(case, reason))


def _concerns(reason: Reason) -> int:
    """The index of a move in its line. A threat belongs to the move that makes it."""
    return reason.line.index("--") - 1 if "--" in reason.line else reason.key


def _adds(first: Reason, odds: float, other: Reason) -> bool:
    if first.kind != other.kind:
        return odds >= _LEAST_SECOND
    is_new = _concerns(first) != _concerns(other) and first.motif != other.motif
    return is_new and odds >= _LEAST_IN_ONE_LINE


def ranked(case: Inquiry, weighed: list[Weighed], pawn: list[Reason]) -> list[Reason]:
    """The likeliest reason, and another if it concerns another move. `pawn` tells of one that is won by force."""
    if pawn:
        # In its own line, those only say again how it is won.
        others = (each for each in weighed if each[1].kind != pawn[0].kind or each[1].motif not in _WINNING_A_PAWN)
        weighed = [(_PAWN_WORTH, pawn[0]), *others]
    by_odds = sorted(((_odds(case, *each), each[1]) for each in weighed), key=lambda each: -each[0])
    with_it, without = case.chances
    if not by_odds or by_odds[0][0] < _LEAST + _PER_POINT * min(with_it - without, _MOST_POINTS):
        return pawn
    (_, first), *rest = by_odds
    second = [each for odds, each in rest if _adds(first, odds, each)][:1]
    return [*pawn, *second] if pawn and first is pawn[0] else [first, *(pawn[:1] or second)]
