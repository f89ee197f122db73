"""A reviewed game as a whole: how it went, how each side played, and what each should work on."""

from collections import Counter
from dataclasses import dataclass

import chess

from kibitz.coach.judging import mean_accuracy, move_weights
from kibitz.coach.reports.played import Played, Turn
from kibitz.coach.reports.themes import by_subject
from kibitz.coach.reviewed import Review
from kibitz.coach.story import story_of
from kibitz.coach.timing import Timing, timings
from kibitz.formats.openings import opening_of
from kibitz.formats.pgn.game import Game
from kibitz.formats.ratings import USUAL_RATING, within_range
from kibitz.formats.time_control import pool_of
from kibitz.models.human.cases import gather
from kibitz.models.human.model import HumanModel
from kibitz.models.human.person import Person
from kibitz.models.human.rating import estimate_rating
from kibitz.rules.phases import PHASES

LEAST_MOVES = 10
"""Of one side, for its rating to be estimated."""
RATING_STEP = 50


@dataclass(frozen=True)
class PlayedLike:
    rating: int
    low: int
    high: int
    """A 95% interval."""


@dataclass(frozen=True)
class Focus:
    """The one thing to work on."""

    title: str
    motif: str | None
    tip: str
    plies: list[int]
    """Where it showed: plies played once each such move is made."""


@dataclass(frozen=True)
class Side:
    name: str
    rating: int | None
    accuracy: float | None
    phases: dict[str, float]
    """Accuracy, in the phases in which the side moved."""
    qualities: dict[str, int]
    played_like: PlayedLike | None
    focus: Focus | None


@dataclass(frozen=True)
class Summary:
    story: list[str]
    opening: str | None
    book_plies: int
    white: Side
    black: Side
    timings: list[Timing | None]


def played_like(model: HumanModel, game: Game, colour: chess.Color) -> PlayedLike | None:
    """The rating at which the human model finds one side's moves likeliest, on the scale of the game's site."""
    corpus = gather([game], USUAL_RATING)
    if not len(corpus.games):
        return None
    games, plies = corpus.all_cases()
    is_own = corpus.sides(games, plies) == (colour == chess.BLACK)
    if is_own.sum() < LEAST_MOVES:
        return None
    found = estimate_rating(model, Person("", corpus, games[is_own], plies[is_own]), pool_of(game.tags))
    rounded = (within_range(round(each / RATING_STEP) * RATING_STEP) for each in (found.rating, found.low, found.high))
    return PlayedLike(*rounded)


def _accuracy(turns: list[Turn], review: Review) -> float:
    """With the weights that these moves have in the whole game's."""
    first = review.moves[0]
    start = first.chance + (first.lost if first.colour == "white" else -first.lost)
    weights = move_weights([start, *(move.chance for move in review.moves)])
    return round(mean_accuracy([turn.move.accuracy for turn in turns], [weights[turn.index] for turn in turns]), 1)


def _focus(turns: list[Turn]) -> Focus | None:
    """What cost most, as far as peers would have avoided it: what nobody sees is a poor lesson."""
    subjects = by_subject(turns)
    if not subjects:
        return None
    subject = max(
        subjects,
        key=lambda each: (bool(each.motif), sum(turn.move.lost * turn.move.avoided for turn in subjects[each])),
    )
    return Focus(subject.title, subject.motif, subject.tip, [turn.index + 1 for turn in subjects[subject]])


def _side(game: Game, review: Review, colour: chess.Color, model: HumanModel) -> Side:
    name = chess.COLOR_NAMES[colour]
    turns = Played(0, name, "", "", game, review).turns
    phases = {phase: [turn for turn in turns if turn.move.phase == phase] for phase in PHASES}
    return Side(
        name=game.tags.get(name.title(), "").strip("? ") or name.title(),
        rating=game.rating(colour),
        accuracy=review.accuracy[name],
        phases={phase: _accuracy(own, review) for phase, own in phases.items() if own},
        qualities=dict(Counter(turn.move.quality for turn in turns)),
        played_like=played_like(model, game, colour),
        focus=_focus(turns),
    )


def summarise(game: Game, review: Review, model: HumanModel, reader: str | None = None) -> Summary:
    """With `reader`, a colour, that side is "you"."""
    opening = opening_of(game.start(), game.moves)
    return Summary(
        story=story_of(game, review, reader),
        opening=opening.name if opening else None,
        book_plies=review.book_plies,
        white=_side(game, review, chess.WHITE, model),
        black=_side(game, review, chess.BLACK, model),
        timings=timings(game, review),
    )
