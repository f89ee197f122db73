"""The Review page."""

from typing import Annotated

from fastapi import APIRouter
from fastapi.responses import StreamingResponse
from pydantic import Field

from kibitz.apps.web.common import Colour, Model, Number, Shop, Text, download
from kibitz.library import games
from kibitz.services import review_pages, reviews
from kibitz.services.jobs import Job, Outcome
from kibitz.services.progress import Progress
from kibitz.services.review_pages import Attempt, ShownReview

router = APIRouter(prefix="/reviews")


class ReviewRequest(Model):
    redo: bool = False


class AttemptRequest(Model):
    index: Annotated[int, Field(ge=0)]
    uci: Text


class SampleReview(Model):
    game: int


def _row(shop: Shop, number: int) -> games.GameRow:
    with shop.library() as library:
        return games.row(library, number)


def _file_name(row: games.GameRow, suffix: str) -> str:
    return f"{row.white[:40]} - {row.black[:40]}.{suffix}"


@router.post("/sample")
def sample_review(shop: Shop) -> SampleReview:
    return SampleReview(game=review_pages.sample_game(shop))


@router.get("/{number}")
def shown_review(shop: Shop, number: Number) -> ShownReview | None:
    return review_pages.shown_review(shop, number)


@router.post("/{number}")
def start_review(shop: Shop, number: Number, request: ReviewRequest) -> Job:
    row = _row(shop, number)

    def work(progress: Progress) -> Outcome:
        reviews.review_game(shop, number, progress, redo=request.redo)
        return Outcome(link=f"/review/{number}")

    return shop.jobs.start(f"Reviewing {row.white} - {row.black}", work, key=f"review {number}")


@router.post("/{number}/attempt")
def try_again(shop: Shop, number: Number, request: AttemptRequest) -> Attempt:
    return review_pages.try_again(shop, number, request.index, request.uci)


@router.get("/{number}/page", response_class=StreamingResponse)
def review_as_page(shop: Shop, number: Number, side: Colour = "white") -> StreamingResponse:
    page = review_pages.stored_page(shop, number, side)
    return download(_file_name(_row(shop, number), "html"), [page], "text/html")


@router.get("/{number}/pgn", response_class=StreamingResponse)
def review_as_pgn(shop: Shop, number: Number) -> StreamingResponse:
    return download(_file_name(_row(shop, number), "pgn"), [review_pages.annotated_pgn(shop, number)])
