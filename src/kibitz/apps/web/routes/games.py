"""The Games page: searching the library, and moving games into and out of it."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import StreamingResponse
from pydantic import Field

from kibitz.apps.web.common import Model, Number, Shop, Text, Words, download
from kibitz.library import people
from kibitz.library.adding import Imported
from kibitz.library.filters import Kind
from kibitz.library.games import GameRow
from kibitz.services import backup, games
from kibitz.services.jobs import Job, Outcome
from kibitz.services.openings.checking import check_new_games
from kibitz.services.progress import Progress
from kibitz.services.sites import Site, fetch_games
from kibitz.services.workshop import Workshop

router = APIRouter()
_BLOCK = 1 << 20


@dataclass
class _Search:
    words: Words = ""
    name: Words = ""
    colour: Words = ""
    result: Words = ""
    speed: Words = ""
    since: Words = ""
    until: Words = ""
    fen: Words = ""
    reviewed: bool | None = None
    kind: Kind | None = None


def _query(search: Annotated[_Search, Depends()]) -> games.Query:
    return games.Query(**{name: value for name, value in vars(search).items() if value != ""})


Search = Annotated[games.Query, Depends(_query)]


class GamesPage(Model):
    total: int
    page: int
    """From 1. It is the last, if one beyond that was asked for."""
    pages: int
    games: list[GameRow]


class SiteImport(Model):
    site: Site
    user: Text
    contact: Text = ""
    since: Text | None = None
    most: int | None = Field(default=None, ge=1, le=10**9)
    again: bool = False
    mine: bool = False


class LikelyUser(Model):
    person: people.Person | None


class Restored(Model):
    summary: str
    replaced: str | None
    """The file in the data folder that holds what was there before."""


@router.get("/games")
def find(shop: Shop, query: Search, page: Annotated[int, Query(ge=1, le=10**9)] = 1) -> GamesPage:
    with shop.library() as library:
        found = games.find_games(library, query, offset=(page - 1) * games.PAGE)
        if page > (pages := max(1, -(-found.total // games.PAGE))):
            page, found = pages, games.find_games(library, query, offset=(pages - 1) * games.PAGE)
    return GamesPage(total=found.total, page=page, pages=pages, games=found.games)


@router.get("/games/likely-user")
def likely_user(shop: Shop) -> LikelyUser:
    with shop.library() as library:
        return LikelyUser(person=people.likely_user(library))


@router.get("/games.pgn", response_class=StreamingResponse)
def export(shop: Shop, query: Search) -> StreamingResponse:
    def texts() -> Iterator[str]:
        with shop.library() as library:
            yield from games.export_games(library, query)

    with shop.library() as library:
        games.filter_of(library, query)  # a bad search is refused before the download begins
    return download("games.pgn", texts())


@router.delete("/games/{number}", status_code=204)
def delete(shop: Shop, number: Number) -> None:
    with shop.library() as library:
        games.delete_games(library, [number])


def _outcome(shop: Workshop, tally: Imported) -> Outcome:
    checks = check_new_games(shop) if tally.added else []
    return Outcome(" ".join([games.import_summary(tally), *checks]), "/games", tally)


@router.post("/import")
async def import_file(shop: Shop, request: Request, name: Words = "", encoding: Words = "") -> Job:
    """The body is the file. `name` is only what messages call it."""
    unread = [(name, await request.body())]

    def work(progress: Progress) -> Outcome:
        with shop.library() as library:
            tally = games.import_files(library, [unread.pop()], progress, encoding=encoding or None)
        return _outcome(shop, tally)

    return shop.jobs.start(f"Importing {name}", work, lane="files")


@router.post("/fetch")
def fetch(shop: Shop, wish: SiteImport) -> Job:
    def work(progress: Progress) -> Outcome:
        with shop.library() as library:
            tally = fetch_games(library, progress=progress, **wish.model_dump())
        return _outcome(shop, tally)

    title = f"Fetching {wish.user} from {wish.site.capitalize()}"
    return shop.jobs.start(title, work, lane="sites", key=f"fetch {wish.site} {wish.user.casefold()}")


@router.get("/backup", response_class=StreamingResponse)
def back_up(shop: Shop) -> StreamingResponse:
    folder = TemporaryDirectory()  # it also goes if the download is never read
    with shop.library() as library:
        backup.back_up(library, path := Path(folder.name, "backup.zip"))

    def blocks() -> Iterator[bytes]:
        with folder, path.open("rb") as file:
            yield from iter(lambda: file.read(_BLOCK), b"")

    disposition = f'attachment; filename="kibitz-{time.strftime("%Y-%m-%d")}.zip"'
    return StreamingResponse(blocks(), media_type="application/zip", headers={"Content-Disposition": disposition})


@router.post("/restore")
async def restore(shop: Shop, request: Request) -> Restored:
    """The body is a backup, which takes the library's place."""
    with TemporaryDirectory() as folder:
        with (path := Path(folder, "this file")).open("wb") as file:
            async for block in request.stream():
                file.write(block)
        contents = await run_in_threadpool(backup.restore, shop.home, path, force=True)
    return Restored(
        summary=backup.backup_summary(contents), replaced=contents.replaced.name if contents.replaced else None
    )
