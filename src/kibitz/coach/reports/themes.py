"""Mistakes grouped by their reasons, with the tactics that a player missed apart from those that they allowed."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from kibitz.coach.motifs import (
    CAUSES,
    EXCHANGE,
    HANGING,
    HANGING_PAWN,
    MATE_ALLOWED,
    MATE_MISSED,
    MISCOUNT,
    SACRIFICE,
    TACTICS,
    tip,
    title,
)
from kibitz.coach.reports.groups import points_of
from kibitz.coach.reports.played import Turn, is_mistake
from kibitz.coach.reviewed import MoveReview

Kind = Literal["allowed", "missed", "positional", "deep"]
_OWN_DOING = *CAUSES, HANGING, HANGING_PAWN, MISCOUNT, SACRIFICE, MATE_ALLOWED
"""Their titles already say that the player allowed them."""
_MISSED = {
    HANGING: "Free piece missed",
    HANGING_PAWN: "Free pawn missed",
    EXCHANGE: "Winning capture missed",
    MATE_MISSED: "Mate missed",
}


@dataclass(frozen=True)
class Subject:
    """What one mistake is about."""

    kind: Kind
    motif: str | None
    title: str
    tip: str


@dataclass(frozen=True)
class Theme:
    title: str
    kind: Kind
    motif: str | None
    mistakes: int
    games: int
    points: float
    avoided: float
    """How often peers make no mistake in those positions."""


def subject_of(move: MoveReview) -> Subject:
    """By its first reason, so that no mistake is counted twice."""
    if not move.reasons:
        return Subject("deep", None, f"Deep mistakes in the {move.phase}", tip(None))
    reason = move.reasons[0]
    kind: Kind = "missed" if reason.kind == "missed" else "allowed"
    name = title(reason.motif)
    if reason.motif not in TACTICS:
        return Subject("positional", reason.motif, name, tip(reason.motif))
    if kind == "missed":
        name = _MISSED.get(reason.motif, f"{name} missed")
    elif reason.motif not in _OWN_DOING:
        name = f"{name} allowed"
    return Subject(kind, reason.motif, name, tip(reason.motif, kind))


def is_lesson(move: MoveReview) -> bool:
    """A chance that stayed open for several moves is counted once."""
    return is_mistake(move) and move.repeats is None


def by_subject(turns: Iterable[Turn]) -> dict[Subject, list[Turn]]:
    """Costliest first."""
    found = defaultdict(list)
    for turn in turns:
        if is_lesson(turn.move):
            found[subject_of(turn.move)].append(turn)
    return dict(sorted(found.items(), key=lambda item: -sum(turn.move.lost for turn in item[1])))


def theme_of(subject: Subject, turns: list[Turn]) -> Theme:
    moves = [turn.move for turn in turns]
    games, avoided = len({turn.played.number for turn in turns}), round(fmean(move.avoided for move in moves), 3)
    return Theme(subject.title, subject.kind, subject.motif, len(moves), games, points_of(moves), avoided)
