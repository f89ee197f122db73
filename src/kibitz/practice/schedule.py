"""The one schedule for cards of every kind, by FSRS, and the record of attempts."""

import datetime
import time
from typing import Any, Literal

import fsrs

from kibitz.library import cards
from kibitz.library.cards import Card
from kibitz.library.database import Library

# A solved position comes back in days, not minutes: within minutes the move is remembered, not found.
_SCHEDULER = fsrs.Scheduler(learning_steps=(datetime.timedelta(minutes=10),), enable_fuzzing=False)

State = Literal["new", "due", "known"]


def state(card: Card, now: float | None = None) -> State:
    return "new" if card.due is None else "due" if card.due <= (now or time.time()) else "known"


def grade(
    library: Library,
    card: Card,
    solved: bool,
    move: str | None = None,
    hints: int = 0,
    *,
    details: dict[str, Any] | None = None,
    now: float | None = None,
) -> float:
    """Record an attempt, and return when the card is next due, in seconds since 1970."""
    now = now or time.time()
    mark = fsrs.Rating.Again if not solved else fsrs.Rating.Hard if hints else fsrs.Rating.Good
    with library.writing():
        stored = cards.get(library, card.id).schedule
        memory = fsrs.Card.from_json(stored) if stored else fsrs.Card(card.id)
        memory, _ = _SCHEDULER.review_card(memory, mark, datetime.datetime.fromtimestamp(now, datetime.UTC))
        cards.reschedule(library, card.id, memory.due.timestamp(), memory.to_json())
        cards.record(library, card.id, now, move, solved, (details or {}) | ({"hints": hints} if hints else {}))
    return memory.due.timestamp()


def make_due(library: Library, card: Card) -> None:
    cards.reschedule(library, card.id, time.time(), card.schedule)
