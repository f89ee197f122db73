"""The Games and Review pages."""

import os
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import asdict
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Path, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from kibitz.apps.web.jobs import Job
from kibitz.apps.web.views import Text, tree_of
from kibitz.apps.web.workshop import Shop, Workshop
from kibitz.coach.annotating import advice, annotated
from kibitz.coach.library import Imported, Library
from kibitz.coach.report import review_missing
from kibitz.coach.review import Reviewer
from kibitz.coach.sites import Fetcher
from kibitz.formats.pgn.game import Game
from kibitz.formats.pgn.reading import read_games

router = APIRouter()
PAGE = 50
Number = Annotated[int, Path(ge=1, lt=2**62)]
Words = Annotated[str, Query(max_length=500)]


def download(shop: Workshop, name: str, pieces: Callable[[Library], Iterable[str]]) -> StreamingResponse:
    def stream() -> Iterator[str]:
        with shop.library() as library:
            yield from pieces(library)

    return StreamingResponse(
        stream(),
        media_type="application/x-chess-pgn",
        headers={"Content-Disposition": f'attachment; filename="{name}.pgn"'},
    )


@router.get("/games")
def games(shop: Shop, search: Words = "", offset: Annotated[int, Query(ge=0, lt=2**62)] = 0) -> Any:
    with shop.library() as library:
        return {"total": library.count(search), "page": PAGE, "games": library.search(search, PAGE, offset)}


@router.get("/games.pgn")
def export(shop: Shop, search: Words = "") -> StreamingResponse:
    return download(shop, "games", lambda library: library.export(search))


@router.get("/games/{number}")
def game(shop: Shop, number: Number) -> Any:
    with shop.library() as library:
        tree, review = tree_of(library.game(number).to_game()), library.review(number)
    told = review and [advice(move, review.ratings[move.colour]) if move.judgement else None for move in review.moves]
    return {"tree": tree, "review": review and asdict(review), "advice": told}


@router.delete("/games/{number}")
def delete(shop: Shop, number: Number) -> None:
    with shop.library() as library:
        library.delete(number)


@router.get("/games/{number}/annotated.pgn")
def export_review(shop: Shop, number: Number) -> StreamingResponse:
    with shop.library() as library:
        text = annotated(library.game(number), review) if (review := library.review(number)) else library.text(number)
    return download(shop, f"game-{number}", lambda _: [text])


@router.post("/games/{number}/review")
def start_review(shop: Shop, number: Number) -> Job:
    def work(job: Job) -> None:
        with shop.library() as library, closing(Reviewer()) as reviewer:
            review_missing(library, [{"id": number, "reviewed": False}], reviewer, job.show)

    return shop.jobs.start(f"Reviewing game {number}", work)


@router.post("/games")
def add(shop: Shop, pgn: Annotated[str, Body(embed=True)]) -> Any:
    with shop.library() as library:
        return {"id": library.add(next(read_games(pgn.encode(errors="replace"))))}


@router.post("/import")
async def import_file(shop: Shop, request: Request, name: Words = "") -> Job:
    """The body is the file. `name` is only what messages call it."""
    content = await request.body()

    def work(job: Job) -> Imported:
        def followed() -> Iterator[Game]:
            for each in read_games(content, job.warn, name=name):
                job.show(None, f"{each.number:,} games read")
                yield each

        tally = Imported()
        with shop.library() as library:
            library.add_all(followed(), tally)
        return tally

    return shop.jobs.start(f"Importing {secrets.token_hex(4)}", work)


class Account(BaseModel):
    site: Literal["lichess", "chess.com"]
    user: Text
    contact: Text = ""


@router.post("/fetch")
def fetch(shop: Shop, account: Account) -> Job:
    def work(job: Job) -> Imported:
        with shop.library() as library:
            fetcher = Fetcher(library, account.user, lambda text: job.show(None, text), job.warn, account.contact)
            return (
                fetcher.from_lichess(os.environ.get("LICHESS_TOKEN", ""))
                if account.site == "lichess"
                else fetcher.from_chess_com()
            )

    return shop.jobs.start(f"Fetching {account.user} from {account.site}", work)


@router.get("/jobs/{number}")
def job(shop: Shop, number: Number) -> Job:
    return shop.jobs.find(number)


@router.delete("/jobs/{number}")
def cancel(shop: Shop, number: Number) -> None:
    shop.jobs.find(number).cancelled = True
