"""A player's report, and the positions behind each of its counts."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from kibitz.coach.reports.groups import Group, group_of, points_of, split
from kibitz.coach.reports.played import Outcome, Played, Turn, is_mistake
from kibitz.coach.reports.priorities import HABITS, Priority, priorities_of
from kibitz.coach.reports.results import (
    ClockUse,
    Score,
    clock_use,
    losing_from,
    score_of,
    scores_by_name,
    where_it_slipped,
    where_it_was_saved,
    winning_from,
)
from kibitz.coach.reports.themes import Theme, by_subject, is_lesson, subject_of, theme_of
from kibitz.rules.phases import PHASES

MOST_GAMES, MOST_OPENINGS, MOST_PERIODS = 1000, 12, 12
CLOCKS = {"under 30 s": 30, "30 s to 2 min": 120, "2 to 5 min": 300, "over 5 min": math.inf}
By = Literal["all", "theme", "phase", "opening", "clock", "pace", "slipped", "saved"]
"""The ways in which a report counts."""


@dataclass(frozen=True)
class Motif:
    name: str
    mistakes: int
    points: float
    avoided: float
    """How often peers make no mistake in those positions."""


@dataclass(frozen=True)
class Period:
    """A run of games."""

    start: str
    end: str
    games: int
    moves: int
    accuracy: float | None
    mistakes: int
    expected: float
    blunders: int


@dataclass(frozen=True)
class Report:
    player: str
    games: int
    unreviewed: int
    accuracy: float | None
    overall: Group
    motifs: list[Motif]
    phases: list[Group]
    openings: list[Group]
    clocks: list[Group]
    outdated: int
    """Of the games, those whose review is by an earlier version."""
    priorities: list[Priority]
    themes: list[Theme]
    paces: list[Group]
    trend: list[Period]
    """Oldest first."""
    score: Score
    results: list[Score]
    """By opening. These two count the games that are not reviewed too."""
    winning: Score
    losing: Score
    """How the games ended in which the player had a won, or a lost, position."""
    clock_use: ClockUse


def _clock_name(turn: Turn) -> str | None:
    clock = turn.move.clock
    return None if clock is None else next((name for name, most in CLOCKS.items() if clock < most), None)


_NAMES: dict[By, Callable[[Turn], str | None]] = {
    "all": lambda turn: "all moves",
    "theme": lambda turn: subject_of(turn.move).title if is_lesson(turn.move) else None,
    "phase": lambda turn: turn.move.phase,
    "opening": lambda turn: turn.played.opening_name,
    "clock": _clock_name,
    "pace": lambda turn: turn.pace,
}


def turns_behind(games: list[Played], by: By, name: str) -> list[Turn]:
    """The moves that make up one count of the report, in the order of the games."""
    if by in ("slipped", "saved"):
        return [
            turn for played in games if (turn := (where_it_slipped if by == "slipped" else where_it_was_saved)(played))
        ]
    mistakes = (turn for played in games for turn in played.turns if is_mistake(turn.move))
    return [turn for turn in mistakes if by == "all" or _NAMES[by](turn) == name]


def _motifs(games: list[Played]) -> list[Motif]:
    found = defaultdict(list)
    for turn in turns_behind(games, "all", ""):
        found[turn.move.motif or "no single motif"].append(turn.move)
    motifs = (
        Motif(name, len(moves), points_of(moves), round(fmean(move.avoided for move in moves), 3))
        for name, moves in found.items()
    )
    return sorted(motifs, key=lambda motif: -motif.points)


def _overall(games: list[Played]) -> Group:
    return group_of("all moves", ([turn.move for turn in played.turns] for played in games))


def _accuracy(games: list[Played]) -> float | None:
    known = [value for played in games if (value := played.review.accuracy[played.colour]) is not None]
    return round(fmean(known), 1) if known else None


def trend_of(games: list[Played]) -> list[Period]:
    """Games that are newest first, as runs of nearly equal length that are oldest first."""
    oldest_first, count, periods = games[::-1], min(len(games), MOST_PERIODS), []
    for index in range(count):
        run = oldest_first[index * len(games) // count : (index + 1) * len(games) // count]
        group = _overall(run)
        blunders = sum(turn.move.judgement == "blunder" for played in run for turn in played.turns)
        periods.append(
            Period(
                run[0].date,
                run[-1].date,
                len(run),
                group.moves,
                _accuracy(run),
                group.mistakes,
                group.expected,
                blunders,
            )
        )
    return periods


def make_report(
    player: str, games: list[Played], unreviewed: int, outcomes: list[tuple[str, Outcome | None]]
) -> Report:
    """`games` are the reviewed ones, newest first. `outcomes` has the opening and the result of every game."""
    turns = [turn for played in games for turn in played.turns]
    return Report(
        player=player,
        games=len(games),
        unreviewed=unreviewed,
        accuracy=_accuracy(games),
        overall=_overall(games),
        motifs=_motifs(games),
        phases=split(games, _NAMES["phase"], PHASES),
        openings=split(games, _NAMES["opening"])[:MOST_OPENINGS],
        clocks=split(games, _NAMES["clock"], CLOCKS),
        outdated=sum(not played.review.is_current for played in games),
        priorities=priorities_of(games),
        themes=[theme_of(subject, mistakes) for subject, mistakes in by_subject(turns).items()],
        paces=split(games, _NAMES["pace"], HABITS),
        trend=trend_of(games),
        score=score_of("all games", (outcome for _, outcome in outcomes)),
        results=scores_by_name(outcomes)[:MOST_OPENINGS],
        winning=score_of("won positions", (each.outcome for each in games if winning_from(each) is not None)),
        losing=score_of("lost positions", (each.outcome for each in games if losing_from(each) is not None)),
        clock_use=clock_use(games),
    )
