"""Where a player keeps going wrong: by the engine, and by their results."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

import chess

from kibitz.coach.openings.habits import Habits
from kibitz.coach.openings.judge import Judge, score_text
from kibitz.coach.openings.places import Place, after, numbered, place_of
from kibitz.coach.openings.suggestions import punishment_of

LEAK = 6.0
"""Points of win chance. Less is a matter of taste, or of the search's noise."""
_MOVES_JUDGED, _EXAMPLES = 200, 5
_FEWEST_GAMES, _DEVIATIONS = 6, 2.0


@dataclass(frozen=True, kw_only=True)
class Leak:
    place: Place
    """Before the move."""
    move: str
    uci: str
    games: int
    reached: int
    """The games in which they had this position."""
    points: float
    """Lost in all: the games times the win chance that the move gives away."""
    score: str
    better: str
    better_uci: str
    better_score: str
    punishment: str
    examples: list[int]


@dataclass(frozen=True, kw_only=True)
class WeakLine:
    place: Place
    games: int
    score: float
    expected: float
    """What they score against such opponents with this colour in general."""
    points: float
    examples: list[int]


def leaks_of(
    habits: Habits,
    judge: Judge,
    progress: Callable[[float], None],
    judged: int = _MOVES_JUDGED,
    interest: Callable[[chess.Board], float] = lambda board: 1,
) -> list[Leak]:
    """Among the moves that they have repeated most, weighed by a position's `interest`. The costliest first."""
    repeated = [
        (board, move, games)
        for board in habits.positions(2)
        if board.turn == habits.colour
        for move, games in habits.moves(board).items()
        if len(games) > 1
    ]
    repeated = sorted(repeated, key=lambda each: -len(each[2]) * interest(each[0]))[:judged]
    leaks = []
    for done, (board, move, games) in enumerate(repeated):
        progress(done / len(repeated))
        if slip := judge.slip(board, move, LEAK):
            leaks.append(
                Leak(
                    place=place_of(board),
                    move=numbered(board, move),
                    uci=move.uci(),
                    games=len(games),
                    reached=sum(map(len, habits.moves(board).values())),
                    points=len(games) * slip.lost / 100,
                    score=score_text(slip.played.score, board.turn),
                    better=numbered(board, slip.best.move),
                    better_uci=slip.best.move.uci(),
                    better_score=score_text(slip.best.score, board.turn),
                    punishment=punishment_of(board, slip),
                    examples=[habits.games[index].id for index in games[:_EXAMPLES]],
                )
            )
    return sorted(leaks, key=lambda leak: -leak.points)


def weak_lines(habits: Habits, most: int) -> list[WeakLine]:
    """Lines in which they score clearly less than the ratings and their other games suggest. The costliest first."""
    surplus = {
        index: game.points - 1 / (1 + 10 ** (-game.lead / 400))
        for index, game in enumerate(habits.games)
        if game.points is not None
    }
    usual = fmean(surplus.values()) if surplus else 0.0
    found: list[tuple[float, chess.Board, list[int]]] = []
    for board in habits.positions(_FEWEST_GAMES):
        for move, all_games in habits.moves(board).items():
            games = [index for index in all_games if index in surplus]
            lost = sum(usual - surplus[index] for index in games)
            if len(games) >= _FEWEST_GAMES and lost >= _DEVIATIONS * 0.5 * math.sqrt(len(games)):
                found.append((lost, after(board, move), games))
    lines: list[WeakLine] = []
    told: set[int] = set()
    for lost, board, games in sorted(found, key=lambda each: -each[0]):
        if len(lines) < most and len(told.intersection(games)) < len(games) / 2:  # else it is the same news again
            told.update(games)
            score = habits.score(games) or 0.0
            lines.append(
                WeakLine(
                    place=place_of(board),
                    games=len(games),
                    score=score,
                    expected=min(score + lost / len(games), 1.0),
                    points=lost,
                    examples=[habits.games[index].id for index in games[:_EXAMPLES]],
                )
            )
    return lines
