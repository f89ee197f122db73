"""The few things that cost a player most, each with an example from their games."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from kibitz.coach.reports.groups import points_of
from kibitz.coach.reports.played import Played, Spot, Turn, is_mistake
from kibitz.coach.reports.themes import by_subject
from kibitz.coach.timing import Pace
from kibitz.formats.counts import counted

PRIORITIES = 3
LEAST_OF_A_HABIT = 3
LEAST_FOR_CHANGE = 10
"""Games, and mistakes of one kind, before the earlier half of the games is compared with the later."""
HABITS: dict[Pace, tuple[str, str]] = {
    "haste": ("Moving too fast", "When you have time, look at every check, capture and threat before you let go."),
    "time trouble": ("Time trouble", "Play known openings and plain recaptures quickly, to keep time for the end."),
}


@dataclass(frozen=True)
class Priority:
    title: str
    by: Literal["theme", "pace"]
    name: str
    """With `by`, it selects the positions."""
    motif: str | None
    mistakes: int
    games: int
    points: float
    avoided: float
    earlier: float | None
    later: float | None
    """Such mistakes a game, in the older and the newer half of the games."""
    tip: str
    example: Spot

    @property
    def text(self) -> str:
        mistakes = f"{counted(self.mistakes, 'mistake')} in {counted(self.games, 'game')}"
        extra = " more than at another pace" if self.by == "pace" else ""
        return f"{mistakes} cost {self.points:.1f} points{extra}. Your peers avoid {self.avoided:.0%} of them."


@dataclass(frozen=True)
class _Candidate:
    title: str
    by: Literal["theme", "pace"]
    name: str
    motif: str | None
    tip: str
    mistakes: list[Turn]
    points: float

    @property
    def games(self) -> int:
        return len({turn.played.number for turn in self.mistakes})


def _themes(turns: list[Turn]) -> Iterator[_Candidate]:
    for subject, mistakes in by_subject(turns).items():
        points = points_of(turn.move for turn in mistakes)
        yield _Candidate(subject.title, "theme", subject.title, subject.motif, subject.tip, mistakes, points)


def _habits(turns: list[Turn]) -> Iterator[_Candidate]:
    """A pace is charged only with the mistakes beyond those that the player makes otherwise, at the same risk."""
    for pace, (title, tip) in HABITS.items():
        inside, outside = [turn for turn in turns if turn.pace == pace], [turn for turn in turns if turn.pace != pace]
        mistakes = [turn for turn in inside if is_mistake(turn.move)]
        risk, other_risk = (sum(turn.move.risk for turn in each) for each in (inside, outside))
        if len(mistakes) >= LEAST_OF_A_HABIT and other_risk:
            usual = risk * sum(is_mistake(turn.move) for turn in outside) / other_risk
            points = round(points_of(turn.move for turn in mistakes) * (1 - usual / len(mistakes)), 2)
            if points > 0:
                yield _Candidate(title, "pace", pace, None, tip, mistakes, points)


def _change(games: list[Played], mistakes: list[Turn]) -> tuple[float | None, float | None]:
    if min(len(games), len(mistakes)) < LEAST_FOR_CHANGE:
        return None, None
    newer = {played.number for played in games[: len(games) // 2]}
    later = sum(turn.played.number in newer for turn in mistakes)
    return round((len(mistakes) - later) / (len(games) - len(newer)), 2), round(later / len(newer), 2)


def _rank(each: _Candidate) -> tuple[bool, bool, float]:
    """What happened in one game only may be an accident, and a deep mistake has no name that can be trained."""
    return each.by == "theme" and not each.motif, each.games == 1, -each.points


def priorities_of(games: list[Played]) -> list[Priority]:
    """From games that are newest first."""
    turns = [turn for played in games for turn in played.turns]
    candidates = sorted([*_themes(turns), *_habits(turns)], key=_rank)
    found: list[Priority] = []
    for each in candidates[:PRIORITIES]:
        # The best example is costly, plain to the player's peers, and not shown already.
        shown = {(other.example.game, other.example.ply - 1) for other in found}
        example = max(
            each.mistakes,
            key=lambda turn: ((turn.played.number, turn.index) not in shown, turn.move.lost * turn.move.avoided),
        )
        earlier, later = _change(games, each.mistakes)
        found.append(
            Priority(
                title=each.title,
                by=each.by,
                name=each.name,
                motif=each.motif,
                mistakes=len(each.mistakes),
                games=each.games,
                points=each.points,
                avoided=round(fmean(turn.move.avoided for turn in each.mistakes), 3),
                earlier=earlier,
                later=later,
                tip=each.tip,
                example=example.spot(),
            )
        )
    return found
