"""Results: by opening, from won and lost positions, and on the clock."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from kibitz.coach.reports.played import WINNING, Outcome, Played, Turn, chance_of
from kibitz.coach.timing import loser_on_time
from kibitz.formats.time_control import time_control_of

CLOCK_MOVES = range(5, 45, 5)
LEAST_CLOCKS = 3
"""Games that must have reached a move, for the time left at it to be shown."""


@dataclass(frozen=True)
class Score:
    """Of games that have a result."""

    name: str
    games: int
    wins: int
    draws: int
    losses: int


@dataclass(frozen=True)
class TimeLeft:
    """Mean shares of the starting time."""

    move: int
    own: float
    opponent: float


@dataclass(frozen=True)
class ClockUse:
    games: int
    """Those with clocks."""
    in_trouble: int
    lost_on_time: int
    won_on_time: int
    left: list[TimeLeft]


def score_of(name: str, outcomes: Iterable[Outcome | None]) -> Score:
    counts = Counter(outcome for outcome in outcomes if outcome)
    return Score(name, counts.total(), counts["win"], counts["draw"], counts["loss"])


def scores_by_name(outcomes: Iterable[tuple[str, Outcome | None]]) -> list[Score]:
    """Most played first."""
    found = defaultdict(list)
    for name, outcome in outcomes:
        found[name].append(outcome)
    scores = (score_of(name, each) for name, each in found.items())
    return sorted((score for score in scores if score.games), key=lambda score: -score.games)


def winning_from(played: Played) -> int | None:
    """The first own move that left a won position. A chance that was never seen is not one."""
    return next((turn.index for turn in played.turns if chance_of(played.colour, turn.move) >= WINNING), None)


def losing_from(played: Played) -> int | None:
    """The same, for the opponent."""
    theirs = ((index, move) for index, move in enumerate(played.review.moves) if move.colour != played.colour)
    return next((index for index, move in theirs if chance_of(move.colour, move) >= WINNING), None)


def where_it_slipped(played: Played) -> Turn | None:
    """In a won game that was not won: the move that gave the win away or, if none did, the last."""
    if played.outcome in ("win", None) or (first := winning_from(played)) is None:
        return None
    later = [turn for turn in played.turns if turn.index >= first]
    slips = [turn for turn in later if turn.move.judgement and chance_of(played.colour, turn.move) < WINNING]
    from_won = [turn for turn in slips if chance_of(played.colour, turn.move) + turn.move.lost >= WINNING]
    return max(from_won or slips, key=lambda turn: turn.move.lost, default=later[-1])


def where_it_was_saved(played: Played) -> Turn | None:
    """In a lost game that was not lost: the first own move after the worst was over or, if it never was, the last."""
    if played.outcome in ("loss", None) or (first := losing_from(played)) is None or not played.turns:
        return None
    later = (turn for turn in played.turns if turn.index > first)
    return next((turn for turn in later if chance_of(played.colour, turn.move) > 100 - WINNING), played.turns[-1])


def clock_use(games: list[Played]) -> ClockUse:
    shares, timed = defaultdict(list), [played for played in games if any(played.timings)]
    for played in timed:
        control = time_control_of(played.game.tags)
        for turn in played.turns:
            own, opponent = played.timings[turn.index], played.timings[turn.index - 1]
            if turn.move.number in CLOCK_MOVES and own and opponent and control and control.base:
                shares[turn.move.number].append((own.left / control.base, opponent.left / control.base))
    flagged = Counter(loser == played.colour for played in games if (loser := loser_on_time(played.game)))
    return ClockUse(
        games=len(timed),
        in_trouble=sum(any(turn.pace == "time trouble" for turn in played.turns) for played in timed),
        lost_on_time=flagged[True],
        won_on_time=flagged[False],
        left=[
            TimeLeft(move, round(fmean(own for own, _ in pairs), 3), round(fmean(other for _, other in pairs), 3))
            for move, pairs in sorted(shares.items())
            if len(pairs) >= LEAST_CLOCKS
        ],
    )
