"""The user's games against their repertoire."""

from collections import Counter
from dataclasses import dataclass, replace

import chess

from kibitz.coach.openings.checking import Departure, departure_of
from kibitz.library import documents, games, positions
from kibitz.library.filters import COLOURS, Colour, Filter
from kibitz.library.games import GameRow
from kibitz.library.positions import key_of
from kibitz.practice.schedule import make_due
from kibitz.services.openings.basis import owner_of, repertoire_of
from kibitz.services.openings.practising import own_cards
from kibitz.services.workshop import Workshop

MOST_NEW = 100
"""Of a large import only the latest games say what is forgotten now."""


@dataclass(frozen=True)
class CheckedGame:
    game: GameRow
    departure: Departure
    text: str


def _checked(shop: Workshop, colour: Colour, wanted: Filter, most: int) -> list[CheckedGame]:
    repertoire, checked = repertoire_of(shop, colour), []
    with shop.library() as library:
        for line in positions.lines(library, replace(wanted, colour=colour), most):
            if line.fen is None or chess.Board(line.fen) == chess.Board():
                departure = departure_of(repertoire, line.codes)
                checked.append(CheckedGame(games.row(library, line.id), departure, departure.text))
    return checked


def _check_new(shop: Workshop, colour: Colour) -> list[CheckedGame]:
    """The games added since the last time. Each move that was forgotten in them comes due, once."""
    repertoire = repertoire_of(shop, colour)
    with shop.library() as library:
        if not repertoire.size or not (owner := owner_of(library)):
            return []
        mark = f"repertoire checked {owner.id} {colour}"
        seen = documents.load(library, mark)
        wanted = Filter(person=owner.id, colour=colour, after=seen.value if seen else 0)
        last = max((row.id for row in games.search(library, wanted, None)), default=None)
    if last is None:
        return []
    checked, deck = _checked(shop, colour, wanted, MOST_NEW), own_cards(shop, repertoire)
    with shop.library() as library, library.writing():
        for each in checked:
            if each.departure.left_by == "you" and (card := deck.get(key_of(each.departure.place.board()))):
                make_due(library, card)
        documents.save(library, mark, last)
    return checked


def summary_of(checked: list[CheckedGame]) -> str:
    counts = Counter(each.departure.left_by for each in checked)
    kept = counts["end"] + counts["nobody"]
    return f"you left it in {counts['you']}, your opponent in {counts['opponent']}, and {kept} kept to it"


def check_new_games(shop: Workshop) -> list[str]:
    """To call after an import. A line for each colour that has a repertoire and new games."""
    lines = []
    for colour in COLOURS:
        if checked := _check_new(shop, colour):
            due = " The forgotten moves are due." if any(each.departure.left_by == "you" for each in checked) else ""
            count = "1 game" if len(checked) == 1 else f"{len(checked)} games"
            lines.append(f"Checked {count} against your {colour.title()} repertoire: {summary_of(checked)}.{due}")
    return lines


def check_games(shop: Workshop, colour: Colour, wanted: Filter, most: int) -> list[CheckedGame]:
    """The latest games of the filter's person, by default the user's; none if there is no repertoire."""
    _check_new(shop, colour)
    with shop.library() as library:
        person = wanted.person or (owner.id if (owner := owner_of(library)) else None)
    if person is None or not repertoire_of(shop, colour).size:
        return []
    return _checked(shop, colour, replace(wanted, person=person), most)
