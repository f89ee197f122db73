"""Today: the user's sitting, one step at a time, and their progress."""

import datetime
import time
from collections.abc import Collection
from dataclasses import asdict, dataclass

from kibitz.coach.reports.report import Period
from kibitz.library import cards, documents, games, people
from kibitz.library.cards import Card
from kibitz.library.database import Library
from kibitz.library.errors import NotFoundError
from kibitz.library.filters import Colour, Filter
from kibitz.practice import kinds, skill, topics
from kibitz.practice.sitting import MOST, PACE, Sitting, Stage, share_out
from kibitz.services.endings import Playout, playout_of
from kibitz.services.puzzles import puzzle_card, weak_topics
from kibitz.services.reports import progress_of
from kibitz.services.solving import Task, task_of

_KEY = "sitting"
_CHARTED = 40


@dataclass(frozen=True)
class StageRow:
    stage: Stage
    done: int
    size: int
    minutes: int


@dataclass(frozen=True)
class DayPlan:
    stages: list[StageRow]
    """Those that have anything in them."""
    topic: str | None
    """The title of the weakest motif."""
    minutes: int
    """That are left."""
    is_begun: bool
    is_over: bool
    tried: int
    solved: int
    rating_change: int


@dataclass(frozen=True)
class GameToReview:
    id: int
    white: str
    black: str
    result: str
    opening: str
    fen: str
    colour: Colour


@dataclass(frozen=True)
class SittingStep:
    """With no stage, the sitting is over."""

    plan: DayPlan
    stage: Stage | None = None
    game: GameToReview | None = None
    task: Task | None = None
    playout: Playout | None = None


@dataclass(frozen=True)
class Growth:
    periods: list[Period]
    rating: skill.Skill
    ratings: list[int]
    """After each of the latest puzzles."""
    learnt: int
    cards: int
    """That have been tried."""
    days: int
    """In a row, up to today or yesterday, on which something was tried."""


@dataclass(frozen=True)
class Today:
    name: str
    plan: DayPlan
    growth: Growth
    fen: str | None
    """A position that is waiting."""


def _waiting(library: Library, person: int, stage: Stage, besides: Collection[int] = ()) -> list[Card]:
    def of(kind: str, *, new: bool) -> list[Card]:
        return cards.next_cards(library, person, time.time(), kind, MOST[stage], besides=besides, new=new)

    if stage == "again":
        due = [card for kind in (kinds.PUZZLE, *kinds.PLAYED_OUT) for card in of(kind, new=False)]
        return [*of(kinds.SET, new=True), *due]
    return of(kinds.MISTAKE if stage == "mistakes" else kinds.REPERTOIRE, new=True)


def _planned(library: Library, person: int) -> Sitting:
    unreviewed = games.search(library, Filter(person=person, reviewed=False), 10 * MOST["games"])
    new = [row.id for row in unreviewed if row.plies][: MOST["games"]]
    stages: tuple[Stage, ...] = "mistakes", "repertoire", "again"
    sizes = share_out({stage: len(_waiting(library, person, stage)) for stage in stages} | {"games": len(new)})
    return Sitting(
        datetime.date.today().isoformat(), time.time(), sizes, new, next(iter(weak_topics(library, person)), None)
    )


def _kept(library: Library) -> Sitting | None:
    """One that goes on past midnight may be finished."""
    kept = documents.load(library, _KEY)
    sitting = Sitting(**kept.value) if kept else None
    is_current = sitting and (sitting.day == datetime.date.today().isoformat() or time.time() - sitting.started < 3600)
    return sitting if is_current else None


def _is_open_game(library: Library, number: int) -> bool:
    try:
        return not games.row(library, number).reviewed
    except NotFoundError:
        return False


def _open_card(library: Library, number: int) -> Card | None:
    try:
        card = cards.get(library, number)
    except NotFoundError:
        return None
    return None if card.dropped else card


def _unfinished(library: Library, person: int, sitting: Sitting, stage: Stage) -> list[int]:
    """The games or cards that have been set, and are neither done nor skipped."""
    skipped = sitting.skipped.get(stage, [])
    if stage == "games":
        return [each for each in sitting.games if each not in skipped and _is_open_game(library, each)]
    tried = {each.card for each in cards.attempts_since(library, person, sitting.started)}
    return [
        each for each in sitting.shown.get(stage, []) if each not in {*skipped, *tried} and _open_card(library, each)
    ]


def _plan(library: Library, person: int, sitting: Sitting, is_begun: bool) -> DayPlan:
    rows = []
    for stage, size in sitting.sizes.items():
        shown = sitting.games if stage == "games" else sitting.shown.get(stage, [])
        done = len(shown) - len(_unfinished(library, person, sitting, stage))
        rows += [StageRow(stage, done, size, max(round(size * PACE[stage] / 60), 1))] * bool(size)
    own = {card for shown in sitting.shown.values() for card in shown}
    tries = [each for each in cards.attempts_since(library, person, sitting.started) if each.card in own]
    return DayPlan(
        rows,
        sitting.topic and topics.title(sitting.topic),
        round(sum((row.size - row.done) * PACE[row.stage] for row in rows) / 60),
        is_begun,
        all(row.done >= row.size for row in rows),
        len(tries),
        sum(each.solved for each in tries),
        sum(each.details.get("change", 0) for each in tries),
    )


def _draw(library: Library, person: int, sitting: Sitting, stage: Stage) -> Card | None:
    """The next card of a stage. Every other puzzle is on the weakest motif, so that the motif is no giveaway."""
    shown = sitting.shown.get(stage, [])
    if stage != "puzzles":
        return next(iter(_waiting(library, person, stage, shown)), None)
    if not shown:  # the games have been reviewed since the sitting was planned
        sitting.topic = next(iter(weak_topics(library, person)), None)
    for topic in dict.fromkeys([None if len(shown) % 2 else sitting.topic, None]):
        if card := puzzle_card(library, person, topic, None):
            return card
    return None


def _next(library: Library, person: int, sitting: Sitting) -> tuple[Stage, int] | None:
    """It may draw a card, or shorten a stage that has run out."""
    for stage, size in sitting.sizes.items():
        if unfinished := _unfinished(library, person, sitting, stage):
            return stage, unfinished[0]
        if stage != "games" and len(shown := sitting.shown.setdefault(stage, [])) < size:
            if card := _draw(library, person, sitting, stage):
                shown.append(card.id)
                return stage, card.id
            sitting.sizes[stage] = len(shown)
    return None


def step(library: Library, *, skip: bool = False, afresh: bool = False) -> SittingStep:
    """Begin the sitting or go on with it. `skip` passes over the present step, and `afresh` plans another sitting."""
    with library.writing():
        person = people.ensure_user(library).id
        sitting = (None if afresh else _kept(library)) or _planned(library, person)
        if skip and (present := _next(library, person, sitting)):
            sitting.skipped.setdefault(present[0], []).append(present[1])
            if present[0] == "puzzles":
                cards.drop(library, present[1])
        present = _next(library, person, sitting)
        documents.save(library, _KEY, asdict(sitting))
    plan = _plan(library, person, sitting, is_begun=True)
    if present is None:
        return SittingStep(plan)
    stage, number = present
    if stage == "games":
        row, end = games.row(library, number), games.game(library, number).end()
        return SittingStep(
            plan,
            stage,
            GameToReview(number, row.white, row.black, row.result, row.opening, end.fen(), row.colour or "white"),
        )
    card = cards.get(library, number)
    if card.kind in kinds.PLAYED_OUT:
        return SittingStep(plan, stage, playout=playout_of(library, card))
    return SittingStep(plan, stage, task=task_of(library, card))


def _days_in_a_row(library: Library, person: int) -> int:
    days, day, count = cards.days_of_practice(library, person), datetime.date.today(), 0
    day -= datetime.timedelta(day.isoformat() not in days)
    while (day - datetime.timedelta(count)).isoformat() in days:
        count += 1
    return count


def today(library: Library) -> Today:
    user, sitting = people.ensure_user(library), _kept(library)
    plan = _plan(library, user.id, sitting or _planned(library, user.id), is_begun=sitting is not None)
    rated, counts = (
        cards.rated_attempts(library, user.id, skill.REMEMBERED),
        cards.counts(library, user.id, time.time()),
    )
    growth = Growth(
        progress_of(library, user.id),
        skill.overall(skill.results_of(rated), user.rating),
        [each.details["rating"] for each in rated[-_CHARTED:]],
        counts.learnt,
        counts.total - counts.new,
        _days_in_a_row(library, user.id),
    )
    fen = next((card.board.fen() for card in _waiting(library, user.id, "mistakes")), None)
    return Today("" if user.name == people.ANONYMOUS else user.name, plan, growth, fen)
