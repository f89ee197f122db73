"""Accuracy and judgements, by Lichess's formulas. Scores are the mover's unless they are said to be White's."""

import math
from statistics import fmean, harmonic_mean, pstdev

from chess.engine import Mate, MateGiven, Score

from kibitz.evaluation.chances import CEILING, SLOPE, win_percent

JUDGEMENTS = INACCURACY, MISTAKE, BLUNDER = "inaccuracy", "mistake", "blunder"
GOOD_ENOUGH = 4
"""Points of win chance that an answer in a drill may lose."""


def chance(score: Score) -> float:
    """Win chance, from 0 to 100."""
    return float(win_percent(score.score(mate_score=100 * CEILING)))


def move_accuracy(before: float, after: float) -> float:
    if after >= before:
        return 100.0
    return min(
        max(103.1668100711649 * math.exp(-0.04354415386753951 * (before - after)) - 3.166924740191411 + 1, 0), 100
    )


def move_weights(chances: list[float]) -> list[float]:
    """From White's win chance at the start and after each move. Moves count for more where the game swings."""
    size = min(max((len(chances) - 1) // 10, 2), 8)
    windows = [chances[:size]] * (size - 2) + [
        chances[start : start + size] for start in range(len(chances) - size + 1)
    ]
    return [min(max(pstdev(window), 0.5), 12) for window in windows]


def mean_accuracy(accuracies: list[float], weights: list[float]) -> float:
    """Between the mean and the harmonic mean, so that one blunder shows."""
    return (fmean(accuracies, weights) + harmonic_mean([max(each, 1) for each in accuracies])) / 2


def game_accuracy(chances: list[float], white_begins: bool) -> dict[str, float | None]:
    weights, result = move_weights(chances), dict[str, float | None]()
    for name, is_white in (("white", True), ("black", False)):
        own = range(int(is_white != white_begins), len(chances) - 1, 2)
        accuracies = [move_accuracy(*(chances[ply : ply + 2][:: 1 if is_white else -1])) for ply in own]
        result[name] = mean_accuracy(accuracies, [weights[ply] for ply in own]) if own else None
    return result


def _by_what_remains(centipawns: int) -> str:
    return INACCURACY if centipawns > 999 else MISTAKE if centipawns > 700 else BLUNDER


def judgement(before: Score, after: Score) -> str | None:
    """A slower mate is no fault, but to miss or to allow a mate in one always is."""
    was, now = before.score(), after.score()
    had_mate, is_mated = was is None and chance(before) > 50, now is None and chance(after) < 50
    if is_mated:
        if was is None and not had_mate:
            return INACCURACY if after == Mate(-1) and before > after else None
        return BLUNDER if was is None else _by_what_remains(-was)
    if had_mate and now is not None:
        return _by_what_remains(now)
    if was is None or now is None:
        return INACCURACY if before == Mate(1) and after != MateGiven else None
    lost = math.tanh(SLOPE * was / 2) - math.tanh(SLOPE * now / 2)
    return BLUNDER if lost >= 0.3 else MISTAKE if lost >= 0.2 else INACCURACY if lost >= 0.1 else None
