"""A review as people read it: on the Review page, in a guided walk, and as a file to send."""

from collections.abc import Iterable
from dataclasses import dataclass

import chess

from kibitz.coach.annotating import annotated
from kibitz.coach.exporting import Exported, review_page
from kibitz.coach.review import Reviewer
from kibitz.coach.reviewed import Review
from kibitz.coach.showing import ShownMove, shown_move
from kibitz.coach.summary import Summary, summarise
from kibitz.errors import PositionError
from kibitz.formats.pgn.game import Game
from kibitz.formats.time_control import pool_of, time_control_of
from kibitz.library import adding, games
from kibitz.library.database import Library
from kibitz.library.errors import NotFoundError
from kibitz.library.filters import Colour, Filter
from kibitz.models.human.model import Setting
from kibitz.services.positions import legal
from kibitz.services.reviews import stored_review
from kibitz.services.workshop import Workshop

SAMPLE = """[Event "Paris Opera"]
[Site "Paris"]
[Date "1858.??.??"]
[White "Paul Morphy"]
[Black "Duke of Brunswick and Count Isouard"]
[Result "1-0"]

1. e4 e5 2. Nf3 d6 3. d4 Bg4 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7 8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5
11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6 15. Bxd7+ Nxd7 16. Qb8+ Nxb8 17. Rd8# 1-0
"""
MOST_STOPS = 6


@dataclass(frozen=True)
class ShownReview:
    summary: Summary
    moves: list[ShownMove]
    key_moments: list[int]
    """Indices of moves."""
    stops: dict[Colour, list[int]]
    """Those at which a guided walk asks each side for a better move."""
    is_current: bool


@dataclass(frozen=True)
class Attempt:
    """Another try at a move of the game."""

    is_good: bool
    why_not: ShownMove | None


def _stops(review: Review, colour: Colour) -> list[int]:
    """A side's key moments, and its other lessons while there is room."""
    own = [index for index, move in enumerate(review.moves) if move.colour == colour and move.better]
    stops = [index for index in own if index in review.key_moments or review.moves[index].is_lesson]
    stops.sort(key=lambda index: (index not in review.key_moments, -review.moves[index].lost))
    return sorted(stops[:MOST_STOPS])


def _reviewed(library: Library, number: int) -> tuple[Game, Review]:
    game = games.game(library, number)
    if not (review := stored_review(library, number)):
        raise NotFoundError(f"game {number} is not reviewed yet")
    return game, review


def shown_review(shop: Workshop, number: int) -> ShownReview | None:
    """Told to the user, if they played the game. None if it is not reviewed. Raises NotFoundError."""
    with shop.library() as library:
        reader, game = games.row(library, number).colour, games.game(library, number)
        if not (review := stored_review(library, number)):
            return None
    with shop.model() as model:
        summary = summarise(game, review, model, reader)
    moves = [shown_move(move, you=move.colour == reader) for move in review.moves]
    stops: dict[Colour, list[int]] = {"white": _stops(review, "white"), "black": _stops(review, "black")}
    return ShownReview(summary, moves, review.key_moments, stops, review.is_current)


def try_again(shop: Workshop, number: int, index: int, uci: str) -> Attempt:
    """Judge another move in place of the one at `index`. Nothing is stored. Raises KibitzError."""
    with shop.library() as library:
        game, review = _reviewed(library, number)
    if not 0 <= index < len(game.moves):
        raise PositionError("the game has no such move")
    board, played = game.start(), review.moves[index]
    for earlier in game.moves[:index]:
        board.push(earlier)
    move = legal(board, uci)
    if board.san(move) in (played.best, played.better):
        return Attempt(True, None)
    if move == game.moves[index] and played.judgement:
        return Attempt(False, shown_move(played, you=True))
    setting = Setting(
        rating=review.ratings[chess.COLOR_NAMES[board.turn]],
        pool=pool_of(game.tags),
        time_control=time_control_of(game.tags),
    )
    with shop.borrow(Reviewer) as reviewer:
        fault = reviewer.check_answer(board, move, setting)
    return Attempt(fault is None, shown_move(fault, you=True) if fault else None)


def page_of(shop: Workshop, reviewed: Iterable[tuple[Game, Review]], side: Colour = "white") -> str:
    """One HTML page that needs nothing else, with `side` at the bottom of its boards."""
    with shop.model() as model:
        return review_page(Exported(game, review, summarise(game, review, model), side) for game, review in reviewed)


def stored_page(shop: Workshop, number: int, side: Colour) -> str:
    with shop.library() as library:
        return page_of(shop, [_reviewed(library, number)], side)


def annotated_pgn(shop: Workshop, number: int) -> str:
    """With the user's own notes and variations."""
    with shop.library() as library:
        return annotated(*_reviewed(library, number))


def sample_game(shop: Workshop) -> int:
    """It is kept as an analysis, so that it counts as nobody's game."""
    with shop.library() as library, library.writing():
        sample = games.parsed(SAMPLE)
        kept = games.search(library, Filter(kind="analysis", board=sample.end()), 1)
        return kept[0].id if kept else adding.add_analysis(library, sample)
