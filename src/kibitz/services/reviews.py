"""Reviewing the games of the library, one or many."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import chess

from kibitz.coach.batch import Ratings, review_many
from kibitz.coach.probing import ReviewStopped
from kibitz.coach.review import NODES, Reviewer
from kibitz.coach.reviewed import VERSION, Review
from kibitz.errors import KibitzError
from kibitz.formats.pgn.game import Game
from kibitz.formats.ratings import USUAL_RATING
from kibitz.library import games, people, reviews
from kibitz.library.database import Library
from kibitz.library.errors import NotFoundError
from kibitz.library.filters import Filter
from kibitz.practice.mistakes import add_mistakes
from kibitz.services.progress import Progress, StoppedError
from kibitz.services.workshop import Workshop

BATCH = 20
"""Games that are reviewed at one go, unless the user says otherwise."""


def stored_review(library: Library, number: int) -> Review | None:
    found = reviews.get(library, number)
    return Review.from_stored(found.data) if found else None


def ratings_in(library: Library, number: int, game: Game) -> Ratings:
    """For each side of which one is known: the rating in the game, or else the person's own."""
    row, ratings = games.row(library, number), {}
    for colour, person in ((chess.WHITE, row.white_person), (chess.BLACK, row.black_person)):
        rating = game.rating(colour) or (person and people.get(library, person).rating)
        # Elsewhere people are paired with their equals, but a bot's rating says nothing of who chose to play it.
        if rating := rating or (game.tags.get("Site") == "Kibitz" and USUAL_RATING):
            ratings[colour] = rating
    return ratings


def _keep(library: Library, number: int, game: Game, review: Review) -> bool:
    """With its cards. False if the game was deleted meanwhile, or is an analysis that has other moves by now."""
    with library.writing():
        try:
            now = games.game(library, number)
        except NotFoundError:
            return False
        if (now.start(), now.moves) != (game.start(), game.moves):
            return False
        reviews.keep(library, number, review.stored(), review.version, review.accuracy)
        add_mistakes(library, number, game, review)
    return True


def _reviewed(shop: Workshop, library: Library, number: int, progress: Progress, span: tuple[int, int]) -> Review:
    """`span` is how many games of a batch are done, and how many it has."""
    game, (done, total) = games.game(library, number), span
    status = f"game {done + 1} of {total}" if total > 1 else ""
    with shop.borrow(Reviewer) as reviewer:
        try:
            review = reviewer.review(
                game,
                lambda share: progress.show((done + share) / total, status),
                control=progress.control,
                ratings=ratings_in(library, number, game),
            )
        except ReviewStopped:
            raise StoppedError from None
    if not _keep(library, number, game, review):
        raise NotFoundError(f"game {number} was deleted or changed while it was being reviewed")
    return review


def review_game(shop: Workshop, number: int, progress: Progress, *, redo: bool = False) -> Review:
    """The stored review, unless there is none or `redo` is set. Raises KibitzError."""
    with shop.library() as library:
        if not redo and (review := stored_review(library, number)):
            return review
        if not games.row(library, number).plies:
            raise KibitzError("this game has no moves to review")
        return _reviewed(shop, library, number, progress, (0, 1))


def waiting(library: Library, wanted: Filter, most: int = BATCH) -> list[int]:
    """The newest games that have no review, or one by an earlier version."""
    rows = games.search(library, wanted, None)
    return [row.id for row in rows if row.plies and (row.review_version or 0) < VERSION][:most]


def review_games(shop: Workshop, numbers: Sequence[int], progress: Progress) -> int:
    """One after another, which leaves the other cores to the user. Returns how many were reviewed.

    It passes over a game that is deleted meanwhile, or that something else has reviewed.
    """
    count = 0
    with shop.library() as library:
        for done, number in enumerate(numbers):
            try:
                if (games.row(library, number).review_version or 0) < VERSION:
                    _reviewed(shop, library, number, progress, (done, len(numbers)))
                    count += 1
            except NotFoundError:
                continue
    return count


def _tasks(library: Library, numbers: Sequence[int]) -> Iterator[tuple[tuple[int, Game], Game, Ratings]]:
    for number in numbers:
        with suppress(NotFoundError):
            game = games.game(library, number)
            yield (number, game), game, ratings_in(library, number, game)


def review_latest(
    shop: Workshop,
    wanted: Filter,
    most: int,
    progress: Progress,
    *,
    redo: bool = False,
    nodes: int = NODES,
    concurrency: int | None = None,
) -> Iterator[tuple[Game, Review]]:
    """The latest games with their reviews, newest first. Those that lack one get it now, on all cores."""
    with shop.library() as library:
        rows = [row for row in games.search(library, wanted, most) if row.plies]
        needed = [row.id for row in rows if redo or not row.reviewed]
        unmade = set(needed)

        def show(share: float) -> None:
            done = len(needed) - len(unmade)
            progress.show((done + share) / len(needed), f"{done} of {len(needed)} games")

        made = review_many(_tasks(library, needed), nodes, concurrency, show)
        for row in rows:
            while row.id in unmade and (result := next(made, None)):
                (number, game), review = result
                _keep(library, number, game, review)
                unmade.remove(number)
                show(0)
            if found := stored_review(library, row.id):
                yield games.game(library, row.id), found
