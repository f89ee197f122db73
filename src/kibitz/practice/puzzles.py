"""Choosing the next puzzle, among the shipped, the imported and the person's own, and making it a card."""

import random
import time
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Literal

import chess

from kibitz.errors import FormatError
from kibitz.formats.puzzles import Puzzle, Row, checked, read_rows
from kibitz.library import cards
from kibitz.library.cards import Card, NewCard
from kibitz.library.database import Library
from kibitz.library.imported import ImportedPuzzles
from kibitz.practice import topics
from kibitz.practice.kinds import PUZZLE
from kibitz.practice.labelling import position_key

Origin = Literal["shipped", "own", "imported"]

SHIPPED_FILE = Path(__file__).with_name("shipped.csv.gz")
EASIER, SCATTER = 50, 90
"""Puzzles are set a little below the solver's rating, give or take, so that over half are solved."""
LEANING = 0.5
"""The share of puzzles that are on a motif which the person's games show them missing."""
_NEAR = 150


def _refuse(fault: FormatError) -> None:
    raise fault


@cache
def shipped() -> list[Row]:
    return [row for _, rows in read_rows(SHIPPED_FILE, _refuse) for row in rows]


@cache
def shipped_themes() -> set[str]:
    return {theme for row in shipped() for theme in row.themes.split()}


def new_card(puzzle: Puzzle, origin: Origin, game: int | None = None, ply: int | None = None) -> NewCard:
    line = [move.uci() for move in puzzle.line]
    source = {"id": puzzle.id, "line": line, "rating": puzzle.rating, "themes": list(puzzle.themes), "origin": origin}
    return NewCard(
        kind=PUZZLE,
        key=position_key(puzzle.board),
        board=puzzle.board,
        answers=line[:1],
        source=source | {"url": puzzle.url, "note": puzzle.note},
        game=game,
        ply=ply,
    )


def puzzle_in(card: Card) -> Puzzle:
    source = card.source
    line = tuple(map(chess.Move.from_uci, source["line"]))
    return Puzzle(
        source["id"], card.board, line, source["rating"], tuple(source["themes"]), source["url"], source["note"]
    )


def leaning(weak: Mapping[str, float], dice: random.Random) -> str | None:
    """Sometimes one of the `weak` topics, each as often as it costs."""
    if sum(weak.values()) > 0 and dice.random() < LEANING:
        return dice.choices(list(weak), list(weak.values()))[0]
    return None


def _shipped_near(rating: int, theme: str | None, dice: random.Random) -> list[Row]:
    rows = [row for row in shipped() if theme is None or theme in row.themes.split()]
    return sorted(rows, key=lambda row: abs((row.rating or 0) - rating) + 30 * dice.random())


def _offers(
    imported: ImportedPuzzles, rating: int, theme: str | None, origin: Origin | None, dice: random.Random
) -> Iterator[tuple[Origin, Row]]:
    """Best first. With no `origin`, each collection comes first as often as its size deserves."""
    if origin is None and dice.random() * (len(imported) + len(shipped())) < len(imported):
        yield from (("imported", row) for row in imported.near(rating, theme, dice, _NEAR))
    if origin in (None, "shipped"):
        yield from (("shipped", row) for row in _shipped_near(rating, theme, dice))
    if origin in (None, "imported"):
        yield from (("imported", row) for row in imported.near(rating, theme, dice))


def next_puzzle(
    library: Library, person: int, rating: int, topic: str | None, origin: Origin | None, dice: random.Random
) -> Card | None:
    """One that the person has never tried."""
    aim, theme = round(dice.gauss(rating - EASIER, SCATTER)), topics.THEMES[topic] if topic else None
    if origin == "own":
        waiting = cards.next_cards(library, person, time.time(), PUZZLE, -1)
        own = [card for card in waiting if card.source["origin"] == "own" and theme in (None, *card.source["themes"])]
        return min(own, key=lambda card: (card.due is None, abs(card.source["rating"] - aim)), default=None)
    with ImportedPuzzles(library.home) as imported:
        for where, row in _offers(imported, aim, theme, origin, dice):
            card = new_card(checked(row), where)
            known = cards.find(library, person, PUZZLE, card.key)
            if known is None:
                return cards.get(library, cards.put(library, person, [card])[0])
            if known.due is None and not known.dropped:
                return known
    return None
