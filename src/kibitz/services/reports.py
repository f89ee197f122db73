"""A person's report, from the reviews that are stored."""

from collections import Counter
from dataclasses import dataclass, replace

from kibitz.coach.reports.played import Played, Spot, opening_name, outcome_of
from kibitz.coach.reports.report import MOST_GAMES, By, Period, Report, make_report, trend_of, turns_behind
from kibitz.coach.reviewed import Review
from kibitz.library import cards, games, people, reviews
from kibitz.library.database import Library
from kibitz.library.filters import Filter
from kibitz.practice.kinds import MISTAKE
from kibitz.services.games import Query, filter_of, parse_colour
from kibitz.services.solving import Task, next_mistake
from kibitz.services.workshop import Workshop

RECENT_GAMES = 100
"""Practice follows what went wrong in this many latest games."""


@dataclass(frozen=True)
class Spots:
    total: int
    spots: list[Spot]


def _played(library: Library, wanted: Filter, most: int) -> list[Played]:
    """Newest first."""
    return [
        Played(
            row.id, row.colour, row.moment[:10], row.opening, games.game(library, row.id), Review.from_stored(kept.data)
        )
        for row, kept in reviews.of(library, wanted, most)
        if row.colour
    ]


def scope_of(shop: Workshop, query: Query, person: int | None = None) -> Filter:
    """The games that a report is about. With no person and no name: the user's, or those of whoever has most."""
    with shop.library() as library:
        chosen = people.get(library, person) if person else people.choose(library, query.name)
        colour = parse_colour(query.colour) if query.colour else None
        return replace(filter_of(library, replace(query, name=None, colour=None)), person=chosen.id, colour=colour)


def report_of(shop: Workshop, wanted: Filter) -> Report:
    """From the reviews that are stored, of the latest games of the filter's person."""
    assert wanted.person is not None
    with shop.library() as library:
        name, rows = people.get(library, wanted.person).name, games.search(library, wanted, None)
        played = _played(library, wanted, MOST_GAMES)
    outcomes = [
        (opening_name(row.opening, row.colour), outcome_of(row.colour, row.result)) for row in rows if row.colour
    ]
    return make_report(name, played, sum(not row.reviewed for row in rows if row.plies), outcomes)


def spots_of(shop: Workshop, wanted: Filter, by: By, name: str, limit: int, offset: int = 0) -> Spots:
    """The positions behind one count of a report, newest first."""
    with shop.library() as library:
        turns = turns_behind(_played(library, wanted, MOST_GAMES), by, name)
    return Spots(len(turns), [turn.spot() for turn in turns[offset : offset + limit]])


def drill_of(shop: Workshop, wanted: Filter, by: By, name: str) -> Task | None:
    """The next of the mistakes behind one count of a report that is due or new."""
    assert wanted.person is not None
    with shop.library() as library:
        turns = turns_behind(_played(library, wanted, MOST_GAMES), by, name)
        counted = {(turn.played.number, turn.index) for turn in turns}
        others = [card.id for card in cards.of(library, wanted.person, MISTAKE) if (card.game, card.ply) not in counted]
        return next_mistake(library, wanted.person, besides=others).task


def weakest_motifs(library: Library, person: int) -> list[tuple[str, float]]:
    """Each motif that has lately cost the person something, with the points lost to it, costliest first."""
    points = Counter[str]()
    for turn in turns_behind(_played(library, Filter(person=person), RECENT_GAMES), "all", ""):
        if turn.move.motif and turn.move.repeats is None:
            points[turn.move.motif] += round(turn.move.lost)
    return [(motif, lost / 100) for motif, lost in points.most_common()]


def progress_of(library: Library, person: int) -> list[Period]:
    """Accuracy, and mistakes beside those of peers, over the person's latest games, oldest first."""
    return trend_of(_played(library, Filter(person=person), RECENT_GAMES))
