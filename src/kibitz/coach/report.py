"""Where a player loses points, beside what the human model expects of their rating in the same positions."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any

from kibitz.coach.judging import BLUNDER, MISTAKE
from kibitz.coach.library import Library
from kibitz.coach.review import MoveReview, Reviewer
from kibitz.formats.openings import Opening
from kibitz.rules.phases import PHASES

MOST_GAMES = 1000
LEAST_GAMES, LEAST_EXPECTED, CLEAR = 5, 5, 2.5
"""A verdict needs this many games and expected mistakes, and a gap of this many standard errors."""
MOST_OPENINGS = 12
CLOCKS = {"under 30 s": 30, "30 s to 2 min": 120, "2 to 5 min": 300, "over 5 min": math.inf}
TOO_FEW, AS_EXPECTED, WORSE, BETTER = "too few to tell", "as expected", "worse than peers", "better than peers"


@dataclass(frozen=True)
class Group:
    """Mistakes include blunders. `points` are whole games' worth of win chance lost by them."""

    name: str
    games: int
    moves: int
    mistakes: int
    expected: float
    points: float
    verdict: str


@dataclass(frozen=True)
class Motif:
    name: str
    mistakes: int
    points: float
    avoided: float
    """How often peers make no mistake in those positions."""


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


def _is_mistake(move: MoveReview) -> bool:
    return move.judgement in (MISTAKE, BLUNDER)


def _group(name: str, games: list[list[MoveReview]]) -> Group:
    """Mistakes come in runs, so chance is judged from whole games too."""
    games = [game for game in games if game]
    moves = [move for game in games for move in game]
    mistakes, expected = [move for move in moves if _is_mistake(move)], sum(move.risk for move in moves)
    gaps = [sum(_is_mistake(move) - move.risk for move in game) for game in games]
    verdict = TOO_FEW
    if len(games) >= LEAST_GAMES and expected >= LEAST_EXPECTED:
        variance = max(sum((gap - fmean(gaps)) ** 2 for gap in gaps) * len(gaps) / (len(gaps) - 1), expected)
        verdict = AS_EXPECTED if abs(sum(gaps)) < CLEAR * math.sqrt(variance) else WORSE if sum(gaps) > 0 else BETTER
    return Group(
        name,
        len(games),
        len(moves),
        len(mistakes),
        round(expected, 1),
        round(sum(move.lost for move in mistakes) / 100, 2),
        verdict,
    )


def _split(games: list[list[MoveReview]], names: list[str], name_of: Callable[[MoveReview], str | None]) -> list[Group]:
    groups = (_group(name, [[move for move in game if name_of(move) == name] for game in games]) for name in names)
    return [group for group in groups if group.moves]


def _clock_name(move: MoveReview) -> str | None:
    return None if move.clock is None else next((name for name, most in CLOCKS.items() if move.clock < most), None)


def _motifs(games: list[list[MoveReview]]) -> list[Motif]:
    found = defaultdict(list)
    for move in (move for game in games for move in game if _is_mistake(move)):
        found[move.motif or "no single motif"].append(move)
    motifs = (
        Motif(
            name,
            len(moves),
            round(sum(move.lost for move in moves) / 100, 2),
            round(fmean(move.avoided for move in moves), 3),
        )
        for name, moves in found.items()
    )
    return sorted(motifs, key=lambda motif: -motif.points)


def make_report(library: Library, player: str) -> Report:
    """From the reviews that are stored, of the player's latest games."""
    games, by_opening, accuracies = [], defaultdict(list), list[float]()
    rows = library.games_of(player)
    for row in [row for row in rows if row["reviewed"]][:MOST_GAMES]:
        if review := library.review(row["id"]):
            games.append([move for move in review.moves if move.colour == row["colour"]])
            by_opening[f"{Opening('', row['opening']).family or 'Unnamed'}, as {row['colour'].title()}"].append(
                games[-1]
            )
            accuracies += filter(None, [review.accuracy[row["colour"]]])
    openings = sorted((_group(name, own) for name, own in by_opening.items()), key=lambda group: -group.games)
    return Report(
        player,
        len(games),
        sum(not row["reviewed"] for row in rows),
        round(fmean(accuracies), 1) if accuracies else None,
        _group("all moves", games),
        _motifs(games),
        _split(games, list(PHASES), lambda move: move.phase),
        openings[:MOST_OPENINGS],
        _split(games, list(CLOCKS), _clock_name),
    )


def review_missing(
    library: Library, rows: list[dict[str, Any]], reviewer: Reviewer, progress: Callable[[float], None]
) -> None:
    """Each review is stored as soon as it is made, and none is made twice."""
    numbers = [row["id"] for row in rows if not row["reviewed"]]

    def show(done: int, share: float) -> None:
        progress((done + share) / len(numbers))

    for done, number in enumerate(numbers):
        if library.review(number) is None:
            library.keep_review(number, reviewer.review(library.game(number), partial(show, done)))
