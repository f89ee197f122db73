"""A repertoire's cards in the common schedule, one for each move to remember, and lines made of them."""

from dataclasses import dataclass

import chess

from kibitz.coach.openings.places import Place, place_of
from kibitz.coach.openings.rehearsal import line_through
from kibitz.coach.openings.repertoire import Repertoire
from kibitz.library import cards, people
from kibitz.library.cards import Card, NewCard
from kibitz.library.database import Library
from kibitz.library.errors import NotFoundError
from kibitz.library.filters import Colour
from kibitz.library.positions import key_of
from kibitz.practice.schedule import grade, state
from kibitz.services.openings.basis import colour_of, opponents_of, repertoire_of
from kibitz.services.positions import legal
from kibitz.services.workshop import Workshop

KIND = "repertoire"


@dataclass(frozen=True, kw_only=True)
class LineStep:
    san: str
    uci: str
    comment: str
    card: int | None
    """If the move is asked for. Replies, and own moves that are well known, are played for the user."""
    is_new: bool
    also: list[str]
    """Other own moves that the repertoire has here, in UCI."""


@dataclass(frozen=True)
class PractisedLine:
    place: Place
    steps: list[LineStep]
    share: float
    """Of games that reach its first new or due position."""


@dataclass(frozen=True, kw_only=True)
class Rehearsal:
    rating: int
    new: int
    due: int
    known: int
    next_due: float | None
    line: PractisedLine | None


def cards_of(library: Library, person: int, colour: Colour) -> dict[int, Card]:
    """By their positions' keys."""
    found = ((card.key.partition("/"), card) for card in cards.of(library, person, KIND))
    return {int(key): card for (side, _, key), card in found if side == colour}


def update_cards(shop: Workshop, repertoire: Repertoire) -> None:
    """Cards keep their schedules, unless their answer has changed. Their priority is the share of games."""
    colour = colour_of(repertoire)
    with opponents_of(shop, colour) as opponents:
        flow = opponents.through(repertoire)
    with shop.library() as library, library.writing():
        person = people.ensure_user(library).id
        stale, changed = cards_of(library, person, colour), []
        for node in repertoire.questions():
            answers, old = [edge.move.uci() for edge in node.lines], stale.pop(node.key, None)
            source = {"title": f"Your {colour.title()} repertoire", "note": node.lines[0].comment}
            if old and not set(answers) & set(old.answers):
                cards.reschedule(library, old.id, None, None)
            if not old or (old.answers, old.source, old.priority) != (answers, source, flow.share(node.key)):
                key, board, priority = f"{colour}/{node.key}", flow.board(node.key), flow.share(node.key)
                changed.append(
                    NewCard(kind=KIND, key=key, board=board, answers=answers, source=source, priority=priority)
                )
        cards.put(library, person, changed)
        for card in stale.values():
            cards.delete(library, card.id)


def own_cards(shop: Workshop, repertoire: Repertoire) -> dict[int, Card]:
    """They are made anew if the library's user is not the one that they were made for."""

    def stored() -> dict[int, Card]:
        with shop.library() as library:
            return cards_of(library, user.id, colour_of(repertoire)) if (user := people.user(library)) else {}

    if (found := stored()).keys() != {node.key for node in repertoire.questions()}:
        update_cards(shop, repertoire)
        return stored()
    return found


def _steps(repertoire: Repertoire, end: chess.Board, unasked: dict[int, Card]) -> list[LineStep]:
    board, steps = end.root(), []
    for move in end.move_stack:
        node = repertoire.nodes[key_of(board)]
        edge, card = node.edges.get(move), unasked.pop(node.key, None)
        steps.append(
            LineStep(
                san=board.san_and_push(move),
                uci=move.uci(),
                comment=edge.comment if edge else "",
                card=card.id if card else None,
                is_new=bool(card and card.due is None),
                also=[answer for answer in card.answers if answer != move.uci()] if card else [],
            )
        )
    return steps


def next_line(shop: Workshop, colour: Colour) -> Rehearsal:
    """Through the likeliest position that is due, or else the likeliest that is new."""
    repertoire = repertoire_of(shop, colour)
    deck = {key: card for key, card in own_cards(shop, repertoire).items() if not card.dropped}
    states = {key: state(card) for key, card in deck.items()}
    due, new = ([key for key in deck if states[key] == wanted] for wanted in ("due", "new"))
    line = None
    with opponents_of(shop, colour) as opponents:
        flow = opponents.through(repertoire)
    if needy := due + new:
        end = line_through(flow, needy)
        steps = _steps(repertoire, end, {key: deck[key] for key in needy})
        line = PractisedLine(place_of(end), steps, flow.share(needy[0]))
    later = [card.due for key, card in deck.items() if card.due and states[key] == "known"]
    return Rehearsal(
        rating=opponents.rating,
        new=len(new),
        due=len(due),
        known=len(later),
        next_due=min(later, default=None),
        line=line,
    )


def answer(shop: Workshop, number: int, uci: str | None) -> bool:
    """Grade the first try at a card; None gives up. Only a prepared move is right, however good another may be."""
    with shop.library() as library:
        card = cards.get(library, number)
        if card.kind != KIND:
            raise NotFoundError(f"card {number} is not of a repertoire")
        move = legal(card.board, uci) if uci else None
        solved = bool(move and move.uci() in card.answers)
        grade(library, card, solved, move.uci() if move else None)
    return solved
